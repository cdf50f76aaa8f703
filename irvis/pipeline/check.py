"""The option --check: compare the results in an output folder with the committed ones."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from irvis.errors import InputError, by_reason
from irvis.pipeline import committed, plan
from irvis.study import contents, folder, provenance

# Tables are saved with eight digits. Another processor may round the last of them differently,
# and may leave another residue where the true value is 0.
RELATIVE_NOISE = 2e-7
ABSOLUTE_NOISE = 1e-9
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def check(out: Path, steps: Sequence[plan.Step]) -> None:
    """Compare the steps' results in `out` with the committed ones, and print what was compared.

    A notebook that lacked a data set is left out. Raises an `InputError` that names each
    difference, or says why the results cannot be compared.
    """
    folder.require_results(out)
    committed_records = folder.read(committed.RESULTS)
    compared = []
    differences: list[str] = []
    with TemporaryDirectory() as scratch, folder.locked(out):
        expected = committed.copy_as_output_folder(Path(scratch))
        for name, record in _default_runs(out, steps).items():
            if record["absent"]:
                print(f"Not checked: {name}, which lacked {', '.join(record['absent'])}.")
            else:
                compared.append(name)
                old = folder.results(expected, committed_records.get(name, {"files": []}))
                differences += _differences(old, folder.results(out, record))
    if differences:
        raise InputError("the committed results differ from this run: " + "; ".join(differences))
    print(_summary(steps, compared, committed_records))


def _summary(
    steps: Sequence[plan.Step], agreeing: Sequence[str], committed_records: folder.Records
) -> str:
    """Return how much of the study agrees, or raise `InputError` if no table was compared.

    A notebook that saves no table, such as a lesson, has nothing that could have differed.
    """
    with_tables = [name for name, record in committed_records.items() if _has_tables(record)]
    checked = [name for name in agreeing if name in with_tables]
    if not any(step.name in with_tables for step in steps):
        raise InputError("nothing could be checked, since none of these notebooks saves a table")
    if not checked:
        raise InputError("nothing could be checked; `irvis fetch` downloads the data sets")
    if len(checked) == len(with_tables):
        return "The committed results agree with this run."
    return (
        f"The committed results agree with this run for {', '.join(checked)}. That leaves out "
        f"{len(with_tables) - len(checked)} of the {len(with_tables)} notebooks that save tables."
    )


def _has_tables(record: folder.Record) -> bool:
    return any(name.startswith("tables/") for name in record["files"])


def _default_runs(out: Path, steps: Sequence[plan.Step]) -> folder.Records:
    """Return the steps' records, or raise an `InputError` that names each `_objection_to` one."""
    records = {contents.present_name(name): record for name, record in folder.read(out).items()}
    objections = {}
    for step in steps:
        objection = _objection_to(step, records.get(step.name))
        if objection:
            objections[step.name] = objection
    if objections:
        raise InputError(f"{out} cannot be checked.\n{by_reason(objections)}")
    return {step.name: records[step.name] for step in steps}


def _objection_to(step: plan.Step, record: folder.Record | None) -> str:
    """Return why a record is not that of the step's default run, and the remedy, or ""."""
    if record is None:
        return "no results in the folder. To check only some notebooks, give their names"
    has_this_package = record.get("code") == provenance.package_code()
    if not has_this_package or record["source"] != plan.source(step.script):
        return "the latest job ran other code than this irvis has. Run it again"
    if record["overridden"]:
        changed = ", ".join(record["overridden"])
        return f"the latest job had other values of {changed}. Run it again with the defaults"
    return ""


def _differences(old: Mapping[str, Path], new: Mapping[str, Path]) -> Iterator[str]:
    """Yield how a notebook's new files differ from the committed. A figure only has to exist."""
    for name in sorted({*old, *new}):
        if name not in new:
            yield f"{name} is not made"
        elif name not in old:
            yield f"{name} is not committed"
        elif not name.startswith("figures/"):
            line = first_difference(old[name], new[name])
            if line is not None:
                yield f"{name} differs at line {line}"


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
