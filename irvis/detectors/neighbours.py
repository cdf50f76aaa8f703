"""A row's joint granule, the reference rows nearest to it, and its distance from them."""

import numpy as np

from irvis.compiled import jit
from irvis.detectors.scales import bent, level_counts, look_up, usual

WIDE = 0.1  # share of the reference in the granules that find the core
NARROW = 0.03  # share of the reference's weight in the granules that score
FRINGE = 0.07  # the weight of a row outside the core, where a core row has 1
CORE = (0.4, 0.6)  # the weight falls from 1 to FRINGE between these quantiles of distance
FEWEST = 5  # the least weight of a granule, however small the table
MISMATCH = 1.0  # the distance between two equally common levels, in standard units
DRAW_IN = 2  # numbers are drawn in beyond this many units: far ones are left to the surprise
FAINT = 0.05  # what a cell's remoteness in its whole column adds, so that rarer clumps rank higher
TIE = 1e-9  # distances closer than this are equal, so that rounding decides nothing


class Neighbours:
    """Distances, column by column, from any row to its granule among the reference rows.

    Rows are compared by the sum of absolute differences over the cells that the scored row has.
    Reference rows in the denser half of the table count for more, so that a clump of outliers
    cannot vouch for its own members.
    """

    def __init__(self, cells: np.ndarray, by_equality: np.ndarray, rows: np.ndarray) -> None:
        self.by_equality = by_equality
        self.mismatch: dict[int, np.ndarray] = {}
        self.chance = np.zeros(len(by_equality))  # that a gap hides a different level
        for j in np.flatnonzero(by_equality).tolist():
            counts = level_counts(cells[:, j])
            typical = max(counts @ counts, 1) / max(counts.sum(), 1)  # size of a row's level
            self.mismatch[j] = MISMATCH * (typical / np.maximum(counts, 0.5)) ** 0.25
            self.chance[j] = 1 - typical / max(counts.sum(), 1)

        sample = cells[rows]
        gaps = np.isnan(sample)
        self.weights = np.ones(len(sample))
        self.reference = np.where(gaps, np.where(by_equality, -np.inf, 0), self._bent(sample))
        if gaps.any():
            self._expect_gaps(sample)
        self._centre(sample, WIDE)
        self.weights = _core_weights(np.nansum(self(sample), axis=1))
        self._centre(sample, NARROW)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """How much further each cell is from the row's granule than is usual in its column.

        A gap adds nothing, and its row's other cells are adjusted so that their sum keeps the
        mean and the spread that a whole row's has.
        """
        share = self._share(cells)
        expected = self.usual * (share / self.usual_share) ** self.shrinkage
        return (self._distances(cells) - expected) / np.sqrt(share)

    def _share(self, cells: np.ndarray) -> np.ndarray:
        """How much of a whole row's usual distance lies in the cells that each row has."""
        known = np.ascontiguousarray(np.where(np.isnan(cells), 0, self.usual + TIE))
        share = known.sum(axis=1, keepdims=True) / (self.usual + TIE).sum()
        return np.maximum(share, 1 / (4 * max((self.usual > 0).sum(), 1)))

    def _centre(self, sample: np.ndarray, share: float) -> None:
        self.mass = max(share * self.weights.sum(), FEWEST)
        distances = self._distances(sample)
        self.usual = np.array([usual(column) for column in distances.T])

        # A row with fewer cells finds closer neighbours. Hiding a third of them shows how much so.
        place = np.argsort(np.argsort(-self.usual.round(9), kind="stable"))
        hidden = (np.arange(len(sample))[:, None] + place) % 3 == 0
        fewer = np.where(hidden, np.nan, sample)
        self.usual_share, less = self._mean_share(sample), self._mean_share(fewer)
        before, after = np.nansum(distances[~hidden]), np.nansum(self._distances(fewer))
        self.shrinkage = 0.0
        if less < 0.9 * self.usual_share and 0 < after < before:
            self.shrinkage = np.log(after / before) / np.log(less / self.usual_share)

    def _mean_share(self, cells: np.ndarray) -> float:
        """The geometric mean of the rows' shares, each counting by its share."""
        weights = np.where(np.isnan(cells), 0, self.usual).sum(axis=1) + TIE**2
        return float(np.exp(np.average(np.log(self._share(cells)[:, 0]), weights=weights)))

    def _bent(self, cells: np.ndarray) -> np.ndarray:
        return np.where(self.by_equality, cells, bent(cells, DRAW_IN))

    def _expect_gaps(self, sample: np.ndarray) -> None:
        """Let a gap in a reference row stand at the mean of that column in the row's granule."""
        self.mass = max(NARROW * len(sample), FEWEST)
        members = np.empty((len(sample), len(sample)))
        self._distances(sample, members)
        gaps = np.isnan(sample)
        expected = members @ np.nan_to_num(self._bent(sample)) / np.maximum(members @ ~gaps, TIE)
        self.reference = np.where(gaps & ~self.by_equality, expected, self.reference)

    def _distances(self, cells: np.ndarray, members: np.ndarray | None = None) -> np.ndarray:
        cells, costs = self._bent(cells), np.zeros(cells.shape)
        remoteness = np.abs(cells)
        for j, table in self.mismatch.items():
            costs[:, j] = look_up(table, cells[:, j])
            remoteness[:, j] = costs[:, j] - table.min()
        gaps = np.isnan(cells)
        costs[gaps] = -1
        distances = _granule_distances(
            np.ascontiguousarray(np.where(gaps, 0, cells)),
            costs,
            np.array(self.reference.T, order="C"),
            np.array(self.chance),
            np.array(self.weights),
            float(self.mass),
            np.empty((1, len(self.weights))) if members is None else members,
        )
        return distances + FAINT * remoteness


