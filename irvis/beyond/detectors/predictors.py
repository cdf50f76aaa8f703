"""A robust line, and a forest that predicts each row without having learnt from it. Both take gaps.

Every row has a key, a hash of its cells. The key says which trees the row teaches,
and the others predict it. So training rows and new rows are treated alike.
"""

from dataclasses import dataclass, replace

import numpy as np

from irvis.compiled import jit

GAP = 63  # predictors are bins 0 to 62, so that any split is a 64-bit set
TERMS = 8  # of the line, at most
TRIES = 20  # random cuts from which a split is chosen
DRAWS = np.random.RandomState(0).random_sample(2**16)  # a stream that NumPy keeps fixed
# A split sends some `bins` of a `column`, a `share` of its rows, to node `child` + 1, and the rest
# to `child`. A leaf has no child. `start:stop` are a node's rows, and in the end a leaf's entries.
NODE = np.rec.format_parser("i8,f4,u4,u4,i2,i2", "bins,share,column,child,start,stop", None).dtype
ENTRY = np.dtype([("slot", "u4"), ("amount", "f4")])  # what a leaf adds to a prediction


@dataclass
class Rows:
    """Rows as the models read them: encoded cells, their bins, and each row's key."""

    cells: np.ndarray
    bins: np.ndarray
    keys: np.ndarray
    unordered: np.ndarray  # which columns hold levels

    def __getitem__(self, rows: np.ndarray) -> "Rows":
        return Rows(self.cells[rows], self.bins[rows], self.keys[rows], self.unordered)

    def without(self, hidden: np.ndarray) -> "Rows":
        return replace(
            self, cells=np.where(hidden, np.nan, self.cells), bins=np.where(hidden, GAP, self.bins)
        )


