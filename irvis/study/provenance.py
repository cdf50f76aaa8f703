"""What made a result: which parameters, which cells and which package, and whether they are ours.

The *default run* is the one whose results come with irvis. `DEFAULT_RUN` describes it, so that
other results can be told from it even after a notebook's script has been edited.
"""

import ast
import hashlib
import json
import platform
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

from irvis.paths import PACKAGE, RESULTS

#: It holds the package's `code`, and the `parameters` and the `source` of each of the `notebooks`.
DEFAULT_RUN = RESULTS / "default-run.json"
#: The packages whose versions can change a result.
LIBRARIES = [
    "irvis",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "numba",
    "matplotlib",
    "joblib",
    "papermill",
]
INJECTED = "# Parameters\n"  # how the cell begins in which papermill sets the user's values
HASH_CHARACTERS = 16


class Cells(NamedTuple):
    """The code cells that a kernel ran, divided at its last run of the parameters cell."""

    declared: set[str]  # the names that the parameters cell sets
    injected: set[str]  # the names that papermill set after it
    source: str  # a hash of all the other cells


def divide(cells: Sequence[str], parameters: Collection[str]) -> Cells:
    """Return what a notebook's code cells, in the order in which they ran, say about the run.

    `parameters` are the names of its parameters. The `source` is that of the notebook's script if
    all the script's cells ran in order after the parameters were set, and no others ever did.

    >>> script = ["lam = 0.18", "x = 2 * lam", "print(x)"]
    >>> again = [*script, "lam = 0.3", "x = 2 * lam", "print(x)"]
    >>> skipping = [*script, "lam = 0.3", "print(x)"]
    >>> [divide(cells, ["lam"]).source == divide(script, ["lam"]).source
    ...  for cells in (again, skipping)]
    [True, False]
    """
    declared: set[str] = set()
    injected: set[str] = set()
    earlier: list[str] = []
    latest: list[str] = []
    for cell in filter(None, map(str.strip, cells)):
        names = _names_assigned_by(cell)
        if cell.startswith(INJECTED) and declared and not latest:
            injected = names
        elif names.intersection(parameters):
            declared = names
            injected = set()
            earlier += latest
            latest = []
        elif cell not in latest:
            latest.append(cell)
    not_run_again = [cell for cell in earlier if cell not in latest]
    return Cells(declared, injected, digest([not_run_again, latest]))


def _names_assigned_by(cell: str) -> set[str]:
    """Return the names that a cell sets, if it consists of nothing but such assignments."""
    try:
        statements = ast.parse(cell).body
    except SyntaxError:  # It uses IPython's own syntax.
        return set()
    names = set()
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                names.add(name)
            case _:
                return set()
    return names


def digest(value: object) -> str:
    """Return a short hash of a value that is made of text, numbers, lists and dicts."""
    text = json.dumps(value, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_CHARACTERS]


@cache  # A kernel goes on running the code that it imported, even if the files change.
def package_code() -> str:
    """Return a hash of irvis's modules, without a wheel's notebooks or an editor's copies."""
    modules = [file for file in PACKAGE.rglob("*.py") if (file.parent / "__init__.py").exists()]
    return digest(sorted(file.read_text("utf-8", errors="replace") for file in modules))


def versions() -> dict[str, str]:
    """Return the versions of Python and of the `LIBRARIES`, by name."""
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def default_run() -> dict[str, Any]:
    """Return the contents of the file `DEFAULT_RUN`."""
    return json.loads(DEFAULT_RUN.read_bytes())


def default_of(notebook: str) -> dict[str, Any] | None:
    """Return a notebook's `parameters` and `source` in the default run. A user's has none."""
    return default_run()["notebooks"].get(notebook)


def changed(notebook: str, parameters: Mapping[str, object], given: Collection[str]) -> list[str]:
    """Return the names of the parameters whose values are not those of the default run.

    One that the default run lacks, as in a user's notebook, counts if it was `given` to papermill.

    >>> changed("07-roc", {"lam": 0.3, "seed": 0}, given=[])
    ['lam']
    """
    default = default_of(notebook)
    usual = default["parameters"] if default else {}
    differing = [name for name in parameters if name in usual and parameters[name] != usual[name]]
    without_default = [name for name in parameters if name not in usual and name in given]
    return sorted(differing + without_default)


def is_edited(notebook: str, source: str | None) -> bool:
    """Return whether one of irvis's notebooks ran other cells than in the default run."""
    default = default_of(notebook)
    return default is not None and source != default["source"]


def ran_other_code(notebook: str, record: Mapping[str, Any]) -> bool:
    """Return whether a notebook's record is of other cells or modules than the default run's."""
    return record.get("code") != default_run()["code"] or is_edited(notebook, record.get("source"))
