"""All the runs by which notebook 5 judges the paper's Tables 5 to 16, and a digest of its verdicts.

A *table of counts* has a row for each number k of top rows, and a column for each method. A cell
is the number of outliers among that method's top k rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from irvis.study import published
from irvis.study.evidence import Evidence
from irvis.study.outlier.methods import REPRODUCED
from irvis.study.outlier.replication import (
    at_each_lam,
    counts,
    has_recovered_baselines,
    replace_factor_column,
    run_with_label,
    settings_of,
)
from irvis.study.outlier.results import DetectorComparison

#: A list of tables of counts for each of the paper's data sets. It is empty for one not run.
Counts = dict[str, list[pd.DataFrame]]


@dataclass(frozen=True)
class CountRuns:
    """Tables of counts from one experiment and from its variants, by data set.

    Attributes
    ----------
    settings : str
        The experiment's parameters, in words for a caption.
    ours : dict
        The experiment's own tables, one for each repeat, of OF and the recovered baselines.
    at_lam : dict
        For each λ that we try, the same tables with OF run at that λ.
    nothing_removed : dict
        OF's table at each λ with no cell removed, if the data set has missing values of its own.
    with_label : dict
        One table of OF and the exactly recovered baselines, with the label as a further column.
    """

    settings: str
    ours: Counts
    at_lam: dict[float, Counts]
    nothing_removed: Counts
    with_label: Counts


def count_runs(
    result: DetectorComparison, experiment: dict[str, Any], lams: Sequence[float]
) -> CountRuns:
    """Run the variants of an experiment, and return their counts together with its own.

    `result` is what `compare` returned for the options in `experiment`. If it lacks one of the
    recovered baselines, all the tables have OF alone. `lams` are the values of λ to try.
    """
    names = list(result.datasets)
    methods = ["OF", *REPRODUCED] if has_recovered_baselines(result) else ["OF"]
    ours = _all_counts(result.at(method=methods))

    at_lam = {}
    for lam, of_alone in at_each_lam(names, experiment, lams).items():
        of_counts = _all_counts(of_alone)
        at_lam[lam] = {name: replace_factor_column(ours[name], of_counts[name]) for name in ours}

    without_removal = experiment | {"repeats": 1, "missing_rate": 0}
    nothing_removed: Counts = {name: [] for name in ours}
    has_missing_values = published.sets()["has_gaps"]
    incomplete = [name for name in names if has_missing_values[name]]
    if incomplete:
        for of_alone in at_each_lam(incomplete, without_removal, lams).values():
            for name in incomplete:
                nothing_removed[name] += counts(of_alone, name)

    with_label = _all_counts(run_with_label(result, experiment))
    return CountRuns(settings_of(result), ours, at_lam, nothing_removed, with_label)


def _all_counts(result: DetectorComparison) -> Counts:
    return {name: counts(result, name) for name in published.detection_counts()}


def verdicts_by_dataset(verdicts: Mapping[tuple[str, str], Evidence]) -> pd.DataFrame:
    """Return verdicts, given by (data set, methods), as text with one row for each data set.

    The last column says how far a single repeat of OF typically lies from our mean.
    """
    rows: dict[str, dict[str, str]] = {}
    for (name, methods), evidence in verdicts.items():
        rows.setdefault(name, {})[methods] = f"{evidence.verdict}: {evidence.ours}"
    table = pd.DataFrame.from_dict(rows, orient="index").reindex(list(rows))
    spreads = [verdicts[name, "OF"].spread for name in rows]
    table["distance of one of our own draws, for OF"] = spreads
    return table.rename_axis("dataset")
