"""Put a book into its folder, where irvis replaces its own files and leaves all others.

`irvis.study.owned` keeps a record of which files those are. The books of earlier releases have no
such record, so their files are first recognised by name, and then recorded.
"""

import json
import re
from pathlib import Path

from irvis.pipeline.book import search
from irvis.study import contents, folder, index, owned

MAKER = "irvis book"  # how the record names the command that wrote the files

# A folder that has all files of one of these sets holds a book of ours, and not some other site
# made by Sphinx. The second is for a book of this release that was copied without its record.
SIGNS_OF_A_BOOK = (
    ("ledger/claims.html", "searchindex.js", folder.RUN),
    (search.ITEMS, "searchindex.js", folder.RUN),
)
FIRST_RELEASES_TITLE = b"<title>irvis: findings and ledger</title>"  # of its front page
# Glob patterns for what the books of earlier releases hold beside their pages and figures.
EARLIER_FILES = (
    # Ours
    "run.json",
    "claims.csv",
    "cells.csv",
    "_downloads/*/*",
    "_images/outlier-*.png",
    "_images/dtization-*.png",
    "_static/book.css",
    "_static/book.js",
    # Sphinx's and MyST-NB's
    ".buildinfo",
    "objects.inv",
    "searchindex.js",
    "_static/basic.css",
    "_static/pygments.css",
    "_static/mystnb.*.css",
    "_static/doctools.js",
    "_static/documentation_options.js",
    "_static/language_data.js",
    "_static/searchtools.js",
    "_static/sphinx_highlight.js",
    "_static/*-stemmer.js",
    "_static/file.png",
    "_static/minus.png",
    "_static/plus.png",
    # The theme's
    "_static/*webpack-macros.html*",
    "_static/images/logo_*",
    "_static/locales/*/LC_MESSAGES/booktheme.*",
    "_static/vendor/fontawesome/**/*",
    "_static/scripts/bootstrap.js*",
    "_static/scripts/fontawesome.js*",
    "_static/scripts/*-theme.js*",
    "_static/styles/*theme.css*",
    "_static/styles/bootstrap.css*",
)


def refuse_if_taken(site: Path) -> None:
    """Raise an `InputError` if the folder's front page is someone else's. Call it before work."""
    our_files = owned.own_files(site) | _unrecorded_book(site)
    owned.refuse_to_overwrite(site, ["index.html"], our_files)


def replace(site: Path, built: Path) -> None:
    """Put the files of the folder `built` in the place of the site's book."""
    files = [path for path in built.rglob("*") if path.is_file()]
    by_name = {file.relative_to(built).as_posix(): file.read_bytes() for file in files}
    _adopt_unrecorded_book(site)
    owned.write(site, by_name, MAKER)


def clear(site: Path) -> None:
    """Remove the site's book."""
    _adopt_unrecorded_book(site)
    owned.clear(site, MAKER)


def _adopt_unrecorded_book(site: Path) -> None:
    """Record the files of an earlier release's book as ours, so that they can be replaced."""
    names = _unrecorded_book(site)
    if names:
        owned.adopt(site, names, MAKER)


def _unrecorded_book(site: Path) -> set[str]:
    """Return the names of the files of a book that an earlier release built here, if any."""
    if (site / owned.RECORD).exists():
        return set()
    if any(all((site / name).is_file() for name in signs) for signs in SIGNS_OF_A_BOOK):
        patterns = _patterns_of_sphinx_book(site)
    else:
        patterns = _pages_of_first_release(site)
    names = set()
    for pattern in patterns:
        for path in site.glob(pattern):
            if path.is_file():
                names.add(path.relative_to(site).as_posix())
    return names


def _patterns_of_sphinx_book(site: Path) -> list[str]:
    """Return glob patterns for a book's files, going by its search index and its run.json."""
    search_index = (site / "searchindex.js").read_text("utf-8")
    list_of_pages = re.search(r'"docnames":\s*(\[.*?\])', search_index)
    pages = json.loads(list_of_pages[1]) if list_of_pages else []
    patterns = list(EARLIER_FILES)
    for page in ["search", *pages]:
        patterns += [f"{page}.html", f"{page}.html.js"]
    records = folder.read(site)
    patterns += [name for name in folder.files(records) if name.startswith("figures/")]
    # A figure without a name is called after its notebook and its number there.
    patterns += [f"figures/{notebook}-[0-9]*.png" for notebook in records]
    if (site / search.ITEMS).exists():  # In an earlier book, such files would be the user's.
        patterns += [search.ITEMS, "_static/search.js", "_static/tables.js"]
        patterns += index.code_files()
        patterns += [n for n in folder.files(records) if n.startswith(("tables/", "notebooks/"))]
    return patterns


def _pages_of_first_release(site: Path) -> list[str]:
    """Return the pages that release 0.1.0 put directly into `site/` in an output folder, if any."""
    front_page = site / "index.html"
    if not front_page.is_file() or FIRST_RELEASES_TITLE not in front_page.read_bytes():
        return []
    notebooks = [*folder.read(site.parent), *contents.RENAMED]
    return ["index.html", *(f"{name}.html" for name in notebooks)]
