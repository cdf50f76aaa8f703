"""The data sets of a comparison, checked and loaded before anything runs."""

import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding import as_frame
from irvis.study import datasets
from irvis.study.download import Unavailable

# A column may hold classes if it has few distinct values, with several rows for each on average.
# Wider limits would suspect any column of measurements or identifiers of being the label.
MAX_CLASSES = 20
MIN_ROWS_PER_CLASS = 5
MIN_CLASSES = 2

Table = TypeVar("Table")  # a data set in the form that one kind of comparison works on


def as_list(given: object) -> list:
    """Return several things as a list, and one thing as a list of one.

    Text, a dict and a DataFrame each count as one thing.

    >>> as_list(range(2)), as_list("glass")
    ([0, 1], ['glass'])
    """
    if isinstance(given, str | bytes | Mapping | pd.DataFrame):
        return [given]
    if isinstance(given, np.ndarray):
        return list(np.atleast_1d(given))
    return list(given) if isinstance(given, Collection | Iterator) else [given]


def load_datasets(
    given: object,
    paper: str,
    read_papers: Callable[[datasets.Dataset], Table],
    read_users: Callable[..., Table],
    n_parts: Collection[int],
) -> dict[str, Table]:
    """Return the data sets that the argument `datasets` asks for, by name.

    Parameters
    ----------
    given : object
        A name, a user's {name: (X, labels)}, a list of those, or None for all the paper's sets.
        A `Dataset` that was not edited may stand in place of its name.
        One of the paper's that cannot be downloaded is left out, with a warning.
    paper : str
        The paper whose data sets may be named: "outlier" or "dtization".
    read_papers, read_users : callable
        They make a table from one of the paper's data sets, and from the parts of a user's tuple.
    n_parts : collection of int
        How many parts a user's tuple may have.
    """
    papers_names = datasets.names(paper)
    items = papers_names if given is None else as_list(given)
    tables: dict[str, Table] = {}
    for item in items:
        if isinstance(item, Mapping):
            for name, parts in item.items():
                if not isinstance(name, str) or name in tables or name in papers_names:
                    raise ValueError(f"Data set {name!r}: give it a name of its own, as text.")
                tables[name] = _read_users_dataset(name, parts, read_users, n_parts)
        else:
            data = _papers_dataset(item, paper)
            if data is not None:
                tables[data.entry.name] = read_papers(data)
    if not tables:
        raise ValueError("There is no data set to run on.")
    return tables


def _papers_dataset(given: object, paper: str) -> datasets.Dataset | None:
    """Return a paper's data set, given by name or loaded. If it is unavailable, warn instead."""
    papers_names = datasets.names(paper)
    name = given.entry.name if isinstance(given, datasets.Dataset) else given
    if not isinstance(name, str) or name not in papers_names:
        raise ValueError(
            f"There is no data set {name!r:.40} in this comparison's paper, whose data sets are "
            f"{papers_names}. "
            'Pass any other as {"name": (X, labels)}.'
        )
    if isinstance(given, datasets.Dataset):
        if datasets.is_edited(given):
            raise ValueError(
                f"The data set {name!r} was edited, so it is no longer the paper's. "
                'Pass it under a name of your own, as {"name": (X, labels)}.'
            )
        return given
    try:
        return datasets.load_dataset(name)
    except Unavailable as error:
        warnings.warn(f"Not run, for want of data. {error}", stacklevel=4)
        return None


def _read_users_dataset(
    name: str, parts: object, read: Callable[..., Table], n_parts: Collection[int]
) -> Table:
    """Return `read(*parts)`, with the data set's name put before any error or warning."""
    if not isinstance(parts, tuple | list) or len(parts) not in n_parts:
        raise ValueError(f"Data set {name!r}: it must be a pair (X, labels).")
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            table = read(*parts)
    except ValueError as error:
        raise ValueError(f"Data set {name!r}: {error}") from None
    except TypeError as error:
        raise TypeError(f"Data set {name!r}: {error}") from error
    for warning in caught:
        warnings.warn(f"Data set {name!r}: {warning.message}", warning.category, stacklevel=4)
    return table


def frame_and_labels(
    X: ArrayLike | pd.DataFrame, labels: ArrayLike
) -> tuple[pd.DataFrame, pd.Series]:
    """Return a user's table (n × m) and its n labels, checked, with the rows numbered from 0."""
    frame = as_frame(X).infer_objects().reset_index(drop=True)
    check_rows_pair_up(labels, X, "labels")
    y = pd.DataFrame(labels).reset_index(drop=True).squeeze(axis=1)
    if y.ndim > 1 or y.hasnans or y.nunique() < MIN_CLASSES:
        raise ValueError("the labels must be one column, without gaps, and not all the same.")
    return frame, y


def check_rows_pair_up(values: ArrayLike, X: pd.DataFrame, what: str) -> None:
    """Refuse labels or scores that cannot be paired with the rows of X by position.

    There must be one for each row and, if both have an index, it must be the same. `what` names
    the values in the message.
    """
    shape = np.shape(values)
    if not shape or shape[0] != len(X):
        raise ValueError(f"there are {len(X)} rows, but {what} of shape {shape}.")
    if not isinstance(values, pd.Series | pd.DataFrame) or not isinstance(X, pd.DataFrame):
        return
    if not values.index.equals(X.index):
        raise ValueError(
            f"the {what} have another index than X, or the two are in different orders. Pair them "
            "with .loc[X.index] or, if they are in X's order already, use .to_numpy()."
        )


def check_no_column_is_the_label(frame: pd.DataFrame, y: pd.Series) -> None:
    """Refuse a column that is the label or a recoding of it, and warn of one that implies it.

    A column implies the label if it looks like classes, and the rows of each class all have the
    same label. It is a recoding if it also has as many distinct values as the label.
    """
    max_classes = np.clip(len(y) / MIN_ROWS_PER_CLASS, MIN_CLASSES, MAX_CLASSES)
    for name, column in frame.items():
        labels_per_value = y.groupby(column, dropna=False).nunique()
        n_values = len(labels_per_value)
        implies_label = n_values <= max_classes and labels_per_value.max() == 1
        if column.equals(y) or (implies_label and n_values == y.nunique()):
            raise ValueError(f"column {name!r} gives the labels away. Drop it from X.")
        if implies_label:
            message = f"Column {name!r} alone decides the labels. Is it the class?"
            warnings.warn(message, stacklevel=2)
