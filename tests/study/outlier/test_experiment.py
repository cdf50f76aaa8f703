import os
import random
import shutil
import subprocess
from dataclasses import replace
from unittest.mock import Mock

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import BaseEstimator
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import irvis
from irvis.study import datasets
from irvis.study.download import Unavailable
from irvis.study.outlier import baselines, methods, ranking, replication, users_methods

pytestmark = pytest.mark.filterwarnings("ignore:.*no better than guessing")  # as our probes are
rng = np.random.default_rng(0)
TRUTH = np.arange(120) < 4
X = rng.normal(size=(120, 4)) + 12 * TRUTH[:, None] * rng.choice([-1, 1], (120, 4))
PLAIN = {"plain": (X, TRUTH)}


def compare(mine=None, sets=PLAIN, **options):
    return irvis.compare(mine, sets, **{"repeats": 2, "progress": False} | options)


def size(table):
    return table.abs().mean(axis=1)


def imputed(*steps):
    return make_pipeline(SimpleImputer(), *steps)


def test_every_kind_of_method_gets_the_right_sign_and_stays_unfitted():
    forest = IsolationForest(n_estimators=20)
    kinds = {
        "function": size,
        "forest": forest,
        "ours": irvis.OutlierFactor(),
        "LOF": imputed(LocalOutlierFactor()),
        "novelty": imputed(make_pipeline(StandardScaler(), LocalOutlierFactor(novelty=True))),
        "envelope": imputed(EllipticEnvelope()),
    }
    kinds["density"] = imputed(GaussianMixture())
    first, again = compare(kinds, beside=[]), compare({"forest": forest}, beside=[])
    assert (first.auc() > 0.95).all(axis=None)
    assert not hasattr(forest, "estimators_")
    assert forest.random_state is None
    np.testing.assert_array_equal(
        *(r.at(method="forest").rankings["scores"][0] for r in (first, again))
    )


def test_pyod_detectors_get_the_right_sign():
    ecod = pytest.importorskip("pyod.models.ecod").ECOD()
    result = compare({"alone": ecod, "piped": imputed(ecod)}, missing_rate=0, beside=[])
    assert (result.auc() > 0.95).all(axis=None)


def test_all_methods_see_the_same_raw_gaps_and_no_label():
    seen = {"a": [], "b": []}

    def spy(name):
        def score(table):
            seen[name].append(table.copy())
            table.iloc[:] = 0
            return np.zeros(len(table))

        return score

    mine = {"a": spy("a"), "b": spy("b"), "factor": lambda t: irvis.outlier_factor(t, 0.18)}
    result = compare(mine, "glass", missing_rate=[0.05, 0.1], beside=["OF"])
    assert all(a.equals(b) for a, b in zip(*seen.values(), strict=True))
    few, other, more = (table.isna().to_numpy() for table in seen["a"][:3])
    assert 0 < few.sum() < more.sum()
    assert more[few].all()
    assert (few != other).any()
    assert list(seen["a"][0]) == list(datasets.load_dataset("glass").X)
    assert result.at(method="OF").runs["auc"].equals(result.at(method="factor").runs["auc"])


def test_label_free_scores_cannot_see_the_labels(monkeypatch):
    def scores():
        return [compare({}, "glass", with_label=w).rankings["scores"] for w in (False, True)]

    before, data = scores(), datasets.load_dataset("glass")
    shuffled = pd.Series(rng.permutation(data.y), name=data.y.name)
    monkeypatch.setattr(datasets, "load_dataset", lambda _: replace(data, y=shuffled))
    free, labelled = (list(map(np.array_equal, *p)) for p in zip(before, scores(), strict=True))
    assert all(free)
    assert not any(labelled)


def test_an_edited_data_set_does_not_pass_for_the_papers():
    glass = irvis.load_dataset("glass")
    glass.X.loc[0, "Na"] = 99
    with pytest.raises(ValueError, match="'glass' was edited"):
        compare({}, glass)


