import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.random_projection import GaussianRandomProjection

import irvis
from irvis.paths import RESULTS

X, Y = load_wine(return_X_y=True, as_frame=True)
DIABETES = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
BOTH = {"grapes": (X, Y), "diabetes": DIABETES}


def compare(mine=None, sets="wine", **options):
    defaults = {"folds": 2, "repeats": 1, "progress": False, "beside": "standard"}
    return irvis.compare_scalers(mine, sets, **defaults | options)


@pytest.mark.parametrize(
    ("name", "kind", "model", "metric"),
    [
        ("grapes", RepeatedStratifiedKFold, KNeighborsClassifier(3), "matthews_corrcoef"),
        ("diabetes", RepeatedKFold, KNeighborsRegressor(3), "r2"),
    ],
)
def test_the_scores_equal_a_scikit_learn_pipelines(name, kind, model, metric):
    X, y = BOTH[name]
    scalers = {
        "supervised": irvis.DTization(),
        "fewer columns": PCA(3, whiten=True),
        "by name": make_column_transformer((StandardScaler(), list(X)[2:])),
    }
    runs = compare(scalers, {name: (X, y)}, repeats=2, seed=4).runs
    order = np.random.default_rng(4).permutation(len(y))
    X, y, folds = X.iloc[order], y.iloc[order], kind(n_splits=2, n_repeats=2, random_state=4)
    for title, scaler in scalers.items():
        assert not hasattr(scaler, "n_features_in_")  # only copies were fitted
        expected = cross_val_score(make_pipeline(scaler, model), X, y, cv=folds, scoring=metric)
        assert_allclose(runs.loc[runs["method"] == title, "score"], expected)


def test_the_default_call_gives_notebook_13s_numbers():
    found = irvis.compare_scalers({}, ["wine", "possum"], progress=False).scores()
    saved = pd.read_csv(RESULTS / "dtization-comparison.csv")
    saved = saved.pivot_table("mean", "data set", "scaling").loc[["Wine", "Possum"]]
    assert list(found) == ["none", "min-max", "standard", "log", "robust", "DTization"]
    assert_allclose(found, saved[found.columns], atol=1e-7)


def test_a_scaler_sees_training_rows_alone_and_cannot_spoil_them():
    seen = []

    class Vandal(TransformerMixin, BaseEstimator):
        def fit(self, rows, y):
            seen.append(set(rows["id"]))
            y[:] = 0
            return self

        def transform(self, rows):
            seen.append(set(rows["id"]))
            rows.iloc[:] = 0
            return rows

    sets = {"s": (X.assign(id=range(len(X))), Y)}
    result = compare({"Vandal": Vandal(), "After": StandardScaler()}, sets)
    fitted, again, tested = seen[:3]
    assert fitted == again
    assert not fitted & tested
    assert len(fitted | tested) == len(X)
    scores = result.scores().loc["s"]
    assert scores["After"] == scores["standard"] > 0.9
    assert scores["Vandal"] == 0


def test_a_rows_position_says_nothing():
    position = FunctionTransformer(lambda rows: rows.index.to_numpy()[:, None])
    assert Y.is_monotonic_increasing
    assert abs(compare({"position": position}, BOTH).scores().loc["grapes", "position"]) < 0.15


def test_a_changed_scaler_gives_new_scores_and_a_random_one_repeats():
    factor = [1]
    mine = {
        "Mine": FunctionTransformer(lambda rows: rows * factor[0]),
        "Random": GaussianRandomProjection(2),
    }
    before = compare(mine).scores().loc["wine"]
    factor[0] = 0
    after = compare(mine).scores().loc["wine"]
    assert after["Mine"] == 0 < before["Mine"]
    assert after["Random"] == before["Random"]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_size_of_the_output_changes_nothing(unit):
    mine = {"Mine": FunctionTransformer(lambda rows: rows * unit)}
    assert compare(mine, beside="none").scores().nunique(axis=1).item() == 1


def test_the_task_is_read_as_dtization_reads_it_unless_it_is_given():
    sets = {"words": (X, Y.map("class {}".format)), "ratings": (X, Y, "regression")}
    runs = compare({}, sets | {"diabetes": DIABETES}).runs
    tasks = runs.groupby("dataset", sort=False)["task"].first()
    assert list(tasks) == ["classification", "regression", "regression"]


