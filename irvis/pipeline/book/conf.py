"""Sphinx's settings for the book.

The book must work without a network. So its formulas are converted to MathML here, which browsers
set by themselves, and MathJax is not loaded.
"""

from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

DOWNLOADS = "_files"  # as in build.py: the files that go into the book as they are
BEFORE_SPHINX_COLLECTS_FILES = (
    400  # a priority: lower runs earlier, and Sphinx's own steps have 500
)

project = "irvis"
extensions = ["myst_nb"]
exclude_patterns = [DOWNLOADS]
smartquotes = False

# Markdown
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4  # levels of headings that can be linked to
myst_update_mathjax = False

# Notebooks
nb_execution_mode = "off"
nb_output_stderr = "remove"  # a library's warning may quote a path or a password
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
html_js_files = ["book.js"]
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
    """Register the functions below. Sphinx calls this when it starts."""
    app.config.html_extra_path = [str(app.srcdir / DOWNLOADS)]
    visitors = (write_mathml, None)  # what to do on entering a formula, and on leaving it
    app.add_html_math_renderer("mathml", inline_renderers=visitors, block_renderers=visitors)
    app.connect("doctree-read", unlink_absent_files, priority=BEFORE_SPHINX_COLLECTS_FILES)
    app.connect("doctree-read", link_pictures, priority=BEFORE_SPHINX_COLLECTS_FILES)


def write_mathml(writer: HTML5Translator, formula: nodes.Element) -> None:
    """Write a formula, which is in TeX, into the page as MathML."""
    is_block = isinstance(formula, nodes.math_block)
    markup = convert(formula.astext(), display="block" if is_block else "inline")
    for written, better in MATHML_REPLACEMENTS.items():
        markup = markup.replace(written, better)
    writer.body.append(f'<div class="formula">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode  # or docutils would go on to write the TeX too


def unlink_absent_files(app: Sphinx, page: nodes.document) -> None:
    """Turn each link to a file that the book lacks, such as a source file, into plain text."""
    page_folder = Path(app.srcdir, app.env.docname).parent
    for link in list(page.findall(addnodes.pending_xref)):
        target = link["reftarget"].partition("#")[0]
        leads_to_file = Path(target).suffix != "" and link["refdomain"] != "doc"
        if leads_to_file and not (page_folder / target).exists():
            link.replace_self(link.children)


def link_pictures(app: Sphinx, page: nodes.document) -> None:
    """Make each picture a link to its file, which Sphinx does for a picture that has a width."""
    for image in page.findall(nodes.image):
        image["width"] = "100%"
