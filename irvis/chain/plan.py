"""Which notebooks run, with which parameters. Everything is checked before anything runs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jupytext
from papermill.translators import PythonTranslator

from irvis.errors import InputError
from irvis.paths import DATA, FIGURES, NOTEBOOKS, PACKAGE, ROOT
from irvis.study import datasets, parameters

WRITTEN = (
    *("notebooks", "claims", "cells", "findings", "figures", "tables", "runs", "site"),
    *("claims.csv", "cells.csv", "saved.json"),
)
LEDGER = "19-ledger"  # it shows the claims of all the others, and so runs last
FIRST = ("05", "12", "13", "22")  # later notebooks reuse 5's runs, and the others are long
SET_BY_QUICK = ("repeats", "folds", "splits", "trees")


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


def declared(script: Path) -> dict[str, str]:
    """The parameters that papermill finds in a script, each with its default as text."""
    cells = [c for c in jupytext.read(script).cells if "parameters" in c.metadata.get("tags", [])]
    return {each.name: each.default for cell in cells for each in PythonTranslator.inspect(cell)}


def scripts() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]-*.py"))


def steps(selection: Sequence[str], overrides: Sequence[Any], quick: bool) -> list[Step]:
    chosen = sorted({find(word) for word in selection}) or scripts()
    names = {script: declared(script) for script in chosen}
    known = sorted({name for own in names.values() for name in own})
    for name, _ in overrides:
        if name not in known:
            raise InputError(f"no selected notebook has a parameter {name!r}; they have {known}")
        if quick and name in SET_BY_QUICK:
            raise InputError(f"--quick sets {name} itself; leave out one of the two")
    texts = ({"quick": "true"} if quick else {}) | dict(overrides)
    given = {name: parameters.checked(name, text) for name, text in texts.items()}
    found = []
    for script, own in names.items():
        # An experiment's `datasets` defaults to its paper's name.
        paper, wanted = own.get("datasets", "").strip("'\""), given.get("datasets")
        sets = datasets.names(paper, wanted) if paper in datasets.PAPERS else []
        found.append(Step(script, {name: given[name] for name in own if name in given}, sets))
    return found


def digest(file: Path) -> str:
    """A hash of the cells' text, which is the same for a script and its notebook."""
    cells = [cell.source for cell in jupytext.read(file).cells]
    return hashlib.sha256(repr(cells).encode()).hexdigest()


def find(word: str) -> Path:
    """The script meant by 3, 03, outlier-factors, 03-outlier-factors or either file of the pair."""
    wanted = Path(word).stem.lower().zfill(2)
    for script in scripts():
        if wanted in (script.stem, *script.stem.split("-", 1)):
            return script
    raise InputError(f"no notebook is called {word!r}; `irvis reproduce --list` shows them")


def outside_irvis(folder: Path) -> Path:
    """The folder as an absolute path, unless it is a file or among irvis's own files."""
    out = folder.resolve()
    own = (PACKAGE, NOTEBOOKS, DATA, FIGURES, ROOT / "docs")
    if out == ROOT or any(out.is_relative_to(place) for place in own):
        raise InputError(f"--out {folder} would write among irvis's own files; name another folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {folder} is a file, not a folder")
    return out


def output_folder(folder: Path) -> Path:
    """The folder as an absolute path, unless writing there would overwrite someone's files."""
    out = outside_irvis(folder)
    taken = [name for name in WRITTEN if (out / name).exists()]
    if taken and not (out / "run.json").exists():
        raise InputError(
            f"--out {folder} already holds {', '.join(taken)}, which no run of the chain made; "
            "name another folder"
        )
    return out
