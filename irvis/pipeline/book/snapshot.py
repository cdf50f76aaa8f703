"""Copy an output folder's results for the book, so that jobs can go on saving in the folder."""

from pathlib import Path

import nbformat

from irvis.errors import InputError
from irvis.pipeline import executed, run
from irvis.study import folder, jobs, ledger


def take(out: Path, copy: Path) -> None:
    """Fill the folder `copy` with each notebook's latest results, laid out as by `irvis reproduce`.

    The overview and the ledger are run again there if they ran before some other notebook.
    """
    folder.require_results(out)
    with folder.locked(out):
        records = folder.read(out)
        ledger.require_parts(out, records)
        notebooks = executed.find_all(out, records)
        for name, record in records.items():
            left_out = (*jobs.SUBFOLDERS, "notebooks/")
            files = [file for file in record["files"] if not file.startswith(left_out)]
            record["files"] = [file for file in files if (out / file).exists()]
            for file in record["files"]:
                folder.put(copy / file, (out / file).read_bytes())
            if name in notebooks:
                record["files"].append(executed.file_of(name))
                folder.put(copy / executed.file_of(name), nbformat.writes(notebooks[name]))
    folder.write(copy / folder.RUN, records)
    folder.put(copy / "claims.csv", ledger.csv(ledger.claims(copy, records)))
    folder.put(copy / "cells.csv", ledger.csv(ledger.cells(copy, records)))

    # An earlier release's `irvis reproduce` always left the summaries current.
    has_new_job = any("job" in record for record in records.values())
    if has_new_job or not (out / folder.RUN).exists():
        failures = run.run_all(run.outdated_summaries(copy), copy)
        if failures:
            raise InputError("\n\n".join(failures))
