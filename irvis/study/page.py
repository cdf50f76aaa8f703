"""A notebook's link to the outside: its parameters and data in, and its results out.

A notebook makes one `Page` and then, in this order:

1. takes its checked `parameters`, and its data from `datasets`;
2. shows tables and figures, and tests the paper's claims;
3. calls `finish`, which saves all of that. Until then nothing is written.
"""

import hashlib
import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from irvis.paths import NOTEBOOKS, output_folder
from irvis.plots import style
from irvis.study import criteria, datasets, folder, ledger
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.data_files import checksum_of_bytes
from irvis.study.datasets import Dataset
from irvis.study.download import Unavailable
from irvis.study.evidence import Evidence
from irvis.study.paper_table import NOT_RUN, PaperTable, has_index
from irvis.study.parameters import checked, made_quick

UNSUPPORTED = "With this run's data and parameters, the notebook does not reach its conclusion."
#: The parameters of a notebook that are also arguments of `irvis.compare`.
EXPERIMENT_PARAMETERS = ("lam", "missing_rate", "repeats", "seed")
# A file of runs is named by the start of its parameters, and by a hash that tells long ones apart.
READABLE_CHARACTERS = 60
HASH_CHARACTERS = 8
PIXEL_RATIO = 2  # a picture's pixels per pixel of the page, so that it is sharp on dense screens


