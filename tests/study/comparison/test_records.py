import numpy as np
import pytest

from irvis.study.comparison.records import tabulate


@pytest.mark.parametrize("poor_score", [0.1, -1e9])  # R² has no lower bound
def test_any_score_on_the_other_sets_beats_a_failure(poor_score):
    scores = {("a", "#0"): np.nan, ("a", "#1"): poor_score, ("b", "#0"): 0.9, ("b", "#1"): 0.2}
    rows = [
        {"method": "Mine", "dataset": dataset, "candidate": candidate, "score": score, "error": ""}
        for (dataset, candidate), score in scores.items()
    ]
    chosen = tabulate(rows, "score", "warn").query("chosen").set_index("dataset")["candidate"]
    assert chosen.to_dict() == {"a": "#0", "b": "#1"}