def test_a_loaded_data_set_runs_without_its_file(monkeypatch):
    glass = irvis.load_dataset("glass")
    monkeypatch.setattr(datasets, "locate", Mock(side_effect=Unavailable("gone")))
    assert compare({}, glass, beside="KNN", repeats=1).datasets == ["glass"]


def test_the_documented_coding_of_text_gives_the_studys_factors():
    X = irvis.load_dataset("computer-hardware").X
    text = X.select_dtypes(exclude="number")
    X[text.columns] = text.rank(method="dense")
    result = compare({}, "computer-hardware", beside="OF", lam=0.2, missing_rate=0, repeats=1)
    assert_allclose(irvis.outlier_factor(X, 0.2), result.rankings["scores"][0])


def test_the_label_does_not_take_a_features_name():
    X = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=[1, 2, 3])
    sets = {"numbered": (X, np.arange(30) < 3)}
    label = {"label": lambda table: table[4] + table[3].fillna(0) / 10}
    assert compare(label, sets, beside=[], with_label=True, repeats=1).auc().squeeze() == 1


def test_a_result_takes_any_value_of_its_runs_and_any_statistic():
    result = compare({}, "glass", beside="KNN", repeats=2)
    assert list(result.at(auc=result.runs["auc"][1]).runs["repeat"]) == [1]
    assert len(result.at(repeat={0, 1}).runs) == 2
    assert result.scores(statistic="count").squeeze() == 2
    with pytest.raises(ValueError, match="measure must be .*auc.*, not 'median'"):
        result.scores("median")
    with pytest.raises(ValueError, match="alpha must be between 0 and 1"):
        result.friedman(alpha=5)


def test_each_set_has_its_own_rate_unless_one_is_given(tmp_path):
    sets, gaps = ["glass", "winequality-red", PLAIN], {"gaps": lambda t: t.isna().mean(axis=1)}
    result = compare(gaps, sets, beside=["KNN (original)"], repeats=1)
    runs = result.at(method="gaps").rankings
    assert list(runs["missing_rate"]) == [0.04, 0, 0.02]
    assert list(runs["scores"].map(np.mean)) == pytest.approx([0.04, 0, 0.02], abs=1e-3)
    assert result.auc().shape == (3, 2)
    assert "glass" in repr(result)
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "auc.csv")) == 6
    assert len(pd.read_csv(tmp_path / "tests.csv")) == 2
    given = compare(gaps, sets, beside=[], missing_rate=0.1).rankings
    assert list(given["scores"].map(np.mean)) == pytest.approx([0.1] * 6, abs=1e-3)
    assert list(given["missing_share"]) == pytest.approx([0.1] * 6, abs=1e-3)


def test_a_changed_method_gives_new_scores():
    sign = [1]
    method = {"Mine": lambda table: sign[0] * size(table)}
    assert compare(method).auc().loc["plain", "Mine"] == 1
    sign[0] = -1
    with pytest.warns(UserWarning, match="'Mine'.*backwards"):
        assert compare(method).auc().loc["plain", "Mine"] == 0


