"""Sphinx's settings for the book.

The book must work without a network. So its formulas are converted to MathML here, which browsers
set by themselves, and MathJax is not loaded.
"""

import gc

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from irvis.pipeline import OBJECTS_BETWEEN_COLLECTIONS
from irvis.pipeline.book.links import BEFORE_SPHINX_COLLECTS_FILES, DOWNLOADS

project = "irvis"
extensions = ["myst_nb", "irvis.pipeline.book.links"]
exclude_patterns = [DOWNLOADS]
smartquotes = False

# Markdown
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4  # levels of headings that can be linked to
myst_update_mathjax = False

# Notebooks
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_code_prompt_show = "Show code"
nb_code_prompt_hide = "Hide code"

# Web pages
html_title = project
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navigation_with_keys": False,  # the arrow keys belong to the explorer's sliders
    "footer_content_items": [],
    "navbar_persistent": [],  # the sidebar has a search box already
}
html_context = {"default_mode": "auto"}
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = ["book.js", "tables.js", "items.js", "search.js"]  # search.py writes items.js
html_copy_source = False
html_use_index = False

# Browsers space or stretch some of latex2mathml's output unlike TeX: the signs | / : ∅, hats and
# bars. Each piece on the left is replaced by the one on the right.
MATHML_REPLACEMENTS = {
    '<mo stretchy="false">&#x0007C;</mo>': '<mi mathvariant="normal">|</mi>',
    "<mo>&#x0002F;</mo>": "<mi>/</mi>",
    "<mi>:</mi>": "<mo>:</mo>",
    "<mo>&#x02205;</mo>": "<mi>∅</mi>",
    "<mo>&#x0005E;</mo>": '<mo stretchy="false">ˆ</mo>',
    '<mo accent="true">&#x02015;</mo>': '<mspace class="bar"></mspace>',
}


def setup(app: Sphinx) -> None:
    """Register the functions below. Sphinx calls this when it starts, in a process of its own."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    app.config.html_extra_path = [str(app.srcdir / DOWNLOADS)]
    visitors = (write_mathml, None)  # what to do on entering a formula, and on leaving it
    app.add_html_math_renderer("mathml", inline_renderers=visitors, block_renderers=visitors)
    app.connect("doctree-read", link_pictures, priority=BEFORE_SPHINX_COLLECTS_FILES)


def write_mathml(writer: HTML5Translator, formula: nodes.Element) -> None:
    """Write a formula, which is in TeX, into the page as MathML."""
    is_block = isinstance(formula, nodes.math_block)
    markup = convert(formula.astext(), display="block" if is_block else "inline")
    for written, better in MATHML_REPLACEMENTS.items():
        markup = markup.replace(written, better)
    writer.body.append(f'<div class="formula">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode  # or docutils would go on to write the TeX too


def link_pictures(app: Sphinx, page: nodes.document) -> None:
    """Make each picture a link to its file, which Sphinx does for a picture that has a width."""
    for image in page.findall(nodes.image):
        image["width"] = "100%"
