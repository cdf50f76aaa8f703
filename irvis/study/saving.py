"""Save a job's results in its output folder. Every way of running a notebook comes through here."""

import os
from pathlib import Path

import pandas as pd

from irvis.errors import InputError
from irvis.study import folder, jobs, ledger, owned, provenance

#: The key under which a notebook's last output holds the `mark` of the record that it saved.
MARK = "irvis_saved"


def refuse_early(out: Path, job: jobs.Job) -> None:
    """Raise now what `save` would raise after all the work, as far as that can be foreseen."""
    with folder.locked(out):
        if not os.access(out, os.W_OK):
            raise InputError(f"{out} is read-only; name another output folder")
        owned.refuse_to_overwrite(out, folder.SUMMARIES, folder.own_files(out))
        job.refuse_if_taken(out)


def save(
    out: Path,
    job: jobs.Job,
    facts: folder.Record,
    files: folder.Files,
    runs: str | None,
    claims: pd.DataFrame,
    cells: pd.DataFrame,
) -> folder.Record:
    """Add a job to the folder `out`, as its notebook's latest, and return its record.

    Parameters
    ----------
    out : Path
        The output folder.
    job : Job
        The notebook and its parameters.
    facts : dict
        More for the record, such as the checksums of the data.
    files : mapping
        The tables, figures and findings.
    runs : str or None
        The results before averaging, as CSV.
    claims, cells : DataFrame
        The notebook's parts of claims.csv and cells.csv.
    """
    notebook = job.notebook
    record = job.record() | facts
    results = {**files, f"claims/{notebook}.csv": ledger.csv(claims)}
    if len(cells):
        results[f"cells/{notebook}.csv"] = ledger.csv(cells)
    texts = {file: content for file, content in results.items() if isinstance(content, str)}
    record["mark"] = provenance.digest([record["parameters"], record["source"], texts, runs])

    with folder.locked(out):
        name = job.name_in(out, record)
        record["job"] = name
        if runs is not None:
            results[jobs.runs_file(notebook, name)] = runs
        job_record = {"format": folder.FORMAT, "notebook": notebook, "has_runs": runs is not None}
        job_record |= record | {"claims": claims.to_dict("records")}
        last = {jobs.record_file(notebook, name): folder.as_json(job_record)}

        earlier = folder.read(out)
        earlier_files = folder.files(folder.replaced_by([notebook], earlier))
        of_jobs = {file for file in earlier_files if file.startswith(jobs.SUBFOLDERS)}
        of_other_jobs = of_jobs - job.former_runs(of_jobs) - {jobs.runs_file(notebook, name)}
        record["files"] = sorted({*results, *last, *of_other_jobs})

        others = folder.kept_beside([notebook], earlier)
        all_claims = [ledger.claims(out, others), ledger.qualified(claims, {notebook: record})]
        all_cells = [ledger.cells(out, others), ledger.as_text(cells)]
        summaries = {"claims.csv": _in_order(all_claims), "cells.csv": _in_order(all_cells)}
        folder.enter(out, notebook, record, results | summaries, last)
    return record


def _in_order(parts: list[pd.DataFrame]) -> str:
    """Return several notebooks' claims or cells as one CSV, in the order of the notebooks."""
    return ledger.csv(pd.concat(parts).sort_values("notebook", kind="stable"))
