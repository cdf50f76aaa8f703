"""A notebook's link to the outside: its data in, and its figures, tables and claims out."""

import hashlib
import inspect
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from irvis.paths import NOTEBOOKS, output_folder
from irvis.plots import style
from irvis.study import criteria, datasets, folder, ledger
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.download import Unavailable
from irvis.study.paper_table import NOT_RUN, PaperTable, has_index
from irvis.study.parameters import checked, made_quick

UNSUPPORTED = "With this run's data and parameters, the notebook does not reach its conclusion."


class Page:
    """Shows what a notebook makes and, at `finish`, saves it if IRVIS_OUT names a folder.

    The notebook hands over its parameters, and takes the checked values from `parameters`.
    """

    def __init__(self, notebook: str, paper: str = "outlier", **parameters: Any) -> None:
        self.notebook, self.paper = notebook, paper
        self.parameters = {name: checked(name, value) for name, value in parameters.items()}
        if self.parameters.get("datasets") == paper:  # all its sets, which narrows nothing
            del self.parameters["datasets"]
        self.quick: bool = self.parameters.get("quick", False)
        if self.quick:
            self.parameters = made_quick(self.parameters, NOTEBOOKS / f"{notebook}.py")
        self.fixed: dict[str, Any] = {}  # values at which the tables stay, whatever is asked
        self._claims: list[dict[str, str]] = []
        self._cells: list[pd.DataFrame] = []
        self._exhibits: dict[str, dict[str, str]] = {}  # each one's anchor and caption, by name
        self._products: dict[str, bytes | str] = {}
        shared = {"lam", "missing_rate", "repeats", "seed"}  # what `irvis.compare` takes
        self.experiment = {k: v for k, v in self.parameters.items() if k in shared}
        # A failed run stops the notebook, or its NaN would make some comparison false.
        self.experiment |= {"progress": False, "errors": "raise"}
        self._usual_sets = datasets.names(paper)
        datasets.used.clear()
        datasets.absent.clear()

    def datasets(self, usual: Sequence[str] | None = None) -> dict[str, datasets.Dataset]:
        """The data sets that are asked for and can be had, by name. The page names the absent.

        Unless the parameter `datasets` names some, they are the `usual` ones, or all the paper's.
        """
        self._usual_sets = datasets.names(self.paper, None if usual is None else list(usual))
        names = datasets.names(self.paper, self.parameters.get("datasets", self._usual_sets))
        files = {name: name for name in names}
        if self.parameters.get("full_credit_card") and "credit-card" in names:
            files["credit-card"] = "credit-card-full"
        loaded = datasets.load_all(files.values())
        if not loaded:
            raise Unavailable(f"None of the data sets could be had: {datasets.absent}")
        if absent := ", ".join(datasets.absent):
            self.say(f"**Not run**, because the data could not be had: {absent}.")
        return {name: loaded[file] for name, file in files.items() if file in loaded}

    def scope(self, sets: Collection[str]) -> str:
        """A sentence to end a conclusion that rests on `sets`, if they are not the usual ones."""
        checked = sum(name in sets for name in self._usual_sets)
        if checked == len(self._usual_sets):
            return ""
        return f" This run had {checked} of the {len(self._usual_sets)} data sets of a full run."

    def say(self, markdown: str) -> None:
        """Show prose that holds computed numbers."""
        display(Markdown(markdown))

    def source(self, *functions: Callable) -> None:
        """Show the code of functions, as the package has it."""
        self.say("```python\n" + "\n\n".join(map(inspect.getsource, functions)) + "```")

    def conclude(self, markdown: str, holds: Any = True, finding: str = "") -> None:
        """Show a sentence if this run bears it out. A `finding` heads the book."""
        borne_out = not criteria.any_failed(holds) and holds
        text = markdown.strip() if borne_out else UNSUPPORTED
        self.say(text)
        if finding:
            self._products[f"findings/{finding}.md"] = text + "\n"

    def claim(
        self,
        item: str,
        exhibit: str,
        *,
        on: Iterable[Any] | None = None,
        control: Iterable[Any] = (),
        run: bool = True,
    ) -> Callable[[Callable], criteria.Evidence]:
        """Decorate the test of a claim, to run it and show the verdict. `item` is its place.

        The docstring's first paragraph is the claim, and any second one the criterion. The function
        returns `Evidence` or a truth value. With `on` it is asked of each of those runs, and of
        each wrong one in `control`. With `run` false, as for want of data, it is not called.
        """

        def judged(test: Callable) -> criteria.Evidence:
            claim, _, rule = (" ".join(x.split()) for x in str(test.__doc__).partition("\n\n"))
            if not run:
                found = criteria.Evidence()
            elif on is None:
                found = criteria.as_evidence(test())
            else:
                found = criteria.holds([*map(test, on)], [*map(test, control)])
            rule = "; ".join(filter(None, [rule.rstrip("."), found.criterion]))
            found = self.judge(item, claim.rstrip("."), found, exhibit, criterion=rule)
            shown = {"Ours": found.ours, "In doubt": found.doubt, "Control": found.control}
            details = "".join(f" {label}: {text}." for label, text in shown.items() if text)
            self.say(f"> *{claim}* **{found.verdict.capitalize()}.**{details}")
            return found

        return judged

    def judge(
        self, item: str, claim: str, found: Any, exhibit: str, reading: str = "", **fields: str
    ) -> criteria.Evidence:
        """Enter a claim in silence. `exhibit` names the table or figure that shows it.

        `found` is `Evidence` or a truth value, and `fields` replace the evidence's own.
        """
        found = criteria.as_evidence(found)._replace(**fields)
        place = {"item": item, "claim": claim, "reading": reading, "exhibit": exhibit}
        self._claims.append(found._asdict() | place)
        return found

    def beside(
        self,
        item: str,
        name: str,
        caption: str,
        printed: pd.DataFrame,
        runs: Sequence[pd.DataFrame],
        *,
        digits: int = 0,
        fixed: Any = False,
        **fields: str,
    ) -> None:
        """Show and save a table whose cells read "printed / the mean of our runs".

        A match stands once, with a tick, in the rows that are `fixed`, where nothing is random.
        """
        stack = pd.concat([run.reindex_like(printed) for run in runs or [printed * np.nan]])
        by_row = stack.groupby(level=0, sort=False)
        ours, spread = by_row.mean(skipna=False), by_row.std(skipna=False)
        left = printed.map(np.format_float_positional, precision=digits, trim="-")
        right = ours.map(np.format_float_positional, precision=digits or 1, trim="-")
        same = (left == right).to_numpy() & np.reshape(fixed, (-1, 1))
        text = left + "\N{NO-BREAK SPACE}/ " + right.mask(ours.isna(), NOT_RUN)
        self.form(PaperTable(text.mask(same, left + " ✓"), f"{item}. {caption}", same), name)
        self.save(pd.concat({"paper": printed, "ours": ours}, names=["source"]).swaplevel(), name)
        sides = {"published": printed, "ours": ours, "spread": spread}
        cells = pd.DataFrame({side: table.stack() for side, table in sides.items()})
        levels = ["dataset" if printed.index.name == "dataset" else "row", "column"]
        self.cells(item, cells.rename_axis(levels).reset_index(), **fields)

    def cells(self, item: str, cells: pd.DataFrame, **fields: str) -> None:
        """Enter printed numbers beside ours. `cells` has some of the columns `ledger.CELLS`."""
        cells = cells.assign(paper=self.paper, notebook=self.notebook, item=item, **fields)
        self._cells.append(cells.reindex(columns=ledger.CELLS))

    def claims(self) -> pd.DataFrame:
        """This notebook's part of the ledger."""
        rows = [c | self._exhibits.get(c["exhibit"], {"exhibit": ""}) for c in self._claims]
        table = pd.DataFrame(rows, columns=ledger.CLAIMS, dtype=object).fillna("")
        return table.assign(paper=self.paper, notebook=self.notebook)

    def table(
        self,
        frame: pd.DataFrame,
        name: str | None = None,
        *,
        caption: str = "",
        digits: int = 3,
        missing: str = NOT_RUN,
    ) -> None:
        """Show a table, and save it if it has a name. Empty cells read `missing`."""
        if name:
            self.save(frame, name)
        cells = frame.astype(object).where(frame.notna(), missing)
        cells = cells.map(lambda x: f"{x:.{digits}f}" if isinstance(x, float) else str(x))
        self.form(PaperTable(cells, caption), name)

    def form(self, form: PaperTable, name: str | None = None, *, folded: bool = False) -> None:
        """Show a table of text, or only its caption until clicked. Claims link to `name`."""
        html = form._repr_html_()
        if folded:
            html = f"<details><summary>{escape(form.caption)}</summary>{html}</details>"
        if name:
            html = f'<div id="table-{escape(name)}">{html}</div>'
        self._exhibit(
            {"text/html": html, "text/plain": form.caption or "table"}, name, form.caption
        )

    def save(self, frame: pd.DataFrame, name: str) -> None:
        """Save a table of numbers, with a column for each parameter that it lacks."""
        self._products[f"tables/{name}.csv"] = self._csv(frame, "%.8g")

    def runs(self, frame: pd.DataFrame) -> None:
        """Save tidy runs under a name of their own for each choice of parameters."""
        choice = ",".join(f"{name}={value}" for name, value in self.parameters.items())
        readable = re.sub(r"[^\w.=,-]", "", choice, flags=re.ASCII)[:60]
        digest = hashlib.sha256(choice.encode()).hexdigest()[:8]
        frame = frame.drop(columns="seconds", errors="ignore")  # so that the file repeats
        frame = without_error_texts(frame)
        self._products[f"runs/{self.notebook}/{readable}-{digest}.csv"] = self._csv(frame, None)

    def figure(self, figure: Figure, name: str | None = None, alt: str = "") -> None:
        """Show a figure, and save it if it has a name. `alt` says what there is to see in it.

        Pictures have twice the screen's pixels. Of a saved one, the notebook holds a small copy.
        """
        sharp = style.picture(figure)
        if name and output_folder():
            self._products[f"figures/{name}.png"] = style.png(sharp)
            self._products[f"figures/{name}.pdf"] = style.pdf(figure)
        title = figure.get_suptitle() or alt
        png = style.png(sharp.reduce(2) if name else sharp)
        image = {"alt": alt or title, "width": sharp.width // 2}
        self._exhibit({"image/png": png, "text/plain": alt or title}, name, title, image)

    def _exhibit(
        self, data: dict[str, Any], name: str | None, caption: str, image: dict | None = None
    ) -> None:
        metadata: dict[str, Any] = {"image/png": image} if image else {}
        if name:
            anchor = f"{'figure' if image else 'table'}-{name}"
            metadata["irvis"] = self._exhibits[name] = {"exhibit": anchor, "caption": caption}
        display(data, metadata=metadata, raw=True)

    def finish(self) -> None:
        """The notebook's last statement: show its verdicts, and save all that it made."""
        if self._claims:
            self.form(ledger.form(self.claims(), "This notebook's claims"))
        if not (out := output_folder()):
            return
        if (out / folder.RUN).exists():
            out /= "standalone"
            self.say(f"IRVIS_OUT holds a recorded run, which stays as it is. Saved in `{out}`.")
        products = self._products | {f"claims/{self.notebook}.csv": ledger.csv(self.claims())}
        if self._cells:
            products[f"cells/{self.notebook}.csv"] = ledger.csv(pd.concat(self._cells))
        with folder.held(out, wait=True) as draft:
            for file, content in products.items():
                folder.put(draft / file, content)
            earlier = folder.read(out).get(self.notebook, {}).get("files", [])
            record = {
                "parameters": self.parameters,
                "data": datasets.used,
                "absent": datasets.absent,
                "files": sorted({*products, *(f for f in earlier if f.startswith("runs/"))}),
            }
            folder.enter(draft, out / folder.SAVED, {self.notebook: record})

    def _csv(self, frame: pd.DataFrame, float_format: str | None) -> str:
        present = {*frame.columns.get_level_values(0), *frame.index.names}
        values = self.parameters | self.fixed
        added = {k: [v] * len(frame) for k, v in values.items() if k not in present}
        return frame.assign(**added).to_csv(
            index=has_index(frame), float_format=float_format, lineterminator="\n"
        )
