"""The two papers' data sets, as the registry data/datasets.toml declares them.

Loading a data set takes three steps:

1. `locate` finds its file, downloading it if need be, and checks that it holds the right values.
2. `read` parses the file.
3. `_select_table` keeps the rows and columns that the paper uses.
"""

import os
import tomllib
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from irvis.errors import InputError
from irvis.paths import DATA, cache_folder
from irvis.study import data_files
from irvis.study.download import Unavailable, fetch

BUNDLED = DATA / "bundled"
#: Each paper's short name, and how a sentence refers to it.
PAPERS = {"outlier": "the outlier paper", "dtization": "the DTization paper"}


@dataclass(frozen=True, eq=False)
class Entry:
    """What the registry says of one data set. The header of data/datasets.toml has the details."""

    name: str
    title: str
    credit: str
    licence: str
    file: str  # the original file's name
    sha256: str  # the checksum of its bytes
    urls: list[str]
    target: str  # the column that holds the class, or the quantity to predict
    values_sha256: str = ""  # the checksum of its parsed values
    paper: str = ""  # a key of PAPERS, or "" for a data set that is used only on request
    bundled: str = ""  # the source of the copy in data/bundled/, or "" if there is none
    read: dict[str, object] = field(default_factory=dict)  # arguments for `pandas.read_csv`
    drop: list[str] = field(default_factory=list)  # the columns to leave out
    keep: str = ""  # a pandas query for the rows to keep, or "" for all
    complete_rows: bool = False  # whether to leave out the rows that have a missing value
    outlier: str = ""  # a pandas query for the rows that are outliers
    outliers_kept: int = 0  # how many outliers to keep, from the top, or 0 for all
    missing_rate: float = 0  # the share of cells that the experiments delete at random
    match: str = ""  # how near our baselines come to the published results
    task: str = ""  # "classification" or "regression", in the DTization paper
    note: str = ""


#: What is known of each data set, by name: its paper, source, licence and so on.
REGISTRY = {
    name: Entry(name, **fields)
    for name, fields in tomllib.loads((DATA / "datasets.toml").read_text("utf-8")).items()
}


@dataclass(eq=False, repr=False)
class Dataset:
    """One of the two papers' data sets, as `load_dataset` returns it.

    Attributes
    ----------
    X : DataFrame of shape (n_rows, n_features)
        The features. They are not scaled or encoded: text stays text, and a missing value is NaN.
    y : Series of shape (n_rows,)
        The target, which the outlier paper calls the decision column. It holds the classes or the
        quantity as the file has them. To evaluate an outlier detector, use `is_outlier` instead.
    is_outlier : ndarray of bool, of shape (n_rows,)
        Which rows are outliers. Only the outlier paper's data sets have it.
    raw : DataFrame
        The file before any row or column was left out. For "credit-card", the file is a sample.
    entry : Entry
        A record of facts about the data set. Among its fields are `name`, `credit`, `licence`
        and `note`. The outlier paper's data sets have a `missing_rate`, and the DTization
        paper's have a `task`, which is "classification" or "regression".

    Examples
    --------
    >>> from irvis import load_dataset
    >>> wine = load_dataset("wine")
    >>> wine
    <Dataset 'wine': 178 rows, 13 features, target 'cultivar'>
    >>> wine.entry.task
    'classification'
    """

    entry: Entry
    raw: pd.DataFrame
    X: pd.DataFrame
    y: pd.Series

    def __repr__(self) -> str:
        """Return the data set's name, size and target."""
        n_rows, n_features = self.X.shape
        size = f"{n_rows} rows, {n_features} features"
        return f"<Dataset {self.entry.name!r}: {size}, target {self.entry.target!r}>"

    @property
    def is_outlier(self) -> np.ndarray:
        """Which rows count as outliers, by a rule on the target such as "type == 6".

        Returns
        -------
        ndarray of bool, of shape (n_rows,)
            True for an outlier. The array is computed from `y`, and is read-only.

        Raises
        ------
        AttributeError
            If the data set is one of the DTization paper's, which define no outliers.

        Examples
        --------
        >>> int(load_dataset("glass").is_outlier.sum())
        9
        """
        if not self.entry.outlier:
            raise AttributeError(
                f"{self.entry.name} is not a data set of the outlier paper, so it defines no "
                "outliers. Its target is `y`."
            )
        return self.y.to_frame().eval(self.entry.outlier).to_numpy(dtype=bool)


