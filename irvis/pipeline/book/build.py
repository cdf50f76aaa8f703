"""Lay out an output folder and docs/ as Sphinx's sources, and build them."""

import base64
import copy
import json
import re
import subprocess
import sys
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import nbformat

from irvis.errors import InputError
from irvis.paths import RESULTS, ROOT
from irvis.pipeline import plan
from irvis.pipeline.book import site
from irvis.study import criteria, datasets, folder, ledger

HERE = Path(__file__).parent
PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
LINK = re.compile(r'<a href="([\w-]+)\.ipynb#?([^"]*)"')  # to a notebook, in an output
# Named one by one, so that a file of the user's in these folders is never published.
DOCS = (
    *("report", "outlier-factor", "dtization", "teaching", "install", "reproduce", "compare"),
    *("own-data", "files", "api", "cells", "detectors", "data", "benchmarks", "architecture"),
)
MANUAL = (*(f"docs/{name}.md" for name in DOCS), "data/datasets.toml", "data/examples/README.md")


def write(out: Path, target: Path) -> None:
    """Write the book of an output folder into the folder `target`."""
    if not (out / folder.RUN).exists():
        raise InputError(f"{out} is no output folder of `irvis reproduce`: it has no run.json")
    with TemporaryDirectory() as scratch:
        source, built, trees = (Path(scratch, name) for name in ("source", "html", "trees"))
        _lay_out(out, source)
        # In a process of its own, since Sphinx changes loggers and docutils for good.
        sphinx = [sys.executable, "-P", "-m", "sphinx", "-q", "-c", str(HERE), "-d", str(trees)]
        if subprocess.run([*sphinx, source, built]).returncode:
            raise ChildProcessError(f"the book of {out} could not be built")
        for page in built.rglob("*.html"):  # for search excerpts: a file may load only scripts
            text = json.dumps(page.read_text("utf-8"))
            folder.put(Path(f"{page}.js"), f"document.currentScript.dataset.page = {text}")
        site.replace(target, built)
    print(f"Open in a browser: {target / 'index.html'}")


def _lay_out(out: Path, source: Path) -> None:
    runs, files = folder.read(out), source / "_files"
    figures = [name for name in folder.own_files(RESULTS) if name.startswith("figures/")]
    for name in [*MANUAL, *figures]:
        if (ROOT / name).is_file():
            folder.put(source / name, (ROOT / name).read_bytes())
    folder.write(files / folder.RUN, _without_download_errors(runs))
    folder.put(files / "cells.csv", ledger.csv(ledger.read([], ledger.CELLS)))  # 0.1.0 wrote none
    for name in [*folder.SUMMARIES, *folder.files(runs)]:
        if ("/" not in name or name.startswith("figures/")) and (out / name).exists():
            folder.put(files / name, (out / name).read_bytes())

    def url(name: str, exhibit: str) -> str:
        return f"../notebooks/{name}.html#{exhibit}" if name in runs else "../index.html#this-run"

    context = {
        "runs": runs,
        "not_run": [script.stem for script in plan.scripts() if script.stem not in runs],
        "findings": ledger.findings(out, runs),
        "docs": sorted(file.stem for file in source.glob("docs/*.md")),
        "claims": ledger.read([out / "claims.csv"]),
        "by_item": ledger.by_item,
        "papers": datasets.PAPERS,
        "rule": criteria.RULE,
        "earlier_rules": ledger.judged_by_earlier_rules(out),
        "url": url,
    }

    def render(template: str, **more: Any) -> str:
        return PAGES.get_template(f"{template}.md.jinja").render(context, **more)

    folder.put(source / "index.md", render("index"))
    folder.put(source / "ledger" / "claims.md", render("claims"))
    report = source / "docs" / "report.md"
    folder.put(report, _below_title(report.read_text("utf-8"), render("notice", report=True)))
    for name in runs:
        notebook = nbformat.read(out / "notebooks" / f"{name}.ipynb", 4)
        outputs = [o for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]
        for number, output in enumerate(outputs):
            if html := output.data.get("text/html"):
                output.data["text/html"] = LINK.sub(lambda m: f'<a href="{url(*m.groups())}"', html)
            elif "image/png" in output.data:
                output.data = {"text/html": _figure(output, f"{name}-{number}", files)}
        for cell in [cell for cell in notebook.cells if cell.cell_type == "markdown"][:1]:
            cell.source = _below_title(cell.source, render("notice", notebook=name))
        folder.put(source / "notebooks" / f"{name}.ipynb", nbformat.writes(notebook))


def _without_download_errors(runs: folder.Records) -> folder.Records:
    """The records, with only the first line of why a data set is absent.

    In a folder of an earlier release, the other lines may hold a library's text, with a password.
    """
    public = copy.deepcopy(runs)
    for record in public.values():
        for name, why in record.get("absent", {}).items():
            record["absent"][name] = why.partition("\n")[0]
    return public


def _below_title(markdown: str, notice: str) -> str:
    title, _, rest = markdown.partition("\n")
    return f"{title}\n\n{notice}\n\n{rest}"


def _figure(output: nbformat.NotebookNode, spare_name: str, files: Path) -> str:
    """A picture as a link to its file: the sharp one that was saved, or else the notebook's."""
    anchor = escape(output.metadata.get("irvis", {}).get("exhibit", spare_name))
    image, stem = output.metadata.get("image/png", {}), f"figures/{anchor.removeprefix('figure-')}"
    if not (files / f"{stem}.png").exists():
        folder.put(files / f"{stem}.png", base64.b64decode(output.data["image/png"]))
    alt = escape(image.get("alt") or "A figure, which the text around it describes")
    pdf = f' · <a href="../{stem}.pdf">PDF</a>' if (files / f"{stem}.pdf").exists() else ""
    return (
        f'<figure id="{anchor}"><a href="../{stem}.png">'
        f'<img src="../{stem}.png" alt="{alt}" width="{image.get("width", "")}"></a>'
        f'<figcaption><a href="../{stem}.png">Enlarge</a>{pdf}</figcaption></figure>'
    )
