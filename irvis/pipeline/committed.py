"""The committed notebooks, figures and results: refresh them, or compare them with a run.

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
from irvis.study import datasets, folder, owned

# Tables are saved with eight digits. Another processor may round the last of them differently,
# and may leave another residue where the true value is 0.
RELATIVE_NOISE = 2e-7
ABSOLUTE_NOISE = 1e-9
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def require_full_run(steps: Sequence[plan.Step], out: Path, update: bool) -> None:
    """Refuse a run that is not the default one, and an update that would lose an edit."""
    if update and INSTALLED:
        raise InputError("--update needs a checkout; this irvis is an installed package")
    overridden = sorted({name for step in steps for name in step.overrides})
    if overridden or [step.script for step in steps] != plan.scripts():
        how = f"overrides {', '.join(overridden)}" if overridden else "selects some notebooks"
        raise InputError(f"--update and --check need the whole default run, but this one {how}")
    if others := sorted(folder.read(out).keys() - {step.name for step in steps}):
        raise InputError(
            f"{out} also holds results of {', '.join(others)}, which the chain does not have; "
            "for --update and --check, name another folder with --out"
        )
    if update:
        _refuse_to_lose_an_edit()


def _refuse_to_lose_an_edit() -> None:
    records = folder.read(RESULTS)
    for script in plan.scripts():
        notebook = script.with_suffix(".ipynb")
        known = plan.digest(script), records.get(script.stem, {}).get("source")
        if notebook.exists() and plan.digest(notebook) not in known:
            raise InputError(
                f"{notebook.name} has an edit that its script lacks, and --update would lose it. "
                "Save the notebook in JupyterLab, which writes both, or delete it."
            )


def _places(out: Path) -> dict[str, Path]:
    """Where each figure, table, finding and summary that a folder has recorded is committed."""
    homes = {".": RESULTS, "figures": FIGURES, "tables": RESULTS, "findings": RESULTS / "findings"}
    places = {}
    for name in sorted({*folder.files(folder.read(out)), *folder.SUMMARIES}):
        if home := homes.get(str(Path(name).parent)):
            places[name] = home / Path(name).name
    return places


def as_run(out: Path) -> Path:
    """Lay the committed files out as the output folder that they came from."""
    places = _places(RESULTS) | {folder.RUN: RESULTS / folder.RUN}
    for name in folder.read(RESULTS):
        places[f"notebooks/{name}.ipynb"] = plan.NOTEBOOKS / f"{name}.ipynb"
    for name, committed in places.items():
        folder.put(out / name, committed.read_bytes())
    return out


def update(out: Path) -> None:
    """Put a run's results in the place of the committed ones, and refresh the prose on them."""
    _refuse_to_lose_an_edit()  # again, since the run took minutes
    old, new = _places(RESULTS), _places(out)
    for name in new.keys() - old:
        owned.refuse_to_overwrite(new[name].parent, [new[name].name], own=())
    for script in plan.scripts():
        shutil.copyfile(out / "notebooks" / f"{script.stem}.ipynb", script.with_suffix(".ipynb"))
    for name in old.keys() - new:
        old[name].unlink(missing_ok=True)
    folder.put(RESULTS / folder.RUN, (out / folder.RUN).read_bytes())
    for name, committed in new.items():
        folder.put(committed, (out / name).read_bytes())
    for (page, name), text in passages().items():
        docs.fill(page, name, text)


def passages() -> dict[tuple[Path, str], str]:
    """The README's findings, the report and the table of credits, from the committed results."""
    credits = pd.DataFrame(
        [(e.name, e.credit, e.licence, e.bundled) for e in datasets.REGISTRY.values()],
        columns=["Data set", "Credit", "Licence", "Bundled from"],
    )
    texts = {(ROOT / "docs" / "data.md", "data-sets"): docs.markdown_table(credits)}
    for page, name in (ROOT / "README.md", "findings"), (ROOT / "docs" / "report.md", "report"):
        if (template := ROOT / "docs" / f"{name}.jinja").exists():
            texts[page, name] = docs.render(template, RESULTS)
    return texts


def check(out: Path) -> None:
    """Raise an `InputError` that names each committed result that differs from a run's."""
    old, new = _places(RESULTS), _places(out)
    faults = []
    for name, committed in (old | new).items():
        if name not in new:
            faults.append(f"{committed.name} is not made")
        elif name not in old or not committed.exists():
            faults.append(f"{committed.name} is not committed")
        elif name.endswith((".csv", ".md")) and (line := first_difference(committed, out / name)):
            faults.append(f"{committed.name} differs at line {line}")
    if faults:
        raise InputError("the committed results differ from this run: " + "; ".join(faults))
    print("The committed results agree with this run.")


def first_difference(one: Path, other: Path) -> int | None:
    """The first line where two text files differ by more than the noise of floating point."""
    lines = (file.read_text("utf-8").splitlines() for file in (one, other))
    for number, pair in enumerate(zip_longest(*lines, fillvalue=""), 1):
        a, b = map(NUMBER.split, pair)  # words and numbers, in turn
        if a[::2] != b[::2] or not all(map(_same_number, a[1::2], b[1::2])):
            return number
    return None


def _same_number(one: str, other: str) -> bool:
    if one.isdigit() and other.isdigit():
        return one == other
    return math.isclose(float(one), float(other), rel_tol=RELATIVE_NOISE, abs_tol=ABSOLUTE_NOISE)
