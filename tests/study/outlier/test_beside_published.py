"""The paper's tables with our lines in them, and the runs and figures that are set beside them."""

import numpy as np
import pandas as pd
import pytest

import irvis
from irvis.plots.against_published import by_method
from irvis.study import published
from irvis.study.criteria import holds
from irvis.study.outlier import beside_published, replication
from irvis.study.outlier.beside_published import aucs_beside_published, counts_beside_published
from irvis.study.outlier.count_runs import count_runs, verdicts_by_dataset

NAMES = ["glass", "bone-marrow"]
EXPERIMENT = {"repeats": 2, "progress": False}


@pytest.fixture(scope="module")
def result():
    return irvis.compare({}, NAMES, **EXPERIMENT)


def plain(cells):
    return [cell.replace("\N{NO-BREAK SPACE}", " ") for cell in cells]


def test_a_published_line_of_counts_reads_as_in_the_paper(result):
    table = counts_beside_published(result, "glass")
    assert plain(table.cells.index[0]) == ["0.06 (5)", "published"]
    assert plain(table.cells.index[1]) == ["0.06 (5)", "ours"]
    assert plain(table.cells.iloc[0, :3]) == ["3 (33%)", "0 (0%)", "2 (22%)"]
    assert table.cells.columns[table.bold[0]].tolist() == ["OF", "FRGOD"]


def test_our_lines_hold_the_mean_counts_and_have_their_own_bold(result):
    table = counts_beside_published(result, "glass")
    means = replication.mean_counts(result)["glass"]
    shown = table.cells.iloc[1::2].map(lambda cell: float(cell.split()[0]))
    np.testing.assert_allclose(shown, means)
    np.testing.assert_array_equal(table.bold[1::2], means.eq(means.max(axis=1), axis=0))


def test_an_absent_data_set_shows_the_published_lines_and_says_why(result):
    table = counts_beside_published(result, "hcv")
    assert set(table.cells.index.get_level_values("source")) == {"published"}
    assert "did not include" in table.caption


@pytest.mark.parametrize(("missing_rate", "has_ticks"), [(0, True), (0.04, False)])
def test_a_tick_needs_an_equal_count_and_the_papers_own_input(monkeypatch, missing_rate, has_ticks):
    monkeypatch.setattr(beside_published, "RECONSTRUCTION", pd.Series({"glass": "exact"}))
    result = irvis.compare({}, "glass", missing_rate=missing_rate, repeats=1, progress=False)
    (ours,) = replication.counts(result, "glass")
    is_equal = ours.to_numpy() == published.detection_counts()["glass"].to_numpy()
    assert 0 < is_equal.sum() < is_equal.size

    ticked = counts_beside_published(result, "glass").cells.map(lambda cell: "✓" in cell).to_numpy()
    assert not ticked[::2].any()
    np.testing.assert_array_equal(ticked[1::2], is_equal & has_ticks)


def test_table_18_has_the_papers_order_ranks_and_average_ranks(result):
    table = aucs_beside_published(result)
    theirs = table.cells.xs("published", level="source")
    assert theirs.index[-3:].tolist() == ["blood-transfusion", "thoracic", "average rank"]
    assert plain(theirs.loc["glass"][:2]) == ["0.8713 (1)", "0.6813 (7)"]
    averages = ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"]
    assert theirs.loc["average rank"].tolist() == averages


def test_table_18_ranks_our_aucs_among_themselves(result):
    table = aucs_beside_published(result)
    bold = pd.DataFrame(table.bold, table.cells.index, table.cells.columns)
    assert bold.loc["glass", "ours"].idxmax() == result.auc().loc["glass"].idxmax()
    averages = table.cells.loc["average rank", "ours"].astype(float)
    np.testing.assert_allclose(averages, result.auc().rank(axis=1, ascending=False).mean())
    assert "only 2 of the 12" in table.caption


def test_tables_at_another_lam_equal_those_of_a_run_at_that_lam(result):
    other = irvis.compare({}, NAMES, lam=0.3, **EXPERIMENT)
    at_lam = replication.at_each_lam(NAMES, EXPERIMENT, [0.3])
    aucs = replication.aucs_at_each_lam(result, at_lam)[0.3]
    np.testing.assert_array_equal(aucs, replication.aucs_by_repeat(other))

    runs = count_runs(result, EXPERIMENT, replication.LAMS)
    expected = replication.counts(other, "glass")[1].drop(columns=["CBLOF", "FRGOD"])
    pd.testing.assert_frame_equal(runs.at_lam[0.3]["glass"][1], expected)
    assert len(runs.nothing_removed["bone-marrow"]) == len(replication.LAMS)
    assert runs.nothing_removed["glass"] == []  # it has no missing values of its own


def test_the_factors_curves_are_those_of_the_result(result):
    curves = replication.factor_curves(result)
    for name in NAMES:
        np.testing.assert_array_equal(curves[name], result.roc(name)["OF"])


def test_the_digest_has_a_row_for_each_data_set_in_order():
    verdicts = {("b", "OF"): holds(True), ("a", "OF"): holds(False), ("a", "DB"): holds(True)}
    table = verdicts_by_dataset(verdicts)
    assert table.index.tolist() == ["b", "a"]
    assert table.loc["a", "OF"] == "differs: the statement is false"


def test_the_grid_draws_every_published_count(result):
    counts = published.detection_counts()
    figure = by_method(replication.mean_counts(result), counts, "title", "k", "found")
    for ax, name in zip(figure.axes, NAMES, strict=True):
        (dots,) = ax.lines
        np.testing.assert_array_equal(dots.get_ydata(), counts[name].to_numpy().ravel(order="F"))
