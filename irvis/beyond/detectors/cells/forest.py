"""A random forest that predicts each row only with trees that did not learn from it.

The trees come in pairs. One bit of a row's key, which is a hash of its values, says which tree of a
pair learns from the row, and the other tree predicts it. So a wrong cell cannot vouch for itself,
and a row gets the same prediction whether it is scored during `fit` or afterwards.

scikit-learn's forests cannot take this one's place. Their out-of-bag predictions exist only for the
training rows and depend on the rows' order. Their trees cannot split on a set of levels. And they
send all missing values down one side, which makes being missing a piece of evidence. Pairing
single scikit-learn trees by hand mends only the first of these, and made the whole detector
several times slower when it was tried.
"""

import numpy as np

from irvis.beyond.detectors.cells.random_table import RANDOM_NUMBERS
from irvis.beyond.detectors.cells.rows import Rows
from irvis.beyond.detectors.cells.trees import add_predictions, grow_tree
from irvis.compiled import jit

FIRST_KEY_BIT = 8  # pair p reads bit FIRST_KEY_BIT + p of a key; any bits of a hash would do
SEED_SPACING = 997  # how far apart the trees start in RANDOM_NUMBERS, so that they differ
# With no column to split on, every tree is just a mean, and more pairs would only cost time.
PAIRS_WITHOUT_COLUMNS = 2


class Forest:
    """Pairs of randomised trees, for regression or for classification.

    Parameters
    ----------
    rows : Rows
        The training rows.
    columns : ndarray of int
        The columns on which the trees may split.
    target : ndarray of shape (n_rows,)
        The numbers to predict, or the classes from 0 to `n_classes` − 1.
    n_pairs : int
        The number of pairs, and so of trees that predict any one row.
    leaf_size : int
        About how many rows a leaf holds. A node needs twice as many to be split, and leaves at
        least half as many on each side.
    n_classes : int or None
        The number of classes, or None for regression.
    """

    def __init__(
        self,
        rows: Rows,
        columns: np.ndarray,
        target: np.ndarray,
        *,
        n_pairs: int,
        leaf_size: int,
        n_classes: int | None = None,
    ) -> None:
        self._columns = columns
        self._n_outputs = 1 if n_classes is None else n_classes
        self._n_pairs = n_pairs if len(columns) > 0 else PAIRS_WITHOUT_COLUMNS
        bins = rows.bins.take(columns, axis=1)
        is_categorical = rows.is_categorical[columns]
        target = target.astype(float)
        self._trees = [
            grow_tree(
                bins,
                is_categorical,
                target,
                training_rows=_rows_learnt_by(tree, rows.keys),
                is_classifier=n_classes is not None,
                n_outputs=self._n_outputs,
                leaf_size=leaf_size,
                random_numbers=RANDOM_NUMBERS,
                seed=SEED_SPACING * tree,
            )
            for tree in range(2 * self._n_pairs)
        ]

    def predict(self, rows: Rows) -> np.ndarray:
        """Return a regression forest's prediction for each row, with shape (n_rows,)."""
        return self.predict_shares(rows)[:, 0]

    def predict_shares(self, rows: Rows) -> np.ndarray:
        """Return each class's share among similar training rows, with shape (n_rows, n_classes).

        For a regression forest, the only column holds the mean target of those rows.
        """
        bins = rows.bins.take(self._columns, axis=1)
        sums = np.zeros((len(rows), self._n_outputs))
        for tree, (nodes, outputs) in enumerate(self._trees):
            # The other tree of the pair learns from exactly the rows that this one does not.
            partner = tree + 1 if tree % 2 == 0 else tree - 1
            unseen_rows = _rows_learnt_by(partner, rows.keys)
            seed = SEED_SPACING * tree
            add_predictions(
                sums, nodes, outputs, bins, rows.keys, unseen_rows, RANDOM_NUMBERS, seed
            )
        return sums / self._n_pairs


@jit()
def _rows_learnt_by(tree: int, keys: np.ndarray) -> np.ndarray:
    """Return the numbers of the rows whose keys assign them to a tree.

    Trees 2p and 2p + 1 form pair p. The first gets the rows whose bit for that pair is 0, and the
    second those whose bit is 1.
    """
    pair, place_in_pair = divmod(tree, 2)
    bits = (keys >> (FIRST_KEY_BIT + pair)) & 1
    # Unsigned numbers index faster, since numba need not check whether they count from the end.
    return np.flatnonzero(bits == place_in_pair).astype(np.uintp)
