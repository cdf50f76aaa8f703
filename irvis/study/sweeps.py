"""`irvis.load_runs` and `irvis.load_verdicts`: all the jobs of an output folder, as one table."""

import json
import os
import re
from pathlib import Path
from warnings import warn

import pandas as pd

from irvis.errors import InputError
from irvis.study import contents, folder, jobs, ledger, provenance

#: Release 0.2.0 kept no record of a job, and ended the name of its runs in a hash.
FORMER_RUNS = re.compile(r"runs/(?P<notebook>.+)/(?P<job>[^/]*-[0-9a-f]{8})\.csv")
UNKNOWN_CODE = "an earlier release"


def load_runs(folder: str | os.PathLike, notebook: str | int) -> pd.DataFrame:
    """Return the results of all the jobs that ran one notebook into an output folder.

    A *job* is one run of the notebook, with one choice of parameters. Jobs that have not finished
    are left out. If the jobs differ in their code, or if any lacked a data set, there is a warning.

    Parameters
    ----------
    folder : str or Path
        The output folder, which the notebook's parameter `out` named.
    notebook : str or int
        The notebook's name or number, such as "07-roc", "roc" or 7.

    Returns
    -------
    DataFrame
        A row for each single result, before any averaging: for notebook 7, one method's `auc` on
        one data set in one repeat. There is a column for each parameter, where a list stands as
        text. `job` is the job's name, `overridden` lists its changed parameters, `absent` lists the
        data sets that it lacked, and `code` is a hash of the code that it ran. The manual's page on
        batch runs lists each notebook's other columns.

    Raises
    ------
    InputError
        If the folder has no job of that notebook, or the notebook records no such results.

    Examples
    --------
    >>> import irvis
    >>> runs = irvis.load_runs("sweep", "07-roc")  # doctest: +SKIP
    >>> runs.groupby(["method", "lam"])["auc"].mean()  # doctest: +SKIP
    """
    return _joined(_runs_by_job(Path(folder).expanduser(), notebook))


def load_verdicts(folder: str | os.PathLike, notebook: str | int) -> pd.DataFrame:
    """Return the verdicts on the papers' claims, of all the jobs that ran one notebook.

    Parameters
    ----------
    folder : str or Path
        The output folder, which the notebook's parameter `out` named.
    notebook : str or int
        The notebook's name or number, such as "07-roc", "roc" or 7.

    Returns
    -------
    DataFrame
        A row for each job and claim, with the columns of the ledger, such as `item`, `claim` and
        `verdict`. The parameters, `job`, `overridden`, `absent` and `code` are as in `load_runs`.

    Raises
    ------
    InputError
        If the folder has no job of that notebook.

    Examples
    --------
    >>> import irvis
    >>> verdicts = irvis.load_verdicts("sweep", "07-roc")  # doctest: +SKIP
    >>> verdicts.groupby("claim")["verdict"].value_counts()  # doctest: +SKIP
    """
    return _joined(_verdicts_by_job(Path(folder).expanduser(), notebook))


def _runs_by_job(out: Path, word: str | int) -> list[pd.DataFrame]:
    """Return a labelled table of runs for each job of the notebook that `word` means."""
    notebook = _notebook_in(out, word)
    with folder.locked(out):
        records = {
            jobs.runs_file(notebook, record["job"]): record
            for record in jobs.read_all(out, notebook)
            if record["has_runs"]
        }
        records |= _former_runs(out, notebook, folder.own_files(out) - records.keys())
        if not records:
            raise InputError(f"{notebook} has recorded no runs in {out}; see `load_verdicts`")
        return [_labelled(_read_runs(out / name, records[name]), records[name]) for name in records]


def _former_runs(out: Path, notebook: str, files: set[str]) -> folder.Records:
    """Return a stand-in for a job's record, for each file of runs that release 0.2.0 saved."""
    matches = filter(None, map(FORMER_RUNS.fullmatch, sorted(files)))
    return {
        match.string: {"job": match["job"]}
        for match in matches
        if contents.present_name(match["notebook"]) == notebook and (out / match.string).exists()
    }


def _read_runs(file: Path, record: folder.Record) -> pd.DataFrame:
    """Return a job's runs. Where they hold lists, each item gets a row."""
    lists = record.get("lists", [])
    converters = dict.fromkeys(lists, json.loads)
    runs = pd.read_csv(file, converters=converters)
    return runs.explode(lists).infer_objects() if lists else runs


def _verdicts_by_job(out: Path, word: str | int) -> list[pd.DataFrame]:
    """Return a labelled table of claims for each job of the notebook that `word` means."""
    notebook = _notebook_in(out, word)
    with folder.locked(out):
        tables = [
            _labelled(pd.DataFrame(record["claims"], columns=ledger.CLAIMS), record)
            for record in jobs.read_all(out, notebook)
        ]
        for name, record in folder.replaced_by([notebook], folder.read(out)).items():
            if "job" not in record:  # An earlier release kept the verdicts of the latest job only.
                claims = ledger.read([out / "claims" / f"{name}.csv"])
                tables.append(_labelled(claims, record | {"job": "latest"}))
    if not tables:
        raise InputError(f"{out} has no job of {notebook}")
    return tables


def _notebook_in(out: Path, word: str | int) -> str:
    """Return today's name of the notebook that a name or number means, if the folder has it."""
    folder.require_results(out)
    with folder.locked(out):
        names = set(map(contents.present_name, folder.read(out)))
        for file in (out / "jobs").rglob("*.json"):  # A killed job may have left it out of those.
            names.add(file.parent.relative_to(out / "jobs").as_posix())
    notebook = contents.find(contents.present_name(str(word)), names)
    if notebook is None:
        raise InputError(f"{out} has no job of {word!r}; it has {', '.join(sorted(names))}")
    return notebook


def _labelled(table: pd.DataFrame, record: folder.Record) -> pd.DataFrame:
    """Return a job's table with a column for each parameter that it lacks, and for the job."""
    parameters = {
        name: str(value) if isinstance(value, list | dict) else value
        for name, value in record.get("parameters", {}).items()
        if name not in table
    }
    has_code = "code" in record
    return table.assign(
        **parameters,
        job=record["job"],
        overridden=", ".join(record.get("overridden", ["unknown"])),
        absent=", ".join(record.get("absent", [])),
        code=provenance.digest([record["code"], record["source"]]) if has_code else UNKNOWN_CODE,
    )


def _joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the jobs' tables as one, and warn if they cannot be compared."""
    joined = pd.concat(tables, ignore_index=True)
    if joined["code"].nunique() > 1:
        warn("These jobs did not all run the same code; the column `code` tells.", stacklevel=3)
    lacking = joined.loc[joined["absent"] != "", "job"].unique()
    if len(lacking):
        warn(
            f"These jobs lacked data sets, which the column `absent` names: {'; '.join(lacking)}. "
            "Get the data with `irvis fetch`, delete their files in jobs/, and run them again.",
            stacklevel=3,
        )
    return joined
