"""Build the book from an output folder.

`write` takes these steps:

1. Take a snapshot of the results, and gather Sphinx's sources in a temporary folder: the manual,
   the files that readers can download, the pages that sum up the run, and the notebooks.
2. Run Sphinx.
3. Add a script for each page, from which the search reads its excerpts.
4. Put the result in the place of the earlier book.
"""

import copy
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from irvis.paths import PACKAGE, RESULTS, ROOT
from irvis.pipeline import executed
from irvis.pipeline.book import notebooks, search, site, snapshot
from irvis.pipeline.book.links import DOWNLOADS
from irvis.pipeline.book.pages import Pages, below_title
from irvis.study import folder, index

# The pages of docs/. They are named one by one, so that a file of the user's in that folder is
# never published. `pages.PARTS_OF_MANUAL` divides them, in this order, into parts.
DOCS = (
    "report",
    "outlier-factor",
    "dtization",
    "teaching",
    "install",
    "reproduce",
    "batch",
    "notebooks",
    "compare",
    "own-data",
    "files",
    "api",
    "cells",
    "detectors",
    "data",
    "benchmarks",
    "contributing",
    "architecture",
    "design-factor",
    "design-cells",
)
MANUAL = (
    *(f"docs/{name}.md" for name in DOCS),
    "docs/handout.pdf",
    "data/datasets.toml",
    "data/examples/README.md",
)


def write(out: Path, target: Path) -> None:
    """Write the book of the output folder `out` into the folder `target`."""
    with TemporaryDirectory() as scratch:
        results = Path(scratch, "results")
        source = Path(scratch, "source")
        built = Path(scratch, "html")
        snapshot.take(out, results)
        _gather_sources(results, source)
        if not _run_sphinx(source, built, cache=Path(scratch, "doctrees")):
            raise ChildProcessError(f"the book of {out} could not be built")
        search.write_pages(built)
        with folder.locked(out):  # since two jobs may each end in a book of this folder
            site.replace(target, built)
    print(f"Open in a browser: {target / 'index.html'}")


def _gather_sources(out: Path, source: Path) -> None:
    """Fill the folder `source` with all that Sphinx reads."""
    records = folder.read(out)
    downloads = source / DOWNLOADS
    _copy_manual(source)
    _copy_downloads(out, records, downloads)
    _copy_indexed_code(downloads)

    manual = [name for name in MANUAL if name.endswith(".md") and (source / name).exists()]
    pages = Pages(out, records, [name.removesuffix(".md") for name in manual])
    folder.put(source / "index.md", pages.front_page())
    report = source / "docs" / "report.md"
    folder.put(report, below_title(report.read_text("utf-8"), pages.notice_for_report()))

    files = {name: out / executed.file_of(name) for name in records}
    at_hand = {name: executed.read(file) for name, file in files.items() if file.exists()}
    search.write_items(at_hand, downloads)
    for name in records:
        if name in at_hand:
            notebooks.adapt(at_hand[name], name, pages.notice_for_notebook(name), downloads)
            folder.put(source / executed.file_of(name), json.dumps(at_hand[name]))
        else:
            print(
                f"{name}: the executed notebook that made its results is not in the folder, or a "
                "failed job overwrote it. Its page only lists the results. To get it whole, run "
                "it and build the book again."
            )
            folder.put(source / "notebooks" / f"{name}.md", pages.results_page(name))


def _copy_manual(source: Path) -> None:
    """Copy the manual, and the committed figures that it shows."""
    figures = [name for name in folder.own_files(RESULTS) if name.startswith("figures/")]
    for name in [*MANUAL, *figures]:
        if (ROOT / name).is_file():
            folder.put(source / name, (ROOT / name).read_bytes())


def _copy_indexed_code(downloads: Path) -> None:
    """Copy the files of code to which the index links."""
    for name in index.code_files():
        folder.put(downloads / name, (PACKAGE.parent / name).read_bytes())


def _copy_downloads(out: Path, records: folder.Records, downloads: Path) -> None:
    """Copy the run's record, its figures and tables, and its files that lie in no subfolder."""
    folder.write(downloads / folder.RUN, _without_download_errors(records))
    for name in [*folder.COMBINED, *folder.files(records)]:
        is_published = "/" not in name or name.startswith(("figures/", "tables/"))
        if is_published:
            folder.put(downloads / name, (out / name).read_bytes())


def _without_download_errors(records: folder.Records) -> folder.Records:
    """Return a copy of the records, with only the first line of why a data set is absent.

    In a folder of an earlier release, the other lines may hold a library's text, with a password.
    """
    public_records = copy.deepcopy(records)
    for record in public_records.values():
        for data_set, why in record.get("absent", {}).items():
            record["absent"][data_set] = why.partition("\n")[0]
    return public_records


def _run_sphinx(source: Path, built: Path, cache: Path) -> bool:
    """Turn the folder `source` into web pages in the folder `built`. Return whether that worked.

    Sphinx gets a process of its own, since it changes loggers and docutils for good.
    """
    settings_folder = Path(__file__).parent  # which holds conf.py
    python = [sys.executable, "-P"]  # -P: import nothing from the user's working folder
    options = ["--quiet", "--conf-dir", str(settings_folder), "--doctree-dir", str(cache)]
    process = subprocess.run([*python, "-m", "sphinx", *options, source, built])
    return process.returncode == 0
