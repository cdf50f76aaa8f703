"""The papers' data sets, as data/datasets.toml declares them."""

import json
import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from irvis.errors import InputError
from irvis.paths import DATA, cache_folder
from irvis.study import data_files
from irvis.study.download import Unavailable, fetch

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
    values_sha256: str = ""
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
absent: dict[str, str] = {}
# In this variable the chain tells its notebooks, as JSON, which downloads have failed already.
ABSENT = "IRVIS_ABSENT"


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

    @property
    def is_outlier(self) -> np.ndarray:
        return self.table.eval(self.entry.outlier).to_numpy(dtype=bool)


def names(paper: str, wanted: str | list[str] | None = None) -> list[str]:
    """A paper's sets, or those of them that the parameter `datasets` names.

    That parameter is a list, or the paper's name for all. A set of another paper is refused.
    """
    own = [name for name, entry in REGISTRY.items() if entry.paper == paper]
    if wanted is None or wanted == paper:
        return own
    given = [wanted] if isinstance(wanted, str) else wanted
    if foreign := [name for name in given if name not in own]:
        raise InputError(
            f"datasets names {', '.join(foreign)}, but the sets of {PAPERS[paper]} are "
            f"{', '.join(own)}"
        )
    return [name for name in own if name in given]


def locate(name: str) -> Path:
    """The set's file: from IRVIS_DATA, else bundled, else cached or downloaded."""
    entry = REGISTRY[name]
    if folder := os.environ.get("IRVIS_DATA"):
        if not Path(folder).is_dir():
            raise InputError(f"IRVIS_DATA names {folder}, which is not a folder")
        if (own := Path(folder) / name / entry.file).is_file():
            if not is_copy_of(entry, own):
                raise InputError(f"{own} does not hold the registered values of {name}")
            return own
    if entry.bundled:
        return BUNDLED / f"{name}.csv"
    if reason := json.loads(os.environ.get(ABSENT, "{}")).get(name):
        raise Unavailable(reason)
    target = cache_folder() / "data" / name / entry.file
    return fetch(entry.urls, partial(is_copy_of, entry), target)


def is_copy_of(entry: Entry, path: Path) -> bool:
    """Whether a file has the registered bytes or, saved in another way, the registered values."""
    if data_files.checksum_of_bytes(path) == entry.sha256:
        return True
    try:
        return values_checksum(entry, path) == entry.values_sha256
    except Exception:  # what cannot be parsed, such as a proxy's sign-in page, is no copy
        return False


def values_checksum(entry: Entry, path: Path) -> str:
    """The checksum of a file's values, but for those columns that the study never uses."""
    return data_files.checksum_of_values(read(path, entry).drop(columns=entry.drop))


def load_all(names: Iterable[str]) -> dict[str, Dataset]:
    """A fresh copy of each of the sets that can be had. `absent` says why the others cannot."""
    sets = {}
    for name in names:
        try:
            path = locate(name)
        except Unavailable as reason:
            used[name] = None
            absent[name] = str(reason)
        else:
            used[name] = data_files.checksum_of_bytes(path)
            absent.pop(name, None)
            sets[name] = _cut(path, REGISTRY[name])
    return sets


def load(name: str) -> Dataset:
    """Read a data set and cut the paper's table from it. Raises `Unavailable`."""
    if sets := load_all([name]):
        return sets[name]
    raise Unavailable(absent[name])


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
    return data_files.parse(path, Path(entry.file).suffix, entry.read)
