"""A notebook's link to the outside: its parameters and data in, and its results out.

A notebook makes one `Page` and then, in this order:

1. takes its data from `datasets`;
2. records its tables, figures and verdicts, each under a name, so that a cell can be run again;
3. calls `finish`, which saves all of that. Until then nothing is written.
"""

import inspect
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from html import escape

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from pandas.api.types import is_list_like

from irvis.paths import output_folder
from irvis.plots import style
from irvis.study import contents, criteria, datasets, folder, jobs, ledger, saving
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.data_files import checksum_of_bytes
from irvis.study.datasets import Dataset
from irvis.study.download import Unavailable
from irvis.study.evidence import Evidence
from irvis.study.paper_table import PaperTable, has_index
from irvis.study.parameters import without_wildcards

UNSUPPORTED = "This run does not reach the notebook's conclusion"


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
    runs: str | None = None  # as CSV
    lists: Sequence[str] = ()  # those columns of the runs that hold lists
    shows: str | None = None  # the `digest` of the verdicts, if it shows those of the others


@lru_cache(maxsize=1)
def record_for(notebook: str, parameters: str) -> _Record:
    """Return the last record if it has this notebook and these parameters, and else an empty one.

    So the cell that makes the page can be run again without loss, and a changed parameter discards
    all that was recorded under its old value.
    """
    return _Record()


class Page:
    """Check a notebook's parameters, record its results, and save them in the output folder.

    Parameters
    ----------
    notebook : str
        The notebook's name: its path below notebooks/, without the suffix.
    paper : "outlier" or "dtization"
        The paper whose claims it tests, and whose data sets it uses.
    out : str, optional
        The output folder. By default it is IRVIS_OUT, and without that nothing is saved.
    job : str, optional
        The name of this run's own files there. By default it tells what the run changes.
    **parameters
        The other values of the notebook's parameters cell.

    Attributes
    ----------
    parameters : dict
        The parameters after checking. Text from a command line has become a list or a truth value,
        and in a quick run some counts are smaller than those given. One that selects nothing,
        such as `methods="all"`, is left out.
    quick : bool
        Whether this is a quick run, which only shows that the notebook works.
    """

    def __init__(
        self,
        notebook: str,
        paper: str = "outlier",
        *,
        out: object = "",
        job: object = "",
        **parameters: object,
    ) -> None:
        """Check the parameters and the folder, and take up the record that belongs to them."""
        self.notebook = notebook
        self.paper = paper
        self._job = jobs.Job(notebook, parameters, job)
        self.parameters = without_wildcards(self._job.parameters)
        self.quick = bool(self.parameters.get("quick", False))
        self._out = output_folder(out)
        if self._out:
            saving.refuse_early(self._out, self._job)
        self._record = record_for(notebook, repr([self._job.parameters, bool(self._out)]))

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
        for name in names:
            try:
                file = datasets.locate(name)
            except Unavailable as reason:
                self._note_absent(name, str(reason))
            else:
                self._record.checksums[name] = checksum_of_bytes(file)
                self._record.absent.pop(name, None)
        if self._out and self._record.absent:
            with folder.locked(self._out):
                self._job.refuse_if_lacking(self._out, self._record.absent)

    def _note_absent(self, name: str, reason: str) -> None:
        self._record.checksums[name] = None
        self._record.absent[name] = reason

    def others(self) -> ledger.Run:
        """Return the output folder's claims and findings or, if it has none, the committed ones."""
        run = ledger.latest(self._out)
        self._record.shows = run.digest
        return run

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
        if self._out:  # Making the files takes time, which is wasted if none is saved.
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
        unsaved = f"Recorded as {name}. No file is saved, since the parameter out is empty."
        text = f"Recorded as {file}" if self._out else unsaved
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
        """Record what the notebook is about, before averaging, for `irvis.load_runs`.

        `frame` has a row for each run. If some of its columns hold lists of numbers, `load_runs`
        gives each item a row. Timings are left out, so that the same parameters give the same file.
        """
        frame = without_error_texts(frame.drop(columns="seconds", errors="ignore"))
        frame = frame.reset_index(drop=not any(frame.index.names))
        self._record.lists = [name for name in frame if all(map(is_list_like, frame[name]))]
        self._record.runs = _csv(frame, self.parameters)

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
        if self._out is None:
            return
        record = saving.save(self._out, self._job, self._results())
        text = f"Saved in the output folder, with {jobs.record_file(self.notebook, record['job'])}"
        shown = {"text/html": f"<small>{escape(text)}</small>", "text/plain": text}
        display(shown, metadata={saving.MARK: record["mark"]}, raw=True)

    def _results(self) -> saving.Results:
        recorded = self._record
        files = dict(recorded.files)
        if recorded.cells:
            files[f"cells/{self.notebook}.csv"] = ledger.csv(pd.concat(recorded.cells.values()))
        facts = {
            "data": recorded.checksums,
            "absent": recorded.absent,
            "lists": recorded.lists,
            "shows": recorded.shows,
        }
        return saving.Results(files, recorded.runs, self.claims(), facts)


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
