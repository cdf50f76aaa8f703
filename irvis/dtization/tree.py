"""The decision tree from which DTization takes its weights.

scikit-learn's trees round the features to float32 and treat values within 1e-7 as equal, so a tree
that is grown on the values themselves depends on each column's units. Ours does not:

1. `rank_columns` replaces each value by its rank, which is all that a tree needs to know.
2. `grow_tree` grows the tree on those ranks, and on the unit-free target of target.py.
3. It then rewrites the tree's thresholds and predictions in the data's own units, so that the tree
   can be drawn and applied to the original rows. Its shape stays as it was grown.

`tree.tree_` is scikit-learn's store of the nodes. Each of its arrays has one entry per node, and
writing to such an array changes the tree.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

DecisionTree: TypeAlias = DecisionTreeClassifier | DecisionTreeRegressor


class RankedTable(NamedTuple):
    """A table of ranks, and the values that the ranks stand for."""

    #: Rows × columns, in float32. A column's lowest value has rank 1, and a missing value is NaN.
    ranks: np.ndarray
    #: For each column, its distinct values in rising order. Rank r stands for entry r − 1.
    distinct_values: list[np.ndarray]


def rank_columns(values: np.ndarray, origins: np.ndarray) -> RankedTable:
    """Return the rank of each value among the distinct values of its column.

    The table in its own units is `values + origins`, with one origin per column. An origin is 0
    unless the column's integers are too long for a float (see `irvis.encoding`).

    >>> table = rank_columns(np.array([[7.5], [np.nan], [0.2], [7.5]]), origins=np.zeros(1))
    >>> table.ranks.ravel().tolist()
    [2.0, nan, 1.0, 2.0]
    >>> table.distinct_values
    [array([0.2, 7.5])]
    """
    ranks = np.full(values.shape, np.nan, dtype=np.float32, order="F")
    distinct_values = []
    for feature, column in enumerate(values.T):
        known = ~np.isnan(column)
        distinct, positions = np.unique(column[known], return_inverse=True)
        ranks[known, feature] = positions + 1
        distinct_values.append(distinct + origins[feature])
    return RankedTable(ranks, distinct_values)


def grow_tree(
    table: RankedTable,
    y: pd.Series,
    encoded_y: np.ndarray,
    task: str,
    random_state: int | np.random.RandomState | None,
) -> DecisionTree:
    """Grow a tree on the ranks and `encoded_y`, and return it in the units of the table and `y`.

    `y` is the target as the user gave it, and `encoded_y` is what `read_target` made of it.
    """
    # With nf features, a split at depth nf or deeper cannot change a weight.
    max_depth = table.ranks.shape[1]
    if task == "classification":
        tree = DecisionTreeClassifier(max_depth=max_depth, random_state=random_state)
        tree.fit(table.ranks, encoded_y)
        _, first_row_of_each_class = np.unique(encoded_y, return_index=True)
        tree.classes_ = y.iloc[first_row_of_each_class].to_numpy()
    else:
        tree = DecisionTreeRegressor(max_depth=max_depth, random_state=random_state)
        tree.fit(table.ranks, encoded_y)
        leaf_of_row = tree.apply(table.ranks, check_input=False)
        _restore_means_and_variances(tree, leaf_of_row, y.to_numpy(dtype=float))
    _restore_thresholds(tree, table.distinct_values)
    return tree


def first_depths(tree: DecisionTree) -> np.ndarray:
    """Return the depth at which a fitted tree first splits on each feature, or inf for never.

    The root has depth 0.
    """
    splits = is_split(tree)
    depths = np.full(tree.n_features_in_, np.inf)
    np.minimum.at(depths, tree.tree_.feature[splits], node_depths(tree)[splits])
    return depths


def is_split(tree: DecisionTree) -> np.ndarray:
    """Return a Boolean for each node: true for a split, and false for a leaf."""
    return tree.tree_.feature >= 0  # scikit-learn gives a leaf a negative feature number


def node_depths(tree: DecisionTree) -> np.ndarray:
    """Return the depth of each node, counting from 0 at the root."""
    return tree.tree_.compute_node_depths() - 1  # scikit-learn counts from 1


def _restore_thresholds(tree: DecisionTree, distinct_values: list[np.ndarray]) -> None:
    """Turn each threshold from a rank into a value that divides the training values alike.

    The test "rank ≤ 4.5", like "rank ≤ 4", separates a column's fourth value from its fifth. So
    its threshold becomes a number between those two values.
    """
    nodes = tree.tree_
    # A split that only separates the missing values from the rest has the threshold inf.
    splits_on_value = is_split(tree) & np.isfinite(nodes.threshold)
    for feature in np.unique(nodes.feature[splits_on_value]):
        splits = splits_on_value & (nodes.feature == feature)
        highest_left_rank = np.floor(nodes.threshold[splits]).astype(int)
        highest_left = distinct_values[feature][highest_left_rank - 1]
        # Ranks above 2²⁴ are rounded in float32, and the last may be rounded past the end.
        lowest_right = distinct_values[feature].take(highest_left_rank, mode="clip")
        nodes.threshold[splits] = _threshold_between(highest_left, lowest_right)


@np.errstate(over="ignore")  # a value beyond the range of float32 becomes inf
def _threshold_between(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return thresholds that send each `low` to the left and each `high` to the right.

    A tree rounds a value to float32, and goes left if that is at most the threshold. So the
    midpoint is moved, if need be, to lie between the rounded values too. Where both round to the
    same float32, no threshold can separate them, and the midpoint stays.
    """
    midpoint = low / 2 + high / 2  # halved first, so that the sum cannot overflow
    rounded_low = low.astype(np.float32).astype(float)
    rounded_high = high.astype(np.float32).astype(float)
    just_below_high = np.nextafter(rounded_high, -np.inf)
    moved = np.clip(midpoint, rounded_low, just_below_high)
    return np.where(rounded_low < rounded_high, moved, midpoint)


@np.errstate(over="ignore", invalid="ignore")  # the variance of a huge target may overflow
def _restore_means_and_variances(
    tree: DecisionTreeRegressor, leaf_of_row: np.ndarray, y: np.ndarray
) -> None:
    """Set each node's value to the mean of `y` over its rows, and its impurity to their variance.

    The tree was grown on a rounded target, so scaling its values back would not give the true
    means. They are computed afresh: for the leaves from the rows, and then for each level of
    splits from the level below it.
    """
    nodes = tree.tree_
    sizes = nodes.n_node_samples
    means = np.bincount(leaf_of_row, y, nodes.node_count) / sizes
    squared_errors = (y - means[leaf_of_row]) ** 2
    variances = np.bincount(leaf_of_row, squared_errors, nodes.node_count) / sizes

    splits = np.flatnonzero(is_split(tree))
    split_depths = node_depths(tree)[splits]
    for depth in reversed(range(nodes.max_depth)):
        parents = splits[split_depths == depth]
        left = nodes.children_left[parents]
        right = nodes.children_right[parents]
        left_share = sizes[left] / sizes[parents]
        right_share = sizes[right] / sizes[parents]
        means[parents] = left_share * means[left] + right_share * means[right]
        within_children = left_share * variances[left] + right_share * variances[right]
        between_children = left_share * right_share * (means[left] - means[right]) ** 2
        variances[parents] = within_children + between_children

    nodes.value[:, 0, 0] = means
    nodes.impurity[:] = variances