def load_dataset(name: str) -> Dataset:
    """Load one of the two papers' data sets, with the rows, columns and labels that the study uses.

    The cells that the outlier experiments delete at random are not deleted here: a value is
    missing only if the original file lacks it. `compare` deletes cells anew in each repeat, and
    `entry.missing_rate` of the result is the share that it deletes from this data set.

    Twelve data sets come with irvis; the manual's page Data says which. Any other is downloaded at
    its first use, and kept in the user's cache. Each call returns a fresh copy, which you may edit.

    Parameters
    ----------
    name : str
        The outlier paper has "bone-marrow", "breast-cancer-original", "breast-cancer-prognostic",
        "computer-hardware", "glass", "hcv", "csm", "airfoil", "climate", "winequality-red",
        "thoracic" and "blood-transfusion". The DTization paper has "wine", "yeast",
        "fetal-health", "sepsis", "credit-card", "nba", "possum", "medical-cost", "house-price"
        and "productivity". "credit-card" is a sample, and "credit-card-full" the whole file.

    Returns
    -------
    Dataset
        It has the features as `X` and the target as `y`. A data set of the outlier paper also
        has `is_outlier`, the labels by which detectors are evaluated. `compare` takes such a
        data set as it is, and `compare_scalers` takes those of the DTization paper.

    Raises
    ------
    InputError
        If there is no data set of that name, or if it has to be downloaded and cannot be.

    Examples
    --------
    >>> import irvis
    >>> glass = irvis.load_dataset("glass")
    >>> glass.X.shape, int(glass.is_outlier.sum())
    ((85, 9), 9)

    Compare methods on it as the study does, or on a part of it under a name of your own:

    >>> irvis.compare(datasets=glass, beside="KNN", repeats=1, progress=False).datasets
    ['glass']
    >>> metals = glass.X[["Na", "Mg", "Al", "K"]]
    >>> sets = {"metals": (metals, glass.is_outlier)}
    >>> irvis.compare(datasets=sets, beside="KNN", repeats=1, progress=False).datasets
    ['metals']

    Some data sets have columns of text, which `outlier_factor` refuses. The study numbers their
    values in alphabetical order:

    >>> X = irvis.load_dataset("computer-hardware").X
    >>> text = X.select_dtypes(exclude="number")
    >>> X[text.columns] = text.rank(method="dense")
    >>> irvis.outlier_factor(X).shape
    (209,)
    """
    if not isinstance(name, str) or name not in REGISTRY:
        raise InputError(f"There is no data set {name!r}. The names are {', '.join(REGISTRY)}.")
    try:
        path = locate(name)
    except Unavailable as reason:
        raise Unavailable(
            f"The data set {name!r} does not come with irvis, and could not be downloaded: {reason}"
        ) from None
    entry = REGISTRY[name]
    return _from_raw(entry, read(path, entry))


def is_edited(data: Dataset) -> bool:
    """Return whether a loaded data set's X or y no longer follows from its `raw`."""
    as_loaded = _from_raw(data.entry, data.raw)
    return not (data.X.equals(as_loaded.X) and data.y.equals(as_loaded.y))


def _from_raw(entry: Entry, raw: pd.DataFrame) -> Dataset:
    """Return the data set that the paper makes of a parsed file."""
    table = _select_table(raw, entry)
    return Dataset(entry, raw, X=table.drop(columns=entry.target), y=table[entry.target])


def names(paper: str, wanted: str | list[str] | None = None) -> list[str]:
    """Return the names of a paper's data sets, in the registry's order.

    `wanted` is the value of a notebook's parameter `datasets`, and narrows them to one name or a
    list. None, or the paper's own name, stands for all. Another paper's data set is refused.

    >>> names("outlier", ["hcv", "glass"])
    ['glass', 'hcv']
    """
    of_paper = [name for name, entry in REGISTRY.items() if entry.paper == paper]
    if wanted is None or wanted == paper:
        return of_paper
    wanted_names = [wanted] if isinstance(wanted, str) else wanted
    foreign = [name for name in wanted_names if name not in of_paper]
    if foreign:
        raise InputError(
            f"datasets names {', '.join(foreign)}, but the sets of {PAPERS[paper]} are "
            f"{', '.join(of_paper)}"
        )
    return [name for name in of_paper if name in wanted_names]


def locate(name: str) -> Path:
    """Return a data set's file: from IRVIS_DATA, else bundled, else cached or downloaded.

    Raises `Unavailable` if it has to be downloaded and cannot be.
    """
    entry = REGISTRY[name]
    users_file = _in_data_folder(entry)
    if users_file:
        return users_file
    if entry.bundled:
        return BUNDLED / f"{name}.csv"
    cached_file = cache_folder() / "data" / name / entry.file
    return fetch(entry.urls, partial(is_copy_of, entry), cached_file)


def _in_data_folder(entry: Entry) -> Path | None:
    """Return the data set's file in the folder IRVIS_DATA, or None if it is not there."""
    folder = os.environ.get("IRVIS_DATA")
    if not folder:
        return None
    if not Path(folder).is_dir():
        raise InputError(f"IRVIS_DATA names {folder}, which is not a folder")
    file = Path(folder) / entry.name / entry.file
    if not file.is_file():
        return None
    if not is_copy_of(entry, file):
        raise InputError(f"{file} does not hold the registered values of {entry.name}")
    return file


def is_copy_of(entry: Entry, path: Path) -> bool:
    """Return whether a file has the registered bytes or, failing that, the registered values."""
    if data_files.checksum_of_bytes(path) == entry.sha256:
        return True
    try:
        return values_checksum(entry, path) == entry.values_sha256
    except Exception:  # What cannot be parsed, such as a proxy's sign-in page, is no copy.
        return False


def values_checksum(entry: Entry, path: Path) -> str:
    """Return the checksum of a file's values, leaving out the columns that the study drops."""
    return data_files.checksum_of_values(read(path, entry).drop(columns=entry.drop))


def read(path: Path, entry: Entry) -> pd.DataFrame:
    """Parse a data set's original file or its bundled copy. Both give the same frame."""
    if path.parent == BUNDLED:
        return pd.read_csv(path, na_values="?")
    return data_files.parse(path, Path(entry.file).suffix, entry.read)


def _select_table(raw: pd.DataFrame, entry: Entry) -> pd.DataFrame:
    """Return the rows and columns of a file that the paper uses, with the rows numbered from 0."""
    table = raw.drop(columns=entry.drop)
    if entry.keep:
        table = table.query(entry.keep)
    if entry.complete_rows:
        table = table.dropna()
    if entry.outliers_kept:
        outliers = table.query(entry.outlier).index
        table = table.drop(outliers[entry.outliers_kept :])
    return table.reset_index(drop=True)