class Page:
    """Show what a notebook makes and, at `finish`, save it if IRVIS_OUT names a folder.

    Parameters
    ----------
    notebook : str
        The notebook's file name, without the suffix.
    paper : "outlier" or "dtization"
        The paper whose claims it tests, and whose data sets it uses.
    **parameters
        The values of the notebook's parameters cell.

    Attributes
    ----------
    parameters : dict
        The parameters after checking. In a quick run, some have smaller values than were given.
    quick : bool
        Whether this is a quick run, which only shows that the notebook works.
    experiment : dict
        Keyword arguments for `irvis.compare`.
    fixed : dict
        A notebook whose tables ignore a parameter puts here the value that they were made with.
    """

    def __init__(self, notebook: str, paper: str = "outlier", **parameters: object) -> None:
        """Check the parameters, and start with nothing to save."""
        self.notebook = notebook
        self.paper = paper
        self.parameters = {name: checked(name, value) for name, value in parameters.items()}
        if self.parameters.get("datasets") == paper:  # The paper's name stands for no selection.
            del self.parameters["datasets"]
        self.quick = bool(self.parameters.get("quick", False))
        if self.quick:
            self.parameters = made_quick(self.parameters, NOTEBOOKS / f"{notebook}.py")
        self.experiment: dict[str, Any] = {
            name: value for name, value in self.parameters.items() if name in EXPERIMENT_PARAMETERS
        }
        # A failed run must stop the notebook, or its NaN would make some comparison false.
        self.experiment |= {"progress": False, "errors": "raise"}
        self.fixed: dict[str, object] = {}

        self._usual_sets = datasets.names(paper)  # the data sets of a full run of this notebook
        self._claims: list[dict[str, str]] = []
        self._cells: list[pd.DataFrame] = []
        self._exhibits: dict[str, dict[str, str]] = {}  # each named table's or figure's anchor
        self._files: dict[str, bytes | str] = {}  # what `finish` will save, by file name
        self._checksums: dict[str, str | None] = {}  # of each data set's file, or None if absent
        self._absent: dict[str, str] = {}  # the reason for each data set that is not available

    # Data

    def datasets(self, usual: Sequence[str] | None = None) -> dict[str, Dataset]:
        """Return the notebook's data sets by name, and show which of them are not available.

        They are those that the parameter `datasets` names or, without it, the `usual` ones, which
        by default are all of the paper's. Raises `Unavailable` if none is available.
        """
        self._usual_sets = datasets.names(self.paper, None if usual is None else list(usual))
        names = datasets.names(self.paper, self.parameters.get("datasets", self._usual_sets))
        registry_names = {name: name for name in names}
        if self.parameters.get("full_credit_card") and "credit-card" in names:
            registry_names["credit-card"] = "credit-card-full"
        self.record_data(registry_names.values())
        loaded = {
            name: datasets.load_dataset(registry_name)
            for name, registry_name in registry_names.items()
            if registry_name not in self._absent
        }
        if not loaded:
            raise Unavailable(f"None of the data sets could be had: {self._absent}")
        if self._absent:
            self.say(f"**Not run**, because the data could not be had: {', '.join(self._absent)}.")
        return loaded

    def record_data(self, names: Iterable[str]) -> None:
        """Note, for the run's record, each data set's checksum or why it is not available.

        `datasets` does this itself. A notebook calls it for data sets that it loads in other ways.
        """
        failed_downloads = folder.failed_downloads(output_folder())
        for name in names:
            if name in failed_downloads:  # The pipeline has tried already, so do not wait again.
                self._record_absent(name, failed_downloads[name])
                continue
            try:
                file = datasets.locate(name)
            except Unavailable as reason:
                self._record_absent(name, str(reason))
            else:
                self._checksums[name] = checksum_of_bytes(file)
                self._absent.pop(name, None)

    def _record_absent(self, name: str, reason: str) -> None:
        self._checksums[name] = None
        self._absent[name] = reason

    def scope(self, sets: Collection[str]) -> str:
        """Return a sentence to append to a conclusion if `sets` lacks a usual data set, or ""."""
        n_checked = sum(name in sets for name in self._usual_sets)
        if n_checked == len(self._usual_sets):
            return ""
        return f" This run had {n_checked} of the {len(self._usual_sets)} data sets of a full run."

    # Prose

    def say(self, markdown: str) -> None:
        """Show Markdown, for prose that holds computed numbers."""
        display(Markdown(markdown))

    def source(self, *functions: Callable) -> None:
        """Show the source code of functions."""
        code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
        self.say(f"```python\n{code}```")

    def conclude(self, markdown: str, holds: bool = True, finding: str = "") -> None:
        """Show a conclusion if `holds` is true, and otherwise say that this run does not reach it.

        With a name as `finding`, the text is saved, and shown on the book's first page.
        """
        is_supported = not criteria.any_failed(holds) and holds
        text = markdown.strip() if is_supported else UNSUPPORTED
        self.say(text)
        if finding:
            self._files[f"findings/{finding}.md"] = text + "\n"

    # Claims

    def claim(
        self,
        item: str,
        exhibit: str,
        *,
        on: Iterable[object] | None = None,
        control: Iterable[object] = (),
        run: bool = True,
    ) -> Callable[[Callable], Evidence]:
        """Return a decorator that runs the test of a claim at once, and shows the verdict.

        The first paragraph of the test's docstring is the claim, and any second one the criterion.
        The test returns `Evidence` or a truth value. Its name is then bound to the evidence.

        Parameters
        ----------
        item, exhibit : str
            As for `judge`.
        on : iterable, optional
            Our runs. The test is then called with each, and returns a truth value.
        control : iterable
            Negative controls: wrong answers, with each of which the test is called too.
        run : bool
            If false, as when data are absent, the test is not called and the claim is "not run".
        """

        def run_test(test: Callable) -> Evidence:
            claim, criterion = _claim_and_criterion(test)
            if not run:
                evidence = Evidence("not run")
            elif on is None:
                evidence = criteria.as_evidence(test())
            else:
                truths = [test(our_run) for our_run in on]
                evidence = criteria.holds(truths, [test(wrong) for wrong in control])
            criteria_used = [text for text in (criterion.rstrip("."), evidence.criterion) if text]
            evidence = evidence.with_fields(criterion="; ".join(criteria_used))
            self.judge(item, claim.rstrip("."), evidence, exhibit)
            self.say(_verdict_as_markdown(claim, evidence))
            return evidence

        return run_test

    def judge(
        self,
        item: str,
        claim: str,
        found: Evidence | ArrayLike,
        exhibit: str,
        reading: str = "",
        **fields: str,
    ) -> None:
        """Add a claim to the ledger, without showing it.

        Parameters
        ----------
        item, claim : str
            The place in the paper, such as "Table 4", and what the paper says there.
        found : Evidence, or truth values
            The result of its test.
        exhibit : str
            The name of our table or figure that shows the result.
        reading : str
            Which interpretation of the paper was tested, if there are several.
        **fields : str
            Text to replace that of the evidence, such as `criterion`.
        """
        evidence = criteria.as_evidence(found).with_fields(**fields)
        about = {"item": item, "claim": claim, "reading": reading, "exhibit": exhibit}
        self._claims.append(asdict(evidence) | about)

    def claims(self) -> pd.DataFrame:
        """Return this notebook's part of the ledger, with the columns `ledger.CLAIMS`."""
        rows = []
        for claim in self._claims:
            anchor_and_caption = self._exhibits.get(claim["exhibit"], {"exhibit": ""})
            rows.append(claim | anchor_and_caption)
        table = pd.DataFrame(rows, columns=ledger.CLAIMS, dtype=object).fillna("")
        return table.assign(paper=self.paper, notebook=self.notebook)

    def cells(self, item: str, cells: pd.DataFrame, **fields: str) -> None:
        """Add published numbers beside ours to cells.csv.

        `cells` has some of the columns `ledger.CELLS`, and `fields` fill others with one value.
        """
        cells = cells.assign(paper=self.paper, notebook=self.notebook, item=item, **fields)
        self._cells.append(cells.reindex(columns=ledger.CELLS))

    # Tables and figures

    def beside(
        self,
        item: str,
        name: str,
        caption: str,
        printed: pd.DataFrame,
        runs: Sequence[pd.DataFrame],
        *,
        digits: int = 0,
        fixed: ArrayLike = False,
        **fields: str,
    ) -> None:
        """Show and save a table whose cells read "published value / the mean of our runs".

        Parameters
        ----------
        item, name, caption : str
            The table's place in the paper, the name under which it is saved, and its caption.
        printed : DataFrame
            The published table.
        runs : DataFrames
            Our table in each repeat. Rows that they lack read "not run".
        digits : int
            The decimal places to show. Our mean gets at least one.
        fixed : bool, or one for each row
            Whether nothing is random there. A match is then shown once, with a tick.
        **fields : str
            As for `cells`.
        """
        ours, spread = _mean_and_spread(runs, like=printed)
        published_text = printed.map(np.format_float_positional, precision=digits, trim="-")
        our_text = ours.map(np.format_float_positional, precision=max(digits, 1), trim="-")
        is_match = (published_text == our_text).to_numpy() & np.reshape(fixed, (-1, 1))
        text = published_text + "\N{NO-BREAK SPACE}/ " + our_text.mask(ours.isna(), NOT_RUN)
        text = text.mask(is_match, published_text + " ✓")
        self.form(PaperTable(text, f"{item}. {caption}", is_match), name)

        both = pd.concat({"paper": printed, "ours": ours}, names=["source"])
        self.save(both.swaplevel(), name)
        cells = pd.DataFrame(
            {"published": printed.stack(), "ours": ours.stack(), "spread": spread.stack()}
        )
        row_level = "dataset" if printed.index.name == "dataset" else "row"
        self.cells(item, cells.rename_axis([row_level, "column"]).reset_index(), **fields)

    def table(
        self,
        frame: pd.DataFrame,
        name: str | None = None,
        *,
        caption: str = "",
        digits: int = 3,
        missing: str = NOT_RUN,
    ) -> None:
        """Show a table with `digits` decimal places, and save it if it has a name.

        A missing value is shown as the text `missing`.
        """
        if name:
            self.save(frame, name)
        cells = frame.astype(object).where(frame.notna(), missing)
        text = cells.map(
            lambda cell: f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell)
        )
        self.form(PaperTable(text, caption), name)

    def form(self, form: PaperTable, name: str | None = None, *, folded: bool = False) -> None:
        """Show a table of text, which claims can link to by `name`. It is not saved.

        If it is `folded`, only its caption is shown until the reader clicks on it.
        """
        html = form._repr_html_()
        if folded:
            html = f"<details><summary>{escape(form.caption)}</summary>{html}</details>"
        metadata = {}
        if name:
            html = f'<div id="table-{escape(name)}">{html}</div>'
            metadata["irvis"] = self._add_exhibit("table", name, form.caption)
        output = {"text/html": html, "text/plain": form.caption or "table"}
        display(output, metadata=metadata, raw=True)

    def figure(self, figure: Figure, name: str | None = None, alt: str = "") -> None:
        """Show a figure, and save it as PNG and PDF if it has a name.

        `alt` describes it for a reader who cannot see it. To keep the notebook small, a figure
        with a name is embedded at a lower resolution than it is saved.
        """
        picture = style.picture(figure)
        if name and output_folder():
            self._files[f"figures/{name}.png"] = style.png(picture)
            self._files[f"figures/{name}.pdf"] = style.pdf(figure)
        caption = figure.get_suptitle() or alt
        description = alt or caption
        embedded = picture.reduce(PIXEL_RATIO) if name else picture
        metadata: dict[str, object] = {
            "image/png": {"alt": description, "width": picture.width // PIXEL_RATIO}
        }
        if name:
            metadata["irvis"] = self._add_exhibit("figure", name, caption)
        output = {"image/png": style.png(embedded), "text/plain": description}
        display(output, metadata=metadata, raw=True)

    def _add_exhibit(self, kind: str, name: str, caption: str) -> dict[str, str]:
        """Note a table's or figure's anchor and caption for the ledger, and return them."""
        self._exhibits[name] = {"exhibit": f"{kind}-{name}", "caption": caption}
        return self._exhibits[name]

    # Saving

    def save(self, frame: pd.DataFrame, name: str) -> None:
        """Save a table as tables/<name>.csv, to eight digits, without showing it."""
        self._files[f"tables/{name}.csv"] = self._csv(frame, float_format="%.8g")

    def runs(self, frame: pd.DataFrame) -> None:
        """Save an experiment's runs, one per row, in a file named after the parameters.

        Timings are left out, so that the same parameters always give the same file.
        """
        choice = ",".join(f"{name}={value}" for name, value in self.parameters.items())
        readable = re.sub(r"[^\w.=,-]", "", choice, flags=re.ASCII)[:READABLE_CHARACTERS]
        digest = hashlib.sha256(choice.encode()).hexdigest()[:HASH_CHARACTERS]
        frame = without_error_texts(frame.drop(columns="seconds", errors="ignore"))
        self._files[f"runs/{self.notebook}/{readable}-{digest}.csv"] = self._csv(frame)

    def _csv(self, frame: pd.DataFrame, float_format: str | None = None) -> str:
        """Return a table as CSV, with a further column for each parameter that it lacks."""
        present = {*frame.columns.get_level_values(0), *frame.index.names}
        columns = {
            name: [value] * len(frame)  # repeated by hand, since a value may itself be a list
            for name, value in (self.parameters | self.fixed).items()
            if name not in present
        }
        return frame.assign(**columns).to_csv(
            index=has_index(frame), float_format=float_format, lineterminator="\n"
        )

    def finish(self) -> None:
        """Show the notebook's verdicts, and save all that it made. It is the last statement."""
        if self._claims:
            self.form(ledger.form(self.claims(), "This notebook's claims"))
        out = output_folder()
        if out is None:
            return
        if (out / folder.RUN).exists():
            out /= "standalone"
            self.say(f"IRVIS_OUT holds a recorded run, which stays as it is. Saved in `{out}`.")
        files = self._files | {f"claims/{self.notebook}.csv": ledger.csv(self.claims())}
        if self._cells:
            files[f"cells/{self.notebook}.csv"] = ledger.csv(pd.concat(self._cells))
        with folder.locked_with_draft(out, wait=True) as draft:
            for name, content in files.items():
                folder.put(draft / name, content)
            # Runs with other parameters stay, so that several runs of a notebook make a sweep.
            earlier_files = folder.read(out).get(self.notebook, {}).get("files", [])
            earlier_runs = [name for name in earlier_files if name.startswith("runs/")]
            record = {
                "parameters": self.parameters,
                "data": self._checksums,
                "absent": self._absent,
                "files": sorted({*files, *earlier_runs}),
            }
            folder.move_in(draft, out / folder.SAVED, {self.notebook: record})


def _claim_and_criterion(test: Callable) -> tuple[str, str]:
    """Return the first paragraph of a function's docstring and the rest, each on one line."""
    claim, _, criterion = str(test.__doc__).partition("\n\n")
    return " ".join(claim.split()), " ".join(criterion.split())


def _verdict_as_markdown(claim: str, evidence: Evidence) -> str:
    """Return a quotation with the claim, its verdict, and those details that are not empty."""
    details = {"Ours": evidence.ours, "In doubt": evidence.doubt, "Control": evidence.control}
    sentences = [f"{label}: {text}." for label, text in details.items() if text]
    return " ".join([f"> *{claim}* **{evidence.verdict.capitalize()}.**", *sentences])


def _mean_and_spread(
    runs: Sequence[pd.DataFrame], like: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each cell's mean and standard deviation over the runs, in the layout of `like`.

    A cell that any run lacks is NaN, and so are all cells if there is no run.
    """
    aligned = [run.reindex_like(like) for run in runs] or [like * np.nan]
    by_row = pd.concat(aligned).groupby(level=0, sort=False)
    return by_row.mean(skipna=False), by_row.std(skipna=False)
