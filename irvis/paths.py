"""Where irvis reads its own files, and where it may write."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks, data, docs and figures inside the package; a checkout, beside it.
INSTALLED = (PACKAGE / "_bundle").is_dir()
ROOT = PACKAGE / "_bundle" if INSTALLED else PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
DATA = ROOT / "data"
FIGURES = ROOT / "figures"
RESULTS = DATA / "results"


def cache_folder() -> Path:
    """The user's cache: downloads and compiled code."""
    return Path(os.environ.get("IRVIS_CACHE") or platformdirs.user_cache_dir("irvis"))


def output_folder() -> Path | None:
    """Where notebooks save figures, tables and claims. Unset, they only show them."""
    folder = os.environ.get("IRVIS_OUT")
    return Path(folder) if folder else None
