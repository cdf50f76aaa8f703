"""A notebook's link to the outside: its parameters and data in, and its results out.

A notebook makes one `Page` and then, in this order:

1. takes its data from `datasets`;
2. records its tables, figures and verdicts, each under a name, so that a cell can be run again;
3. calls `finish`, which saves all of that. Until then nothing is written.
"""

import hashlib
import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from html import escape

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from irvis.paths import NOTEBOOKS, output_folder
from irvis.plots import style
from irvis.study import contents, criteria, datasets, folder, ledger
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.data_files import checksum_of_bytes
from irvis.study.datasets import Dataset
from irvis.study.download import Unavailable
from irvis.study.evidence import Evidence
from irvis.study.paper_table import PaperTable, has_index
from irvis.study.parameters import checked, made_quick

UNSUPPORTED = "This run does not reach the notebook's conclusion"
# A file of runs is named by the start of its parameters, and by a hash that tells long ones apart.
READABLE_CHARACTERS = 60
HASH_CHARACTERS = 8


@dataclass
class _Record:
    """What a notebook has recorded so far. Every entry has a key, and a later one replaces it."""

    files: dict[str, bytes | str] = field(default_factory=dict)  # by file name
    exhibits: dict[str, dict[str, str]] = field(default_factory=dict)  # by name
    claims: dict[tuple, dict[str, str]] = field(default_factory=dict)
    cells: dict[tuple, pd.DataFrame] = field(default_factory=dict)
    checksums: dict[str, str | None] = field(default_factory=dict)  # None for an absent data set
    absent: dict[str, str] = field(default_factory=dict)  # the reason, by data set
    usual_sets: Sequence[str] = ()  # the data sets of a full run


@lru_cache(maxsize=1)
def record_for(notebook: str, parameters: str) -> _Record:
    """Return the last record if it has this notebook and these parameters, and else an empty one.

    So the cell that makes the page can be run again without loss, and a changed parameter discards
    all that was recorded under its old value.
    """
    return _Record()


