"""The ways to read the paper's experiment, which does not say whether the label was scored."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from irvis.study.outlier.experiment import compare
from irvis.study.outlier.results import LABEL_FREE, WITH_LABEL, Comparison

INFERRED = "inferred"  # OF with the label, and the other methods without it


def readings(
    sets: Iterable[str], methods: Mapping[str, Any] | None = None, **options: Any
) -> dict[str, Comparison]:
    """`irvis.compare` under the three readings: label-free, inferred and with label."""
    free, labelled = (
        compare(methods, list(sets), with_label=label, progress=False, **options)
        for label in (False, True)
    )
    scores = free.rankings["scores"].mask(
        free.rankings["method"] == "OF", labelled.rankings["scores"]
    )
    inferred = Comparison(
        free.rankings.assign(scores=scores), free.settings | {"reading": INFERRED}
    )
    return {LABEL_FREE: free, INFERRED: inferred, WITH_LABEL: labelled}


def tidy(results: Mapping[str, Comparison]) -> pd.DataFrame:
    """The runs of all readings in one table."""
    runs = [result.runs.assign(reading=reading) for reading, result in results.items()]
    return pd.concat(runs, ignore_index=True)
