"""The numbers that the two papers publish, read from data/published/."""

from functools import cache

import pandas as pd

from irvis.paths import DATA


def numbers(name: str, **options: object) -> pd.DataFrame:
    """Return data/published/<name>.csv as numbers to compute with. `options` go to `read_csv`."""
    return pd.read_csv(DATA / "published" / f"{name}.csv", **options)


def read(name: str) -> pd.DataFrame:
    """Return data/published/<name>.csv as text, so that each number keeps its published digits."""
    return numbers(name, dtype=str, keep_default_na=False)


def table_1() -> pd.DataFrame:
    """Return the outlier paper's Table 1, the small table with missing values of Example 3.6."""
    return numbers("example", index_col="object", na_values="*")


def sets() -> pd.DataFrame:
    """Return the outlier paper's Table 3, which describes its data sets, with a row for each.

    Further columns give each one's threshold `mu`, whether it `has_gaps`, its number of
    `outliers`, and which of the paper's tables and figure panels show its results.
    """
    table = numbers("datasets").set_index("dataset")
    outliers = table["objects"] * table["outlier_pct"] / 100
    return table.assign(outliers=outliers.round().astype(int))


def auc() -> pd.DataFrame:
    """Return the AUCs of the outlier paper's Table 18: a row per data set, a column per method.

    The rows are in the order of Table 3.
    """
    table = numbers("auc").pivot_table("auc", index="dataset", columns="method", sort=False)
    return table.loc[sets().index].rename_axis(columns=None)


def detection_counts() -> dict[str, pd.DataFrame]:
    """Return the outlier paper's Tables 5 to 16, by data set.

    Each has a row per value of k and a column per method. A cell is the number of true outliers
    among the k rows that the method scores highest.
    """
    return {name: table.copy() for name, table in _detection_tables().items()}


@cache  # Notebooks call `found` in loops, and pivoting twelve tables is slow.
def _detection_tables() -> dict[str, pd.DataFrame]:
    return {
        str(name): cells.pivot_table("found", index="top_k", columns="method", sort=False)
        for name, cells in numbers("detection").groupby("dataset", sort=False)
    }
