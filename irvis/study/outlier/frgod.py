"""FRGOD (Yuan et al., IEEE Transactions on Cybernetics 52(8), equations 7 to 13)."""

import numpy as np

from irvis.compiled import kernel


def fuzzy_rough_outlierness(Z: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Scores for a complete table on [0, 1]. Values of column a are related within radii[a]."""
    n, m = Z.shape
    if m < 3:
        raise ValueError(f"FRGOD needs at least three columns, not {m}")
    score = np.zeros(n)
    for a in range(m):
        values, which = np.unique(Z[:, a], return_inverse=True)
        gap = np.abs(Z[:, a, None] - values)
        G = np.where(gap <= radii[a], 1 - gap, 0)  # G[y, v]: how far y is in the granule of v
        lower, upper, low, up = np.zeros((4, m, len(values)))
        _approximate(np.ascontiguousarray(Z), radii, a, G, lower, upper, low, up)
        accuracy = lower / upper
        bracket = accuracy[a] + ((np.delete(accuracy, a, axis=0) + 1) / 2).sum(axis=0)
        p = G.mean(axis=0)
        score += ((1 - p * bracket / m) * (1 - np.cbrt(p)))[which]
    return score / m


@kernel()
def _approximate(
    Z: np.ndarray,
    radii: np.ndarray,
    a: int,
    G: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    low: np.ndarray,
    up: np.ndarray,
) -> None:
    """Sum the fuzzy approximations of each granule: row a drops a alone, row b drops b as well.

    A relation is a minimum over attributes, so dropping b changes it only where b is the weakest.
    Each pair of rows thus touches two relations, not m.
    """
    (n, m), V = Z.shape, G.shape[1]
    for u in range(n):
        low.fill(1.0)
        up.fill(0.0)
        for y in range(n):
            weakest, least, second = a, 1.0, 1.0
            for c in range(m):
                gap = abs(Z[u, c] - Z[y, c])
                r = 1.0 if c == a else 1 - gap if gap <= radii[c] else 0.0
                weakest = c if r < least else weakest
                least, second = min(least, r), min(second, max(least, r))
                if second == 0:
                    break
            for b, related in ((a, least), (weakest, second)):
                if related > 0:
                    for v in range(V):
                        low[b, v] = min(low[b, v], max(1 - related, G[y, v]))
                        up[b, v] = max(up[b, v], min(related, G[y, v]))
        for b in range(m):
            for v in range(V):
                lower[b, v] += min(low[b, v], low[a, v])
                upper[b, v] += max(up[b, v], up[a, v])
