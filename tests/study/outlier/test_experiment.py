import shutil
import subprocess
from dataclasses import replace
from unittest.mock import Mock

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import irvis
from irvis.study import datasets
from irvis.study.download import Unavailable
from irvis.study.outlier import baselines, methods

rng = np.random.default_rng(0)
TRUTH = np.arange(120) < 4
X = rng.normal(size=(120, 4)) + 12 * TRUTH[:, None] * rng.choice([-1, 1], (120, 4))
PLAIN = {"plain": (X, TRUTH)}


def compare(own=None, sets=PLAIN, **options):
    return irvis.compare(own, sets, **{"repeats": 2, "progress": False} | options)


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
    first, again = compare(kinds, beside=[]), compare({"forest": forest}, beside=[])
    assert (first.auc() > 0.95).all(axis=None) and not hasattr(forest, "estimators_")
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

    own = {"a": spy("a"), "b": spy("b"), "factor": lambda t: irvis.outlier_factor(t, 0.18)}
    result = compare(own, "glass", missing_rate=[0.05, 0.1], beside=["OF"])
    assert all(a.equals(b) for a, b in zip(*seen.values(), strict=True))
    few, other, more = (table.isna().to_numpy() for table in seen["a"][:3])
    assert 0 < few.sum() < more.sum() and more[few].all() and (few != other).any()
    assert list(seen["a"][0]) == list(datasets.load("glass").X)
    assert result.at(method="OF").runs["auc"].equals(result.at(method="factor").runs["auc"])


def test_label_free_scores_cannot_see_the_labels(monkeypatch):
    def scores():
        return [compare({}, "glass", with_label=w).rankings["scores"] for w in (False, True)]

    before, data = scores(), datasets.load("glass")
    table = data.table.assign(**{data.entry.target: rng.permutation(data.y)})
    monkeypatch.setattr(datasets, "load_all", lambda _: {"glass": replace(data, table=table)})
    free, labelled = (list(map(np.array_equal, *p)) for p in zip(before, scores(), strict=True))
    assert all(free) and not any(labelled)


def test_each_set_has_its_own_rate_unless_one_is_given(tmp_path):
    sets, gaps = ["glass", "winequality-red", PLAIN], {"gaps": lambda t: t.isna().mean(axis=1)}
    result = compare(gaps, sets, beside=["KNN (original)"], repeats=1)
    runs = result.at(method="gaps").rankings
    assert list(runs["missing_rate"]) == [0.04, 0, 0.02]
    assert list(runs["scores"].map(np.mean)) == pytest.approx([0.04, 0, 0.02], abs=1e-3)
    assert result.auc().shape == (3, 2) and "glass" in repr(result)
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "auc.csv")) == 6
    assert len(pd.read_csv(tmp_path / "tests.csv")) == 2
    given = compare(gaps, "glass", beside=[], missing_rate=0.1).rankings["scores"][0]
    assert given.mean() == pytest.approx(0.1, abs=1e-3)


def test_a_changed_method_gives_new_scores():
    sign = [1]
    method = {"Mine": lambda table: sign[0] * size(table)}
    assert compare(method).auc().loc["plain", "Mine"] == 1
    sign[0] = -1
    assert compare(method).auc().loc["plain", "Mine"] == 0


