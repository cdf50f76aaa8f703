"""The methods and data sets of a comparison, checked before anything runs."""

from collections.abc import Callable, Mapping
from copy import copy
from itertools import product
from typing import Any
from warnings import catch_warnings, warn

import numpy as np
import pandas as pd

from irvis.encoding import as_frame
from irvis.study import datasets
from irvis.study.parameters import checked

MOST_CLASSES = 20  # a column of no more values, with five rows each, may hold classes


def listed(given: Any) -> list:
    """Several things as a list, or one as a list of one."""
    return [*given] if np.iterable(given) and not isinstance(given, str | Mapping) else [given]


def methods(own: Any, beside: Any, builtin: dict, check: Callable) -> dict:
    """Each method under (its name, which of its candidates it is), the `builtin` ones first.

    A candidate is named by its settings, or by its place in a user's list. `check(name, method)`
    refuses a user's method of the wrong kind.
    """
    if not isinstance(own, Mapping) or not all(isinstance(name, str) for name in own):
        raise TypeError('Give your methods names, as in {"Mine": method}.')
    if not isinstance(beside, Mapping):
        beside = dict.fromkeys(listed(beside), {})
    field = {}
    for name, grid in beside.items():
        if name not in builtin:
            raise ValueError(f"The paper has no method {name!r}; it has {[*builtin]}.")
        if name in own:
            raise ValueError(f"{name!r} is one of the paper's methods; give yours another name.")
        if not isinstance(grid, Mapping):
            raise TypeError(f'Give {name} settings such as {{}}, {{"k": 9}} or {{"k": [5, 9]}}.')
        for values in product(*map(listed, grid.values())):
            settings = dict(zip(grid, map(checked, grid, values), strict=True))
            candidate = ", ".join(map("{}={}".format, grid, values))
            field[name, candidate] = copy(builtin[name]).set_params(**settings)
    for name, given in own.items():
        several = isinstance(given, list | tuple)  # a forest is iterable too
        for i, method in enumerate(given if several else [given]):
            if isinstance(method, type):
                raise TypeError(f"{name!r} is a class; pass an instance, with brackets.")
            check(name, method)
            field[name, f"#{i}" * several] = method
    if not field or {name for name, _ in field} != {*beside, *own}:
        raise ValueError("There is no method to run, or one has an empty list of candidates.")
    return field


def sets(given: Any, paper: str, read: Callable, field: dict, most: int = 2) -> dict:
    """A paper's sets as `Dataset`s, and a user's as `read` gives them from `most` parts."""
    known = datasets.names(paper)
    found: dict = {}
    for item in known if given is None else listed(given):
        if isinstance(item, Mapping):
            for name, parts in item.items():
                try:
                    if not isinstance(name, str) or name in [*found, *known]:
                        raise ValueError("give it a name of its own, as text.")
                    if not isinstance(parts, tuple | list) or not 2 <= len(parts) <= most:
                        raise ValueError("it must be a pair (X, labels).")
                    with catch_warnings(record=True, action="always") as doubts:
                        found[name] = read(*parts)
                except ValueError as error:
                    raise ValueError(f"Data set {name!r}: {error}") from None
                for doubt in doubts:
                    warn(f"Data set {name!r}: {doubt.message}", doubt.category, stacklevel=3)
        elif not isinstance(item, str) or item not in known:
            raise ValueError(
                f"There is no data set {item!r:.40}. The paper's are {known}; "
                'add your own as {"name": (X, labels)}.'
            )
        else:
            found |= datasets.load_all([item])
            if item not in found:
                warn(f"Not run, for want of data: {item} ({datasets.absent[item]})", stacklevel=3)
    if not found:
        raise ValueError("There is no data set to run on.")
    if len(found) < 2 and len(dict([*field])) < len(field):
        raise ValueError("A candidate is chosen on the other data sets, so name at least two.")
    return found


def in_rows(values: Any, X: Any, what: str) -> Any:
    """The one rule that pairs labels or scores with rows: by position, if no index objects."""
    if np.shape(values)[:1] != (len(X),):
        raise ValueError(f"there are {len(X)} rows, but {what} of shape {np.shape(values)}.")
    indexed = isinstance(values, pd.Series | pd.DataFrame) and isinstance(X, pd.DataFrame)
    if indexed and not values.index.equals(X.index):
        raise ValueError(
            f"the {what} have another index than X, or the two are in different orders. Pair them "
            "with .loc[X.index] or, if they are in X's order already, use .to_numpy()."
        )
    return values


def labelled(X: Any, labels: Any, with_label: bool = False) -> tuple:
    """A user's table and its labels, with the rows numbered from 0. No column may be the labels."""
    frame = as_frame(X).infer_objects().reset_index(drop=True)
    y = pd.DataFrame(in_rows(labels, X, "labels")).reset_index(drop=True).squeeze(axis=1)
    if y.ndim > 1 or y.hasnans or y.nunique() < 2:
        raise ValueError("the labels must be one column, without gaps, and not all the same.")
    for name, column in () if with_label else frame.items():
        each = y.groupby(column, dropna=False).nunique()  # labels for each value
        decides = each.max() == 1 and len(each) <= max(2, min(MOST_CLASSES, len(y) / 5))
        if column.equals(y) or (decides and len(each) == y.nunique()):
            raise ValueError(f"column {name!r} gives the labels away. Drop it from X.")
        if decides:
            warn(f"Column {name!r} alone decides the labels. Is it the class?", stacklevel=5)
    return frame, y
