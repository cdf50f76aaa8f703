"""One table gives one result in every container and type, under all five public names."""

from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irvis import CellOutlierFactor, DTization, JointOutlierFactor, OutlierFactor, outlier_factor
from irvis.encoding import as_frame, learn_encoding

pytestmark = pytest.mark.filterwarnings("error")

INPUTS = Path(__file__).parent / "inputs"
STEPS = np.random.default_rng(0).integers(0, 11, (60, 3))
TENTHS = STEPS / 10
GAPS = np.random.default_rng(1).random(STEPS.shape) < 0.1
NOISE = np.random.default_rng(2).normal(size=STEPS.shape)
DAY = pd.Timestamp("2020-01-01")


def detect(kind, X, new=None):
    """Fit a detector of this class to X, and score the new rows, or else X."""
    return kind().fit(X).score_samples(X if new is None else new)


def scale(X, new=None):
    """Fit DTization to X, and scale the new rows, or else X."""
    return DTization().fit(X, np.arange(len(X)) % 3).transform(X if new is None else new)


PER_COLUMN = partial(detect, OutlierFactor)
PUBLISHED = partial(detect, partial(OutlierFactor, published=True))
JOINT = partial(detect, JointOutlierFactor)
CELLS = partial(detect, CellOutlierFactor)
DETECTORS = [PER_COLUMN, JOINT, CELLS]
FITTED = [*DETECTORS, PUBLISHED, scale]
# Adding a constant to a column changes nothing for these. The cell factor measures ratios.
SHIFT_INVARIANT = [PER_COLUMN, JOINT, PUBLISHED]
every_detector = pytest.mark.parametrize("method", DETECTORS)
every_estimator = pytest.mark.parametrize("method", FITTED)
every_method = pytest.mark.parametrize("method", [*FITTED, outlier_factor])


def numbers(column):
    """Return one column as the floats that the methods see."""
    _, values = learn_encoding(pd.DataFrame({"a": column}))
    return values[:, 0]


def polars(frame):
    return pytest.importorskip("polars").from_pandas(frame)


def structured(frame):
    return np.ma.array(frame.fillna(9).to_records(index=False), mask=list(map(tuple, GAPS)))


CONTAINERS = {
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow backend": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "sparse": lambda frame: frame.astype(pd.SparseDtype(float, 0.0)),
    "decimals": lambda frame: frame.map(lambda x: None if np.isnan(x) else Decimal(str(x))),
    "arrow": pa.Table.from_pandas,
    "polars": polars,
    "matrix": lambda frame: frame.to_numpy().view(np.matrix),
    "masked": lambda frame: np.ma.array(np.where(GAPS, 1e9, TENTHS), mask=GAPS),
    "masked rows": lambda frame: list(np.ma.array(TENTHS, mask=GAPS)),
    "masked records": structured,
}


@every_method
@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_gives_the_same_result(method, name):
    frame = pd.DataFrame(TENTHS, columns=list("abc")).mask(GAPS)
    assert_array_equal(method(CONTAINERS[name](frame)), method(frame))


