"""The ways to read the paper's experiment, which does not say whether the label was scored."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from irvis.study.outlier.experiment import compare
from irvis.study.outlier.results import Comparison

WITH_LABEL, LABEL_FREE = "with label", "label-free"


def readings(
    sets: Iterable[str], methods: Mapping[str, Any] | None = None, **options: Any
) -> dict[str, Comparison]:
    """`irvis.compare` with the decision column among the attributes, and without it."""
    return {
        reading: compare(methods, sets, with_label=reading == WITH_LABEL, progress=False, **options)
        for reading in (WITH_LABEL, LABEL_FREE)
    }


def tidy(results: Mapping[str, Comparison]) -> pd.DataFrame:
    """The runs of all readings in one table."""
    runs = [result.runs.assign(reading=reading) for reading, result in results.items()]
    return pd.concat(runs, ignore_index=True)
