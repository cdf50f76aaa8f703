"""`outlier_factor` against the set-based definitions, and its guarantees."""

import threading
from fractions import Fraction
from unittest.mock import patch

import numba
import numpy as np
import pandas as pd
import pytest
from dense import dense_factor
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from irvis import IRVIS, outlier_factor
from irvis.factor import near_pairs, pairs, search
from irvis.factor.fast import factors
from irvis.factor.granules import granulate, radius
from irvis.factor.packing import pack
from irvis.factor.tally import new_tally

NAN = np.nan
TABLE_1 = np.array(
    [
        [23.6, 15.5, NAN, 18.3, 23.6, NAN, 25.4],
        [200, NAN, NAN, 200, 300, 100, NAN],
        [NAN, 10, 80, 10, NAN, 40, 80],
    ]
).T
LAMBDAS = [0, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.6, 2 / 3, 0.75, 0.8, 0.9, 1]
VALUE_SETS = [[7.0], [0.0, 1.0], [1.0, 2.0, 3.0], [0.0, 1.0, 2.0, 3.0], [k / 10 for k in range(11)]]


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    """On matrices this small, more threads only wait for each other."""
    with threadpool_limits(1, "blas"):
        yield


def by_definition(X, lam):
    return IRVIS(X, lam).factors().to_numpy()


def by_every_method(X, lam):
    """Return the factors, on which both methods must agree, whether they settle rows or not."""
    with patch.object(pairs, "is_faster", return_value=False):
        searched = factors(X.T, lam)
        with patch.object(search, "MIN_ROWS_TO_SETTLE", 0):
            np.testing.assert_array_equal(factors(X.T, lam), searched)
    for limit in (0, np.inf):
        with patch.multiple(pairs, is_faster=lambda cells: True, MIN_MEMBERSHIPS_TO_SETTLE=limit):
            np.testing.assert_array_equal(factors(X.T, lam), searched)
    return searched


def lists_pairs(X):
    cells, _ = pack([granulate(column, 0.2) for column in X.T])
    return pairs.is_faster(cells)


@st.composite
def tables(draw):
    """Draw a tiny table with ties, missing values and repeated rows, and no empty column."""
    n = draw(st.integers(1, 8))
    columns = []
    for _ in range(draw(st.integers(3, 5))):
        values = draw(st.sampled_from(VALUE_SETS))
        cells = st.sampled_from(values + [NAN] * draw(st.integers(0, 2)))
        columns.append([values[-1], *draw(st.lists(cells, min_size=n - 1, max_size=n - 1))])
    X = np.array([np.roll(column, shift) for shift, column in enumerate(columns)]).T
    return np.vstack([X, X[: draw(st.integers(0, 2))]])


