"""FRGOD (Yuan et al., IEEE Transactions on Cybernetics 52(8), equations 7 to 13)."""

import numpy as np

from irvis.compiled import jit
from irvis.factor.fast import term

Array = np.ndarray


def fuzzy_rough_outlierness(Z: Array, radii: Array) -> Array:
    """Scores for a complete table on [0, 1]. Values of column a are related within radii[a]."""
    m = Z.shape[1]
    return sum(_term(np.ascontiguousarray(Z.T), radii, a) for a in range(m)) / m


def _term(Z: Array, radii: Array, a: int) -> Array:
    """Attribute a's part of each row's score. Z is m × n."""
    m, n = Z.shape
    values, which = np.unique(Z[a], return_inverse=True)
    G = abs(values - values[:, None])
    G[radii[a] < G] = 1
    np.subtract(1, G, out=G)  # G[w, v]: how far w is in the granule of v
    sums = np.zeros((m, 2 * len(G)))
    _approximate(Z, radii, a, which, G, sums)
    lower, upper = np.hsplit(np.vstack([sums[a], sums[a] + np.delete(sums, a, 0)]), 2)
    accuracy = lower / upper
    bracket = accuracy[0] + ((accuracy[1:] + 1) / 2).sum(axis=0)
    return term(np.einsum("wv,v", G, np.bincount(which)) / n, bracket / m)[which]


@jit(fastmath={"nnan", "nsz"}, error_model="numpy")  # ruling out NaN vectorises the loops
def _approximate(Z: Array, radii: Array, a: int, which: Array, G: Array, sums: Array) -> None:
    """Sum each granule's lower fuzzy approximation in the left half, and its upper in the right.

    Row a of the sums is for the relation that drops a alone, and row b is what dropping b as well
    adds to them. A relation is a minimum over attributes, so dropping b changes it only where b
    is the weakest. Each pair of rows thus touches two relations, not m.
    """
    (m, n), V = Z.shape, len(G)
    related, touched = np.zeros((m, V)), np.zeros(m)
    bounds, base = np.zeros(2 * V), np.zeros(2 * V)
    least, second, weakest = np.zeros(n), np.zeros(n), np.zeros(n)
    for u in range(n):
        least[:] = second[:] = 1
        weakest[:] = a
        for c in range(m):
            own, radius = Z[c, u], radii[c]
            for y in range(0 if c == a else n):
                gap, before = abs(own - Z[c, y]), least[y]
                r = (1 - gap) * (gap <= radius)
                weakest[y] += (c - weakest[y]) * (r < before)
                least[y], second[y] = min(before, r), min(second[y], max(before, r))
        for y in range(n):
            if second[y] > 0:
                b, w = int(weakest[y]), which[y]
                related[a, w] = max(related[a, w], least[y])
                related[b, w], touched[b] = max(related[b, w], second[y]), True
        for v in range(2 * V):
            bounds[v], base[v] = v < V, 0
        for k in range(a, a + m):  # relation a first: the others start from its bounds
            b = k % m
            if touched[b]:
                touched[b] = False
                _tighten(bounds, related[b], G)
                for v in range(2 * V):
                    sums[b, v] += bounds[v] - base[v]
                    bounds[v] = base[v] = bounds[v] if b == a else base[v]


@jit(fastmath={"nnan", "nsz"})
def _tighten(bounds: Array, related: Array, G: Array) -> None:
    """Take in min_w max(1 − related[w], G[w, v]) and max_w min(related[w], G[w, v]) for each v.

    G falls with the distance from w to v. So w matters to the maximum only as far as the next value
    that is as strong, and to the minimum only if one side has no stronger. `related` is cleared.
    """
    V = len(G)
    for first, step in ((0, 1), (V - 1, -1)):
        strongest = 0.0
        for w in range(first, first + step * V, step):
            strength, v = related[w], w
            while strength and 0 <= v < V and G[w, v] > 0 and (v == w or related[v] < strength):
                bounds[V + v] = max(bounds[V + v], min(strength, G[w, v]))
                v += step
            if strength > strongest:
                strongest = strength
                for v in range(V):
                    bounds[v] = min(bounds[v], max(1 - strength, G[w, v]))
    related[:] = 0
