"""A data set, and one draw of all that is random in an experiment on it.

A `LabelledTable` is a data set before the experiment removes any cell. `draw` makes a `Trial` from
it: the same table with cells removed, and a seed for the methods. All methods get the same trial.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from warnings import warn

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding import learn_encoding
from irvis.study.comparison import inputs
from irvis.study.comparison.seeded import SEED_LIMIT
from irvis.study.datasets import Dataset
from irvis.study.outlier import missingness
from irvis.study.outlier.missingness import RemovalFunction

#: The share of cells that most of the paper's tables lost; see notebook 2.
COMMON_RATE = 0.02
MAX_OUTLIER_SHARE = 0.5  # if more rows than this are outliers, the labels are probably backwards


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """A data set of n rows, with m feature columns and then the label column."""

    frame: pd.DataFrame  # n × (m + 1), in the types that a user's method gets
    values: np.ndarray  # the same as floats, with text coded in alphabetical order
    is_categorical: np.ndarray  # which of the m + 1 columns are so coded
    truth: np.ndarray  # which of the n rows are outliers
    default_rate: float  # the missing rate, if neither a rate nor a mechanism is asked for
    is_users: bool  # whether it is the user's, rather than the paper's

    @property
    def features(self) -> np.ndarray:
        """The n × m values without the label."""
        return self.values[:, :-1]


@dataclass(frozen=True, eq=False)
class Trial:
    """A table as the methods get it, with some cells removed."""

    source: LabelledTable
    values: np.ndarray  # the features with NaN for removed cells, and the label only if asked for
    missing_rate: float  # β, the share of cells that was to be removed
    missing_share: float  # the share of the features' cells that is in fact missing
    seed: int  # for methods that draw at random

    @property
    def truth(self) -> np.ndarray:
        """Which rows are outliers."""
        return self.source.truth

    @property
    def is_categorical(self) -> np.ndarray:
        """Which columns of `values` hold codes for text."""
        return self.source.is_categorical[: self.values.shape[1]]

    @cached_property
    def digest(self) -> str:
        """A hash that is the same for two trials only if they hold the same coded values."""
        return joblib.hash([self.values, self.is_categorical])

    def to_frame(self) -> pd.DataFrame:
        """Return the cells of `values` with the names and types that a user's method gets."""
        columns = self.source.frame.iloc[:, : self.values.shape[1]]
        return columns.mask(np.isnan(self.values))


def papers_table(data: Dataset) -> LabelledTable:
    """Return one of the paper's data sets. A user's method gets all its columns as floats."""
    frame = pd.concat([data.X, data.y], axis=1)
    encoding, values = learn_encoding(frame)
    return LabelledTable(
        frame=pd.DataFrame(values, columns=frame.columns),
        values=values,
        is_categorical=encoding.is_categorical,
        truth=data.is_outlier,
        default_rate=data.entry.missing_rate,
        is_users=False,
    )


def users_table(
    X: ArrayLike | pd.DataFrame, is_outlier: ArrayLike, *, with_label: bool = False
) -> LabelledTable:
    """Return a user's data set, checked. Only `with_label` may a column of X be the label."""
    features, labels = inputs.frame_and_labels(X, is_outlier)
    if not with_label:
        inputs.check_no_column_is_the_label(features, labels)
    if set(labels) != {False, True}:
        raise ValueError(
            "is_outlier must hold True (or 1) for outliers and False (or 0) for other rows; "
            f"it holds {labels.unique()[:5].tolist()}."
        )
    labels = labels.astype(float)
    if labels.mean() > MAX_OUTLIER_SHARE:
        message = f"{labels.mean():.0%} of a set's rows are outliers. Is is_outlier backwards?"
        warn(message, stacklevel=2)

    frame = pd.concat([features, labels.rename(_label_name(features.columns))], axis=1)
    encoding, values = learn_encoding(frame)
    return LabelledTable(
        frame=frame,
        values=values,
        is_categorical=encoding.is_categorical,
        truth=labels.to_numpy(dtype=bool),
        default_rate=COMMON_RATE,
        is_users=True,
    )


def _label_name(features: pd.Index) -> str | int:
    """Return a name for the label column that no feature has.

    It is text if their names are, since scikit-learn refuses a mixture of text and numbers.

    >>> _label_name(pd.Index(["age", "pulse"])), _label_name(pd.Index([1, 2, 3]))
    ('is_outlier', 4)
    """
    if isinstance(features[0], str):
        name = "is_outlier"
        while name in features:
            name += "_"
        return name
    number = len(features)
    while number in features:
        number += 1
    return number


def draw(
    name: str,
    table: LabelledTable,
    rate: float | None,
    seed: int,
    repeat: int,
    with_label: bool = False,
    gaps: str | RemovalFunction | None = None,
) -> Trial:
    """Return a trial: the table with a share of its feature cells removed.

    Parameters
    ----------
    name : str
        The data set's name. It enters the seed, so that each data set has a draw of its own.
    table : LabelledTable
        The data set.
    rate : float or None
        The missing rate β. None means the table's default or, if `gaps` is given, COMMON_RATE.
    seed, repeat : int
        With the name, they determine all that is random.
    with_label : bool
        Whether the trial keeps the label as its last column. No label is ever removed.
    gaps : str, function or None
        One of the mechanisms in `missingness`, or a user's function. None means MCAR.
    """
    if rate is None:
        rate = table.default_rate if gaps is None else COMMON_RATE
    rng = np.random.default_rng([seed, repeat, zlib.crc32(name.encode())])
    # Streams of their own keep the waiting times and the methods' seed alike under all mechanisms.
    waiting_rng, methods_rng = rng.spawn(2)

    if callable(gaps):
        features = missingness.apply_function(gaps, table.features, rate, rng)
    else:
        hazards = missingness.hazards(gaps or "MCAR", table.features, table.truth, rng)
        waits = missingness.waiting_times(hazards, waiting_rng)
        features = _remove_earliest_cells(name, table, waits, rate)

    values = np.column_stack([features, table.values[:, -1]]) if with_label else features
    return Trial(
        source=table,
        values=np.ascontiguousarray(values),  # NumPy's sums depend on the layout in their last bits
        missing_rate=rate,
        missing_share=np.isnan(features).mean(),
        seed=int(methods_rng.integers(SEED_LIMIT)),
    )


def _remove_earliest_cells(
    name: str, table: LabelledTable, waits: np.ndarray, rate: float
) -> np.ndarray:
    """Return the n × m features, with NaN in the share `rate` of cells that have the least waits.

    In a user's table, the cells that are missing already count towards the rate. In the paper's
    tables the removed cells come on top of them, unless they happen to be the same.
    """
    features = table.features.copy()
    if table.is_users:
        waits = np.where(np.isnan(features), -np.inf, waits)
    n_removed = round(rate * features.size)
    if n_removed > np.count_nonzero(waits < np.inf):
        raise ValueError(f"MAR keeps a column whole, so {name!r} cannot lose {100 * rate:g}%.")
    earliest = waits.argsort(axis=None)[:n_removed]
    features.flat[earliest] = np.nan
    return features
