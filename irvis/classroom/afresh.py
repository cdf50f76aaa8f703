"""`start_afresh`, which gives a student a clean copy of a lesson."""

from itertools import count
from pathlib import Path

from IPython.display import display

from irvis.errors import InputError
from irvis.paths import BLANK_LESSONS


def start_afresh(lesson: int) -> None:
    """Write a clean copy of lesson 1, 2 or 3 into the current folder, and show a link to it.

    In Jupyter, that is the folder of the open notebook. The copy gets a name that is still free, so
    no answers are lost. It is clean even if the student has saved over the lesson itself.
    """
    blanks = {file.name.partition("-")[0]: file for file in sorted(BLANK_LESSONS.glob("*.ipynb"))}
    if str(lesson) not in blanks:
        raise InputError(f"the lessons are {', '.join(blanks)}, not {lesson!r}")

    # JupyterLab pairs the copy with a script of the same name, so that must be free too.
    names = (f"my-lesson-{lesson}-try-{attempt}" for attempt in count(1))
    free_name = next(name for name in names if not any(Path().glob(f"{name}.*")))
    copy = Path(f"{free_name}.ipynb")
    copy.write_bytes(blanks[str(lesson)].read_bytes())

    link = f"Open your clean copy: [{copy}]({copy})"
    display({"text/markdown": link, "text/plain": f"Open your clean copy: {copy}"}, raw=True)
