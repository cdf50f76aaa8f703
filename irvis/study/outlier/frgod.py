"""FRGOD (Yuan et al., IEEE Transactions on Cybernetics 52(8), equations 7 to 13)."""

import numpy as np

from irvis.compiled import jit
from irvis.factor.exact import term

Array = np.ndarray


def fuzzy_rough_outlierness(Z: Array, radii: Array) -> Array:
    """Scores for a complete table on [0, 1]. Values of column a are related within radii[a]."""
    n, m = Z.shape
    if m < 3:
        raise ValueError(f"FRGOD needs at least three columns, not {m}")
    score, columns = np.zeros(n), np.ascontiguousarray(Z.T)
    for a in range(m):
        values, which = np.unique(Z[:, a], return_inverse=True)
        G = np.empty((len(values), len(values)))  # G[w, v]: how far w is in the granule of v
        for w, value in enumerate(values):
            gap = np.abs(values - value)
            G[w] = np.where(gap <= radii[a], 1 - gap, 0)
        lower, upper, related = np.zeros((3, m, len(values)))
        work = related, np.empty((4, len(values))), np.empty((3, n)), np.zeros(m, bool)
        _approximate(columns, radii, a, which, G, lower, upper, work)
        others = np.arange(m) != a
        accuracy = (lower[a] + lower[others]) / (upper[a] + upper[others])
        bracket = lower[a] / upper[a] + ((accuracy + 1) / 2).sum(axis=0)
        score += term(np.einsum("wv,v", G, np.bincount(which)) / n, bracket / m)[which]
    return score / m


@jit(_nrt=False)
def _approximate(
    Z: Array, radii: Array, a: int, which: Array, G: Array, lower: Array, upper: Array, work: tuple
) -> None:
    """Sum the fuzzy approximations of each granule of attribute a. Z is m × n.

    Row a of the sums is for the relation that drops a alone, and row b is what dropping b as well
    adds to them. A relation is a minimum over attributes, so dropping b changes it only where b
    is the weakest. Each pair of rows thus touches two relations, not m.
    """
    (m, n), (related, bounds, pairs, touched) = Z.shape, work
    least, second, weakest = pairs[0], pairs[1], pairs[2]
    for u in range(n):
        for y in range(n):
            least[y], second[y], weakest[y] = 1.0, 1.0, a
        for c in range(m):
            if c != a:
                _weaken(Z[c], Z[c, u], radii[c], float(c), least, second, weakest)
        for y in range(n):
            if second[y] > 0:
                b, w = int(weakest[y]), which[y]
                related[a, w] = max(related[a, w], least[y])
                related[b, w], touched[b] = max(related[b, w], second[y]), True
        _bounds(related[a], G, bounds[0], bounds[1])
        for v in range(len(G)):
            lower[a, v] += bounds[0, v]
            upper[a, v] += bounds[1, v]
        for b in range(m):
            if touched[b] and b != a:
                touched[b] = False
                _bounds(related[b], G, bounds[2], bounds[3])
                for v in range(len(G)):
                    lower[b, v] += min(bounds[2, v] - bounds[0, v], 0.0)
                    upper[b, v] += max(bounds[3, v] - bounds[1, v], 0.0)


@jit(_nrt=False, fastmath={"nnan", "nsz"})  # no NaN comes here; saying so vectorises the loop
def _weaken(
    column: Array, own: float, radius: float, c: float, least: Array, second: Array, weakest: Array
) -> None:
    """Take one more attribute into each row's two weakest relations to a row with value `own`."""
    for y in range(len(column)):
        gap, before = abs(own - column[y]), least[y]
        r = (1 - gap) * (gap <= radius)
        weakest[y] += (c - weakest[y]) * (r < before)
        least[y], second[y] = min(before, r), min(second[y], max(before, r))


@jit(_nrt=False)
def _bounds(related: Array, G: Array, low: Array, up: Array) -> None:
    """low[v] = min_w max(1 − related[w], G[w, v]) and up[v] = max_w min(related[w], G[w, v]).

    G falls with the distance from w to v. So w matters to `up` only as far as the next value that
    is as strong, and to `low` only if one side has no stronger value. `related` is cleared.
    """
    V = len(G)
    for v in range(V):
        low[v], up[v] = 1.0, 0.0
    for first, step in ((0, 1), (V - 1, -1)):
        strongest = 0.0
        for w in range(first, first + step * V, step):
            strength, member, v = related[w], G[w], w
            while strength > 0 and 0 <= v < V and member[v] > 0:
                up[v], v = max(up[v], min(strength, member[v])), v + step
                if 0 <= v < V and related[v] >= strength:
                    break
            if strength > strongest:
                strongest = strength
                for v in range(V):
                    low[v] = min(low[v], max(1 - strength, member[v]))
    for v in range(V):
        related[v] = 0.0
