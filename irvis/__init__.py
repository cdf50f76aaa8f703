"""Outlier detection in tables with missing values, and supervised feature scaling."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irvis.beyond.detectors.cells import CellOutlierFactor
    from irvis.beyond.detectors.joint import JointOutlierFactor
    from irvis.beyond.detectors.per_column import OutlierFactor
    from irvis.beyond.score.columns import read_table
    from irvis.dtization.scaler import DTization
    from irvis.factor.exact import outlier_factor
    from irvis.study.outlier.experiment import compare

__all__ = [
    "CellOutlierFactor",
    "DTization",
    "JointOutlierFactor",
    "OutlierFactor",
    "compare",
    "outlier_factor",
    "read_table",
]

# Imported on first use, so that `irvis --help` does not wait for numba and scikit-learn.
_MODULES = {
    "CellOutlierFactor": "beyond.detectors.cells",
    "DTization": "dtization.scaler",
    "JointOutlierFactor": "beyond.detectors.joint",
    "OutlierFactor": "beyond.detectors.per_column",
    "compare": "study.outlier.experiment",
    "outlier_factor": "factor.exact",
    "read_table": "beyond.score.columns",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'irvis' has no attribute {name!r}")
    return getattr(import_module(f"irvis.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
