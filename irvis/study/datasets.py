"""The papers' data sets, as data/datasets.toml declares them."""

import io
import json
import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pooch import file_hash

from irvis.errors import InputError
from irvis.paths import DATA, cache_folder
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

    @cached_property
    def is_outlier(self) -> np.ndarray:
        return self.table.eval(self.entry.outlier).to_numpy(dtype=bool)


def names(paper: str, wanted: str | list[str] | None = None) -> list[str]:
    """A paper's sets, or those that the parameter `datasets` names: a list, or a paper's name."""
    own = [name for name, entry in REGISTRY.items() if entry.paper == paper]
    if wanted is None or wanted == paper:
        return own
    if found := [name for name in own if name in wanted]:
        return found
    raise InputError(
        f"datasets names no set of {PAPERS[paper]}, which has {', '.join(own)}; "
        "add one, or leave that paper's notebooks out"
    )


def locate(name: str) -> Path:
    """The set's file: from IRVIS_DATA, else bundled, else cached or downloaded."""
    entry = REGISTRY[name]
    if folder := os.environ.get("IRVIS_DATA"):
        if not Path(folder).is_dir():
            raise InputError(f"IRVIS_DATA names {folder}, which is not a folder")
        if (own := Path(folder) / name / entry.file).is_file():
            if file_hash(own) != entry.sha256:
                raise InputError(f"{own} is not the registered file: its checksum differs")
            return own
    if entry.bundled:
        return BUNDLED / f"{name}.csv"
    if reason := json.loads(os.environ.get(ABSENT, "{}")).get(name):
        raise Unavailable(reason)
    return fetch(entry.urls, entry.sha256, cache_folder() / "data" / name / entry.file)


def load_all(names: Iterable[str]) -> dict[str, Dataset]:
    """Those of the sets that can be had. `absent` says why the others cannot."""
    sets = {}
    for name in names:
        try:
            path = locate(name)
        except Unavailable as reason:
            used[name], absent[name] = None, str(reason)
        else:
            used[name], sets[name] = file_hash(path), _cut(path, REGISTRY[name])
            absent.pop(name, None)
    return sets


def load(name: str) -> Dataset:
    """Read a data set and cut the paper's table from it. Raises `Unavailable`."""
    if sets := load_all([name]):
        return sets[name]
    raise Unavailable(absent[name])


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
