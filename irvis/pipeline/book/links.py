"""A Sphinx extension that makes the links that were written for Jupyter work in the book.

Such a link names a file of the checkout and, in a notebook, perhaps a heading, as in
07-roc.ipynb#The-areas-%28Table-18%29. It may be Markdown or HTML. There are two steps.

1. As a page is read, its headings get Jupyter's anchors too, and its links are taken over from
   MyST, which does not know those.
2. When all pages have been read, each link is led to the book's page or file. If the page lacks the
   anchor, the link leads to its top. If the book lacks the file, the link becomes plain text.
"""

import posixpath
import re
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from irvis.study import contents

DOWNLOADS = "_files"  # among the sources; conf.py has Sphinx copy its contents to the book's root
BEFORE_SPHINX_COLLECTS_FILES = 400  # a priority: lower runs earlier, and Sphinx's own have 500
HTML_LINK = re.compile(r'<a href="([^"]*)"')  # not <a download href=...>, which means the file
HTML_ID = re.compile(r' id="([^"]*)"')


def setup(app: Sphinx) -> None:
    """Register the two steps. Sphinx calls this when it starts."""
    app.connect("doctree-read", add_anchors, priority=BEFORE_SPHINX_COLLECTS_FILES)
    app.connect("doctree-read", take_over_links, priority=BEFORE_SPHINX_COLLECTS_FILES)
    app.connect("doctree-resolved", resolve_links)


def add_anchors(app: Sphinx, page: nodes.document) -> None:
    """Give a notebook's headings the anchors that they have in Jupyter, and note all anchors."""
    anchors = {anchor for node in page.findall(nodes.Element) for anchor in node["ids"]}
    for html in page.findall(nodes.raw):
        anchors.update(map(unescape, HTML_ID.findall(html.astext())))
    if app.env.docname.startswith("notebooks/"):
        for section in page.findall(nodes.section):
            anchor = unquote(contents.anchor(section[0].astext()))
            if anchor not in anchors:
                section["ids"].append(anchor)
                anchors.add(anchor)
    app.env.metadata[app.env.docname]["anchors"] = anchors


def take_over_links(app: Sphinx, page: nodes.document) -> None:
    """Turn each Markdown link into a plain one, unless it is to a page of the manual."""
    name = app.env.docname
    for link in list(page.findall(addnodes.pending_xref)):
        target = link["reftarget"]
        if link["refdomain"] == "doc":  # MyST has found the page, and the target is its name.
            if not target.startswith("notebooks/"):
                continue
            target = f"{_relative(target, name)}.ipynb#{link['reftargetid'] or ''}"
        elif unquote(target) in app.env.metadata[name]["anchors"]:
            target = f"#{target}"
        link.replace_self(nodes.reference("", "", *link.children, refuri=target, taken_over=True))


def resolve_links(app: Sphinx, page: nodes.document, name: str) -> None:
    """Lead the links that were taken over, and those in HTML, to their places in the book."""

    def resolved_html_link(link: re.Match[str]) -> str:
        address = _address(app, name, unescape(link[1]))
        return f'<a href="{escape(address)}"' if address else "<a"

    for html in page.findall(nodes.raw):
        html[:] = [nodes.Text(HTML_LINK.sub(resolved_html_link, html.astext()))]
    for link in list(page.findall(nodes.reference)):
        if link.get("taken_over"):
            link["refuri"] = _address(app, name, link["refuri"])
            link["internal"] = True
            if not link["refuri"]:
                link.replace_self(link.children)


def _address(app: Sphinx, page: str, link: str) -> str:
    """Return the address in the book for a link on a page, or "" if the book lacks its file."""
    path, _, anchor = map(unquote, link.partition("#"))
    if urlsplit(link).scheme:
        return link
    if not path:
        return f"#{quote(anchor)}"
    file = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
    target = _page_of(app, file)
    if target:
        address = quote(f"{_relative(target, page)}.html")
        has_anchor = anchor in app.env.metadata[target]["anchors"]
        return f"{address}#{quote(anchor)}" if has_anchor else address
    # The checkout has a run's tables and summaries together, in data/results/.
    result = file.removeprefix("data/results/")
    for download in (result, f"tables/{result}"):
        if Path(app.srcdir, DOWNLOADS, download).is_file():
            return quote(_relative(download, page))
    return ""


def _page_of(app: Sphinx, file: str) -> str:
    """Return the page that shows a file, or "". A notebook may be there under another name."""
    stem, suffix = posixpath.splitext(file)
    if suffix not in (".ipynb", ".md"):
        return ""
    page_by_name = {_present_name(page): page for page in app.env.found_docs}
    return page_by_name.get(_present_name(stem), "")


def _present_name(page: str) -> str:
    return contents.present_name(page.removeprefix("notebooks/"))


def _relative(path: str, page: str) -> str:
    """Return a path below the book's root as it is written on a page."""
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(page)}")
