"""The numbers that the papers print."""

from functools import cache
from typing import Any

import pandas as pd

from irvis.paths import DATA


def numbers(name: str, **options: Any) -> pd.DataFrame:
    """data/published/<name>.csv, to compute with. `options` go to `read_csv`."""
    return pd.read_csv(DATA / "published" / f"{name}.csv", **options)


def read(name: str) -> pd.DataFrame:
    """The same table as text, so that each number keeps its printed digits."""
    return numbers(name, dtype=str, keep_default_na=False)


def table_1() -> pd.DataFrame:
    """The outlier paper's Table 1, on which Example 3.6 works."""
    return numbers("example", index_col="object", na_values="*")


def auc() -> pd.DataFrame:
    """The outlier paper's Table 18: a row per data set in Table 3's order, a column per method."""
    table = numbers("auc").pivot_table("auc", "dataset", "method", sort=False)
    return table.loc[sets().index].rename_axis(columns=None)


def found() -> dict[str, pd.DataFrame]:
    """The outlier paper's Tables 5 to 16: for each set, a row per depth and a column per method."""
    return {name: table.copy() for name, table in _found().items()}


@cache
def _found() -> dict[str, pd.DataFrame]:
    return {
        str(name): cells.pivot_table("found", "top_k", "method", sort=False)
        for name, cells in numbers("detection").groupby("dataset", sort=False)
    }


def sets() -> pd.DataFrame:
    """Table 3's numbers, with each set's μ, `has_gaps`, outliers, table number and panel."""
    table = numbers("datasets").set_index("dataset")
    return table.assign(outliers=table.eval("objects * outlier_pct / 100").round().astype(int))
