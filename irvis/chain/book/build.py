"""Lay out an output folder and docs/ as Sphinx's sources, and build them."""

import base64
import io
import re
import shutil
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import nbformat
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from irvis.chain import plan
from irvis.paths import ROOT
from irvis.study import criteria, folder, ledger

HERE = Path(__file__).parent
PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
MANUAL = ("docs/*.md", "figures/*.*", "data/*.toml", "data/examples/*.*")


def write(out: Path, site: Path) -> str:
    """Write the book of an output folder into `site`. Returns Sphinx's warnings."""
    if not (out / folder.RUN).exists():
        raise ValueError(f"{out} is no output folder of `irvis reproduce`: it has no run.json")
    with TemporaryDirectory() as scratch, patch_docutils(HERE), docutils_namespace():
        source, built, trees = (Path(scratch, name) for name in ("source", "html", "trees"))
        _lay_out(out, source)
        Sphinx(source, HERE, built, trees, "html", None, None, warnings := io.StringIO()).build()
        shutil.copytree(built, site, dirs_exist_ok=True)
    return warnings.getvalue()


def _lay_out(out: Path, source: Path) -> None:
    runs = folder.read(out)
    for file in (file for pattern in MANUAL for file in ROOT.glob(pattern)):
        folder.put(source / file.relative_to(ROOT), file.read_bytes())
    figures = [file for file in folder.files(runs) if file.startswith("figures/")]
    for name in (folder.RUN, "claims.csv", "cells.csv", *figures):
        if (out / name).exists():
            folder.put(source / "_files" / name, (out / name).read_bytes())
    if not (cells := source / "_files" / "cells.csv").exists():  # release 0.1.0 wrote none
        folder.put(cells, ledger.csv(ledger.gathered_cells(out)))
    claims = ledger.read([out / "claims.csv"])

    notebooks = {name: nbformat.read(out / "notebooks" / f"{name}.ipynb", 4) for name in runs}
    anchors = {(name, _exhibit(o)) for name in runs for o in _outputs(notebooks[name])}

    def url(name: str, exhibit: str) -> str:
        anchor = f"#{exhibit}" if exhibit and (name, exhibit) in anchors else ""
        return f"../notebooks/{name}.html{anchor}" if name in runs else "../index.html#this-run"

    made = {file: name for name in runs for file in runs[name]["files"]}
    context: dict[str, Any] = {
        "runs": runs,
        "not_run": [script.stem for script in plan.scripts() if script.stem not in runs],
        "overridden": folder.overridden(runs),
        "absent": {n: [d for d, sha in r["data"].items() if not sha] for n, r in runs.items()},
        "findings": [
            (made[file], (out / file).read_text("utf-8").strip())
            for file in sorted(made)
            if file.startswith("findings/")
        ],
        "docs": sorted(file.stem for file in source.glob("docs/*.md")),
    } | {"claims": claims, "ledger": ledger, "rule": criteria.RULE, "url": url}

    def render(template: str, **more: Any) -> str:
        return PAGES.get_template(f"{template}.md.jinja").render(context | more)

    folder.put(source / "index.md", render("index").encode())
    folder.put(source / "ledger" / "claims.md", render("claims").encode())
    report = source / "docs" / "report.md"
    report.write_text(_below_title(report.read_text("utf-8"), render("notice", report=1)), "utf-8")
    for name, notebook in notebooks.items():
        for number, output in enumerate(_outputs(notebook)):
            if "text/html" in output.data:
                output.data["text/html"] = re.sub(
                    r'<a href="([\w-]+)\.ipynb#?([^"]*)"',
                    lambda link: f'<a href="{url(*link.groups())}"',
                    output.data["text/html"],
                )
            elif "image/png" in output.data:
                output.data = {"text/html": _figure(output, f"{name}-{number}", source / "_files")}
        if prose := [cell for cell in notebook.cells if cell.cell_type == "markdown"]:
            prose[0].source = _below_title(prose[0].source, render("notice", notebook=name))
        folder.put(source / "notebooks" / f"{name}.ipynb", nbformat.writes(notebook).encode())


def _outputs(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [o for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]


def _exhibit(output: nbformat.NotebookNode) -> str:
    return output.metadata.get("irvis", {}).get("exhibit", "")


def _below_title(markdown: str, notice: str) -> str:
    title, _, rest = markdown.partition("\n")
    return f"{title}\n\n{notice}\n\n{rest}"


def _figure(output: nbformat.NotebookNode, spare_name: str, files: Path) -> str:
    """A picture as a link to its file: the sharp one that was saved, or else the notebook's."""
    exhibit, image = _exhibit(output), output.metadata.get("image/png", {})
    stem = f"figures/{exhibit.removeprefix('figure-') or spare_name}"
    if not (files / f"{stem}.png").exists():
        folder.put(files / f"{stem}.png", base64.b64decode(output.data["image/png"]))
    alt = escape(image.get("alt") or "A figure, which the text around it describes")
    link, width = escape(f"../{stem}"), f' width="{image["width"]}"' if "width" in image else ""
    pdf = f' · <a href="{link}.pdf">PDF</a>' * (files / f"{stem}.pdf").exists()
    return (
        f'<figure id="{escape(exhibit or spare_name)}">'
        f'<a href="{link}.png"><img src="{link}.png" alt="{alt}"{width}></a>'
        f'<figcaption><a href="{link}.png">Enlarge</a>{pdf}</figcaption></figure>'
    )