class Line:
    """Robust regression on a few chosen terms, solved for every pattern of gaps."""

    def __init__(self, terms: np.ndarray, y: np.ndarray, grain: float) -> None:
        known, cells = ~np.isnan(terms), np.c_[np.nan_to_num(terms), np.ones(len(y)), y]
        weights = np.ones(len(y))
        for table in (cells.clip(-5, 5), cells, cells):  # at first no cell has much leverage
            self.chosen = _forward((table.T * weights) @ table, known)
            whole, places = known[:, self.chosen].all(axis=1), [*self.chosen, -2, -1]
            part = table[:, places]
            for _ in range(3):
                gram = (part.T * weights * whole) @ part
                errors = y - cells[:, places[:-1]] @ _solve(gram, np.ones(len(places) - 1))
                spread = 4 * np.median(abs(errors[whole])) + grain
                weights = np.where(whole, 1 / (1 + (errors / spread) ** 2), 0.5)
        self.loss = np.mean(np.log(spread / weights), where=whole)  # Cauchy's, up to a constant
        size = len(self.chosen)
        present = ~np.arange(2**size)[:, None] >> np.arange(size + 1) & 1
        self.slopes = _solve(gram, present)
        explained = self.slopes @ gram[-1, :-1] / gram[-2, -2]  # per row
        self.doubt = (explained[0] - explained).clip(0)

    def __call__(self, terms: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The prediction from the chosen terms, and the variance that gaps add to it."""
        at = sum(np.isnan(term) << k for k, term in enumerate(terms))
        *slopes, intercept = self.slopes[at].T  # a gap's slope is 0
        return sum(map(np.multiply, slopes, np.nan_to_num(terms)), intercept), self.doubt[at]


def _solve(gram: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Least squares for the last column of a Gram matrix, from those of the rest present."""
    left = gram[:-1, :-1] * present[..., None] * present[..., None, :]
    left += 1e-9 * (left + 1) * np.eye(left.shape[-1])
    return np.linalg.solve(left, (gram[-1, :-1] * present)[..., None])[..., 0]


def _forward(gram: np.ndarray, known: np.ndarray) -> list[int]:
    """Add the best term while it gains more than chance would, and leaves enough whole rows."""
    rows, count = known.shape
    chosen: list[int] = []
    whole, least, pivot = np.ones(rows, bool), 1e-7 * np.diag(gram) + 1e-12, -2
    while len(chosen) < TERMS and count:
        gram = gram - np.outer(gram[pivot], gram[pivot] / gram[pivot, pivot])
        left = np.diag(gram)
        enough = known[whole].sum(axis=0) >= max(rows / 4, 5 * len(chosen) + 10)
        gains = (gram[-1] ** 2 / np.maximum(left, least) * (left > least))[:-2] * enough
        pivot = int(gains.argmax())
        if gains[pivot] <= max(left[-1] * 2 * np.log(rows * count) / rows, least[-1]):
            break
        chosen.append(pivot)
        whole &= known[:, pivot]
    return chosen


class Forest:
    """Pairs of randomised trees. A bit of a row's key says which tree of a pair it teaches.

    Called on rows, it gives the other trees' mean of y in slot 0 or, if y holds the codes of so
    many `levels`, each level's share in its slot.
    """

    def __init__(
        self,
        rows: Rows,
        columns: np.ndarray,
        y: np.ndarray,
        pairs: int,
        leaf: int,
        levels: int = 0,
    ) -> None:
        self.columns, self.slots, self.trees = columns, levels or 1, []
        table = (
            rows.bins.take(columns, axis=1),
            rows.unordered[columns],
            y.astype(float),
            levels,
            leaf,
        )
        for tree in range(2 * pairs if len(columns) else 4):  # without columns, all are a mean
            teachers = np.flatnonzero((rows.keys >> (8 + tree // 2) & 1) == tree % 2)
            nodes, entries = _grow(*table, teachers, DRAWS, 997 * tree)
            self.trees.append((nodes.copy(), entries.copy()))

    def __call__(self, rows: Rows) -> np.ndarray:
        bins, sums = rows.bins.take(self.columns, axis=1), np.zeros((len(rows.keys), self.slots))
        for number, tree in enumerate(self.trees):
            _descend(*tree, number, bins, rows.keys, DRAWS, sums)
        return 2 * sums / len(self.trees)


@jit(error_model="numpy")
def _grow(
    bins: np.ndarray,
    unordered: np.ndarray,
    y: np.ndarray,
    levels: int,
    leaf: int,
    rows: np.ndarray,
    draws: np.ndarray,
    at: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Split each node by the best of a few random cuts. `at` is the place in `draws`."""
    nodes, entries = np.zeros(2 * len(rows) + 1, NODE), np.zeros(len(rows), ENTRY)
    values, sums, tally = np.zeros(len(y)), np.zeros(GAP + 1), np.zeros(levels or 1)
    nodes[0].stop, done, size, filled = len(rows), 0, 1, 0
    while done < size:
        node, done = nodes[done], done + 1
        members, best, mean = rows[node.start : node.stop], 0.0, 0.0
        for row in members:  # levels stand in as random numbers, new at each node
            values[row] = draws[int(y[row]) + at & 65535] if levels else y[row]
            mean += float(values[row]) / len(members)
        for _ in range(TRIES if len(members) >= 2 * leaf and len(unordered) else 0):
            at += 2
            column = int(draws[at & 65535] * len(unordered))
            if unordered[column]:  # the levels whose mean is above the node's
                sums[:], cut = 0, 0
                for row in members:
                    sums[bins[row, column]] += values[row] - mean
                for level in range(GAP):
                    cut |= (sums[level] > 1e-9) << level
            else:  # the bins up to a random row's
                row = members[int(draws[at + 1 & 65535] * len(members))]
                cut = (1 << min(bins[row, column] + (at >> 1 & 1), GAP)) - 1
            known, total, inside, part = 0, 0.0, 0, 0.0
            for row in members:
                b = bins[row, column]
                known, total = known + (b != GAP), total + (b != GAP) * values[row]
                inside, part = inside + (cut >> b & 1), part + (cut >> b & 1) * values[row]
            gain = (part - total * inside / known) ** 2 * known / inside / (known - inside)
            if min(inside, known - inside) >= leaf // 2 and gain > best * (1 + 1e-6) + 1e-18:
                best, node.bins, node.column, node.share = gain, cut, column, inside / known
        if best:
            middle = node.start
            for i in range(node.start, node.stop):
                b, at = bins[rows[i], node.column], at + 1
                goes = draws[at & 65535] < node.share if b == GAP else node.bins >> b & 1
                rows[i], rows[middle], middle = rows[middle], rows[i], middle + 1 - goes
            nodes[size].start, nodes[size].stop = node.start, middle
            nodes[size + 1].start, nodes[size + 1].stop = middle, node.stop
            node.child, size = size, size + 2
        else:
            for row in members:
                tally[int(y[row]) if levels else 0] += (1 if levels else y[row]) / len(members)
            node.start = filled
            for slot, amount in enumerate(tally):
                if amount:
                    entries[filled].slot, entries[filled].amount, tally[slot] = slot, amount, 0
                    filled += 1
            node.stop = filled
    return nodes[:size], entries[:filled]


@jit()
def _descend(
    nodes: np.ndarray,
    entries: np.ndarray,
    tree: int,
    bins: np.ndarray,
    keys: np.ndarray,
    draws: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add the tree's leaves to the rows that it did not learn from."""
    for i in np.flatnonzero((keys >> (8 + tree // 2) & 1) != tree % 2):
        place, node = 0, nodes[0]
        while node.child:
            b = bins[i, node.column]
            side = node.bins >> b & 1
            if b == GAP:  # either way, as often as the rows that had the cell
                side = draws[keys[i] + 997 * tree + place & 65535] < node.share
            place = node.child + side
            node = nodes[place]
        for k in range(node.start, node.stop):
            sums[i, entries[k].slot] += entries[k].amount
