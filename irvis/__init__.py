"""Outlier detection in tables with missing values, and supervised feature scaling."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, so that `irvis --help` does
# not wait for numba and scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
