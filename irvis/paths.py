"""Where irvis reads its own files, and where it may write."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks, data, docs and figures inside the package. In a checkout of the
# repository they lie beside it.
INSTALLED = (PACKAGE / "_bundle").is_dir()
ROOT = PACKAGE / "_bundle" if INSTALLED else PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
#: The folder of bundled data sets, published numbers and committed results.
DATA = ROOT / "data"
FIGURES = ROOT / "figures"
BLANK_LESSONS = DATA / "lessons"  # copies of the lessons, in which no student has worked
RESULTS = DATA / "results"  # the results of the full run that is committed to the repository


def cache_folder() -> Path:
    """Return the folder for downloads and compiled code: IRVIS_CACHE, or else the user's cache."""
    return Path(os.environ.get("IRVIS_CACHE") or platformdirs.user_cache_dir("irvis"))


def output_folder(given: object = "") -> Path | None:
    """Return where a notebook saves: its parameter `out`, else IRVIS_OUT, else None."""
    folder = str(given) if given not in ("", None) else os.environ.get("IRVIS_OUT")
    return Path(folder).expanduser().absolute() if folder else None


def scratch_folder() -> Path | None:
    """Return the folder that the notebooks of one `irvis reproduce` share, or None outside one.

    It is named by IRVIS_SCRATCH, because it has to reach every call in every notebook's process.
    """
    folder = os.environ.get("IRVIS_SCRATCH")
    return Path(folder) if folder else None