def _core_weights(distances: np.ndarray) -> np.ndarray:
    inner, outer = np.quantile(distances, CORE)
    return np.interp(distances, [inner + 1e-6, outer + 2e-6], [1, FRINGE])


# No NaN reaches these functions. Saying so lets their loops vectorise.
VECTORISED = {"fastmath": {"nsz", "nnan"}, "error_model": "numpy"}


@jit(**VECTORISED)
def _apart(cell: float, other: float, cost: float, chance: float) -> float:
    """Two numbers (cost 0) or two levels apart. The reference marks an unknown level -inf."""
    if cost == 0:
        return abs(cell - other)
    return cost * (chance if other == -np.inf else (0.0 if cell == other else 1.0))


@jit(**VECTORISED)
def _granule_distances(
    cells: np.ndarray,
    costs: np.ndarray,
    reference: np.ndarray,
    chance: np.ndarray,
    weights: np.ndarray,
    mass: float,
    members: np.ndarray,
) -> np.ndarray:
    """Each cell's weighted mean distance to its row's granule. A negative cost marks a gap.

    `members` receives the granules' weights: every row's, if it has room for them.
    """
    n, m = cells.shape
    size = len(weights)
    parts = np.zeros((n, m))
    distance = np.empty(size)
    inside = np.empty(size, np.int64)
    for i in range(n):
        for r in range(size):
            distance[r] = 0.0
        for j in range(m):
            cell, cost, column, unknown = cells[i, j], costs[i, j], reference[j], chance[j]
            if cost == 0:
                for r in range(size):
                    distance[r] += abs(cell - column[r])
            elif cost > 0:
                for r in range(size):
                    distance[r] += _apart(cell, column[r], cost, unknown)
        granule = members[i % len(members)]
        _granule(distance, weights, mass, granule)
        count = 0
        for r in range(size):
            inside[count] = r
            count += granule[r] > 0
        total = 0.0
        for k in range(count):
            total += granule[inside[k]]
        for j in range(m):
            cell, cost, column, unknown = cells[i, j], costs[i, j], reference[j], chance[j]
            if cost >= 0 and total > 0:
                part = 0.0
                for k in range(count):
                    part += granule[inside[k]] * _apart(cell, column[inside[k]], cost, unknown)
                parts[i, j] = part / total
    return parts


# Its one sum may be reordered too, since that only steers the search and never enters a score.
@jit(fastmath={"reassoc", "nsz", "nnan"}, error_model="numpy")
def _granule(distance: np.ndarray, weights: np.ndarray, mass: float, granule: np.ndarray) -> None:
    """Fill `granule` with the weights of the rows within the least radius that holds `mass`.

    One nearest row is left out, since it may be the scored row itself; tied rows share the loss.
    """
    size = len(distance)
    # Floats that are not negative sort as their bits do, and integer extremes vectorise.
    bits = distance.view(np.int64)
    least = most = bits[0]
    for r in range(size):
        least, most = min(least, bits[r]), max(most, bits[r])
    nearest, high = np.int64(least).view(np.float64), np.int64(most).view(np.float64)
    tied = 0
    for r in range(size):
        tied += distance[r] <= nearest + TIE
    kept = 1 - 1 / tied if size > 1 else 1.0
    for r in range(size):
        granule[r] = weights[r] * (kept if distance[r] <= nearest + TIE else 1.0)

    low, below, within = nearest - TIE, 0, size
    while within - below > 1 and high - low > TIE:
        radius, held, count = (low + high) / 2, 0.0, 0
        for r in range(size):
            weight = granule[r]
            held += weight if distance[r] <= radius else 0.0
            count += distance[r] <= radius
        if held >= mass - 1e-6:
            high, within = radius, count
        else:
            low, below = radius, count

    for r in range(size):
        weight = granule[r]
        granule[r] = weight if distance[r] <= high + TIE else 0.0
