"""Reading a table for notebook 15, where the command's options are parameters."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from irvis.score import command
from irvis.score.columns import Columns, choose_columns
from irvis.score.reading import read_table
from irvis.score.table import Table

OPTION = r"--(sheet|header|delimiter|encoding|decimal|not-gap)\b"


def read(file: str | Path, parameters: Mapping[str, Any]) -> tuple[Table, Columns]:
    """A file's table and columns. Notes and errors advise on parameters, not on options."""
    path = Path(file).expanduser()
    if not path.exists() and Path.cwd().name == "notebooks":
        path = ".." / path  # JupyterLab shows the folder above, but starts its kernels here
    if not path.exists() or path.is_dir():
        raise ValueError(f"there is no file {file}; set `file` to its full path")
    options = {"sheet": parameters["sheet"] or None}
    for name, parse in [("delimiter", command.character), ("encoding", command.encoding)]:
        try:
            options[name] = parse(parameters[name]) if parameters[name] else None
        except ValueError:
            raise ValueError(f"{parameters[name]!r} is no {name} that we know") from None
    header = parameters["header"]
    try:
        table = read_table(path, header=None if header < 0 else header, **options)
        columns = choose_columns(
            table,
            ignore=_several(parameters["ignore"]),
            not_gaps=_several(parameters["not_gap"]),
            decimal={"point": ".", "comma": ","}.get(parameters["decimal"]),
        )
    except ValueError as error:
        raise ValueError(f"{file}: {_reworded(str(error))}") from None
    for notes in (table.notes, columns.notes):
        notes[:] = map(_reworded, notes)
    return table, columns


def _several(given: str | list[str]) -> list[str]:
    return given if isinstance(given, list) else [given] if given else []


def _reworded(advice: str) -> str:
    def name(match: re.Match[str]) -> str:
        return match[1].replace("-", "_")

    def setting(match: re.Match[str]) -> str:
        value = match[2].strip("'")
        return f"set {name(match)} = " + (value if value.isdigit() else f'"{value}"')

    advice = re.sub(rf"(?:add |(?<=or )){OPTION} ('.'|\w+)", setting, advice)
    return re.sub(OPTION, lambda match: f"`{name(match)}`", advice)
