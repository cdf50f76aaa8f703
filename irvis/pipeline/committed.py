"""The notebooks, figures and results that are committed to the repository.

They come from one full default run of the pipeline. `update` replaces them by those of a new run,
and `copy_as_output_folder` turns them back into an output folder.

Only the files that data/results/run.json lists are irvis's. Any other is the user's, and is
neither read nor changed.
"""

import ast
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import jupytext
import nbformat
import pandas as pd

from irvis import docs
from irvis.errors import InputError
from irvis.paths import BLANK_LESSONS, FIGURES, INSTALLED, RESULTS, ROOT
from irvis.pipeline import executed, plan
from irvis.study import contents, datasets, folder, ledger, owned, parameters, provenance


def require_full_run(steps: Sequence[plan.Step], out: Path) -> None:
    """Raise an `InputError` unless running `steps` into `out` can replace the committed results."""
    if INSTALLED:
        raise InputError("--update needs a checkout; this irvis is an installed package")
    if [step.script for step in steps] != plan.scripts():
        raise InputError(
            "--update needs the whole default run, but this one selects some notebooks"
        )
    other_notebooks = sorted(folder.kept_beside([step.name for step in steps], folder.read(out)))
    if other_notebooks:
        raise InputError(
            f"{out} also holds results of {', '.join(other_notebooks)}, which the pipeline does "
            "not have; for --update, name another folder with --out"
        )
    _refuse_to_lose_an_edit()


def declare_default_run() -> None:
    """Record that the scripts and the package, as they are now, make the default run."""
    notebooks = {
        contents.name_of(script): {"parameters": _defaults(script), "source": plan.source(script)}
        for script in plan.scripts()
    }
    content = {"code": provenance.package_code(), "notebooks": notebooks}
    folder.put(RESULTS / provenance.DEFAULT_RUN.name, folder.as_json(content))


def _defaults(script: Path) -> dict[str, object]:
    """Return the values of a script's parameters, but for any that it computes."""
    defaults = {}
    for name, text in parameters.declared(script).items():
        if name not in parameters.WHERE_TO_SAVE:
            with suppress(ValueError):
                defaults[name] = parameters.checked(name, ast.literal_eval(text))
    return defaults


def copy_as_output_folder(out: Path) -> Path:
    """Copy the committed files into `out`, laid out as an output folder, and return `out`."""
    records = folder.read(RESULTS)
    paths = _committed_paths(RESULTS)
    paths[folder.RUN] = RESULTS / folder.RUN
    for notebook in records:
        paths[executed.file_of(notebook)] = plan.NOTEBOOKS / f"{notebook}.ipynb"
    for name, path in paths.items():
        if path.exists():
            folder.put(out / name, path.read_bytes())
    for subfolder, columns in {"claims": ledger.CLAIMS, "cells": ledger.CELLS}.items():
        table = ledger.read([RESULTS / f"{subfolder}.csv"], columns)
        for notebook, record in records.items():
            name = f"{subfolder}/{notebook}.csv"
            if name in record["files"]:
                rows = table[table["notebook"] == notebook]
                folder.put(out / name, ledger.csv(rows[columns]))
    return out


def update(out: Path) -> None:
    """Replace the committed files by those of the run in `out`, and refresh the prose on them."""
    _refuse_to_lose_an_edit()  # again, since the run took minutes
    old = _committed_paths(RESULTS)
    new = _committed_paths(out)
    for name in new.keys() - old.keys():
        path = new[name]
        owned.refuse_to_overwrite(path.parent, [path.name], own=())

    records = folder.read(out)
    for script in plan.scripts():
        notebook = contents.name_of(script)
        shutil.copyfile(out / executed.file_of(notebook), script.with_suffix(".ipynb"))
        records[notebook]["text"] = _text_digest(script)
        if script.match("lessons/[0-9]-*"):
            _write_blank_lesson(script.with_suffix(".ipynb"))
    for name in old.keys() - new.keys():
        old[name].unlink(missing_ok=True)
    folder.write(RESULTS / folder.RUN, records)
    for name, path in new.items():
        folder.put(path, (out / name).read_bytes())
    for (page, name), text in passages().items():
        docs.fill(page, name, text)


def _write_blank_lesson(lesson: Path) -> None:
    """Keep a copy of a lesson without its outputs, from which a student can start afresh."""
    notebook = nbformat.read(lesson, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    folder.put(BLANK_LESSONS / lesson.name, nbformat.writes(notebook) + "\n")


def passages() -> dict[tuple[Path, str], str]:
    """Return the text of each computed passage of the docs, by its page and its name.

    They are the table of data sets, the README's findings and the report. The last two take their
    numbers from the committed results.
    """
    credits = pd.DataFrame(
        [
            (entry.name, entry.credit, entry.licence, entry.bundled)
            for entry in datasets.REGISTRY.values()
        ],
        columns=["Data set", "Credit", "Licence", "Bundled from"],
    )
    texts = {(ROOT / "docs" / "data.md", "data-sets"): docs.markdown_table(credits)}
    page_of_passage = {"findings": ROOT / "README.md", "report": ROOT / "docs" / "report.md"}
    for name, page in page_of_passage.items():
        template = ROOT / "docs" / f"{name}.jinja"
        if template.exists():
            texts[page, name] = docs.render(template, RESULTS)
    return texts


def _text_digest(file: Path) -> str:
    """Return a hash of the cells' text, which is the same for a script and its notebook."""
    return provenance.digest([cell.source for cell in jupytext.read(file).cells])


def _refuse_to_lose_an_edit() -> None:
    """Raise an `InputError` if a notebook matches neither its script nor its committed run."""
    records = folder.read(RESULTS)
    for script in plan.scripts():
        notebook = script.with_suffix(".ipynb")
        if not notebook.exists():
            continue
        digest_when_committed = records.get(contents.name_of(script), {}).get("text")
        if _text_digest(notebook) not in (_text_digest(script), digest_when_committed):
            raise InputError(
                f"{notebook.name} has an edit that its script lacks, and --update would lose it. "
                "Save the notebook in JupyterLab, which writes both, or delete it."
            )


def _committed_paths(out: Path) -> dict[str, Path]:
    """Return where each figure, table, finding and summary of a run belongs in the repository.

    The keys are their names in an output folder, such as "tables/x.csv". `out` is the folder that
    holds the run's run.json, which is `RESULTS` for the committed run.
    """
    destination_of_subfolder = {
        ".": RESULTS,
        "tables": RESULTS,
        "findings": RESULTS / "findings",
        "figures": FIGURES,
    }
    names = {*folder.files(folder.read(out)), *folder.COMBINED}
    paths = {}
    for name in sorted(names):
        subfolder = str(Path(name).parent)
        if subfolder in destination_of_subfolder:
            paths[name] = destination_of_subfolder[subfolder] / Path(name).name
    return paths
