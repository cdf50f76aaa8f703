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
from irvis.paths import FIGURES, INSTALLED, RESULTS, ROOT
from irvis.study import datasets, folder
from irvis.study.download import Unavailable

SHORT = "--update and --check need every data set, and this run is short of data"
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def require_full_run(steps: Sequence[plan.Step], update: bool) -> None:
    if update and INSTALLED:
        raise ValueError("--update needs a checkout; this irvis is an installed package")
    overridden = sorted({name for step in steps for name in step.overrides})
    if overridden or len(steps) < len(plan.scripts()):
        how = f"overrides {', '.join(overridden)}" if overridden else "selects some notebooks"
        raise ValueError(f"--update and --check need the whole default run, but this one {how}")
    for name in (name for name, entry in datasets.REGISTRY.items() if entry.paper):
        try:
            datasets.locate(name)
        except Unavailable as reason:
            raise ValueError(f"{SHORT}: {name}: {reason}") from None


def _places() -> dict[str, Path]:
    """Where the folders of a run are committed."""
    return {"figures": FIGURES, "tables": RESULTS, "findings": RESULTS / "findings"}


def as_run(out: Path) -> Path:
    """Lay the committed files out as the output folder that they came from."""
    for name, place in (_places() | {".": RESULTS, "notebooks": plan.NOTEBOOKS}).items():
        for file in filter(Path.is_file, place.glob("*")):
            folder.put(out / name / file.name, file.read_bytes())
    return out


def counterparts(out: Path) -> dict[Path, Path]:
    """Each committed figure or result, with the file of the run that it should equal."""
    places, records = _places(), folder.read(out)
    if any(None in record["data"].values() for record in records.values()):
        raise ValueError(SHORT)
    made = [out / file for file in sorted(folder.files(records))]
    pairs = {places[f.parent.name] / f.name: f for f in made if f.parent.name in places}
    return pairs | {RESULTS / name: out / name for name in ("claims.csv", "cells.csv")}


def _existing() -> set[Path]:
    figures = {*FIGURES.glob("*.png"), *FIGURES.glob("*.pdf")}
    return {*figures, *RESULTS.glob("*.csv"), *RESULTS.glob("findings/*.md")}


def update(out: Path) -> None:
    pairs = counterparts(out)
    for stale in _existing() - set(pairs):
        stale.unlink()
    for committed, fresh in pairs.items():
        committed.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fresh, committed)
    shutil.copyfile(out / folder.RUN, RESULTS / folder.RUN)  # for the book; `check` ignores it
    for script in plan.scripts():
        shutil.copyfile(out / "notebooks" / f"{script.stem}.ipynb", script.with_suffix(".ipynb"))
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
    pairs = counterparts(out)
    faults = [f"{file.name} is no longer made" for file in sorted(_existing() - set(pairs))]
    for committed, fresh in pairs.items():
        if not committed.exists():
            faults.append(f"{committed.name} is not committed")
        elif committed.parent != FIGURES and (line := first_difference(committed, fresh)):
            faults.append(f"{committed.name} differs at line {line}")
    if faults:
        raise ValueError("the committed results differ from this run: " + "; ".join(faults))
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
