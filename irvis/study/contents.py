"""The notebooks: their names, their order, and the sections inside them.

A notebook's *name* is its path below notebooks/ without the suffix, such as "07-roc" or
"lessons/3-audit". **The order of the notebooks is the alphabetical order of their names**, which is
also that of a file browser. It is recorded nowhere else.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from irvis.errors import InputError
from irvis.paths import NOTEBOOKS

OVERVIEW = "00-overview"
LEDGER = "14-ledger"
SUMMARIES = (OVERVIEW, LEDGER)  # these show the verdicts of the other notebooks
SUBFOLDERS = ("extensions", "lessons")
#: The parts of the study. Each begins at the given name, and runs up to the next part.
PARTS = {
    "00": "Start here",
    "01": "The outlier paper",
    "10": "DTization",
    "14": "The verdicts",
    "15": "Your own notebooks",
    "extensions/": "Extensions",
    "lessons/": "Lessons",
}
#: The names that stored output folders may have for some notebooks, and their names today.
RENAMED = {
    "14-joint-factor": "extensions/joint-factor",
    "15-your-own-data": "extensions/your-own-data",
    "16-lesson-outlier-factor": "lessons/1-outlier-factor",
    "17-lesson-dtization": "lessons/2-dtization",
    "18-solutions": "lessons/solutions",
    "19-ledger": LEDGER,
    "20-your-method": "extensions/your-method",
    "21-lesson-audit": "lessons/3-audit",
    "22-when-gaps-help": "extensions/when-gaps-help",
}
HEADING = re.compile(r"^# #+ (.+)$", re.MULTILINE)  # as it stands in a notebook's script


class Section(NamedTuple):
    """A heading of a notebook, and the text of its script from there to the next heading."""

    heading: str
    script: str


def scripts(folder: Path = NOTEBOOKS) -> list[Path]:
    """Return the scripts of the study, in their order: those that call `Page` with their own name.

    A user's copy or scratch file does not, and so is left out.
    """
    return [script for script in candidate_scripts(folder) if _saves_under_its_name(script)]


def candidate_scripts(folder: Path) -> list[Path]:
    """Return, in order, each file NN-name.py of the folder and each script in its `SUBFOLDERS`."""
    patterns = ["[0-9][0-9]-*.py", *(f"{subfolder}/*.py" for subfolder in SUBFOLDERS)]
    files = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    return sorted(files, key=name_of)


def _saves_under_its_name(script: Path) -> bool:
    call = rf"""Page\(\s*(notebook=)?["']{re.escape(name_of(script))}["']"""
    return bool(re.search(call, script.read_text("utf-8", errors="replace")))


def name_of(file: Path) -> str:
    """Return the name of the notebook whose script or .ipynb file this is.

    >>> name_of(Path("notebooks/lessons/3-audit.py"))
    'lessons/3-audit'
    """
    subfolder = file.parent.name
    return f"{subfolder}/{file.stem}" if subfolder in SUBFOLDERS else file.stem


def find(word: str, names: Collection[str]) -> str | None:
    """Return the one of the notebooks' names that a user's word means, or None.

    Notebook 3 answers to 3, 03, outlier-factors, 03-outlier-factors, and the path of its script or
    its notebook. One in a subfolder answers to lessons/3-audit, 3-audit and its path.

    >>> find("7", ["05-detection", "07-roc"])
    '07-roc'
    """
    wanted = Path(word).stem.lower().zfill(2)
    matches = sorted(name for name in names if wanted in _words_for(name))
    if len(matches) > 1:
        raise InputError(f"{word!r} could be {' or '.join(matches)}; give the whole name")
    return matches[0] if matches else None


def _words_for(name: str) -> list[str]:
    subfolder, _, stem = name.lower().rpartition("/")
    number, _, title = stem.partition("-")
    return [stem] if subfolder else [stem, number, title]


def present_name(name: str) -> str:
    """Return today's name of a notebook that an output folder records."""
    return RENAMED.get(name, name)


def part_of(name: str) -> str:
    """Return the title of the part to which a notebook belongs.

    >>> part_of("07-roc"), part_of("21-lesson-audit")
    ('The outlier paper', 'Lessons')
    """
    begun = [title for start, title in PARTS.items() if start <= present_name(name)]
    return begun[-1]


def sections(name: str) -> list[Section]:
    """Return a notebook's sections, the first under its title. Without a script, it has none."""
    script = NOTEBOOKS / f"{name}.py"
    if not script.is_file():
        return []
    _, *pieces = HEADING.split(script.read_text("utf-8"))  # heading, text, heading, text, ...
    return [Section(*pair) for pair in zip(pieces[::2], pieces[1::2], strict=True)]


def heading_above(name: str, exhibit: str) -> str:
    """Return the heading under which a notebook first names one of its tables or figures, or ""."""
    headings = [section.heading for section in sections(name) if f'"{exhibit}"' in section.script]
    return headings[0] if headings else ""


def anchor(heading: str) -> str:
    """Return what follows # in a link to a heading, as Jupyter has it.

    JupyterLab compares that text with its headings without decoding it. So punctuation stays as it
    is, and there a heading with a sign that must be encoded, such as λ, cannot be reached.

    >>> anchor("The areas (Table 18)"), anchor("What λ does")
    ('The-areas-(Table-18)', 'What-%CE%BB-does')
    """
    return quote(heading.replace(" ", "-"), safe="(),:;?!'/+")