def mixed_table(seed, n):
    """Return a table of discrete, normal, skewed and related columns, each 0 to 50% missing."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=n)
    makers = [
        lambda: rng.choice(VALUE_SETS[rng.integers(len(VALUE_SETS))], n),
        lambda: rng.normal(size=n).round(2),
        lambda: rng.exponential(size=n).round(1),
        lambda: (shared + rng.normal(0, 0.1, n)).round(2),
    ]
    X = np.column_stack([makers[k]() for k in rng.integers(4, size=rng.choice([3, 4, 6, 19]))])
    X[1:][rng.random(X[1:].shape) < rng.choice([0, 0.02, 0.1, 0.5], X.shape[1])] = NAN
    return X


def test_example_3_6():
    published = [0.2424, 0.3013, 0.3656, 0.1862, 0.2681, 0.2651, 0.2838]
    assert outlier_factor(TABLE_1, 0.5) == pytest.approx(published, abs=5e-5)
    assert by_definition(TABLE_1, 0.5) == pytest.approx(published, abs=5e-5)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(tables(), st.sampled_from(LAMBDAS))
def test_equals_the_definitions(X, lam):
    expected = by_definition(X, lam)
    np.testing.assert_allclose(by_every_method(X, lam), expected, rtol=0, atol=1e-12)
    np.testing.assert_allclose(dense_factor(X, lam), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("lam", LAMBDAS)
def test_equals_the_dense_version_on_tables_of_several_words(lam):
    for seed, n in enumerate([63, 64, 65, 128, 150, 200], start=int(lam * 1000)):
        X = mixed_table(seed, n)
        np.testing.assert_allclose(
            by_every_method(X, lam), dense_factor(X, lam), rtol=0, atol=1e-12
        )


def test_the_methods_agree_across_tiles_batches_and_groups_of_attributes(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((near_pairs.TILE_ROWS + 70, 6)).round(3)
    X[rng.random(X.shape) < 0.05] = NAN
    monkeypatch.setattr(pairs, "BLOCK_MEMBERSHIPS", 500_000)
    monkeypatch.setattr(pairs, "BATCH_MEMBERSHIPS", 2_000_000)
    monkeypatch.setattr(pairs, "GROUP_TALLY_ENTRIES", 3 * X.size)
    by_every_method(X, 0.2)


def test_the_methods_agree_when_the_sample_was_wrong(monkeypatch):
    monkeypatch.setattr(pairs, "memberships_per_row", lambda cells: 1)
    monkeypatch.setattr(pairs, "BLOCK_MEMBERSHIPS", 20)
    by_every_method(mixed_table(0, 100), 0.2)


@pytest.mark.slow
def test_the_methods_agree_on_the_widest_table():
    X = np.tile(np.random.default_rng(0).random((3, 1000)), (2, 1))
    X[0, -2:] = X[1, -1] = NAN
    by_every_method(X, 0.2)


def test_the_table_chooses_the_method():
    rng = np.random.default_rng(0)
    assert lists_pairs(rng.random((3000, 10)))
    assert lists_pairs(rng.random((200_000, 10)).round(2))
    assert not lists_pairs(rng.normal(size=(3000, 10)))
    assert not lists_pairs(rng.random((1500, 10)))


@pytest.mark.parametrize("unit", [2.0**-900, 2.0**-40, 2.0**40, 2.0**900])
def test_the_radius_has_no_unit_of_its_own(unit):
    assert radius(1000.1 * unit, 1001.1 * unit, 0.2) == radius(1000.1, 1001.1, 0.2) * unit


@pytest.mark.parametrize("offset", ["0", "-0.5", "1000.1", "1000000000.1"])
@pytest.mark.parametrize("lam", ["0.1", "0.2", "0.3", "0.7"])
def test_decimals_exactly_lambda_apart_are_tolerant(offset, lam):
    column = np.array([float(Fraction(offset) + Fraction(k, 10)) for k in range(11)])
    steps = int(Fraction(lam) * 10)
    assert granulate(column, float(lam)).hi.tolist() == [min(k + steps, 10) for k in range(11)]


def test_extreme_magnitudes_and_single_precision():
    steps = np.random.default_rng(0).integers(0, 11, (40, 3))
    expected = outlier_factor(steps, 0.2)
    for X in [steps + 1e15, (steps - 5) * 3e307, steps * 1e-300, (steps / 10).astype("float32")]:
        np.testing.assert_array_equal(outlier_factor(X, 0.2), expected)


@pytest.mark.parametrize("seed", range(8))
def test_order_and_units_change_nothing(seed):
    rng = np.random.default_rng(seed)
    X = mixed_table(seed, 300)
    expected = outlier_factor(X, 0.2)
    rows = rng.permutation(len(X))
    columns = rng.permutation(X.shape[1])
    np.testing.assert_array_equal(outlier_factor(X[rows][:, columns], 0.2), expected[rows])
    for converted in (X * 1.8 + 32, X / -2.54, X * 1e-9):
        np.testing.assert_array_equal(outlier_factor(converted, 0.2), expected)


@pytest.mark.parametrize("method", [search, pairs], ids=["search", "pairs"])
def test_threads_change_nothing(method, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((2500, 6))
    X[rng.random(X.shape) < 0.05] = NAN
    monkeypatch.setattr(pairs, "is_faster", lambda cells: method is pairs)
    monkeypatch.setattr(pairs, "BLOCK_MEMBERSHIPS", 50_000)  # so that threads share out the blocks
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    on_one_thread = outlier_factor(X, 0.2)

    # No attribute is begun until three threads are ready, so the test fails without a real pool.
    three_threads = threading.Barrier(3, timeout=60)

    def new_tally_together(*arguments):
        three_threads.wait()
        return new_tally(*arguments)

    monkeypatch.setattr(method, "new_tally", new_tally_together)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    np.testing.assert_array_equal(outlier_factor(X, 0.2), on_one_thread)


@pytest.mark.parametrize("gap", [NAN, None, pd.NA])
def test_every_spelling_of_a_missing_value_and_the_input_is_untouched(gap):
    cells = np.where(np.isnan(TABLE_1), np.array(gap, dtype=object), TABLE_1)
    expected = outlier_factor(TABLE_1, 0.5)
    for X in (cells, cells.tolist(), pd.DataFrame(cells), pd.DataFrame(TABLE_1).convert_dtypes()):
        before = pd.DataFrame(X).copy(deep=True)
        np.testing.assert_array_equal(outlier_factor(X, 0.5), expected)
        pd.testing.assert_frame_equal(pd.DataFrame(X), before)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([NAN, None], "'odd' is all missing"),
        ([1, -np.inf], "'odd' holds infinity"),
        ([1, "2"], "'odd' holds '2' in row 1: text"),
        (pd.Categorical(["a", "b"]), "'odd' holds 'a' in row 0: text"),
        (pd.to_datetime(["2020-01-01", None]), "'odd' holds Timestamp"),
        ([1j, 2], "'odd' holds 1j.* Complex"),
    ],
)
def test_a_bad_column_is_named(column, message):
    with pytest.raises(ValueError, match=message):
        outlier_factor(pd.DataFrame({"a": [1, 2], "odd": column, "c": [3, 4]}), 0.2)


@pytest.mark.parametrize("lam", [-0.1, 1.1, NAN, "0.2", None, True])
def test_a_bad_lambda_is_refused(lam):
    with pytest.raises(ValueError, match="between 0 and 1"):
        outlier_factor(TABLE_1, lam)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (TABLE_1[:, :2], "at least three columns"),
        (np.ones((2, 1001)), "at most 1000"),
        (TABLE_1[:0], "0 sample"),
        ([1, 2, 3], "2D array"),
    ],
)
def test_a_bad_shape_is_refused(X, message):
    with pytest.raises(ValueError, match=message):
        outlier_factor(X, 0.2)
