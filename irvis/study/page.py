"""A notebook's link to the outside: its data in, and its figures, tables and claims out."""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from irvis.paths import DATA, output_folder
from irvis.plots import style
from irvis.study import datasets, folder, ledger
from irvis.study.download import Unavailable
from irvis.study.forms import Form, has_index
from irvis.study.parameters import checked

NOT_RUN = "not run"


class Page:
    """Shows what a notebook makes and, at `finish`, saves it if IRVIS_OUT names a folder.

    The notebook hands over its parameters, and takes the checked values from `parameters`.
    """

    def __init__(self, notebook: str, paper: str = "outlier", **parameters: Any) -> None:
        self.notebook = notebook
        self.parameters = {name: checked(name, value) for name, value in parameters.items()}
        self.quick: bool = self.parameters.get("quick", False)
        if self.quick and "repeats" in parameters:
            self.parameters["repeats"] = 1
        self.claims = ledger.Claims(paper, notebook)
        self._products: dict[str, bytes] = {}
        shared = {"lam", "missing_rate", "repeats", "seed"}  # what `irvis.compare` takes
        self.experiment = {k: v for k, v in self.parameters.items() if k in shared}
        datasets.used.clear()
        style.use()

    def datasets(self, paper: str) -> dict[str, datasets.Dataset]:
        """Those of a paper's data sets that can be had. The page names the others."""
        sets, names = {}, datasets.names(paper)
        for name in names:
            with suppress(Unavailable):
                sets[name] = datasets.load(name)
        if absent := [name for name in names if name not in sets]:
            self.say(f"**Not run**, because the data could not be had: {', '.join(absent)}.")
        return sets

    def file(self) -> Path:
        """The file that the parameter `file` names, or else the made-up sample."""
        path = Path(self.parameters["file"] or DATA / "examples" / "checkups.csv").expanduser()
        above = ".." / path  # JupyterLab shows that folder, but starts its kernels in notebooks/
        there = Path.cwd().name == "notebooks" and not path.exists() and above.exists()
        return above if there else path

    def say(self, markdown: str) -> None:
        """Show prose that holds computed numbers."""
        display(Markdown(markdown))

    def source(self, *functions: Callable[..., object]) -> None:
        """Show the code of functions, as the package has it."""
        self.say("```python\n" + "\n\n".join(map(inspect.getsource, functions)) + "```")

    def finding(self, name: str, markdown: str) -> None:
        """Show a headline, and save it for the README and the book."""
        self.say(markdown)
        self._products[f"findings/{name}.md"] = (markdown.strip() + "\n").encode()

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
        self.form(Form(cells, caption), name)

    def form(self, form: Form, name: str | None = None, *, folded: bool = False) -> None:
        """Show a table of text, or only its caption until clicked. Claims link to `name`."""
        html = form._repr_html_()
        if folded:
            html = f"<details><summary>{escape(form.caption)}</summary>{html}</details>"
        if name:
            html = f'<div id="table-{escape(name)}">{html}</div>'
        self._exhibit(
            {"text/html": html, "text/plain": form.caption or "table"}, name, form.caption
        )

    def verdicts(self) -> None:
        """Show the claims that this notebook has entered."""
        self.form(ledger.form(self.claims.all(), "This notebook's claims"), folded=True)

    def save(self, frame: pd.DataFrame, name: str) -> None:
        """Save a table of numbers, with a column for each parameter that it lacks."""
        self._products[f"tables/{name}.csv"] = self._csv(frame, "%.8g")

    def runs(self, frame: pd.DataFrame) -> None:
        """Save tidy runs under a name of their own for each choice of parameters."""
        choice = ",".join(f"{name}={value}" for name, value in self.parameters.items())
        readable = re.sub(r"[^\w.=,-]", "", choice, flags=re.ASCII)[:60]
        digest = hashlib.sha256(choice.encode()).hexdigest()[:8]
        self._products[f"runs/{self.notebook}/{readable}-{digest}.csv"] = self._csv(frame, None)

    def figure(self, figure: Figure, name: str | None = None, alt: str = "") -> None:
        """Show a figure, and save it if it has a name. `alt` says what there is to see in it.

        Pictures have twice the screen's pixels. Of a saved one, the notebook holds a small copy.
        """
        sharp = style.picture(figure, scale=2)
        if name and output_folder():
            self._products[f"figures/{name}.png"] = style.png(sharp)
            self._products[f"figures/{name}.pdf"] = style.pdf(figure)
        title = figure.get_suptitle() or alt or figure.axes[0].get_title()
        png = style.png(sharp.reduce(2) if name else sharp)
        image = {"alt": alt or title, "width": sharp.width // 2}
        self._exhibit({"image/png": png, "text/plain": alt or title}, name, title, image)

    def _exhibit(
        self, data: dict[str, Any], name: str | None, caption: str, image: dict | None = None
    ) -> None:
        metadata: dict[str, Any] = {"image/png": image} if image else {}
        if name:
            self.claims.exhibit = f"{'figure' if image else 'table'}-{name}"
            self.claims.captions[self.claims.exhibit] = caption
            metadata["irvis"] = {"exhibit": self.claims.exhibit, "caption": caption}
        display(data, metadata=metadata, raw=True)

    def finish(self) -> None:
        """The notebook's last statement: all that it made enters the output folder at once."""
        if not (out := output_folder()):
            return
        if (out / folder.RUN).exists():
            out /= "standalone"
            self.say(f"IRVIS_OUT holds a recorded run, which stays as it is. Saved in `{out}`.")
        products = self._products | {f"claims/{self.notebook}.csv": ledger.csv(self.claims.all())}
        if self.claims.cells:
            cells = pd.concat(self.claims.cells).assign(notebook=self.notebook)
            products[f"cells/{self.notebook}.csv"] = ledger.csv(cells)
        record: dict[str, Any] = {
            "parameters": self.parameters,
            "data": datasets.used,
            "absent": {
                name: why for name, why in datasets.failures.items() if name in datasets.used
            },
        }
        with folder.held(out, wait=True) as draft:
            records = folder.read(out)
            earlier = records.get(self.notebook, {"files": []})["files"]
            record["files"] = sorted({*products, *(f for f in earlier if f.startswith("runs/"))})
            for file, content in products.items():
                folder.put(draft / file, content)
            folder.write(draft / folder.SAVED, records | {self.notebook: record})
            folder.commit(draft, out)

    def _csv(self, frame: pd.DataFrame, float_format: str | None) -> bytes:
        present = {*frame.columns.get_level_values(0), *frame.index.names}
        added = {
            name: [v] * len(frame) for name, v in self.parameters.items() if name not in present
        }
        text = frame.assign(**added).to_csv(
            index=has_index(frame), float_format=float_format, lineterminator="\n"
        )
        return text.encode()
