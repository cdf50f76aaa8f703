"""A *job* is one run of a notebook, with one choice of parameters. A *sweep* is several of them.

An output folder has the tables and figures of each notebook's latest job only, but it keeps two
files of every job:

- jobs/<notebook>/<job>.json has its record and its verdicts. It is the last file to be saved.
- runs/<notebook>/<job>.csv has its results before averaging, if the notebook records any.
"""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from IPython import get_ipython

from irvis.errors import InputError
from irvis.study import checks, folder, provenance
from irvis.study.parameters import WHERE_TO_SAVE, checked, made_quick, without_wildcards

#: A name that every file system takes, and that no shell needs quoted.
NAME = re.compile(r"\w[\w.,=+-]{0,99}", re.ASCII)
READABLE_CHARACTERS = 60  # of a name that has to be shortened
DEFAULT = "default"  # the name of a job that changes nothing
PAPERMILLS_OWN = ("PAPERMILL_INPUT_PATH", "PAPERMILL_OUTPUT_PATH")  # from its --inject-paths


class Job:
    """The run of a notebook that is going on in this process.

    Parameters
    ----------
    notebook : str
        The notebook's name.
    parameters : mapping
        The values of its parameters, but for `out` and `job`. They may be text from a command line.
    name : str or number
        The parameter `job`. If it is empty, the job is named after what it changes.

    Attributes
    ----------
    parameters : dict
        The values after checking, and as a quick run lowers them.
    overridden : list of str
        The parameters to which the user gave other values than the default run has.
    """

    def __init__(self, notebook: str, parameters: Mapping[str, object], name: object) -> None:
        """Refuse a parameter that is misspelt, or has a wrong value."""
        self.notebook = notebook
        self.given_name = "" if name is None else str(name)
        if self.given_name and not NAME.fullmatch(self.given_name):
            raise checks.refusal("job", "a name of up to 100 letters, digits and .,=+-_", name)

        self.parameters = {name: checked(name, value) for name, value in parameters.items()}
        cells = self._cells()
        unknown = cells.injected - cells.declared - set(PAPERMILLS_OWN)
        if unknown:
            raise InputError(
                f"{notebook} has no parameter {', '.join(sorted(unknown))}; "
                f"it has {', '.join(sorted(cells.declared))}"
            )
        self.overridden = provenance.changed(notebook, self.parameters, given=cells.injected)
        if self.given_name == DEFAULT and self.overridden:
            raise InputError(f"a job that changes {self.overridden[0]} cannot be called {DEFAULT}")
        if self.parameters.get("quick"):
            self.parameters = made_quick(self.parameters, self.overridden)
        self._code = provenance.package_code()

    def _cells(self) -> provenance.Cells:
        """Return what this kernel has run so far. IPython keeps that in its list `In`."""
        shell = get_ipython()
        history = shell.history_manager.input_hist_raw if shell else []
        return provenance.divide(history, [*self.parameters, *WHERE_TO_SAVE])

    def record(self) -> folder.Record:
        """Return the job's name, and its parameters and code. Call it in the last cell."""
        source = self._cells().source
        # A user's notebook has no default run, so it takes all parameters to tell its jobs apart.
        is_users = provenance.default_of(self.notebook) is None
        telling = self.parameters if is_users else self.overridden
        changes = {name: self.parameters[name] for name in telling}
        return {
            "job": self.given_name
            or name_for(changes, provenance.is_edited(self.notebook, source)),
            "parameters": self.parameters,
            "overridden": self.overridden,
            "versions": provenance.versions(),
            "source": source,
            "code": self._code,
        }

    def refuse_if_taken(self, out: Path) -> None:
        """Raise `InputError` if the folder has a job of the given name with other parameters."""
        file = out / record_file(self.notebook, self.given_name)
        if not self.given_name or not file.exists():
            return
        if provenance.digest(read(file)["parameters"]) != provenance.digest(self.parameters):
            raise InputError(
                f"{file} holds a job with other parameters. "
                "Give this job another name, or delete that file to replace it."
            )

    def refuse_if_lacking(self, out: Path, absent: Collection[str]) -> None:
        """Raise `InputError` if the folder has a job of this notebook that had an `absent` set.

        This job's results would replace whole ones, or pass for their equals in a sweep.
        """
        if not absent:
            return
        checksums = [record["data"] for record in read_all(out, self.notebook)]
        lacking = [name for name in absent if any(each.get(name) for each in checksums)]
        if lacking:
            raise InputError(
                f"this job lacks {', '.join(lacking)}, which another job of {self.notebook} in "
                f"{out} had. Get the data with `irvis fetch`, set IRVIS_DATA to your copies, or "
                "name another output folder."
            )

    def files_of_others(self, records: folder.Records, name: str) -> set[str]:
        """Return the files of the notebook's other jobs, if this one is saved under `name`."""
        files = folder.files(folder.replaced_by([self.notebook], records))
        of_jobs = {file for file in files if file.startswith(folder.OF_JOBS)}
        own_endings = (runs_file(self.notebook, name), self._former_ending())
        return {file for file in of_jobs if not file.endswith(own_endings)}

    def _former_ending(self) -> str:
        """Return how the name of this job's runs would have ended in release 0.2.0."""
        parameters = without_wildcards(self.parameters)
        choice = ",".join(f"{name}={value}" for name, value in parameters.items())
        return f"-{hashlib.sha256(choice.encode()).hexdigest()[:8]}.csv"


def name_for(changes: Mapping[str, object], is_edited: bool) -> str:
    """Return a name for a job that was given none, from how it differs from the default run.

    >>> name_for({}, is_edited=False), name_for({"lam": 0.3, "methods": ["OF", "KNN"]}, True)
    ('default', 'lam=0.3,methods=OF+KNN,edited')
    >>> name_for({"other_lams": []}, is_edited=False)
    'other_lams=empty'
    """
    parts = []
    for parameter, value in changes.items():
        items = value if isinstance(value, list) else [value]
        text = "+".join(map(str, items))
        parts.append(f"{parameter}={text or 'empty'}")
    if is_edited:
        parts.append("edited")
    name = ",".join(parts) or DEFAULT
    if NAME.fullmatch(name):
        return name
    readable = re.sub(r"[^\w.,=+-]", "", name, flags=re.ASCII)[:READABLE_CHARACTERS]
    return f"{readable},{provenance.digest(name)}"


def record_file(notebook: str, job: str) -> str:
    """Return the name of a job's record within an output folder."""
    return f"jobs/{notebook}/{job}.json"


def runs_file(notebook: str, job: str) -> str:
    """Return the name of a job's runs within an output folder."""
    return f"runs/{notebook}/{job}.csv"


def read_all(out: Path, notebook: str) -> list[folder.Record]:
    """Return the records of all the jobs of a notebook in an output folder."""
    return [read(file) for file in sorted(out.glob(record_file(notebook, "*")))]


def read(file: Path) -> folder.Record:
    """Return a job's record, with its verdicts under "claims"."""
    with suppress(ValueError, KeyError, TypeError):
        record = json.loads(file.read_bytes())
        if record["format"] == folder.FORMAT:
            return record
    raise InputError(f"{file} is no record of a job that this irvis can read; move it away")