@pytest.mark.parametrize("method", [LocalOutlierFactor(), lambda t: t.to_numpy().sum(axis=1)])
def test_a_method_that_cannot_take_gaps_is_shown_an_imputer(method):
    with pytest.raises(ValueError, match=r"(?s)'Mine'.*cannot take.*SimpleImputer"):
        compare({"Mine": method})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"own": {"Mine": lambda t: t}}, "shape"),
        ({"own": {"Mine": lambda t: 1 / 0}}, "'Mine'.*ZeroDivisionError"),
        ({"own": {"Mine": IsolationForest}}, "instance"),
        ({"own": {"Mine": RandomForestClassifier()}}, "outlier detector"),
        ({"own": {"KNN": size}}, "another name"),
        ({"sets": ["glas"]}, "no data set 'glas'"),
        ({"sets": {"s": (X, np.where(TRUTH, -1, 1))}}, "is_outlier must hold"),
        ({"sets": {"s": (X, TRUTH[1:])}}, "119 labels"),
        ({"sets": {"s": (X[:, :2], TRUTH)}}, "3 columns"),
        ({"sets": {"s": (np.tile(X, (50, 1)), np.tile(TRUTH, 50))}}, "at most 5,000"),
        ({"sets": {"s": (pd.DataFrame(X), pd.Series(TRUTH)[::-1])}}, "different orders"),
        ({"sets": (X, TRUTH)}, "no data set of type ndarray"),
        ({"own": {"Mine": size}, "sets": {"s": (pd.DataFrame(X).assign(t="a"), TRUTH)}}, "text: t"),
        ({"lam": [0.1, 2]}, "lam must"),
        ({"repeats": 0}, "repeats must"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        compare(**arguments)


def test_an_own_table_keeps_its_text_and_loses_cells_up_to_the_rate():
    table = pd.DataFrame(X, columns=list("abcd")).assign(kind=np.where(TRUTH, "rare", "usual"))
    table.iloc[10:40, 0], table.index = np.nan, table.index + 500
    own = {"text": lambda t: t["kind"].eq("rare"), "gaps": lambda t: t.isna().sum(axis=1)}
    labels = pd.Series(TRUTH, table.index)
    result = compare(own, {"s": (table, labels)}, missing_rate=[0.02, 0.2])
    assert result.at(missing_rate=0.02).auc().loc["s", "text"] == 1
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
    monkeypatch.setattr(methods.EIGHT["KNN"], "function", knn)
    assert len(compare(beside="KNN", lam=[0.1, 0.2], missing_rate=[0, 0.1]).runs) == 8
    assert knn.call_count == 3  # one without gaps, and two draws of them


NAMES = ["[a]_b & 5% $x^$ #{\\~", "_λ=½ é", "=SUM(A1)"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = compare(dict.fromkeys(NAMES, size), ["glass", {"*a/b_$": (X, TRUTH)}], lam=[0.1, 0.3])
    result.save(folder := tmp_path_factory.mktemp("saved"))
    return result, folder


def test_the_saved_files_hold_numbers_with_their_parameters(saved):
    result, folder = saved
    levels = ["dataset", "method", "lam", "missing_rate", "repeat"]
    assert list(result.runs) == [*levels, "auc", "average_precision"] and len(result.runs) == 88
    for file in folder.glob("*.csv"):
        frame = pd.read_csv(file)
        assert set(frame["lam"]) == {0.1, 0.3} and "'=SUM(A1)" in set(frame["method"])
        assert set(frame.select_dtypes(exclude=["number", bool])) <= {*levels[:2], "reading"}
    auc = pd.read_csv(folder / "auc.csv").set_index(["lam", "dataset", "method"])["auc"]
    assert auc[0.3, "glass", "OF"] == pytest.approx(result.at(lam=0.3).auc().loc["glass", "OF"])
    for number in (3, 5, 6):
        pdf = (folder / f"fig{number}.pdf").read_bytes()
        assert b"/Count 2" in pdf and b"/Subtype /Image" not in pdf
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


def test_one_method_on_one_set_is_saved_too(tmp_path):
    compare({"Mine": size}, beside=[], repeats=1).save(tmp_path)
    assert pd.read_csv(tmp_path / "tests.csv")["f"].isna().all()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_scores(monkeypatch):
    distributed = pytest.importorskip("distributed")
    mine = {"Mine": lambda table: table.abs().mean(axis=1)}
    local = compare(mine, "glass").rankings["scores"]
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        with distributed.Client(cluster), joblib.parallel_config("dask"):
            remote = compare(mine, "glass", beside=[]).rankings["scores"]
        assert all(map(np.array_equal, local[-2:], remote)) and (
            before := cluster.scheduler.n_tasks
        )
        monkeypatch.setenv("IRVIS_DASK", cluster.scheduler_address)
        remote = compare(mine, "glass").rankings["scores"]
        assert all(map(np.array_equal, local, remote)) and cluster.scheduler.n_tasks > before
