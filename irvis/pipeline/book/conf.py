"""Sphinx's settings. The book needs no network: its mathematics is MathML, made here."""

from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx import addnodes
from sphinx.application import Sphinx

project = html_title = "irvis"
extensions = ["myst_nb"]
exclude_patterns = ["_files"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_update_mathjax = False
nb_execution_mode = "off"
nb_output_stderr = "remove"  # a library's warning may quote a path or a password
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show code", "Hide code"
smartquotes = False
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navigation_with_keys": False,  # the arrow keys belong to the explorer's sliders
    "footer_content_items": [],
    "navbar_persistent": [],  # the sidebar has a search box already
}
html_context = {"default_mode": "auto"}
html_math_renderer = "mathml"
html_static_path, html_css_files, html_js_files = ["static"], ["book.css"], ["book.js"]
html_copy_source = html_use_index = False

# Where browsers space or stretch latex2mathml's characters unlike TeX: | / : ∅, hats and bars.
TYPESETTING = {
    '<mo stretchy="false">&#x0007C;</mo>': '<mi mathvariant="normal">|</mi>',
    "<mo>&#x0002F;</mo>": "<mi>/</mi>",
    "<mi>:</mi>": "<mo>:</mo>",
    "<mo>&#x02205;</mo>": "<mi>∅</mi>",
    "<mo>&#x0005E;</mo>": '<mo stretchy="false">ˆ</mo>',
    '<mo accent="true">&#x02015;</mo>': '<mspace class="bar"></mspace>',
}


def mathml(writer: Any, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    markup = convert(node.astext(), display="block" if block else "inline")
    for written, better in TYPESETTING.items():
        markup = markup.replace(written, better)
    writer.body.append(f'<div class="formula">{markup}</div>' if block else markup)
    raise nodes.SkipNode


def adapt(app: Sphinx, page: nodes.document) -> None:
    """A link to a file that the book lacks becomes text. A picture links to its file."""
    here = Path(app.srcdir, app.env.docname).parent
    for link in list(page.findall(addnodes.pending_xref)):
        file = link["reftarget"].partition("#")[0]
        if Path(file).suffix and link["refdomain"] != "doc" and not (here / file).exists():
            link.replace_self(link.children)
    for image in list(page.findall(nodes.image)):
        image["width"] = "100%"  # Sphinx links a scaled picture to its file


def setup(app: Sphinx) -> None:
    app.config.html_extra_path = [str(app.srcdir / "_files")]
    app.add_html_math_renderer("mathml", (mathml, None), (mathml, None))
    app.connect("doctree-read", adapt, priority=400)  # before Sphinx collects the files
