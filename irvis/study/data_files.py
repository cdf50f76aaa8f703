"""Parse a data set's original file, and compute the checksums by which a copy is recognised."""

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd


def parse(path: Path, suffix: str, options: Mapping[str, object]) -> pd.DataFrame:
    """Return the table in a file whose format is `suffix`, such as ".xlsx".

    Any format but ".xlsx" and ".arff" is delimited text, for which `options` go to `read_csv`.
    Empty rows and columns, which a spreadsheet program often leaves at the end, are dropped.
    """
    if suffix == ".xlsx":
        table = _read_workbook(path)
    elif suffix == ".arff":
        table = _read_arff(path)
    else:
        table = pd.read_csv(path, na_values="?", **options)
    table = table.dropna(how="all").dropna(how="all", axis="columns")
    return table.infer_objects().reset_index(drop=True)


def _read_workbook(path: Path) -> pd.DataFrame:
    """Return a workbook's first sheet, with NaN for a cell that holds only spaces."""
    # Cells are read as objects, so that an empty row does not turn whole numbers into floats.
    table = pd.read_excel(path, engine="calamine", dtype=object)
    is_blank = table.map(lambda cell: isinstance(cell, str) and cell.isspace())
    return table.mask(is_blank)


def _read_arff(path: Path) -> pd.DataFrame:
    """Return the table in an ARFF file: a line "@attribute name type" per column, and then CSV.

    SciPy's reader refuses the bone-marrow file, whose header has a stray line.
    """
    header, rows = path.read_text("utf-8-sig").split("@data")
    columns = [line.split()[1] for line in header.splitlines() if line.startswith("@attribute")]
    return pd.read_csv(io.StringIO(rows), names=columns, na_values="?")


def checksum_of_bytes(path: Path) -> str:
    """Return a file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum_of_values(table: pd.DataFrame) -> str:
    """Return a SHA-256 of a table's column names and cells, however its file spelt the numbers.

    >>> whole_numbers = pd.DataFrame({"x": [1, 2]})
    >>> checksum_of_values(whole_numbers) == checksum_of_values(whole_numbers.astype(float))
    True
    """
    checksum = hashlib.sha256()
    for name, column in table.items():
        checksum.update(f"{name}\n".encode())
        if pd.api.types.is_numeric_dtype(column):
            checksum.update(_numbers_as_bytes(column.to_numpy(float)))
        else:
            checksum.update("\n".join(map(str, column.fillna(""))).encode())
    return checksum.hexdigest()


def _numbers_as_bytes(numbers: np.ndarray) -> bytes:
    """Return bytes that are the same for the same numbers, whichever program saved them.

    Whole numbers stay exact. Fractions are rounded to single precision, or about seven digits.
    """
    is_whole = numbers % 1 == 0
    rounded = np.where(is_whole, numbers, numbers.astype(np.float32))
    rounded[rounded == 0] = 0  # -0.0 equals 0.0, but has other bytes.
    rounded[np.isnan(rounded)] = np.inf  # NaN has many patterns of bytes, and infinity has one.
    return rounded.astype("<f8").tobytes()  # little-endian on any machine
