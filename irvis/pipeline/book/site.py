"""The folder of a book, in which irvis replaces its own files and leaves all others."""

import json
import re
from pathlib import Path

from irvis.study import folder, owned

MAKER = "irvis book"

# What the books of earlier releases hold beside their pages and figures. They kept no record.
EARLIER_FILES = (
    *(".buildinfo", "objects.inv", "searchindex.js", "run.json", "claims.csv", "cells.csv"),
    *("_downloads/*/*", "_images/outlier-*.png", "_images/dtization-*.png"),
    *("_static/basic.css", "_static/book.css", "_static/pygments.css", "_static/mystnb.*.css"),
    *("_static/book.js", "_static/doctools.js", "_static/documentation_options.js"),
    *("_static/language_data.js", "_static/searchtools.js", "_static/sphinx_highlight.js"),
    *("_static/*-stemmer.js", "_static/*webpack-macros.html*"),
    *("_static/file.png", "_static/minus.png", "_static/plus.png", "_static/images/logo_*"),
    *("_static/locales/*/LC_MESSAGES/booktheme.*", "_static/vendor/fontawesome/**/*"),
    *("_static/scripts/bootstrap.js*", "_static/scripts/fontawesome.js*"),
    *("_static/scripts/*-theme.js*", "_static/styles/*theme.css*", "_static/styles/bootstrap.css*"),
)


def refuse_if_taken(site: Path) -> None:
    """Refuse a folder whose front page is someone else's, before any work is done."""
    own = owned.own_files(site) | _unrecorded_book(site)
    owned.refuse_to_overwrite(site, ["index.html"], own)


def replace(site: Path, built: Path) -> None:
    """Put the files of the folder `built` in the place of the site's book."""
    files = filter(Path.is_file, built.rglob("*"))
    contents = {file.relative_to(built).as_posix(): file.read_bytes() for file in files}
    _adopt_unrecorded_book(site)
    owned.write(site, contents, MAKER)


def clear(site: Path) -> None:
    """Remove the site's book."""
    _adopt_unrecorded_book(site)
    owned.clear(site, MAKER)


def _adopt_unrecorded_book(site: Path) -> None:
    if names := _unrecorded_book(site):
        owned.adopt(site, names, MAKER)


def _unrecorded_book(site: Path) -> set[str]:
    """The files of a book that an earlier release built here, if there is one."""
    if (site / owned.RECORD).exists():
        return set()
    marks = ("ledger/claims.html", "searchindex.js", folder.RUN)
    if all((site / name).is_file() for name in marks):
        patterns = _sphinx_book(site)
    else:
        patterns = _pages_of_first_release(site)
    files = (file for pattern in patterns for file in site.glob(pattern) if file.is_file())
    return {file.relative_to(site).as_posix() for file in files}


def _sphinx_book(site: Path) -> list[str]:
    """Patterns for the pages that the book's search index lists, and what its run.json lists."""
    listed = re.search(r'"docnames":\s*(\[.*?\])', (site / "searchindex.js").read_text("utf-8"))
    pages = ["search", *json.loads(listed[1] if listed else "[]")]
    records = folder.read(site)
    return [
        *EARLIER_FILES,
        *(page + suffix for page in pages for suffix in (".html", ".html.js")),
        *(file for file in folder.files(records) if file.startswith("figures/")),
        *(f"figures/{notebook}-[0-9]*.png" for notebook in records),
    ]


def _pages_of_first_release(site: Path) -> list[str]:
    """Release 0.1.0, whose records have no `source`, put its pages directly into `site/`."""
    if site.name != "site" or not (site.parent / folder.RUN).exists():
        return []
    records = folder.read(site.parent)
    pages = [f"{name}.html" for name in records if (site / f"{name}.html").exists()]
    if not pages or any("source" in record for record in records.values()):
        return []
    return ["index.html", *pages]
