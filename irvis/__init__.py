"""A reproducible study of two papers: an outlier factor for incomplete tables, and DTization.

The outlier factor (Zhao, Yang, Li and Yu, 2023) scores the rows of a table with missing values.

- `IRVIS` gives each of its definitions on a small table, and explains any row's factor.
- `outlier_factor` gives the same factors for a large table.
- `compare` runs the paper's experiment, with your own detectors if you like.

DTization (Islam, 2024) scales features by how early a decision tree uses them.

- `DTization` is the scaler, as a scikit-learn transformer.
- `compare_scalers` compares it with the usual scalers, and with yours.

`load_dataset` returns a data set of either paper. `load_runs` and `load_verdicts` gather the
results of many runs of a notebook.

Beyond the papers, `CellOutlierFactor`, `JointOutlierFactor` and `OutlierFactor` are scikit-learn
detectors for your own tables, and `read_table` reads a file for them.

Examples
--------
>>> import irvis
>>> irvis.IRVIS.example().outliers(mu=0.35)
{'o3'}
"""

from importlib import metadata

import lazy_loader

__version__ = metadata.version("irvis")

# The public names are in __init__.pyi. Each is imported on first use, so that `irvis --help` does
# not wait for numba and scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
