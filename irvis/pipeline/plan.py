"""Which notebooks run, with which parameters. Everything is checked before anything runs."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jupytext

from irvis.errors import InputError
from irvis.paths import DATA, FIGURES, NOTEBOOKS, PACKAGE, RESULTS, ROOT
from irvis.study import datasets, folder, owned, parameters

LEDGER = "19-ledger"  # it shows the claims of all the others, and so runs last
FIRST = ("05", "12", "13", "22")  # later notebooks reuse 5's runs, and the others are long


class Step(NamedTuple):
    script: Path
    overrides: dict[str, Any]
    datasets: Sequence[str] = ()  # those that its parameter of that name asks for

    @property
    def name(self) -> str:
        return self.script.stem

    @property
    def notebook(self) -> str:
        """The executed notebook's place in an output folder."""
        return f"notebooks/{self.name}.ipynb"


def scripts() -> list[Path]:
    """The notebooks of the chain: those that save their results under their own file's name.

    A user's copy or scratch file in the same folder does not, and so is left alone.
    """
    return [script for script in _numbered_scripts() if _saves_under_its_name(script)]


def _numbered_scripts() -> list[Path]:
    return sorted(filter(Path.is_file, NOTEBOOKS.glob("[0-9][0-9]-*.py")))


def _saves_under_its_name(script: Path) -> bool:
    call = rf"""Page\(\s*(notebook=)?["']{re.escape(script.stem)}["']"""
    return bool(re.search(call, script.read_text("utf-8", "replace")))


def steps(selection: Sequence[str], overrides: Sequence[Any], quick: bool) -> list[Step]:
    """The selected notebooks, or all, each with those of the (name, text) pairs that it takes."""
    chosen = sorted({find(word) for word in selection}) or scripts()
    defaults = {script: parameters.declared(script) for script in chosen}
    given = _checked(overrides, known={name for own in defaults.values() for name in own})
    if quick and not given.setdefault("quick", True):
        raise InputError("--quick contradicts -p quick false; leave out one of the two")
    if given.get("quick") and (both := sorted(given.keys() & parameters.QUICK)):
        raise InputError(f"--quick sets {both[0]} itself; leave out one of the two")
    found = [_step(script, own, given) for script, own in defaults.items()]
    if isinstance(wanted := given.get("datasets"), list):
        used = {name for step in found for name in step.datasets}
        if unused := [name for name in wanted if name not in used]:
            raise InputError(f"no selected notebook runs on {', '.join(unused)}")
    return found


def _checked(overrides: Sequence[Any], known: set[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, text in overrides:
        if name not in known:
            raise InputError(
                f"no selected notebook has a parameter {name!r}; they have {sorted(known)}"
            )
        value = parameters.checked(name, text)
        if given.setdefault(name, value) != value:
            raise InputError(f"-p {name} is given twice; for several values, run once with each")
    return given


def _step(script: Path, defaults: dict[str, str], given: dict[str, Any]) -> Step:
    """One notebook's step. Of a list of data sets, it gets those of its own paper."""
    overrides = {name: given[name] for name in defaults if name in given}
    try:
        default = parameters.checked("datasets", defaults["datasets"])  # a paper, or some sets
    except (KeyError, InputError):  # it has no such parameter, or computes its default
        return Step(script, overrides)
    paper = default if isinstance(default, str) else datasets.REGISTRY[default[0]].paper
    if isinstance(wanted := overrides.get("datasets"), list):
        overrides["datasets"] = [name for name in wanted if name in datasets.names(paper)]
        if not overrides["datasets"]:
            raise InputError(
                f"datasets names no set of {datasets.PAPERS[paper]}, which has "
                f"{', '.join(datasets.names(paper))}; add one, or leave that paper's notebooks out"
            )
    return Step(script, overrides, datasets.names(paper, overrides.get("datasets", default)))


def digest(file: Path) -> str:
    """A hash of the cells' text, which is the same for a script and its notebook."""
    cells = [cell.source for cell in jupytext.read(file).cells]
    return hashlib.sha256(repr(cells).encode()).hexdigest()


def find(word: str) -> Path:
    """The script meant by 3, 03, outlier-factors, 03-outlier-factors or either file of the pair."""
    wanted = Path(word).stem.lower().zfill(2)
    for candidates in scripts(), _numbered_scripts():
        found = [script for script in candidates if wanted in _names_for(script)]
        if len(found) > 1:
            either = " or ".join(script.stem for script in found)
            raise InputError(f"{word!r} could be {either}; give the whole name")
        if found:
            return found[0]
    raise InputError(f"no notebook is called {word!r}; `irvis reproduce --list` shows them")


def _names_for(script: Path) -> list[str]:
    whole = script.stem.lower()
    return [whole, *whole.split("-", 1)]


def outside_irvis(given: Path) -> Path:
    """The folder as an absolute path, unless it is a file or among irvis's own files."""
    out = given.resolve()
    own = (PACKAGE, NOTEBOOKS, DATA, FIGURES, ROOT / "docs")
    if out == ROOT or any(out.is_relative_to(place) for place in own):
        raise InputError(f"--out {given} would write among irvis's own files; name another folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {given} is a file, not a folder")
    return out


def output_folder(given: Path, steps: Sequence[Step]) -> Path:
    """The folder as an absolute path, unless the steps would overwrite someone's files there.

    The committed run tells which files they will write, so that the refusal comes before the work.
    """
    out = outside_irvis(given)
    if (out / folder.SAVED).exists() and not (out / folder.RUN).exists():
        raise InputError(
            f"--out {given} holds {folder.SAVED}, which no run of the chain made; "
            "name another folder"
        )
    committed = folder.read(RESULTS)
    expected = {*folder.SUMMARIES}
    for step in steps:
        expected |= {step.notebook, *committed.get(step.name, {}).get("files", [])}
    owned.refuse_to_overwrite(out, expected, folder.own_files(out))
    return out
