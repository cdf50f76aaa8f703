"""Save a job's results in its output folder. Every way of running a notebook comes through here."""

import os
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from irvis.errors import InputError
from irvis.study import folder, jobs, ledger, owned, provenance

#: The key under which a notebook's last output holds the `mark` of the record that it saved.
MARK = "irvis_saved"


class Results(NamedTuple):
    """What a notebook hands over to be saved."""

    files: folder.Files  # its tables, figures and findings, and its cells for the ledger
    runs: str | None  # its results before averaging, as CSV
    claims: pd.DataFrame
    facts: folder.Record  # more for its record, such as the checksums of its data


def refuse_early(out: Path, job: jobs.Job) -> None:
    """Raise now what `save` would raise after all the work, as far as that can be foreseen."""
    with folder.locked(out):
        if not os.access(out, os.W_OK):
            raise InputError(f"{out} is read-only; name another output folder")
        owned.refuse_to_overwrite(out, folder.COMBINED, folder.own_files(out))
        job.refuse_if_taken(out)


def save(out: Path, job: jobs.Job, results: Results) -> folder.Record:
    """Add a job to the folder `out`, as its notebook's latest, and return its record."""
    notebook = job.notebook
    files = {**results.files, f"claims/{notebook}.csv": ledger.csv(results.claims)}
    texts = {file: content for file, content in files.items() if isinstance(content, str)}
    record = job.record() | results.facts
    name = record["job"]
    record["mark"] = provenance.digest(
        [record["parameters"], record["source"], texts, results.runs]
    )
    if results.runs is not None:
        files[jobs.runs_file(notebook, name)] = results.runs
    last = {jobs.record_file(notebook, name): _job_record(notebook, record, results)}

    with folder.locked(out):
        job.refuse_if_taken(out)  # again, since other jobs may have ended meanwhile
        job.refuse_if_lacking(out, record["absent"])
        earlier = folder.read(out)
        record["files"] = sorted({*files, *last, *job.files_of_others(earlier, name)})

        others = folder.kept_beside([notebook], earlier)
        combined = ledger.combined(ledger.parts(out, others) | texts, others | {notebook: record})
        folder.enter(out, notebook, record, files | combined, last)
    return record


def _job_record(notebook: str, record: folder.Record, results: Results) -> str:
    """Return the text of the job's own file in jobs/, which outlasts its place in run.json."""
    head = {"format": folder.FORMAT, "notebook": notebook, "has_runs": results.runs is not None}
    return folder.as_json(head | record | {"claims": results.claims.to_dict("records")})
