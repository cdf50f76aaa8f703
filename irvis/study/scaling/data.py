"""The data of the DTization experiments: the paper's sets, and others for a check."""

from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris

from irvis.study.datasets import REGISTRY, load
from irvis.study.scaling.models import Problem

# In the paper's tables, "credit-card" is the whole file and not our sample of it.
TITLES = {name: entry.title for name, entry in REGISTRY.items()} | {"credit-card": "Credit card"}
FRAUDS = 492  # in the whole credit-card file, as its makers state


def other_problems() -> dict[str, Problem]:
    """Eight sets that the DTization paper does not use, all at hand without a download."""

    def whole_file(name: str, target: str, *unused: str) -> tuple:  # not the outlier paper's cut
        raw = load(name).raw
        return raw.drop(columns=[target, *unused]), raw[target]

    tasks = {
        "classification": {
            "Iris": load_iris(return_X_y=True),
            "Digits": load_digits(return_X_y=True),
            "Breast cancer": load_breast_cancer(return_X_y=True),
            "Glass": whole_file("glass", "type", "id"),
        },
        "regression": {
            "Diabetes": load_diabetes(return_X_y=True, scaled=False),
            "Airfoil": whole_file("airfoil", "level"),
            "Wine quality (red)": whole_file("winequality-red", "quality"),
            "Computer hardware": whole_file("computer-hardware", "PRP", "vendor", "model", "ERP"),
        },
    }
    return {name: Problem.of(X, y, task) for task in tasks for name, (X, y) in tasks[task].items()}
