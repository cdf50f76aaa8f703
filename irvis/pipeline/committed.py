"""The notebooks, figures and results that are committed to the repository.

They come from one full default run of the pipeline. `update` replaces them by those of a new run,
`check` compares them with one, and `copy_as_output_folder` turns them back into an output folder.

Only the files that data/results/run.json lists are irvis's. Any other is the user's, and is
neither read nor changed.
"""

import math
import re
import shutil
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from irvis import docs
from irvis.errors import InputError
from irvis.paths import FIGURES, INSTALLED, RESULTS, ROOT
from irvis.pipeline import plan
from irvis.study import contents, datasets, folder, owned

# Tables are saved with eight digits. Another processor may round the last of them differently,
# and may leave another residue where the true value is 0.
RELATIVE_NOISE = 2e-7
ABSOLUTE_NOISE = 1e-9
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def require_full_run(steps: Sequence[plan.Step], out: Path, update: bool) -> None:
    """Raise an `InputError` unless running `steps` into `out` gives the full default results.

    If the run is for an `update`, also refuse whatever would make that fail or lose an edit.
    """
    if update and INSTALLED:
        raise InputError("--update needs a checkout; this irvis is an installed package")
    refusal = "--update and --check need the whole default run, but this one"
    overridden = {name for step in steps for name in step.overrides}
    if overridden:
        raise InputError(f"{refusal} overrides {', '.join(sorted(overridden))}")
    if [step.script for step in steps] != plan.scripts():
        raise InputError(f"{refusal} selects some notebooks")
    other_notebooks = sorted(folder.kept_beside([step.name for step in steps], folder.read(out)))
    if other_notebooks:
        raise InputError(
            f"{out} also holds results of {', '.join(other_notebooks)}, which the pipeline does "
            "not have; for --update and --check, name another folder with --out"
        )
    if update:
        _refuse_to_lose_an_edit()


def copy_as_output_folder(out: Path) -> Path:
    """Copy the committed files into `out`, laid out as an output folder, and return `out`."""
    paths = _committed_paths(RESULTS)
    paths[folder.RUN] = RESULTS / folder.RUN
    for notebook in folder.read(RESULTS):
        paths[f"notebooks/{notebook}.ipynb"] = plan.NOTEBOOKS / f"{notebook}.ipynb"
    for name, path in paths.items():
        folder.put(out / name, path.read_bytes())
    return out


def update(out: Path) -> None:
    """Replace the committed files by those of the run in `out`, and refresh the prose on them."""
    _refuse_to_lose_an_edit()  # again, since the run took minutes
    old = _committed_paths(RESULTS)
    new = _committed_paths(out)
    for name in new.keys() - old.keys():
        path = new[name]
        owned.refuse_to_overwrite(path.parent, [path.name], own=())

    for script in plan.scripts():
        executed = out / "notebooks" / f"{contents.name_of(script)}.ipynb"
        shutil.copyfile(executed, script.with_suffix(".ipynb"))
    for name in old.keys() - new.keys():
        old[name].unlink(missing_ok=True)
    folder.put(RESULTS / folder.RUN, (out / folder.RUN).read_bytes())
    for name, path in new.items():
        folder.put(path, (out / name).read_bytes())
    for (page, name), text in passages().items():
        docs.fill(page, name, text)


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


def check(out: Path) -> None:
    """Raise an `InputError` that names each committed result that differs from the run in `out`.

    Tables and findings are compared by their contents. A figure only has to exist.
    """
    old = _committed_paths(RESULTS)
    new = _committed_paths(out)
    faults = []
    for name, path in (old | new).items():
        if name not in new:
            faults.append(f"{path.name} is not made")
        elif name not in old or not path.exists():
            faults.append(f"{path.name} is not committed")
        elif path.suffix in (".csv", ".md"):
            line = first_difference(path, out / name)
            if line is not None:
                faults.append(f"{path.name} differs at line {line}")
    if faults:
        raise InputError("the committed results differ from this run: " + "; ".join(faults))
    print("The committed results agree with this run.")


def first_difference(one: Path, other: Path) -> int | None:
    """Return the number, from 1, of the first line in which two text files differ, or None.

    Numbers that differ only by the noise of floating point count as the same.
    """
    pairs_of_lines = zip_longest(
        one.read_text("utf-8").splitlines(), other.read_text("utf-8").splitlines(), fillvalue=""
    )
    for number, (line, other_line) in enumerate(pairs_of_lines, start=1):
        if not _same_line(line, other_line):
            return number
    return None


def _same_line(one: str, other: str) -> bool:
    """Return whether two lines have the same text between their numbers, and the same numbers."""
    if NUMBER.split(one) != NUMBER.split(other):
        return False
    return all(map(_same_number, NUMBER.findall(one), NUMBER.findall(other)))


def _same_number(one: str, other: str) -> bool:
    """Return whether two numbers agree: exactly if they are counts, and else up to the noise."""
    if one.isdigit() and other.isdigit():
        return one == other
    return math.isclose(float(one), float(other), rel_tol=RELATIVE_NOISE, abs_tol=ABSOLUTE_NOISE)


def _refuse_to_lose_an_edit() -> None:
    """Raise an `InputError` if a notebook matches neither its script nor its committed run."""
    records = folder.read(RESULTS)
    for script in plan.scripts():
        notebook = script.with_suffix(".ipynb")
        if not notebook.exists():
            continue
        digest_when_committed = records.get(contents.name_of(script), {}).get("source")
        if plan.digest(notebook) not in (plan.digest(script), digest_when_committed):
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
    names = {*folder.files(folder.read(out)), *folder.SUMMARIES}
    paths = {}
    for name in sorted(names):
        subfolder = str(Path(name).parent)
        if subfolder in destination_of_subfolder:
            paths[name] = destination_of_subfolder[subfolder] / Path(name).name
    return paths