def test_a_doubtful_task_gets_a_warning_and_the_tables_name_each_task(tmp_path):
    table = np.random.default_rng(0).normal(size=(260, 3))
    sets = {
        "visits": (table, np.arange(260) % 13),
        "letters": (table, np.resize(np.delete(np.arange(26), 7), 260)),
        "diabetes": DIABETES,
    }
    with pytest.warns(UserWarning) as warned:
        result = compare({}, sets)
    assert [str(each.message).split(":")[0] for each in warned] == [
        "Data set 'visits'",
        "Data set 'letters'",
    ]
    named = result.score_table().cells["task (metric)"]
    assert list(named) == ["classification (MCC)"] * 2 + ["regression (R²)", ""]
    assert "by R²: diabetes" in result.summary_table(result.runs["method"][0]).caption
    result.save(tmp_path)
    saved = pd.read_csv(tmp_path / "score.csv").groupby("dataset")["metric"].first()
    assert saved.to_dict() == {"visits": "MCC", "letters": "MCC", "diabetes": "R²"}


class Loose(BaseEstimator):
    """It hides its settings from `clone`, and keeps what it has once learnt."""

    def __init__(self, **settings):
        self.power = settings.get("power", 0)

    def fit(self, rows, y=None):
        self.spread_ = getattr(self, "spread_", rows.std())
        return self

    def transform(self, rows):
        return rows / self.spread_**self.power


def test_settings_are_kept_and_an_earlier_fit_is_forgotten():
    class Once(Loose):
        def __init__(self):
            self.power = 1

    stale = pd.DataFrame([X.iloc[0] * 0, X.iloc[0] * 0 + 1])  # would leave the table unscaled
    mine = {
        "kwargs": Loose(power=1),
        "kwargs in a pipeline": make_pipeline(Loose(power=1), FunctionTransformer()),
        "fitted": Once().fit(stale),
        "fitted pipeline": make_pipeline(Once(), FunctionTransformer()).fit(stale),
    }
    assert compare(mine, {"s": (X, Y)}).scores().nunique(axis=1).item() == 1


def test_settings_and_candidates():
    beside = {"DTization": {"base": "standard"}, "standard": {}}
    mine = {"Same": irvis.DTization(base="standard"), "Tuned": [PCA(1), StandardScaler()]}
    scores = compare(mine, BOTH, beside=beside).scores()
    assert_allclose(scores["DTization"], scores["Same"])
    assert_allclose(scores["Tuned"], scores["standard"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mine": {"Mine": np.log1p}}, "FunctionTransformer"),
        ({"mine": {"Mine": StandardScaler}}, "instance"),
        ({"mine": {"standard": StandardScaler()}}, "another name"),
        ({"mine": {"Mine": FunctionTransformer(lambda t: t * np.nan)}}, "'Mine'.*contains NaN"),
        ({"mine": {"Mine": FunctionTransformer(lambda t: t[::-1])}}, "another index"),
        ({"mine": {"Mine": FunctionTransformer(lambda t: t[1:])}}, "89 rows"),
        ({"sets": "glass"}, "no data set 'glass'"),
        ({"sets": {"s": (X.assign(kind=Y + 1), Y)}}, "'kind' gives the labels away"),
        ({"sets": {"s": (X.assign(copy=X["ash"] * 1), X["ash"])}}, "'ash' gives the labels away"),
        ({"sets": {"s": (X.assign(word="a"), Y)}}, "'word' holds 'a'"),
        ({"sets": {"s": (X.mask(X > 1000), Y)}}, "'proline' has gaps"),
        ({"sets": {"s": (X, Y[::-1])}}, "different orders"),
        ({"sets": {"s": (X, Y * 0)}}, "all the same"),
        ({"sets": {"s": (X, Y, "ranking")}}, "task must be"),
        ({"sets": {"s": (X[::20], Y[::20])}, "folds": 5}, "9 rows; 5 folds need 15"),
        ({"beside": {"DTization": {"bass": 1}}}, "Invalid parameter 'bass'"),
        ({"mine": StandardScaler()}, "Give your methods names"),
        ({"mine": {"Mine": X}}, "with fit and transform"),
        ({"sets": X}, "no data set"),
        ({"sets": {"s": (X, Y, None)}}, "task must be"),
        ({"beside": StandardScaler()}, "beside names StandardScaler"),
        ({"beside": {"DTization": {"task": "ranking"}}}, "task must be"),
        ({"folds": 1}, "folds must be at least 2"),
        ({"folds": [2, 3]}, "folds must be a whole number"),
        ({"repeats": None}, "repeats must be a whole number"),
        ({"seed": -1}, "seed must be between"),
        ({"errors": "ignore"}, "errors must be warn or raise"),
        ({"progress": None}, "progress must be True or False"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        compare(**arguments)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_failure_is_shown_and_the_saved_tables_compile(tmp_path):
    with pytest.warns(UserWarning, match="'Wide' failed on diabetes"):
        result = compare({"Wide": PCA(12)}, BOTH)
    assert result.scores().isna().to_numpy().tolist() == [[False, False], [False, True]]
    result.save(tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv")["failed"].tolist() == [0, 1]
    assert "Holm" in (tmp_path / "tables.tex").read_text("utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "tables.tex"], cwd=tmp_path, check=True)
    assert (tmp_path / "ranks.pdf").exists()
