from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

LINKING_TAGS = "a[href], img[src], script[src], link[rel=stylesheet]"


@pytest.fixture
def dead_links():
    return find_dead_links


def find_dead_links(site):
    """Return (page, URL) for each link or picture that leads to no file or anchor in the book."""
    site = site.resolve()
    pages = {
        file: BeautifulSoup(file.read_text("utf-8"), "html.parser")
        for file in site.rglob("*.html")
        if "_static" not in file.parts
    }
    anchors = {file: {tag["id"] for tag in page.select("[id]")} for file, page in pages.items()}
    dead = []
    for file, page in pages.items():
        for tag in page.select(LINKING_TAGS):
            url = urlsplit(tag.get("href") or tag["src"])
            # A link may lead to another site, but a picture, script or style may not come from one.
            is_external_link = url.scheme and tag.name == "a"
            if url.scheme == "data" or is_external_link:
                continue
            target = (file.parent / unquote(url.path)).resolve() if url.path else file
            has_file = target.is_file() and target.is_relative_to(site)
            has_anchor = not url.fragment or unquote(url.fragment) in anchors.get(target, ())
            if not (has_file and has_anchor):
                dead.append((file.name, url.geturl()))
    return dead
