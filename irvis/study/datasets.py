"""The papers' data sets, as data/datasets.toml declares them."""

import io
import os
import tomllib
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from irvis.errors import InputError
from irvis.paths import DATA, cache_folder
from irvis.study.download import Unavailable, fetch, present, sha256

BUNDLED = DATA / "bundled"
PAPERS = {"outlier": "the outlier paper", "dtization": "the DTization paper"}


@dataclass(frozen=True, eq=False)
class Entry:
    """One entry of the registry, whose header explains the fields."""

    name: str
    title: str
    credit: str
    licence: str
    file: str
    sha256: str
    urls: list[str]
    target: str
    paper: str = ""
    bundled: str = ""
    read: dict[str, Any] = field(default_factory=dict)
    drop: list[str] = field(default_factory=list)
    keep: str = ""
    complete_rows: bool = False
    outlier: str = ""
    outliers_kept: int = 0
    missing_rate: float = 0
    match: str = ""
    task: str = ""
    note: str = ""


REGISTRY = {
    name: Entry(name, **fields)
    for name, fields in tomllib.loads((DATA / "datasets.toml").read_text("utf-8")).items()
}

# What this process has loaded: each file's checksum, or `None` and why it could not be had.
used: dict[str, str | None] = {}
failures: dict[str, str] = {}
retry = True  # whether to try a failed download again; within one run of the chain, we do not


@dataclass(frozen=True, eq=False)
class Dataset:
    """A file's contents (`raw`) and the paper's table, with its decision column (`table`)."""

    entry: Entry
    raw: pd.DataFrame
    table: pd.DataFrame

    @property
    def X(self) -> pd.DataFrame:
        """The attributes, without the decision column."""
        return self.table.drop(columns=self.entry.target)

    @property
    def y(self) -> pd.Series:
        """The decision column."""
        return self.table[self.entry.target]

    @cached_property
    def is_outlier(self) -> np.ndarray:
        return self.table.eval(self.entry.outlier).to_numpy(dtype=bool)


def names(paper: str, among: Container[str] = REGISTRY) -> list[str]:
    """A paper's sets, or those of them that the parameter `datasets` names."""
    found = [name for name, entry in REGISTRY.items() if entry.paper == paper and name in among]
    if not found:
        raise InputError(f"datasets names none of {PAPERS[paper]}'s: {', '.join(names(paper))}")
    return found


def locate(name: str) -> Path:
    """The set's file: from IRVIS_DATA, else bundled, else cached or downloaded."""
    entry = REGISTRY[name]
    if folder := os.environ.get("IRVIS_DATA"):
        if not Path(folder).is_dir():
            raise InputError(f"IRVIS_DATA names {folder}, which is not a folder")
        if (own := Path(folder) / name / entry.file).is_file():
            if sha256(own) != entry.sha256:
                raise InputError(f"{own} is not the registered file: its checksum differs")
            return own
    if entry.bundled:
        return BUNDLED / f"{name}.csv"
    cached = cache_folder() / "data" / name / entry.file
    if name in failures and not retry and not present(cached, entry.sha256):
        raise Unavailable(failures[name])
    return fetch(entry.urls, entry.sha256, cached)


def load(name: str) -> Dataset:
    """Read a data set and cut the paper's table from it. Raises `Unavailable`."""
    entry = REGISTRY[name]
    try:
        path = locate(name)
    except Unavailable as reason:
        used[name], failures[name] = None, str(reason)
        raise
    used[name] = sha256(path) if path.parent == BUNDLED else entry.sha256
    failures.pop(name, None)
    return _cut(path, entry)


@cache
def _cut(path: Path, entry: Entry) -> Dataset:
    raw = read(path, entry)
    table = raw.drop(columns=entry.drop)
    if entry.keep:
        table = table.query(entry.keep)
    if entry.complete_rows:
        table = table.dropna()
    if entry.outliers_kept:
        table = table.drop(table.query(entry.outlier).index[entry.outliers_kept :])
    return Dataset(entry, raw, table.reset_index(drop=True))


def read(path: Path, entry: Entry) -> pd.DataFrame:
    """Parse an original file or its bundled copy, which give the same frame."""
    if path.parent == BUNDLED:
        return pd.read_csv(path, na_values="?")
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="calamine")
    if path.suffix == ".arff":
        # scipy's reader refuses the bone-marrow file, whose header has a stray line.
        header, rows = path.read_text("utf-8").split("@data")
        columns = [line.split()[1] for line in header.splitlines() if line.startswith("@attribute")]
        return pd.read_csv(io.StringIO(rows), names=columns, na_values="?")
    return pd.read_csv(path, na_values="?", **entry.read).reset_index(drop=True)