class Page:
    """Check a notebook's parameters, record its results, and save them if IRVIS_OUT names a folder.

    Parameters
    ----------
    notebook : str
        The notebook's name: its path below notebooks/, without the suffix.
    paper : "outlier" or "dtization"
        The paper whose claims it tests, and whose data sets it uses.
    **parameters
        The values of the notebook's parameters cell.

    Attributes
    ----------
    parameters : dict
        The parameters after checking. Text from a command line has become a list or a truth value,
        and in a quick run some counts are smaller than those given.
    quick : bool
        Whether this is a quick run, which only shows that the notebook works.
    """

    def __init__(self, notebook: str, paper: str = "outlier", **parameters: object) -> None:
        """Check the parameters, and take up the record that belongs to them."""
        self.notebook = notebook
        self.paper = paper
        self.parameters = {name: checked(name, value) for name, value in parameters.items()}
        if self.parameters.get("datasets") == paper:  # The paper's name stands for no selection.
            del self.parameters["datasets"]
        self.quick = bool(self.parameters.get("quick", False))
        if self.quick:
            self.parameters = made_quick(self.parameters, NOTEBOOKS / f"{notebook}.py")
        self._record = record_for(notebook, repr(self.parameters))

    # Data

    def datasets(self, usual: Sequence[str] | None = None) -> dict[str, Dataset]:
        """Return the notebook's data sets by name, and show which of them are not available.

        They are those that the parameter `datasets` names or, without it, the `usual` ones, which
        by default are all of the paper's. Raises `Unavailable` if none is available.
        """
        usual_sets = datasets.names(self.paper, None if usual is None else list(usual))
        self._record.usual_sets = usual_sets
        names = datasets.names(self.paper, self.parameters.get("datasets", usual_sets))
        registry_names = {name: name for name in names}
        if self.parameters.get("full_credit_card") and "credit-card" in names:
            registry_names["credit-card"] = "credit-card-full"
        self.record_data(registry_names.values())
        loaded = {
            name: datasets.load_dataset(registry_name)
            for name, registry_name in registry_names.items()
            if registry_name not in self._record.absent
        }
        if not loaded:
            raise Unavailable(f"None of the data sets could be had: {self._record.absent}")
        absent = [name for name in registry_names.values() if name in self._record.absent]
        if absent:
            self.say(
                "This run leaves out the data sets that are not on this machine and could not be "
                f"downloaded: {', '.join(absent)}."
            )
        return loaded

    def record_data(self, names: Iterable[str]) -> None:
        """Note, for the run's record, each data set's checksum or why it is not available.

        `datasets` does this itself. A notebook calls it for data sets that it loads in other ways.
        """
        failed_downloads = folder.failed_downloads(output_folder())
        for name in names:
            if name in failed_downloads:  # The pipeline has tried already, so do not wait again.
                self._note_absent(name, failed_downloads[name])
                continue
            try:
                file = datasets.locate(name)
            except Unavailable as reason:
                self._note_absent(name, str(reason))
            else:
                self._record.checksums[name] = checksum_of_bytes(file)
                self._record.absent.pop(name, None)

    def _note_absent(self, name: str, reason: str) -> None:
        self._record.checksums[name] = None
        self._record.absent[name] = reason

    def scope(self, sets: Collection[str]) -> str:
        """Return a sentence to append to a conclusion if `sets` lacks a usual data set, or ""."""
        usual_sets = self._record.usual_sets or datasets.names(self.paper)
        n_checked = sum(name in sets for name in usual_sets)
        if n_checked == len(usual_sets):
            return ""
        return f" This run had {n_checked} of the {len(usual_sets)} data sets of a full run."

    # Prose

    def say(self, markdown: str) -> None:
        """Show Markdown, for prose that holds computed numbers."""
        display({"text/markdown": markdown, "text/plain": markdown}, raw=True)

    def source(self, *functions: Callable) -> None:
        """Show the source code of functions."""
        code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
        self.say(f"```python\n{code}```")

    def conclude(
        self,
        markdown: str,
        holds: bool = True,
        finding: str = "",
        *,
        otherwise: str = "its numbers do not support it",
    ) -> None:
        """Show a conclusion if `holds` is true, and else say that this run does not reach it.

        `otherwise` is a clause that gives the reason for that. With a name as `finding`, the text
        is saved, and shown in the ledger and on the book's first page.
        """
        is_supported = not criteria.any_failed(holds) and holds
        text = markdown.strip() if is_supported else f"{UNSUPPORTED}, because {otherwise}."
        self.say(text)
        if finding:
            self._record.files[f"findings/{finding}.md"] = text + "\n"

    # Recording

    def table(
        self, table: PaperTable | pd.DataFrame, name: str, *, caption: str = "", **labels: object
    ) -> None:
        """Record a table's numbers as tables/<name>.csv, to eight digits.

        Parameters
        ----------
        table : PaperTable or DataFrame
            The table. One without `numbers` is recorded as its text.
        name : str
            The name of the file, by which claims also refer to the table.
        caption : str
            What the ledger calls a DataFrame, which has no caption of its own.
        **labels
            The file has a column for each parameter of the notebook. Give here the value of any
            that the table was not made with.
        """
        if isinstance(table, PaperTable):
            caption = table.caption
            frame = table.cells if table.numbers is None else table.numbers
        else:
            frame = table
        file = f"tables/{name}.csv"
        self._record.files[file] = _csv(frame, self.parameters | labels, float_format="%.8g")
        self._add_exhibit("table", name, file, caption)

    def figure(self, figure: Figure, name: str, alt: str = "") -> None:
        """Record a figure as figures/<name>.png and .pdf.

        `alt` describes it in the book, for a reader who cannot see it.
        """
        file = f"figures/{name}.png"
        if output_folder():  # Making the files takes time, which is wasted if none is saved.
            self._record.files[file] = style.png(style.picture(figure))
            self._record.files[f"figures/{name}.pdf"] = style.pdf(figure)
        self._add_exhibit("figure", name, file, figure.get_suptitle() or alt, alt=alt)

    def _add_exhibit(self, kind: str, name: str, file: str, caption: str, **more: str) -> None:
        """Note a table or figure for the ledger, and show the name of its file.

        The book reads the metadata of that line, to link the picture or table above it to its file.
        """
        exhibit = {"exhibit": f"{kind}-{name}", "caption": caption}
        section = contents.heading_above(self.notebook, name)
        self._record.exhibits[name] = exhibit | {"section": section}
        unsaved = f"Recorded as {name}. No file is saved, since IRVIS_OUT is not set."
        text = f"Recorded as {file}" if output_folder() else unsaved
        html = f'<small id="{escape(exhibit["exhibit"])}">{escape(text)}</small>'
        metadata = {"irvis": exhibit | {"file": file} | more}
        display({"text/html": html, "text/plain": text}, metadata=metadata, raw=True)

    def judge(
        self,
        item: str,
        claim: str,
        found: Evidence | ArrayLike,
        exhibit: str,
        reading: str = "",
        **fields: str,
    ) -> None:
        """Record a claim of the paper, with our verdict on it, for the ledger.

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
        self._record.claims[item, claim, reading] = asdict(evidence) | about

    def cells(self, item: str, cells: pd.DataFrame, **fields: str) -> None:
        """Record published numbers beside ours, for cells.csv.

        `cells` has some of the columns `ledger.CELLS`, and `fields` fill others with one value.
        """
        cells = cells.assign(paper=self.paper, notebook=self.notebook, item=item, **fields)
        self._record.cells[item, *sorted(fields.items())] = cells.reindex(columns=ledger.CELLS)

    def runs(self, frame: pd.DataFrame) -> None:
        """Record an experiment's runs, one per row, in a file named after the parameters.

        Timings are left out, so that the same parameters always give the same file.
        """
        choice = ",".join(f"{name}={value}" for name, value in self.parameters.items())
        readable = re.sub(r"[^\w.=,-]", "", choice, flags=re.ASCII)[:READABLE_CHARACTERS]
        digest = hashlib.sha256(choice.encode()).hexdigest()[:HASH_CHARACTERS]
        frame = without_error_texts(frame.drop(columns="seconds", errors="ignore"))
        file = f"runs/{self.notebook}/{readable}-{digest}.csv"
        self._record.files[file] = _csv(frame, self.parameters)

    # Saving

    def claims(self) -> pd.DataFrame:
        """Return this notebook's part of the ledger, with the columns `ledger.CLAIMS`."""
        rows = []
        for claim in self._record.claims.values():
            rows.append(claim | self._record.exhibits.get(claim["exhibit"], {"exhibit": ""}))
        table = pd.DataFrame(rows, columns=ledger.CLAIMS, dtype=object).fillna("")
        return table.assign(paper=self.paper, notebook=self.notebook)

    def finish(self) -> None:
        """List the notebook's verdicts, and save all that it recorded. It is the last statement."""
        if self._record.claims:
            self.say(ledger.short_list(self.claims()))
        out = output_folder()
        if out is None:
            return
        if (out / folder.RUN).exists():
            out /= "standalone"
            self.say(f"IRVIS_OUT holds a recorded run, which stays as it is. Saved in `{out}`.")
        files = self._record.files | {f"claims/{self.notebook}.csv": ledger.csv(self.claims())}
        if self._record.cells:
            files[f"cells/{self.notebook}.csv"] = ledger.csv(pd.concat(self._record.cells.values()))
        with folder.locked_with_draft(out, wait=True) as draft:
            for name, content in files.items():
                folder.put(draft / name, content)
            # Runs with other parameters stay, so that several runs of a notebook make a sweep.
            earlier_files = folder.files(folder.replaced_by([self.notebook], folder.read(out)))
            earlier_runs = [name for name in earlier_files if name.startswith("runs/")]
            record = {
                "parameters": self.parameters,
                "data": self._record.checksums,
                "absent": self._record.absent,
                "files": sorted({*files, *earlier_runs}),
            }
            folder.move_in(draft, out / folder.SAVED, {self.notebook: record})


def _csv(frame: pd.DataFrame, labels: dict[str, object], float_format: str | None = None) -> str:
    """Return a table as CSV, with a further column for each of the `labels` that it lacks."""
    present = {*frame.columns.get_level_values(0), *frame.index.names}
    columns = {
        name: [value] * len(frame)  # repeated by hand, since a value may itself be a list
        for name, value in labels.items()
        if name not in present
    }
    return frame.assign(**columns).to_csv(
        index=has_index(frame), float_format=float_format, lineterminator="\n"
    )
