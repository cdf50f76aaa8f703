"""A line and a forest that take gaps, and predict each row without having learnt from it.

Every row has a key, a hash of its cells. The key says which trees and which fold the row teaches,
and the others predict it. So training rows and new rows are treated alike.
"""

import numpy as np

from irvis.compiled import jit

GAP = 63  # predictors are bins 0 to 62, so that any split is a 64-bit set
FOLDS = 8  # of the line
EDGE = 0.005  # the share of a term's values on each side where the line is an extrapolation
TERMS = 8  # of the line, at most
TRIES = 8  # random cuts from which a split is chosen
COLUMN, LEFT, SHARE, START, STOP = range(5)  # what a node holds
DRAWS = np.random.RandomState(0).random_sample(2**16)  # a stream that NumPy keeps fixed


class Line:
    """Robust regression on a few chosen terms, solved for every fold and pattern of gaps."""

    def __init__(self, terms: np.ndarray, y: np.ndarray, keys: np.ndarray, grain: float) -> None:
        known, cells = ~np.isnan(terms), np.c_[np.nan_to_num(terms), np.ones(len(y)), y]
        weights = np.ones(len(y))
        for table in (np.clip(cells, -3, 3), cells, cells):  # at first no cell has much leverage
            self.chosen = _forward((table.T * weights) @ table, known)
            whole, places = known[:, self.chosen].all(axis=1), [*self.chosen, -2, -1]
            part, used = table[:, places], cells[:, places]
            for _ in range(3):
                gram = (part.T * weights * whole) @ part
                errors = y - used[:, :-1] @ _solve(gram, np.ones(len(places) - 1))
                spread = 4 * np.median(abs(errors[whole])) + grain
                weights = np.where(whole, 1 / (1 + (errors / spread) ** 2), 0.5)
        self.loss = np.mean(np.log(spread / weights), where=whole)  # Cauchy's, up to a constant
        weights, size = weights * whole, len(self.chosen)
        others = [weights * (keys % FOLDS != fold) for fold in range(FOLDS)]
        grams = np.array([(used.T * w) @ used / max(w.sum(), 1) for w in others])[:, None]
        present = 1 - (np.arange(2**size)[:, None] >> np.arange(size + 1) & 1)
        self.slopes = _solve(grams, present)
        variance = np.maximum(grams[..., -1, -1] - (self.slopes * grams[..., -1, :-1]).sum(-1), 0)
        self.doubt = np.maximum(variance - variance[:, :1], 0)
        self.ranges = np.quantile(used[whole, :size], [EDGE, 1 - EDGE], axis=0).T
        self.noise = variance[:, 0].mean() + grain**2

    def __call__(self, terms: list[np.ndarray], keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The prediction from the chosen terms, and the variance that gaps and reach add to it."""
        at = keys % FOLDS, sum(np.isnan(term) << k for k, term in enumerate(terms))
        (*slopes, guess), doubt = self.slopes[at].T, self.doubt[at]
        for term, slope, ends in zip(terms, slopes, self.ranges, strict=True):
            term = np.where(np.isnan(term), 0, term)  # a gap's slope is 0
            guess, doubt = (
                guess + slope * term,
                doubt + (slope * (term - term.clip(*ends)) / 2) ** 2,
            )
        return guess, doubt


def _solve(gram: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Least squares for the last column of a Gram matrix, from those of the rest present."""
    left = gram[..., :-1, :-1] * present[..., None] * present[..., None, :]
    left = left + 1e-9 * (left + 1) * np.eye(left.shape[-1])
    return np.linalg.solve(left, (gram[..., -1, :-1] * present)[..., None])[..., 0]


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

    Called on rows, it gives the mean of the other trees' predictions and of their squares or,
    if y holds the codes of so many `levels`, each level's share.
    """

    def __init__(
        self,
        bins: np.ndarray,
        columns: np.ndarray,
        unordered: np.ndarray,
        keys: np.ndarray,
        y: np.ndarray,
        pairs: int,
        leaf: int,
        levels: int = 0,
    ) -> None:
        self.columns, self.width, self.trees = columns, levels or 2, []
        bins, unordered = bins.take(columns, axis=1), unordered[columns]
        y, most = y.astype(float), 2 * len(y) + 2
        nodes, sets = np.zeros((most, 5), np.int16), np.zeros(most, np.int64)
        slots, amounts, work = (
            np.zeros(most, np.uint8),
            np.zeros(most, np.float32),
            np.zeros((4, most + 256)),
        )
        for tree in range(2 * pairs):
            rows = np.flatnonzero((keys >> (8 + tree // 2) & 1) == tree % 2)
            table = bins, unordered, y, levels, rows, leaf, DRAWS, 997 * tree
            size, filled = _grow(*table, nodes, sets, slots, amounts, work)
            self.trees.append(
                [x.copy() for x in (nodes[:size], sets[:size], slots[:filled], amounts[:filled])]
            )

    def __call__(self, bins: np.ndarray, keys: np.ndarray) -> np.ndarray:
        bins = bins.take(self.columns, axis=1)
        sums, work = np.zeros((len(keys), self.width)), np.empty((3, len(keys) + 1), np.uint32)
        for number, tree in enumerate(self.trees):
            _descend(bins, keys, number, DRAWS, sums, work, *tree)
        return sums / (len(self.trees) // 2)


@jit(error_model="numpy")
def _grow(
    bins: np.ndarray,
    unordered: np.ndarray,
    y: np.ndarray,
    levels: int,
    rows: np.ndarray,
    leaf: int,
    draws: np.ndarray,
    at: int,
    nodes: np.ndarray,
    sets: np.ndarray,
    slots: np.ndarray,
    amounts: np.ndarray,
    work: np.ndarray,
) -> tuple[int, int]:
    """Split each node by the best of a few random cuts. `sets` holds the bins that go right."""
    counts, sums, tally, values = work[0], work[1], work[2], work[3]
    node, size, filled = 0, 1, 0
    nodes[0, START], nodes[0, STOP] = 0, len(rows)
    while node < size:
        start, stop, best, mixed = int(nodes[node, START]), int(nodes[node, STOP]), 0.0, False
        for i in range(start, stop):  # levels stand in as random numbers, new at each node
            values[i] = draws[(int(y[rows[i]]) + at) & 65535] if levels else y[rows[i]]
            mixed |= values[i] != values[start]
        for _ in range(TRIES if mixed and stop - start >= 2 * leaf and len(unordered) else 0):
            at += 2
            column, n, total, m, part = int(draws[at & 65535] * len(unordered)), 0, 0.0, 0, 0.0
            if unordered[column]:  # the levels whose mean is above the node's
                for b in range(GAP + 1):
                    counts[b], sums[b] = 0, 0
                for i in range(start, stop):
                    counts[bins[rows[i], column]] += 1
                    sums[bins[rows[i], column]] += values[i]
                    total += values[i]
                right, mean, total = 0, total / (stop - start) + 1e-9, 0.0
                for b in range(GAP):
                    right |= int(sums[b] > mean * counts[b]) << b
            else:  # the bins up to a random row's
                row = rows[start + int(draws[at + 1 & 65535] * (stop - start))]
                right = (1 << min(bins[row, column] + (at >> 1 & 1), GAP)) - 1
            for i in range(start, stop):
                b = bins[rows[i], column]
                n, total = n + (b != GAP), total + (b != GAP) * values[i]
                m, part = m + (right >> b & 1), part + (right >> b & 1) * values[i]
            gain = (part - total * m / n) ** 2 * n / (m * (n - m))
            if min(m, n - m) >= max(leaf // 2, 1) and gain > best * (1 + 1e-6) + 1e-18:
                best, sets[node] = gain, right
                nodes[node, COLUMN], nodes[node, SHARE] = column, 1024 * m // n
        if best > 0:
            middle = start
            for i in range(start, stop):
                b, at = bins[rows[i], nodes[node, COLUMN]], at + 1
                side = sets[node] >> b & 1 | (b == GAP) & (
                    1024 * draws[at & 65535] < nodes[node, SHARE]
                )
                rows[i], rows[middle], middle = rows[middle], rows[i], middle + 1 - side
            nodes[node, LEFT], nodes[size, START], nodes[size, STOP] = size, start, middle
            nodes[size + 1, START], nodes[size + 1, STOP], size = middle, stop, size + 2
        else:  # a leaf lists what it adds to a row's sums
            for i in range(start, stop):
                tally[int(y[rows[i]]) if levels else 0] += (1 if levels else values[i]) / (
                    stop - start
                )
            if not levels:
                tally[1] = tally[0] ** 2
            nodes[node, LEFT], nodes[node, START] = 0, filled
            for slot in range(levels or 2):
                if tally[slot]:
                    slots[filled], amounts[filled], tally[slot] = slot, tally[slot], 0
                    filled += 1
            nodes[node, STOP] = filled
        node += 1
    return size, filled


@jit()
def _descend(
    bins: np.ndarray,
    keys: np.ndarray,
    tree: int,
    draws: np.ndarray,
    sums: np.ndarray,
    work: np.ndarray,
    nodes: np.ndarray,
    sets: np.ndarray,
    slots: np.ndarray,
    amounts: np.ndarray,
) -> None:
    """Add the tree's leaves to the rows that it did not learn from. All step down together."""
    rows, moving, places, count = work[0], work[1], work[2], 0
    for i in range(len(keys)):
        rows[count], moving[count], places[i] = i, i, 0
        count += (keys[i] >> (8 + tree // 2) & 1) != tree % 2
    left = count if nodes[0, LEFT] else 0
    while left:
        before, left = left, 0
        for k in range(before):
            i = moving[k]
            node = places[i]
            b = bins[i, np.uint16(nodes[node, COLUMN])]
            side = sets[node] >> b & 1
            if b == GAP:  # either way, as often as the rows that had the cell
                side = int(1024 * draws[(keys[i] + 997 * tree + node) & 65535] < nodes[node, SHARE])
            node = np.uint32(nodes[node, LEFT] + side)
            places[i], moving[left] = node, i
            left += nodes[node, LEFT] != 0
    for k in range(count):
        for entry in range(nodes[places[rows[k]], START], nodes[places[rows[k]], STOP]):
            sums[rows[k], slots[entry]] += amounts[entry]
