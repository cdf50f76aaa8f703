"""Parse a data set's original file, and tell whether a file holds the registered data."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def parse(path: Path, suffix: str, options: dict[str, Any]) -> pd.DataFrame:
    """The table in a file of the format `suffix`. For a text file, `options` go to `read_csv`.

    Empty rows and columns, which a spreadsheet program often leaves at the end, are dropped.
    """
    if suffix == ".xlsx":
        # As objects, so that an empty row does not turn whole numbers into floats.
        table = pd.read_excel(path, engine="calamine", dtype=object)
        table = table.mask(table.map(lambda cell: isinstance(cell, str) and cell.isspace()))
    elif suffix == ".arff":
        # scipy's reader refuses the bone-marrow file, whose header has a stray line.
        header, rows = path.read_text("utf-8-sig").split("@data")
        columns = [line.split()[1] for line in header.splitlines() if line.startswith("@attribute")]
        table = pd.read_csv(io.StringIO(rows), names=columns, na_values="?")
    else:
        table = pd.read_csv(path, na_values="?", **options)
    table = table.dropna(how="all").dropna(how="all", axis="columns")
    return table.infer_objects().reset_index(drop=True)


def checksum_of_bytes(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum_of_values(table: pd.DataFrame) -> str:
    """A SHA-256 of a table's column names and cells, in order, however its file spelt them."""
    checksum = hashlib.sha256()
    for name, column in table.items():
        checksum.update(f"{name}\n".encode())
        if pd.api.types.is_numeric_dtype(column):
            checksum.update(_numbers_as_bytes(column.to_numpy(float)))
        else:
            checksum.update("\n".join(map(str, column.fillna(""))).encode())
    return checksum.hexdigest()


def _numbers_as_bytes(numbers: np.ndarray) -> bytes:
    """Whole numbers exactly, and fractions to about 7 digits, on which all programs agree."""
    rounded = np.where(numbers % 1 == 0, numbers, numbers.astype(np.float32))
    rounded[rounded == 0] = 0  # -0 has other bytes
    rounded[np.isnan(rounded)] = np.inf  # and NaN has many
    return rounded.astype("<f8").tobytes()