# Each is a table with rounding error, and the same table without it.
ROUNDED = {
    "float32": (TENTHS.astype("f4"), TENTHS),
    "products": (STEPS * 0.1, TENTHS),
    "noise": (TENTHS + 1e-14 * NOISE, TENTHS),
    "noise on 100": (100 + STEPS // 10 + 1e-13 * NOISE, 100 + STEPS // 10),
    "a noisy constant": (np.c_[TENTHS, 7 + 1e-14 * NOISE], np.c_[TENTHS, 7 + 0 * NOISE]),
}


@every_method
@pytest.mark.parametrize("name", ROUNDED)
def test_rounding_is_not_data(method, name):
    noisy, clean = ROUNDED[name]
    before = noisy.copy()
    assert_allclose(method(noisy), method(clean), atol=1e-6)
    assert_array_equal(noisy, before)


@every_detector
@pytest.mark.parametrize("name", ROUNDED)
def test_rounding_first_seen_in_new_rows_is_not_data(method, name):
    noisy, clean = ROUNDED[name]
    assert_allclose(method(clean, noisy), method(clean), atol=1e-9)


@every_method
def test_what_a_subtraction_leaves_in_place_of_zero_is_not_data(method):
    frame = pd.read_csv(INPUTS / "rounding-noise.csv")
    assert_allclose(method(frame), method(frame.round(9)), atol=1e-9)


@pytest.mark.parametrize(
    "column",
    [
        1e-13 * NOISE[:, 0],
        np.append(NOISE[:, 0], 1e300),
        np.append(NOISE[:, 0].round(2), [4e12, 5e12 + 0.5]),
        1e9 + NOISE[:, 0],
        1e12 + NOISE[:, 0],
        1e15 + STEPS[:, 0],
        10.0 ** -np.arange(40),
        2.0 ** -np.arange(60),
        np.arange(200) / 64,
    ],
)
def test_real_differences_are_kept(column):
    assert_array_equal(numbers(column), column)


SMALL_DIFFERENCES = [[1e6, 1e6, 1e6, 1000000.5], 1000 + 1e-10 * np.array([0, 1, 2, 9])]


@every_method
@pytest.mark.parametrize("x", SMALL_DIFFERENCES)
def test_small_differences_between_large_values_count_in_any_unit(method, x):
    X = np.tile(x, (3, 1)).T
    assert np.ptp(method(X)) > 0
    if method is not CELLS:
        assert_allclose(method(X), method(1000 * X), rtol=1e-5, atol=1e-2)


@pytest.mark.parametrize("x", SMALL_DIFFERENCES)
def test_small_differences_between_large_values_are_not_merged(x):
    assert len(set(numbers(x))) == len(set(x))
    assert outlier_factor(np.tile(x, (3, 1)).T).argmax() == 3


@pytest.mark.parametrize("unit", [1e-30, 1, 2.54, 1e30])
def test_noise_is_the_same_in_any_unit(unit):
    assert len(set(numbers(unit * (TENTHS + 1e-14 * NOISE)[:, 0]))) == len(set(STEPS[:, 0]))


@pytest.mark.parametrize("method", [*SHIFT_INVARIANT, scale, outlier_factor])
@pytest.mark.parametrize(
    "X",
    [
        STEPS + 2**60,
        STEPS - 2**62,
        STEPS.astype("u8") + np.uint64(2**64 - 11),
        STEPS.astype(object) + 10**30,
        pa.table(dict(zip("abc", STEPS.T + 2**60, strict=True))),
    ],
)
def test_long_integers_keep_every_digit(method, X):
    assert_allclose(method(X), method(STEPS), atol=1e-9)


@pytest.mark.parametrize("method", SHIFT_INVARIANT)
@pytest.mark.parametrize("unit", ["ns", "D"])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_times_keep_every_digit(method, unit, zone):
    spans = pd.DataFrame(STEPS.astype(f"m8[{unit}]"), columns=list("abc"))
    dates = spans.apply(lambda span: (DAY + span).dt.tz_localize(zone))
    for X in (spans, dates, dates.astype(object), dates.convert_dtypes(dtype_backend="pyarrow")):
        assert_allclose(method(X), method(STEPS), atol=1e-7)


def test_polars_keeps_names_and_types():
    frame = pd.DataFrame({"n": STEPS[:, 0], "text": np.array(list("xy"))[STEPS[:, 1] % 2]})
    frame = frame.assign(
        level=frame["text"].astype("category"),
        flag=pd.array(np.where(GAPS[:, 0], None, STEPS[:, 0] > 4), "boolean"),
        day=(DAY + pd.to_timedelta(STEPS[:, 2], "D")).date,
    )
    expected = JointOutlierFactor().fit(frame).explain(frame)
    for X in (polars(frame), pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype)):
        pd.testing.assert_frame_equal(JointOutlierFactor().fit(X).explain(X), expected)


