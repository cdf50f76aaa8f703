"""The form in which notebook 4's exact matches are saved, and shown without their data."""

import pandas as pd
import pytest

from irvis.study import published
from irvis.study.outlier.stored_matches import COUNTS, matches_frame, stored_table


def test_a_methods_counts_are_saved_as_one_text_beside_its_auc():
    counts = {"hcv": pd.DataFrame({"KNN": [9, 18], "DB": [9, 16]})}
    aucs = pd.DataFrame({"KNN": [0.9, None], "DB": [0.8, None]}, index=["hcv", "csm"])
    assert matches_frame(counts, aucs).to_dict("index") == {
        ("hcv", "KNN"): {COUNTS: "9 18", "AUC": 0.9},
        ("hcv", "DB"): {COUNTS: "9 16", "AUC": 0.8},
    }


@pytest.mark.parametrize("name", ["outlier-exact", "outlier-controls", "outlier-settings"])
def test_a_stored_table_says_that_it_was_not_computed_and_names_its_file(name):
    table = stored_table(name)
    assert "not computed in this run" in table.caption
    assert f"data/results/{name}.csv" in table.caption
    assert "seed" not in table.cells


def test_the_stored_matches_are_the_published_numbers():
    cells = stored_table("outlier-exact").cells
    assert len(cells) == 10
    for dataset, method, counts, auc in cells.itertuples():
        published_counts = published.detection_counts()[dataset][method]
        assert list(map(int, counts.split())) == list(published_counts)
        assert float(auc) == published.auc().loc[dataset, method]
