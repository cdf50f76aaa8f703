"""The committed notebooks, figures and results: refresh them, or compare them with a run."""

import math
import re
import shutil
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from irvis import docs
from irvis.chain import plan
from irvis.errors import InputError
from irvis.paths import FIGURES, INSTALLED, RESULTS, ROOT
from irvis.study import datasets, folder

MADE = {"figures": "*.p[nd][gf]", "tables": "*.csv", "findings": "*.md"}
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def require_full_run(steps: Sequence[plan.Step], update: bool) -> None:
    """Refuse a run that is not the default one, and an update that would lose an edit."""
    if update and INSTALLED:
        raise InputError("--update needs a checkout; this irvis is an installed package")
    overridden = sorted({name for step in steps for name in step.overrides})
    if overridden or len(steps) < len(plan.scripts()):
        how = f"overrides {', '.join(overridden)}" if overridden else "selects some notebooks"
        raise InputError(f"--update and --check need the whole default run, but this one {how}")
    records = folder.read(RESULTS)
    for step in steps if update else ():
        notebook, built = step.script.with_suffix(".ipynb"), records.get(step.name, {})
        known = plan.digest(step.script), built.get("source")
        if notebook.exists() and plan.digest(notebook) not in known:
            raise InputError(
                f"{notebook.name} has an edit that its script lacks, and --update would lose it. "
                "Save the notebook in JupyterLab, which writes both, or delete it."
            )


def _places() -> dict[str, Path]:
    """Where the folders of a run are committed."""
    return {"figures": FIGURES, "tables": RESULTS, "findings": RESULTS / "findings"}


def as_run(out: Path) -> Path:
    """Lay the committed files out as the output folder that they came from."""
    for name, place in (_places() | {".": RESULTS, "notebooks": plan.NOTEBOOKS}).items():
        shutil.copytree(place, out / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return out


def _counterparts(out: Path) -> dict[Path, Path]:
    """Each committed figure or result, with the run's file, which may not exist."""
    pairs = {}
    for name, place in _places().items():
        for file in [*place.glob(MADE[name]), *out.glob(f"{name}/{MADE[name]}")]:
            pairs[place / file.name] = out / name / file.name
    return pairs | {RESULTS / name: out / name for name in ("claims.csv", "cells.csv", folder.RUN)}


def update(out: Path) -> None:
    for script in plan.scripts():
        shutil.copyfile(out / "notebooks" / f"{script.stem}.ipynb", script.with_suffix(".ipynb"))
    for committed, fresh in _counterparts(out).items():
        if fresh.exists():
            folder.put(committed, fresh.read_bytes())
        else:
            committed.unlink()
    for (page, name), text in passages().items():
        docs.fill(page, name, text)


def passages() -> dict[tuple[Path, str], str]:
    """The README's findings, the report and the table of credits, from the committed results."""
    findings = (f"- {file.read_text('utf-8')}" for file in sorted(RESULTS.glob("findings/*.md")))
    credits = pd.DataFrame(
        [(e.name, e.credit, e.licence, e.bundled) for e in datasets.REGISTRY.values()],
        columns=["Data set", "Credit", "Licence", "Bundled from"],
    )
    texts = {
        (ROOT / "README.md", "findings"): "".join(findings),
        (ROOT / "docs" / "data.md", "data-sets"): docs.markdown_table(credits),
    }
    for template in ROOT.glob("docs/*.jinja"):
        texts[template.with_suffix(".md"), template.stem] = docs.render(template, RESULTS)
    return texts


def check(out: Path) -> None:
    faults = []
    for committed, fresh in _counterparts(out).items():
        if not (committed.exists() and fresh.exists()):
            faults.append(f"{fresh.name} is {'not committed' if fresh.exists() else 'not made'}")
        elif fresh.suffix in (".csv", ".md") and (line := first_difference(committed, fresh)):
            faults.append(f"{fresh.name} differs at line {line}")
    if faults:
        raise InputError("the committed results differ from this run: " + "; ".join(faults))
    print("The committed results agree with this run.")


def first_difference(one: Path, other: Path) -> int | None:
    """The first line where two text files differ by more than rounding in the fourth digit."""
    lines = (file.read_text("utf-8").splitlines() for file in (one, other))
    for number, pair in enumerate(zip_longest(*lines, fillvalue=""), 1):
        a, b = map(NUMBER.split, pair)
        if a[::2] != b[::2] or not all(
            math.isclose(float(x), float(y), rel_tol=1e-4, abs_tol=1.1e-4)
            for x, y in zip(a[1::2], b[1::2], strict=True)
        ):
            return number
    return None
