"""A static site of an output folder: findings, ledger and notebooks, all readable offline."""

import re
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from nbconvert import TemplateExporter
from nbconvert.filters import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

from irvis.chain import plan
from irvis.study import criteria, folder, ledger

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("irvis.chain"), autoescape=True)
# Where browsers space or stretch latex2mathml's characters unlike TeX: | / : ∅, hats and bars.
TYPESETTING = {
    '<mo stretchy="false">&#x0007C;</mo>': '<mi mathvariant="normal">|</mi>',
    "<mo>&#x0002F;</mo>": "<mi>/</mi>",
    "<mi>:</mi>": "<mo>:</mo>",
    "<mo>&#x02205;</mo>": "<mi>∅</mi>",
    "<mo>&#x0005E;</mo>": '<mo stretchy="false">ˆ</mo>',
    '<mo accent="true">&#x02015;</mo>': '<mspace class="bar"></mspace>',
}


class Renderer(IPythonRenderer):
    """Mathematics as MathML, which needs no script, and links that stay within the site."""

    def __init__(self, notebooks: list[str]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.pages = {f"{name}.ipynb": f"{name}.html" for name in notebooks}

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url not in self.pages and "://" not in url:
            return text
        return super().link(text, self.pages.get(url, url), title)


def write(out: Path) -> Path:
    """Write out/site from the notebooks that run.json lists. Returns the front page."""
    runs, pages = folder.read(out), out / "site"
    markdown = MarkdownWithMath(renderer=Renderer(list(runs))).render
    exporter = TemplateExporter(
        template_name="basic",
        template_file="index.html.j2",
        filters={
            "markdown2html": markdown,
            "highlight_code": Highlight2HTML(pygments_lexer="python"),
        },
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    titles = {script.stem: _title(script) for script in plan.scripts()}
    names = [name for name in titles if name in runs]
    pages.mkdir(exist_ok=True)

    def render(template: str, name: str, **context: Any) -> Path:
        page = TEMPLATES.get_template(template).render(
            titles=titles,
            runs=runs,
            overridden=folder.overridden(runs),
            highlighting=_highlighting(),
            markdown=markdown,
            **context,
        )
        (pages / f"{name}.html").write_text(page, "utf-8")
        return pages / f"{name}.html"

    for before, name, after in zip([None, *names], names, [*names[1:], None], strict=False):
        body, _ = exporter.from_filename(str(out / "notebooks" / f"{name}.ipynb"))
        render("notebook.html", name, notebook=name, body=body, before=before, after=after)

    made = {file: name for name in names for file in runs[name]["files"]}
    findings = [
        ((out / file).read_text("utf-8"), made[file])
        for file in sorted(made)
        if file.startswith("findings/")
    ]
    claims = ledger.read([out / "claims.csv"])
    return render(
        "index.html", "index", findings=findings, claims=claims, ledger=ledger, rule=criteria.RULE
    )


def _mathml(latex: str, display: str) -> str:
    markup = convert(latex, display=display)
    for written, better in TYPESETTING.items():
        markup = markup.replace(written, better)
    return markup


def _title(script: Path) -> str:
    return re.findall(r"^# # (.+)", script.read_text("utf-8"), re.M)[0]


def _highlighting() -> str:
    return HtmlFormatter().get_style_defs(".highlight")
