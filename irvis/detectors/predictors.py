"""A line and a forest that take gaps, and predict each row without having learnt from it.

Every row has a key, a hash of its cells. The key says which trees and which fold the row teaches,
and the others predict it. So training rows and new rows are treated alike.
"""

import numpy as np

from irvis.compiled import jit

GAP = 63  # predictors are bins 0 to 62, so that any split is a 64-bit set
FOLDS = 8  # of the line
TERMS = 8  # of the line, at most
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
        self.loss = np.mean(np.log(spread) - np.log(weights), where=whole)  # Cauchy's, up to a constant
        weights, size = weights * whole, len(self.chosen)
        others = [weights * (keys % FOLDS != fold) for fold in range(FOLDS)]
        grams = np.array([(used.T * w) @ used / max(w.sum(), 1) for w in others])[:, None]
        present = 1 - (np.arange(2**size)[:, None] >> np.arange(size + 1) & 1)
        self.slopes = _solve(grams, present)
        variance = np.maximum(grams[..., -1, -1] - (self.slopes * grams[..., -1, :-1]).sum(-1), 0)
        self.doubt = np.maximum(variance - variance[:, :1], 0)
        self.noise = variance[:, 0].mean() + grain**2

    def __call__(self, terms: list[np.ndarray], keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The prediction from the chosen terms, and the variance that their gaps add to it."""
        at = keys % FOLDS, sum(np.isnan(term) << k for k, term in enumerate(terms))
        slopes = self.slopes[at].T
        parts = (np.where(np.isnan(t), 0, t * b) for t, b in zip(terms, slopes, strict=False))
        return sum(parts, slopes[-1]), self.doubt[at]


def _solve(gram: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Least squares for the last column of a Gram matrix, from those of the rest present."""
    left = gram[..., :-1, :-1] * present[..., None] * present[..., None, :]
    left = left + 1e-9 * (left + 1) * np.eye(left.shape[-1])
    return np.linalg.solve(left, (gram[..., -1, :-1] * present)[..., None])[..., 0]


def _forward(gram: np.ndarray, known: np.ndarray) -> list[int]:
    """Add the best term while it gains more than chance would, and leaves enough whole rows."""
    rows, count = known.shape
    chosen, whole, least = [], np.ones(rows, bool), 1e-7 * np.diag(gram) + 1e-12
    pivot = -2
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
    """Pairs of randomised trees. Bit t of a row's key says which tree of pair t it teaches.

    Called on rows, it gives their means of `outputs[:, k]` or, if `outputs` holds level codes,
    their shares of each level.
    """

    def __init__(
        self,
        bins: np.ndarray,
        unordered: np.ndarray,
        keys: np.ndarray,
        y: np.ndarray,
        pairs: int,
        leaf: int,
        levels: int = 0,
    ) -> None:
        self.width, self.trees = max(levels, 2), []
        nodes = np.zeros((2 * len(y) + 2, 4), np.int64)  # column, left child, start, stop
        sets, shares = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.float32)
        slots, amounts = np.zeros(len(y) + 2, np.uint8), np.zeros(len(y) + 2, np.float32)
        for tree in range(2 * pairs):
            rows = np.flatnonzero((keys >> (8 + tree // 2) & 1) == tree % 2)
            size, filled = _grow(
                *(bins, unordered, y.astype(float), levels, rows, leaf, DRAWS, 997 * tree),
                *(nodes, sets, shares, slots, amounts, np.zeros((3, 256))),
            )
            links, held = nodes[:size].astype(np.int16), amounts[:filled].copy()
            self.trees.append((links, sets[:size].copy(), shares[:size].copy(), slots[:filled].copy(), held))

    def __call__(self, bins: np.ndarray, keys: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(keys), self.width))
        for number, tree in enumerate(self.trees):
            _descend(bins, keys, number, DRAWS, sums, *tree)
        return sums / (len(self.trees) // 2)


@jit(error_model="numpy")
def _grow(bins, unordered, y, levels, rows, leaf, draws, at, nodes, sets, shares, slots, amounts, work):  # type: ignore
    counts, sums, tally = work[0], work[1], work[2]
    node, size, filled, columns = 0, 1, 0, bins.shape[1]
    nodes[0, 2], nodes[0, 3] = 0, len(rows)
    while node < size:
        start, stop, best, mixed = nodes[node, 2], nodes[node, 3], 0.0, False
        for i in range(start, stop):
            mixed |= y[rows[i]] != y[rows[start]]
        for _ in range(min(columns, TRIES) if mixed and stop - start >= 2 * leaf else 0):
            at += 2
            column, n, total = int(draws[at & 65535] * columns), 0.0, 0.0
            for b in range(GAP + 1):
                counts[b], sums[b] = 0, 0
            for i in range(start, stop):  # levels stand in as random numbers, new at each node
                b, value = bins[rows[i], column], y[rows[i]]
                counts[b] += 1
                sums[b] += draws[(int(value) + 61 * node + len(rows)) & 65535] if levels else value
            for b in range(GAP):
                n, total = n + counts[b], total + sums[b]
            cut, right, m, part = draws[at + 1 & 65535] * n, 0, 0.0, 0.0
            for b in range(GAP):
                if sums[b] * n > (total + 1e-9) * counts[b] if unordered[column] else m < cut:
                    right, m, part = right | 1 << b, m + counts[b], part + sums[b]
            if min(m, n - m) >= max(leaf // 2, 1):
                gain = (part - total * m / n) ** 2 * n / (m * (n - m))
                if gain > best * (1 + 1e-6) + 1e-18:
                    best, nodes[node, 0], sets[node], shares[node] = gain, column, right, m / n
        if best > 0:
            middle = start
            for i in range(start, stop):
                b, at = bins[rows[i], nodes[node, 0]], at + 1
                if not (draws[at & 65535] < shares[node] if b == GAP else sets[node] >> b & 1):
                    rows[i], rows[middle], middle = rows[middle], rows[i], middle + 1
            nodes[node, 1], nodes[size, 2], nodes[size, 3] = size, start, middle
            nodes[size + 1, 2], nodes[size + 1, 3], size = middle, stop, size + 2
        else:  # a leaf lists what it adds: each level's share, or the mean and its square
            for i in range(start, stop):
                tally[int(y[rows[i]]) if levels else 0] += (1 if levels else y[rows[i]]) / (stop - start)
            if not levels:
                tally[1] = tally[0] ** 2
            nodes[node, 1], nodes[node, 2] = 0, filled
            for slot in range(max(levels, 2)):
                if tally[slot]:
                    slots[filled], amounts[filled], tally[slot] = slot, tally[slot], 0
                    filled += 1
            nodes[node, 3] = filled
        node += 1
    return size, filled


TRIES = 8


@jit()
def _descend(bins, keys, tree, draws, sums, nodes, sets, shares, slots, amounts):  # type: ignore
    for i in range(len(keys)):
        if (keys[i] >> (8 + tree // 2) & 1) != tree % 2:
            node = 0
            while nodes[node, 1]:
                b = bins[i, nodes[node, 0]]
                side = sets[node] >> b & 1
                if b == GAP:  # either way, as often as the rows that had the cell
                    side = int(draws[(keys[i] + 997 * tree + node) & 65535] < shares[node])
                node = nodes[node, 1] + side
            for k in range(nodes[node, 2], nodes[node, 3]):
                sums[i, slots[k]] += amounts[k]