@every_estimator
@pytest.mark.parametrize("wrap", [polars, pa.table, lambda frame: frame.to_records(index=False)])
def test_swapped_or_renamed_columns_are_refused(method, wrap):
    frame = pd.DataFrame(TENTHS, columns=list("abc"))
    for other in (frame[list("bac")], frame.rename(columns={"a": "z"})):
        with pytest.raises(ValueError, match="feature names"):
            method(wrap(frame), wrap(other))
    with pytest.raises(ValueError, match="order of fit"):
        method(pd.DataFrame(TENTHS), pd.DataFrame(TENTHS)[[1, 0, 2]])


@every_estimator
def test_an_array_goes_by_position_even_if_the_frame_has_integer_names(method):
    frame = pd.DataFrame(TENTHS, columns=[2, 1, 0])
    expected = method(frame, frame)
    assert_array_equal(method(frame, frame.to_numpy()), expected)
    assert_array_equal(method(frame.to_numpy(), frame), expected)


MEANINGS = {
    "numbers": STEPS[:, 0],
    "text": STEPS[:, 0].astype(str),
    "dates": DAY + pd.to_timedelta(STEPS[:, 0], "D"),
    "dates in a zone": DAY.tz_localize("UTC") + pd.to_timedelta(STEPS[:, 0], "D"),
    "durations": pd.to_timedelta(STEPS[:, 0], "D"),
    "days": pd.period_range(DAY, periods=60, freq="D"),
    "months": pd.period_range(DAY, periods=60, freq="M"),
}


@pytest.mark.parametrize("before", MEANINGS)
def test_a_column_that_changes_its_meaning_is_named(before):
    detector = JointOutlierFactor().fit(pd.DataFrame({"odd": MEANINGS[before]}))
    for after in MEANINGS.keys() - {before}:
        with pytest.raises(ValueError, match="'odd' holds"):
            detector.score_samples(pd.DataFrame({"odd": MEANINGS[after]}))


@every_detector
def test_levels_read_as_text_and_then_as_integers_are_refused(method):
    read = partial(pd.read_csv, INPUTS / "grades.csv")
    with pytest.raises(ValueError, match="'grade' holds numbers, but at fit .* text"):
        method(read(), read(nrows=50))
    assert_array_equal(method(read(), read(nrows=50, dtype={"grade": str})), method(read())[:50])


@every_method
@pytest.mark.parametrize("rows", [12, 100])
def test_numbers_as_text_are_refused(method, rows):
    frame = pd.read_csv(INPUTS / "numbers-as-text.csv", dtype={"a": str}, nrows=rows)
    with pytest.raises(ValueError, match="'a' holds.* text"):
        method(frame.assign(c=1))


def test_padded_numbers_are_codes():
    assert numbers([f"{code:03}" for code in range(0, 150, 5)]).tolist() == list(range(30))


def test_the_target_is_read_like_a_column():
    classes = STEPS[:, 0] // 4
    scaler = DTization().fit(TENTHS, classes + 1e-14 * NOISE[:, 0])
    assert scaler.task_ == "classification"
    assert_array_equal(scaler.weights_, DTization().fit(TENTHS, classes).weights_)
    with pytest.raises(ValueError, match="y is missing"):
        DTization().fit(TENTHS, np.ma.array(classes, mask=GAPS[:, 0]))


def test_levels_are_coded_in_sorted_order():
    frame = as_frame([["b", True, 1.5, True], ["a", False, None, True], [None, True, 2, True]])
    encoding, values = learn_encoding(frame)
    assert_array_equal(values, [[1, 1, 1.5, 1], [0, 0, np.nan, 1], [np.nan, 1, 2, 1]])
    assert encoding.is_categorical.tolist() == [True, True, False, True]
    assert numbers(pd.Categorical([10, 9, 100])).tolist() == [1, 0, 2]


def test_a_clean_array_is_not_copied():
    _, values = learn_encoding(as_frame(NOISE))
    assert np.shares_memory(values, NOISE)
