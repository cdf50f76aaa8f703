"""Copy an output folder's results for the book, so that jobs can go on saving in the folder."""

from pathlib import Path

from irvis.errors import InputError
from irvis.paths import NOTEBOOKS
from irvis.pipeline import executed, plan, run
from irvis.study import contents, folder, ledger


def take(out: Path, copy: Path) -> None:
    """Fill the folder `copy` with each notebook's latest results, laid out as by `irvis reproduce`.

    The overview and the ledger are run there if they do not show the folder's verdicts.
    """
    records = _copy_results(out, copy)
    # An earlier release's `irvis reproduce` always left its summaries current, so those stay.
    steps = [] if _is_from_earlier_reproduce(out, records) else run.outdated_summaries(copy)
    if _lacks_ledger(copy, records):
        steps.append(plan.Step(NOTEBOOKS / f"{contents.LEDGER}.py", {}))
    failures = run.run_all(steps, copy)
    if failures:
        raise InputError("\n\n".join(failures))


def _copy_results(out: Path, copy: Path) -> folder.Records:
    """Copy each notebook's latest results and its executed file, and return the copy's records."""
    folder.require_results(out)
    with folder.locked(out):
        records = folder.read(out)
        ledger.require_parts(out, records)
        notebooks = executed.find_all(out, records)
        for name, record in records.items():
            sources = folder.results(out, record)
            if name in notebooks:
                sources[executed.file_of(name)] = notebooks[name]
            for file, source in sources.items():
                folder.put(copy / file, source.read_bytes())
            record["files"] = list(sources)
    folder.write(copy / folder.RUN, records)
    for file, text in ledger.combined(ledger.parts(copy, records), records).items():
        folder.put(copy / file, text)
    return records


def _is_from_earlier_reproduce(out: Path, records: folder.Records) -> bool:
    """Return whether all the results were saved by an earlier release's `irvis reproduce`."""
    has_new_job = any("job" in record for record in records.values())
    return (out / folder.RUN).exists() and not has_new_job


def _lacks_ledger(copy: Path, records: folder.Records) -> bool:
    """Return whether the results have claims, but the notebook that lists them did not run."""
    has_claims = not ledger.read([copy / "claims.csv"]).empty
    return has_claims and not folder.replaced_by([contents.LEDGER], records)