@pytest.mark.parametrize("method", [LocalOutlierFactor(), lambda t: t.to_numpy().sum(axis=1)])
def test_a_method_that_cannot_take_gaps_is_shown_an_imputer(method):
    with pytest.raises(ValueError, match=r"(?s)'Mine'.*cannot take.*SimpleImputer"):
        compare({"Mine": method})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mine": {"Mine": lambda t: t}}, "shape"),
        ({"mine": {"Mine": lambda t: 1 / 0}}, "'Mine'.*ZeroDivisionError"),
        ({"mine": {"Mine": IsolationForest}}, "instance"),
        ({"mine": {"Mine": RandomForestClassifier()}}, "outlier detector"),
        ({"mine": {"KNN": size}}, "another name"),
        ({"sets": ["glas"]}, "no data set 'glas'"),
        ({"sets": {"s": (X, np.where(TRUTH, -1, 1))}}, "is_outlier must hold"),
        ({"sets": {"s": (X, TRUTH[1:])}}, r"120 rows, but labels of shape .119"),
        ({"sets": {"s": (X[:, :2], TRUTH)}}, "3 columns"),
        ({"sets": {"s": (np.tile(X, (50, 1)), np.tile(TRUTH, 50))}}, "at most 5,000"),
        ({"sets": {"s": (pd.DataFrame(X), pd.Series(TRUTH)[::-1])}}, "different orders"),
        ({"sets": (X, TRUTH)}, "no data set array"),
        ({"sets": {"s": (X, TRUTH, "more")}}, "must be a pair"),
        ({"sets": {"s": pd.DataFrame(X)}}, "must be a pair"),
        ({"sets": {"s": (X, np.where(TRUTH, 1, np.nan))}}, "without gaps"),
        ({"beside": {"KNN": {"K": 20}}}, r"no setting 'K'.*takes \['k'\]"),
        ({"beside": {"KNN": {"k": -1}}}, "k must be at least 1"),
        ({"beside": {"KNN": 20}}, "settings such as"),
        ({"beside": {"KNN": {"k": [5, 20]}}}, "at least two"),
        ({"mine": {"Mine": []}}, "empty list"),
        ({"gaps": "mnar"}, "^gaps must be MCAR or MAR or MNAR or outliers, not 'mnar'"),
        ({"gaps": "MAR", "missing_rate": 0.8}, "keeps a column whole"),
        ({"gaps": lambda X, rate, rng: rng.random(X.shape) < rate}, "For a mask"),
        ({"gaps": lambda X, rate, rng: X + 1}, "values that it gets"),
        (
            {"mine": {"Mine": size}, "sets": {"s": (pd.DataFrame(X).assign(t="a"), TRUTH)}},
            "text: t",
        ),
        ({"lam": [0.1, 2]}, "lam must"),
        ({"repeats": 0}, "repeats must"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        compare(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": IsolationForest()}, "Give your methods names"),
        ({"methods": [size]}, "Give your methods names"),
        ({"methods": X}, "Give your methods names"),
        ({"methods": {1: size}}, "Give your methods names"),
        ({"datasets": IsolationForest()}, "There is no data set IsolationForest"),
        ({"datasets": pd.DataFrame(X)}, "There is no data set"),
        ({"datasets": []}, "There is no data set to run on"),
        ({"datasets": {"s": (size, TRUTH)}}, "Data set 's': "),
        ({"datasets": {"s": (X, None)}}, "Data set 's': there are 120 rows"),
        ({"lam": None}, "lam must be a number, not None"),
        ({"lam": "0.1"}, "lam must be a number"),
        ({"lam": []}, "lam must be one value or a list"),
        ({"missing_rate": [None, 0.1]}, "missing_rate must be a number, not None"),
        ({"missing_rate": 10}, "missing_rate must be between 0 and 0.9"),
        ({"repeats": 2.5}, "repeats must be a whole number"),
        ({"seed": None}, "seed must be a whole number"),
        ({"beside": IsolationForest()}, r"beside names IsolationForest\(\), but"),
        ({"beside": [["KNN"]]}, r"beside names \['KNN'\], but"),
        ({"beside": {"KNN": {1: 5}}}, "Give KNN settings such as"),
        ({"beside": {"KNN": {"k": []}}}, "'KNN' has an empty list"),
        ({"beside": []}, "There is no method to run"),
        ({"with_label": "no"}, "with_label must be True or False"),
        ({"gaps": []}, "gaps must be one value or a list"),
        ({"gaps": 0.1}, "gaps must be MCAR or"),
        ({"gaps": lambda values: values}, r"gaps must be a function of \(values, rate, rng\)"),
        ({"errors": None}, "errors must be warn or raise"),
        ({"progress": None}, "progress must be True or False, not None"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(arguments, message):
    with pytest.raises((ValueError, TypeError), match=f"^{message}"):
        irvis.compare(**{"datasets": PLAIN} | arguments)


def test_numpys_values_do_as_well_as_pythons():
    plain = {"with_label": True, "progress": False, "repeats": 1, "lam": 0.5, "gaps": ["MAR"]}
    numpys = {name: np.array(value)[()] for name, value in plain.items()}
    expected = compare(beside="OF", **plain)
    found = compare(beside="OF", **numpys)
    assert found.settings == expected.settings
    assert_allclose(found.rankings["scores"][0], expected.rankings["scores"][0])


def test_an_own_table_keeps_its_text_and_loses_cells_up_to_the_rate():
    table = pd.DataFrame(X, columns=list("abcd")).assign(kind=np.where(X[:, 0] > 0, "up", "down"))
    table.iloc[10:40, 0], table.index = np.nan, table.index + 500
    mine = {"text": lambda t: t["kind"].str.len().fillna(0), "gaps": lambda t: t.isna().sum(axis=1)}
    labels = pd.Series(TRUTH, table.index)
    result = compare(mine, {"s": (table, labels)}, missing_rate=[0.02, 0.2])
    lengths = result.at(missing_rate=0.02, method="text").rankings["scores"][0]
    np.testing.assert_array_equal(lengths, table["kind"].str.len())
    assert list(result.runs["missing_share"].unique()) == [0.05, 0.2]
    gaps = result.at(method="gaps", repeat=0).rankings["scores"].map(sum)
    assert gaps.tolist() == [30, 0.2 * table.size]


def test_an_absent_set_is_named_and_the_rest_run(monkeypatch):
    def locate(name, locate=datasets.locate):
        if name == "hcv":
            raise Unavailable("offline")
        return locate(name)

    monkeypatch.setattr(datasets, "locate", locate)
    with pytest.warns(UserWarning, match="hcv"):
        assert compare({}, ["hcv", "glass"], beside=["KNN"]).datasets == ["glass"]


def test_a_class_of_ones_own_needs_only_fit_and_its_scores():
    class Mine:
        def fit(self, table):
            self.decision_scores_ = size(table)

    result = compare({"Mine": Mine()}, lam=np.arange(0.1, 0.35, 0.1), beside=[])
    assert result.at(lam=0.3).auc().loc["plain", "Mine"] == 1
    assert "no test" in result.at(lam=0.3).figure(6).get_suptitle()


def test_no_score_is_served_for_other_code(monkeypatch):
    def scores():
        return compare(beside="KNN").rankings["scores"][0]

    before = scores()
    with monkeypatch.context() as patch:
        patch.setattr(baselines.knn, "__defaults__", (1,))
        assert (scores() < before).all()
    np.testing.assert_array_equal(scores(), before)


def test_runs_that_must_agree_are_computed_once(monkeypatch):
    knn = Mock(wraps=baselines.knn)
    monkeypatch.setattr(methods.PAPERS_METHODS["KNN"], "function", knn)
    assert len(compare(beside="KNN", lam=[0.1, 0.2], missing_rate=[0, 0.1]).runs) == 8
    assert knn.call_count == 4  # one to compile, one without gaps, and two draws of them


BASELINE_NAMES = ["[a]_b & 5% $x^$ #{\\~", "_λ=½ é", "=SUM(A1)", "Δ-LOF k≤5 a<b"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = compare(
        dict.fromkeys(BASELINE_NAMES, size), ["glass", {"*a/b_$": (X, TRUTH)}], lam=[0.1, 0.3]
    )
    folder = tmp_path_factory.mktemp("saved")
    result.save(folder)
    return result, folder


def test_the_saved_files_hold_numbers_with_their_parameters(saved):
    result, folder = saved
    levels = ["dataset", "method", "lam", "missing_rate", "repeat"]
    assert list(result.runs)[:5] == levels
    assert len(result.runs) == 96
    words = {"dataset", "method", "against", "reading", "gaps"}
    for file in folder.glob("*.csv"):
        frame = pd.read_csv(file)
        assert set(frame["lam"]) == {0.1, 0.3}
        assert "'=SUM(A1)" in set(frame["method"])
        assert set(frame.select_dtypes(exclude=["number", bool])) <= words
    auc = pd.read_csv(folder / "auc.csv").set_index(["lam", "dataset", "method"])["auc"]
    assert auc[0.3, "glass", "OF"] == pytest.approx(result.at(lam=0.3).auc().loc["glass", "OF"])
    for number in (3, 5, 6):
        pdf = (folder / f"fig{number}.pdf").read_bytes()
        assert b"/Count 2" in pdf
        assert b"/Subtype /Image" not in pdf
    with pytest.raises(ValueError, match="Choose one lam"):
        result.auc()


def test_winners_are_bold_and_names_stay_text(saved):
    form = saved[0].at(lam=0.1, method=["OF", "KNN"]).auc_table()
    auc = saved[0].at(lam=0.1).auc().loc["glass", ["OF", "KNN"]]
    assert f"<b>{auc.max():.3f} (1)</b>" in form._repr_html_()
    assert f"<td>{auc.min():.3f} (2)</td>" in form._repr_html_()
    assert "&amp;" in saved[0].at(lam=0.1).auc_table()._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(saved):
    subprocess.run(["pdflatex", "-halt-on-error", "tables.tex"], cwd=saved[1], check=True)
    assert (saved[1] / "tables.pdf").stat().st_size > 10_000


@pytest.mark.parametrize(
    "returned",
    [
        lambda t: t[[0]].abs().sort_values(0),
        lambda t: t[0].abs().sort_values(),
        lambda t: t.abs().groupby(t[1] + 100).max()[0],
        lambda t: size(t).set_axis(t.index + 1),
    ],
)
def test_scores_under_another_index_are_refused(returned):
    with pytest.raises(ValueError, match="'Mine'.*another index than X"):
        compare({"Mine": returned}, missing_rate=0)


@pytest.mark.parametrize("kind", [pd.Series, pd.DataFrame])
def test_labels_follow_the_same_rule(kind):
    table, labels = pd.DataFrame(X, index=np.arange(120) * 2), kind(TRUTH, np.arange(120) * 2)
    mine = {"Mine": lambda t: kind(size(t))}
    assert compare(mine, {"s": (table, labels)}, beside=[]).auc().loc["s", "Mine"] == 1
    for wrong in labels.sample(frac=1, random_state=0), labels.reset_index(drop=True):
        with pytest.raises(ValueError, match="'s'.*another index than X"):
            compare(mine, {"s": (table, wrong)})


@pytest.mark.parametrize("scores", ["decision_function", "score_samples"])
def test_the_sign_of_a_class_of_ones_own_is_never_guessed(scores):
    parts = {"fit": lambda self, t: self, scores: lambda self, t: size(t)}
    with pytest.raises(ValueError, match="known sign.*decision_scores_"):
        compare({"Mine": type("Mine", (BaseEstimator,), parts)()})


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ({"mine": {"Mine": lambda t: size(t) > 3}}, "predictions"),
        ({"mine": {"Mine": lambda t: np.where(size(t) > 3, -1, 1)}}, "predictions"),
        ({"mine": {"Mine": lambda t: size(pd.DataFrame(X))}, "repeats": 30}, "shuffled rows"),
        ({"sets": {"s": (X, ~TRUTH)}}, "97% of a set's rows are outliers"),
        ({"sets": {"s": (np.c_[X, np.where(TRUTH, 9, np.arange(120) % 3)], TRUTH)}}, "4 alone"),
    ],
)
def test_a_likely_mistake_gets_a_warning(arguments, word):
    with pytest.warns(UserWarning, match=word):
        compare(**arguments, beside="KNN")


@pytest.mark.parametrize("values", [(1, 0), (2.0, 4.0), ("fraud", "fine"), ("fraud", None)])
def test_the_label_among_the_columns_is_refused_by_name(values):
    sets = {"s": (pd.DataFrame(X).assign(verdict=np.where(TRUTH, *values)), TRUTH)}
    with pytest.raises(ValueError, match="'s': column 'verdict' gives the labels away"):
        compare({}, sets)
    assert compare({}, sets, with_label=True, beside="KNN").auc().loc["s", "KNN"] > 0.9


def test_a_rows_position_and_index_say_nothing():
    cheats = {
        "position": lambda t: np.arange(len(t)),
        "index": lambda t: t.index,
        "shuffle": Shuffler(),
    }
    auc = compare(cheats, "glass", beside=[], repeats=30).auc()
    assert (abs(auc - 0.5) < 0.05).all(axis=None)
    truth = datasets.load_dataset("glass").is_outlier
    assert ranking.auc(np.arange(len(truth)), truth) == 1  # in the file's order


class Shuffler(BaseEstimator):
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, table):
        self.decision_scores_ = np.random.default_rng(self.random_state).permutation(len(table))


class Ensemble(BaseEstimator):
    def __init__(self, members):
        self.members = members

    def fit(self, table):
        for member in self.members:
            member.fit(table)
        first, second = (member.decision_scores_ for member in self.members)
        assert (first != second).any()
        self.decision_scores_ = first + second


def test_the_same_seed_gives_the_same_scores_and_leaves_the_generators_alone():
    mine = {
        "ensemble": Ensemble([Shuffler(), Shuffler()]),
        "numpy": lambda t: np.random.rand(len(t)),
        "python": lambda t: [random.random() for _ in t.index],
    }
    before = np.random.get_state()[1].copy(), random.getstate()
    a, b, c = (compare(mine, "glass", beside="CBLOF", seed=s).rankings.scores for s in (0, 0, 1))
    assert all(map(np.array_equal, a, b))
    assert not any(map(np.array_equal, a, c))
    assert (np.random.get_state()[1] == before[0]).all()
    assert random.getstate() == before[1]


def test_settings_reach_the_papers_methods():
    def run(beside, **options):
        return compare({}, missing_rate=0, beside=beside, **options)

    assert_allclose(run({"KNN": {"k": 20}}).rankings["scores"][0], baselines.knn(X, 20))
    assert_allclose(run("KNN").rankings["scores"][0], baselines.knn(X, 10))
    given = run({"OF": {"lam": 0.4}})
    assert_allclose(given.rankings["scores"][0], irvis.outlier_factor(X, 0.4))
    assert set(given.runs["candidate"]) == {"lam=0.4"}
    assert "λ" not in given.figure().axes[0].get_title()


def test_a_candidate_is_chosen_on_the_other_sets_alone():
    def shown_by(column):
        return rng.normal(size=(120, 4)) + 9 * np.outer(TRUTH, np.arange(4) == column), TRUTH

    sets = {"a": shown_by(0), "b": shown_by(0), "c": shown_by(0), "odd": shown_by(1)}
    result = compare({"Mine": [lambda t: t[1], lambda t: t[0]]}, sets, missing_rate=0, beside=[])
    assert set(result.runs["candidate"]) == {"#1"}
    assert len(result.runs) == 8
    assert result.auc().loc["odd", "Mine"] < 0.9
    assert result.auc().loc["a", "Mine"] == 1
    assert result.tried.query("dataset == 'odd' and not chosen")["auc"].eq(1).all()
    assert result.at(dataset="odd").auc().equals(result.auc().loc[["odd"]])


def test_a_failure_is_shown_and_loses_nothing_else(tmp_path):
    calls = iter(range(9))

    def brittle(table):
        return size(table) if next(calls) else 1 / 0

    with pytest.warns(UserWarning, match="'Brittle' failed on glass: ZeroDivisionError"):
        result = compare({"Brittle": brittle, "Sound": size}, ["glass", PLAIN], beside="KNN")
    assert result.runs["error"].str.contains("ZeroDiv").sum() == 1  # one repeat of two
    assert result.auc().isna().sum().to_dict() == {"KNN": 0, "Brittle": 1, "Sound": 0}
    summary = result.summary()
    assert summary["auc"].isna().equals(summary["failed"] == 1)
    assert np.isnan(result.p_values("Sound").loc["Brittle", ["mean gain", "corrected"]]).all()
    for table in result.found("glass"), result.roc("glass"), result.confusion().loc["glass"].T:
        assert table["Brittle"].isna().all()
        assert table["Sound"].notna().all()
    assert result.auc_table().cells.loc["glass", "Brittle"] == "failed (3)"
    assert "Brittle has failed runs" in result.figure(6).axes[0].get_title()
    assert "failed" in repr(result)
    assert set(result.summary_table("Brittle").cells["won–lost"]) == {""}
    with pytest.raises(ValueError, match="No run has dataset"):
        result.at(dataset=["plain", "Glass"])
    result.save(tmp_path)
    assert "nan" not in (tmp_path / "tables.tex").read_text("utf-8")


def failing_on_glass(table):
    if len(table) != 120:
        raise OSError("no route to http://me:hunter2@proxy")
    return size(table)


def test_a_failed_run_gives_no_test_and_no_counts_and_its_text_is_not_saved(tmp_path):
    with pytest.warns(UserWarning, match="hunter2"):
        result = compare({"Mine": failing_on_glass}, ["glass", PLAIN], beside="KNN")
    assert np.isnan(result.friedman().p)
    assert "no test, as a run failed" in repr(result.friedman())
    for table in replication.counts(result, "glass"):
        assert table["Mine"].isna().all()
        assert table["KNN"].notna().all()
    for run in result.at(dataset="glass", method="Mine").rankings.itertuples():
        assert np.isnan(ranking.threshold(run.scores, run.truth))
    result.save(tmp_path)
    assert [file.name for file in tmp_path.iterdir() if b"hunter2" in file.read_bytes()] == []
    assert set(pd.read_csv(tmp_path / "runs.csv")["error"].dropna()) == {
        "the run failed with OSError"
    }


def test_a_failed_run_stops_a_notebook(monkeypatch):
    monkeypatch.setitem(
        methods.AVAILABLE_METHODS, "KNN", methods.PapersMethod(lambda X: X[:, 0] * np.nan)
    )
    with pytest.raises(ValueError, match="'KNN' failed on glass"):
        irvis.compare({}, "glass", beside=["OF", "KNN"], repeats=1, errors="raise")


def test_ctrl_c_stops_the_repetition_of_a_failure():
    errors = iter([ZeroDivisionError, KeyboardInterrupt])

    def method(table):
        raise next(errors)

    with pytest.raises(KeyboardInterrupt):
        compare({"Mine": method}, repeats=1, missing_rate=0, beside=[])


def test_a_lam_that_of_did_not_use_is_not_recorded(tmp_path):
    result = compare({}, beside={"OF": {"lam": 0.4}}, missing_rate=[0, 0.1])
    assert result.runs["lam"].isna().all()
    result.save(tmp_path)
    assert (tmp_path / "fig4.pdf").stat().st_size > 1000
    with pytest.raises(ValueError, match="not both"):
        compare({}, beside={"OF": {"lam": 0.4}}, lam=[0.1, 0.2])


def test_save_replaces_its_own_files_and_no_others(tmp_path):
    def contents():
        return {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    (tmp_path / "notes.csv").write_text("mine", "utf-8")
    compare(beside="KNN", missing_rate=[0, 0.1]).save(tmp_path)
    result = compare(beside="KNN")
    result.save(tmp_path)
    before = contents()
    assert before["notes.csv"] == b"mine"
    assert "fig4.pdf" not in before

    scaled = irvis.compare_scalers({}, "wine", repeats=1, beside="none", progress=False)
    with pytest.raises(ValueError, match="holds the results of irvis.compare;"):
        scaled.save(tmp_path)
    (tmp_path / "tables.tex").write_text("edited", "utf-8")
    with pytest.raises(ValueError, match="tables.tex would be overwritten"):
        result.save(tmp_path)
    assert contents() == before | {"tables.tex": b"edited"}


def test_a_candidate_that_fails_elsewhere_is_not_chosen():
    def picky(table):
        return size(table) if len(table) == 120 else 1 / 0

    with pytest.warns(UserWarning, match="failed on glass"):
        result = compare({"Mine": [picky, size]}, ["glass", PLAIN], beside=[])
    assert set(result.at(dataset="plain").runs["candidate"]) == {"#1"}


def test_the_figure_of_rates_has_a_panel_for_each_kind_of_gap(tmp_path):
    result = compare({"Mine": size}, gaps=["MAR", "MNAR"], missing_rate=[0.2, 0.1], beside="KNN")
    panels = result.figure(4).axes
    assert [ax.get_title() for ax in panels] == ["MAR", "MNAR"]
    means = [result.at(gaps="MNAR", missing_rate=r).summary()["auc"]["KNN"] for r in (0.1, 0.2)]
    assert_allclose(panels[1].lines[0].get_xydata(), np.c_[[0.1, 0.2], means])
    assert (result.runs["seconds"] > 0).all()
    with pytest.raises(ValueError, match="Choose one gaps"):
        result.at(missing_rate=0.1).summary()
    with pytest.raises(ValueError, match="several missing rates"):
        result.at(missing_rate=0.1).figure(4)
    result.save(tmp_path)
    assert (tmp_path / "fig4.pdf").exists()
    assert len(pd.read_csv(tmp_path / "p-values.csv")) == 4


def test_a_slow_first_run_does_not_count_as_the_methods_time(monkeypatch):
    starts_and_ends = [0, 50, 50, 51, 51, 52]
    monkeypatch.setattr(users_methods, "perf_counter", Mock(side_effect=starts_and_ends))
    result = compare({"Mine": size}, beside=[], repeats=3)
    assert result.summary()["seconds"].item() == 1


def test_many_methods_have_distinct_lines():
    lines = compare({f"m{i}": size for i in range(20)}, repeats=1).figure(5).axes[0].lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == 28


@pytest.mark.slow
@pytest.mark.parametrize("config", [{"backend": "loky", "n_jobs": 2}, {"n_jobs": 2}])
def test_joblibs_settings_send_every_method_to_other_processes(config, monkeypatch):
    monkeypatch.setitem(
        methods.AVAILABLE_METHODS, "KNN", methods.PapersMethod(lambda X: X[:, 0] * 0 + os.getpid())
    )
    mine = {"Mine": lambda table: np.full(len(table), os.getpid())}
    with joblib.parallel_config(**config):
        scores = compare(mine, beside="KNN", missing_rate=0).rankings["scores"]
    assert os.getpid() not in np.concatenate(scores)


def test_one_method_on_one_set_is_saved_too(tmp_path):
    compare({"Mine": size}, beside=[], repeats=1).save(tmp_path)
    assert pd.read_csv(tmp_path / "tests.csv")["f"].isna().all()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_scores(monkeypatch):
    distributed = pytest.importorskip("distributed")
    mine = {"Mine": lambda table: table.abs().mean(axis=1)}
    local = compare(mine, "glass").rankings["scores"]
    options = {
        "n_workers": 1,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        with distributed.Client(cluster), joblib.parallel_config("dask"):
            remote = compare(mine, "glass", beside=[]).rankings["scores"]
        assert all(map(np.array_equal, local[8::9], remote))
        before = cluster.scheduler.n_tasks
        assert before > 0
        monkeypatch.setenv("IRVIS_DASK", cluster.scheduler_address)
        remote = compare(mine, "glass").rankings["scores"]
        assert all(map(np.array_equal, local, remote))
        assert cluster.scheduler.n_tasks > before
