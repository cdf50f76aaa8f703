"""The Markdown that the book writes about a run, from the templates beside this file.

- index.md.jinja is the front page, with the run's findings and the table of contents.
- results.md.jinja lists a notebook's results, if the folder lacks the executed notebook.
- notice.md.jinja warns that a run falls short of the full default one.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import jinja2

from irvis.pipeline import plan
from irvis.study import contents, folder, index, ledger, provenance
from irvis.study.claim_list import ClaimList

#: The parts of the manual, which follow the notebooks. Each begins at the given page.
PARTS_OF_MANUAL = {
    "docs/report": "The report",
    "docs/teaching": "The manual",
    "docs/contributing": "For contributors",
    "data/examples/README": "The manual",
}


class Pages:
    """Renders the templates for one run.

    Parameters
    ----------
    out : Path
        The run's output folder.
    records : dict
        The record of each notebook that ran, by name.
    manual : sequence of str
        The pages of the manual that the book has, such as "docs/report", in their order.
    """

    def __init__(self, out: Path, records: folder.Records, manual: Sequence[str]) -> None:
        self._out = out
        self._records = {name: records[name] for name in sorted(records, key=contents.present_name)}
        self._manual = manual
        self._claims = ledger.read([out / "claims.csv"])
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
        )
        self._templates.filters["short_name"] = ledger.short_name

    def front_page(self) -> str:
        """Return the front page."""
        return self._templates.get_template("index.md.jinja").render(
            runs=self._records,
            overview=contents.OVERVIEW,
            ledger=contents.LEDGER,
            has_claims=not self._claims.empty,
            notice=self._notice_for_run(),
            findings=self._findings_by_paper(),
            pages_by_part=self._pages_by_part(),
        )

    def results_page(self, name: str) -> str:
        """Return the page that stands in for an executed notebook."""
        record = self._records[name]
        root = "../" * (name.count("/") + 1)  # the way from the page to the book's root
        claims = self._claims[self._claims["notebook"] == name]
        claim_list = ClaimList(claims, folded=False, notebooks=f"{root}notebooks/")
        sections = contents.sections(contents.present_name(name))
        return self._templates.get_template("results.md.jinja").render(
            title=sections[0].heading if sections else name,
            notice=self.notice_for_notebook(name),
            root=root,
            findings=[finding.text for finding in ledger.findings(self._out, {name: record})],
            claims="" if claims.empty else claim_list._repr_html_(),
            figures=[file for file in record["files"] if file.endswith(".png")],
            tables=[file for file in record["files"] if file.startswith("tables/")],
        )

    def notice_for_report(self) -> str:
        """Return a warning that the report is not about this run, or "" if the run was full."""
        return self._notice_for_run(for_report=True)

    def notice_for_notebook(self, name: str) -> str:
        """Return a warning that a notebook did not have its full default run, or "" if it did.

        The overview and the ledger show all the verdicts, so their warning is about the whole run.
        """
        if contents.present_name(name) in contents.SUMMARIES:
            return self._notice_for_run()
        return self._notice([name], not_run=[])

    def _notice_for_run(self, for_report: bool = False) -> str:
        """Return the `_notice` on all the notebooks, which also names those that did not run."""
        present = set(map(contents.present_name, self._records))
        # The summaries have no results to miss.
        expected = set(map(contents.name_of, plan.scripts())) - set(contents.SUMMARIES)
        return self._notice(list(self._records), sorted(expected - present), for_report)

    def _notice(self, notebooks: list[str], not_run: list[str], for_report: bool = False) -> str:
        """Return a warning on how the runs of some notebooks fall short, or "" if they do not."""
        quick_runs = []
        other_overrides = {}
        absent_data_sets = []
        other_code = [n for n in notebooks if provenance.ran_other_code(n, self._records[n])]
        for name in notebooks:
            record = self._records[name]
            overridden = record["overridden"]
            if "quick" in overridden:
                quick_runs.append(name)
            other_parameters = [parameter for parameter in overridden if parameter != "quick"]
            if other_parameters:
                other_overrides[name] = other_parameters
            checksums = record["data"]  # a data set that could not be loaded has none
            absent_data_sets += [data_set for data_set in checksums if not checksums[data_set]]
        if not (not_run or quick_runs or other_overrides or other_code or absent_data_sets):
            return ""
        return self._templates.get_template("notice.md.jinja").render(
            for_report=for_report,
            not_run=not_run,
            quick_runs=quick_runs,
            other_overrides=other_overrides,
            other_code=other_code,
            absent_data_sets=absent_data_sets,
        )

    def _findings_by_paper(self) -> dict[str, str]:
        """Return the findings on each paper, and those on "neither", as Markdown lists."""
        paper_of_part = {part: paper for paper, part in index.PART_OF_PAPER.items()}
        findings = defaultdict(list)
        for finding in ledger.findings(self._out, self._records):
            paper = paper_of_part.get(contents.part_of(finding.notebook), "neither")
            findings[paper].append(finding)
        return {paper: ledger.list_of_findings(findings[paper], "notebooks/") for paper in findings}

    def _pages_by_part(self) -> dict[str, list[str]]:
        """Return the table of contents: all notebooks in their own order, and then the rest."""
        pages = defaultdict(list)
        for name in self._records:
            pages[contents.part_of(name)].append(f"notebooks/{name}")
        part = ""
        for page in self._manual:
            part = PARTS_OF_MANUAL.get(page, part)
            pages[part].append(page)
        return pages


def below_title(markdown: str, notice: str) -> str:
    """Return the Markdown with a notice inserted after its first line, which is its title."""
    title, _, rest = markdown.partition("\n")
    return f"{title}\n\n{notice}\n\n{rest}"
