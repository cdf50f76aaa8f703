"""Decide which notebooks run, with which parameters, and into which folder.

Everything that the user asked for is checked here, before anything runs.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jupytext

from irvis.errors import InputError
from irvis.paths import DATA, FIGURES, NOTEBOOKS, PACKAGE, RESULTS, ROOT
from irvis.pipeline import executed
from irvis.study import contents, datasets, folder, owned, parameters, provenance


class Step(NamedTuple):
    """One notebook to run."""

    script: Path
    overrides: dict[str, object]  # the parameters that the user changed, with their values
    datasets: Sequence[str] = ()  # those that its parameter `datasets` asks for, if it has one

    @property
    def name(self) -> str:
        """The notebook's name, such as "07-roc"."""
        return contents.name_of(self.script)


def steps(selection: Sequence[str], overrides: Sequence[Sequence[str]], quick: bool) -> list[Step]:
    """Return a step for each selected notebook, in their order.

    Parameters
    ----------
    selection : sequence of str
        The notebooks, each as `find` takes it. If there is none, all are selected.
    overrides : sequence of (name, value as text)
        The options -p. Each goes to the notebooks that have a parameter of that name.
    quick : bool
        The option --quick, which is the same as overriding the parameter `quick`.
    """
    selected = sorted({find(word) for word in selection}, key=contents.name_of) or scripts()
    defaults = {script: parameters.declared(script) for script in selected}
    known_names = {name for declared in defaults.values() for name in declared}
    values = _checked_overrides(overrides, known_names)
    if quick:
        if values.get("quick") is False:
            raise InputError("--quick contradicts -p quick false; leave out one of the two")
        values["quick"] = True
    set_by_quick = sorted(values.keys() & parameters.QUICK)
    if values.get("quick") and set_by_quick:
        raise InputError(f"--quick sets {set_by_quick[0]} itself; leave out one of the two")

    planned = [_step(script, defaults[script], values) for script in selected]
    _refuse_unused_datasets(values.get("datasets"), planned)
    return planned


def _checked_overrides(
    overrides: Sequence[Sequence[str]], known_names: Collection[str]
) -> dict[str, object]:
    """Return the (name, text) pairs as checked values by name."""
    values: dict[str, object] = {}
    for name, text in overrides:
        if name == "out":
            raise InputError("give the output folder as --out, and not with -p")
        if name not in known_names:
            raise InputError(
                f"no selected notebook has a parameter {name!r}; they have {sorted(known_names)}"
            )
        value = parameters.checked(name, text)
        if name in values and values[name] != value:
            raise InputError(f"-p {name} is given twice; for several values, run once with each")
        values[name] = value
    return values


def _step(script: Path, defaults: Mapping[str, str], values: Mapping[str, object]) -> Step:
    """Return a notebook's step, with those of the `values` for which it has a parameter.

    Of a list of data sets, it gets those of its own paper.
    """
    overrides = {name: values[name] for name in defaults if name in values}
    if "datasets" not in defaults:
        return Step(script, overrides)
    try:
        default = parameters.checked("datasets", defaults["datasets"])
    except InputError:  # The notebook computes its default, so we cannot tell its paper.
        return Step(script, overrides)
    # The value of `datasets` is a paper's name, which stands for all its data sets, or a list.
    paper = default if isinstance(default, str) else datasets.REGISTRY[default[0]].paper
    override = overrides.get("datasets")
    if isinstance(override, list):
        wanted = _of_paper(override, paper)
        return Step(script, overrides | {"datasets": wanted}, datasets.names(paper, wanted))
    if isinstance(override, str):
        return Step(script, overrides, datasets.names(paper, override))
    return Step(script, overrides, datasets.names(paper, default))


def _of_paper(names: Sequence[str], paper: str) -> list[str]:
    """Return those of the data sets that belong to a paper. There must be at least one."""
    all_of_paper = datasets.names(paper)
    kept = [name for name in names if name in all_of_paper]
    if not kept:
        raise InputError(
            f"datasets names no set of {datasets.PAPERS[paper]}, which has "
            f"{', '.join(all_of_paper)}; add one, or leave that paper's notebooks out"
        )
    return kept


def _refuse_unused_datasets(wanted: object, planned: Sequence[Step]) -> None:
    """Raise `InputError` if the user listed a data set on which none of the steps runs."""
    if not isinstance(wanted, list):
        return
    used = {name for step in planned for name in step.datasets}
    unused = [name for name in wanted if name not in used]
    if unused:
        raise InputError(f"no selected notebook runs on {', '.join(unused)}")


def scripts() -> list[Path]:
    """Return the scripts of the pipeline, in their order."""
    return contents.scripts(NOTEBOOKS)


def find(word: str) -> Path:
    """Return the script that a word on the command line means; see `contents.find`.

    The pipeline's own scripts take precedence over a user's.
    """
    for candidates in (scripts(), contents.candidate_scripts(NOTEBOOKS)):
        by_name = {contents.name_of(script): script for script in candidates}
        name = contents.find(word, by_name)
        if name:
            return by_name[name]
    former_name = contents.find(word, contents.RENAMED)
    if former_name:
        name = contents.present_name(former_name)
        raise InputError(f"the notebook {former_name} is now called {name}; give that name")
    raise InputError(f"no notebook is called {word!r}; `irvis reproduce --list` shows them")


def source(script: Path) -> str:
    """Return the `source` that a job has in its record if it runs this script as it is."""
    cells = [cell.source for cell in jupytext.read(script).cells if cell.cell_type == "code"]
    return provenance.divide(cells, parameters.declared(script)).source


def output_folder(given: Path, steps: Sequence[Step]) -> Path:
    """Return --out as an absolute path, or refuse it if the steps would overwrite a user's file.

    The committed run tells which files they will write, so that the refusal comes before the work.
    """
    out = checked_folder(given)
    committed = folder.read(RESULTS)
    expected = set(folder.COMBINED)
    for step in steps:
        notebook = executed.file_of(step.name)
        expected.update([notebook, *committed.get(step.name, {}).get("files", [])])
        if executed.is_from_papermill(out / notebook):  # That of an earlier job is replaced.
            expected.remove(notebook)
    if out.exists():
        with folder.locked(out):
            owned.refuse_to_overwrite(out, expected, folder.own_files(out))
    return out


def checked_folder(given: Path) -> Path:
    """Return --out as an absolute path, or refuse it if it is a file or among irvis's own files."""
    out = given.resolve()
    irvis_folders = (PACKAGE, NOTEBOOKS, DATA, FIGURES, ROOT / "docs")
    if out == ROOT or any(out.is_relative_to(place) for place in irvis_folders):
        raise InputError(f"--out {given} would write among irvis's own files; name another folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {given} is a file, not a folder")
    return out
