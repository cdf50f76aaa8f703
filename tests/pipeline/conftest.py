from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup


@pytest.fixture
def dead_links():
    def find(site):
        """Links and pictures that lead to no file or anchor inside the book."""
        pages = {
            file: BeautifulSoup(file.read_text("utf-8"), "html.parser")
            for file in site.resolve().rglob("*.html")
            if "_static" not in file.parts
        }
        anchors = {file: {"", *(t["id"] for t in p.select("[id]"))} for file, p in pages.items()}
        dead = []
        for file, page in pages.items():
            for tag in page.select("a[href], img[src], script[src], link[rel=stylesheet]"):
                url = urlsplit(tag.get("href") or tag["src"])
                if url.scheme == "data" or (url.scheme and tag.name == "a"):
                    continue
                target = (file.parent / unquote(url.path)).resolve() if url.path else file
                inside = target.is_file() and target.is_relative_to(site.resolve())
                if not inside or unquote(url.fragment) not in anchors.get(target, {""}):
                    dead.append((file.name, url.geturl()))
        return dead

    return find
