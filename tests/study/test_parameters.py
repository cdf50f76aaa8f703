import numpy as np
import pytest

from irvis.study.parameters import checked


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("missing_rates", "[0.1,0.2]", [0.1, 0.2]),
        ("lams", np.linspace(0, 1, 3), [0.0, 0.5, 1.0]),
        ("lams", range(2), [0.0, 1.0]),
        ("methods", "KNN,OF", ["OF", "KNN"]),
        ("methods", "all", "all"),
        ("other_lams", "[]", []),
        ("other_lams", "[0.1]", [0.1]),
        ("quick", "false", False),
        ("quick", np.True_, True),
        ("lam", 1, 1.0),
        ("lam", 2 / 3, 2 / 3),
        ("seed", np.int64(3), 3),
        ("sheet", "007", "007"),
        ("sheet", "2024", "2024"),
        ("gap", "999,0", "999,0"),
        ("mine", "[1, 2]", [1, 2]),
    ],
)
def test_a_value_takes_the_kind_of_its_name(name, given, value):
    assert repr(checked(name, given)) == repr(value)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("methods", "KNN"),
        ("methods", []),
        ("lam", np.nan),
        ("lam", True),
        ("lams", []),
        ("lams", [2]),
        ("quick", "no"),
    ],
)
def test_a_wrong_value_is_refused_by_name(name, given):
    with pytest.raises(ValueError, match=f"^{name.removesuffix('s')}s? must be"):
        checked(name, given)
