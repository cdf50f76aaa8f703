"""The Markdown that the book writes about a run, from the templates beside this file.

- index.md.jinja is the front page, with the run's findings and the table of contents.
- claims.md.jinja lists the papers' claims with our verdicts.
- notice.md.jinja warns that a run falls short of the full default one.
"""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from irvis.pipeline import plan
from irvis.study import criteria, datasets, folder, ledger

# The parts of the book, as index.md.jinja lists them: under each title, notebooks by their number
# and other pages by their name.
Parts = dict[str, list[int | str]]
# Where the pages go that no part lists.
PART_FOR_OTHER_NOTEBOOKS = "Beyond the papers"
PART_FOR_OTHER_DOCS = "The manual"


class Pages:
    """Renders the templates for one run.

    Parameters
    ----------
    out : Path
        The run's output folder.
    records : dict
        The record of each notebook that ran, by name.
    docs : sequence of str
        The names of the pages of docs/ that the book has.
    """

    def __init__(self, out: Path, records: folder.Records, docs: Sequence[str]) -> None:
        self._out = out
        self._records = records
        self._docs = docs
        self._claims = ledger.read([out / "claims.csv"])
        self._not_run = [script.stem for script in plan.scripts() if script.stem not in records]
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
        )
        self._templates.filters["number"] = notebook_number

    def front_page(self) -> str:
        """Return the front page."""
        return self._templates.get_template("index.md.jinja").render(
            runs=self._records,
            claims=self._claims,
            papers=datasets.PAPERS,
            notice=self._notice(list(self._records), self._not_run),
            findings_by_part=self._findings_by_part,
            pages_by_part=self._pages_by_part,
        )

    def claims_page(self) -> str:
        """Return the page that lists every claim, with a link to what shows its verdict."""
        return self._templates.get_template("claims.md.jinja").render(
            runs=self._records,
            docs=self._docs,
            claims=self._claims,
            papers=datasets.PAPERS,
            rule=criteria.RULE,
            earlier_rules=ledger.judged_by_earlier_rules(self._out),
            by_item=ledger.by_item,
            url=self.url,
        )

    def notice_for_report(self) -> str:
        """Return a warning that the report is not about this run, or "" if the run was full."""
        return self._notice(list(self._records), self._not_run, for_report=True)

    def notice_for_notebook(self, name: str) -> str:
        """Return a warning that a notebook did not have its full default run, or "" if it did."""
        return self._notice([name], not_run=[])

    def url(self, notebook: str, anchor: str) -> str:
        """Return a link to a place in a notebook, for use on a page one folder below the root.

        If that notebook did not run, the link leads to the front page, which says so.
        """
        if notebook in self._records:
            return f"../notebooks/{notebook}.html#{anchor}"
        return "../index.html#this-run"

    def _notice(self, notebooks: list[str], not_run: list[str], for_report: bool = False) -> str:
        """Return a warning on how the runs of some notebooks fall short, or "" if they do not."""
        quick_runs = []
        other_overrides = {}
        absent_data_sets = []
        for name in notebooks:
            record = self._records[name]
            overridden = record.get("overridden", [])
            if "quick" in overridden:
                quick_runs.append(name)
            other_parameters = [parameter for parameter in overridden if parameter != "quick"]
            if other_parameters:
                other_overrides[name] = other_parameters
            checksums = record["data"]  # a data set that could not be loaded has none
            absent_data_sets += [data_set for data_set in checksums if not checksums[data_set]]
        if not (not_run or quick_runs or other_overrides or absent_data_sets):
            return ""
        return self._templates.get_template("notice.md.jinja").render(
            for_report=for_report,
            not_run=not_run,
            quick_runs=quick_runs,
            other_overrides=other_overrides,
            absent_data_sets=absent_data_sets,
        )

    def _findings_by_part(self, parts: Parts) -> dict[str, list[tuple[str, str]]]:
        """Return the findings of each part's notebooks, each as its notebook's name and a text."""
        findings: dict[str, list[tuple[str, str]]] = {title: [] for title in parts}
        for notebook, text in ledger.findings(self._out, self._records):
            findings[_part_of(notebook, parts)].append((notebook, text))
        return findings

    def _pages_by_part(self, parts: Parts) -> dict[str, list[str]]:
        """Return the table of contents: for each part, the paths of those pages that exist."""
        notebook_paths = [f"notebooks/{name}" for name in self._records]
        doc_paths = [f"docs/{name}" for name in self._docs]
        path_of: dict[int | str, str] = {
            "claims": "ledger/claims",
            "examples": "data/examples/README",
        }
        path_of.update(zip(self._docs, doc_paths, strict=True))
        for name, path in zip(self._records, notebook_paths, strict=True):
            path_of.setdefault(notebook_number(name), path)  # of two with one number, the first

        contents = {}
        listed = set()
        for title, entries in parts.items():
            contents[title] = [path_of[entry] for entry in entries if entry in path_of]
            listed.update(contents[title])
        contents[PART_FOR_OTHER_NOTEBOOKS] += [p for p in notebook_paths if p not in listed]
        contents[PART_FOR_OTHER_DOCS] += [p for p in doc_paths if p not in listed]
        return contents


def _part_of(notebook: str, parts: Parts) -> str:
    """Return the title of the part that a notebook belongs to."""
    for title, entries in parts.items():
        if notebook_number(notebook) in entries:
            return title
    return PART_FOR_OTHER_NOTEBOOKS


def notebook_number(name: str) -> int:
    """Return the number that a notebook's name starts with.

    >>> notebook_number("07-roc")
    7
    """
    return int(name.partition("-")[0])


def below_title(markdown: str, notice: str) -> str:
    """Return the Markdown with a notice inserted after its first line, which is its title."""
    title, _, rest = markdown.partition("\n")
    return f"{title}\n\n{notice}\n\n{rest}"
