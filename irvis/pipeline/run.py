"""Run the notebooks into a draft, which reaches the output folder completely or not at all.

1. `fetch_datasets` downloads the data, once for all notebooks.
2. The draft gets the claims of the earlier notebooks that are not run again, for the ledger.
3. The notebooks run, two at a time, and save their results in the draft.
4. The overview and the ledger run last, since they show the claims of all the others.
5. The draft gets claims.csv and cells.csv, and is moved into the output folder.
"""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from joblib import Parallel, cpu_count, delayed

from irvis.errors import InputError
from irvis.pipeline import failed, plan
from irvis.pipeline.book import site
from irvis.pipeline.execute import end_with_parent, execute
from irvis.pipeline.plan import Step
from irvis.study import contents, datasets, folder, ledger, owned, parallel
from irvis.study.download import Unavailable

#: The notebooks that show the others' verdicts, and therefore run last.
SUMMARIES = (contents.OVERVIEW, contents.LEDGER)
#: The notebooks that start first. Others reuse the runs of 5, and the rest are long, so a late
#: start would leave a core idle at the end.
FIRST = ("05", "12", "13", "extensions/when")
# More notebooks at once would need more memory, and reuse fewer of each other's runs.
AT_A_TIME = 2
LEDGER_INPUTS = ("claims/", "cells/", "findings/")  # the subfolders that the ledger is made from


def fetch_datasets(steps: Sequence[Step]) -> dict[str, str]:
    """Download the steps' data sets if need be. Return the reason for each that is unavailable."""
    reasons = {}
    for name in sorted({name for step in steps for name in step.datasets}):
        try:
            datasets.locate(name)
        except Unavailable as reason:
            reasons[name] = str(reason)
    return reasons


def run_pipeline(
    steps: Sequence[Step], out: Path, draft: Path, failed_downloads: Mapping[str, str]
) -> None:
    """Run the steps, and put their results in the folder `out` in place of their earlier ones.

    `draft` is the empty folder from `folder.locked_with_draft`, and `failed_downloads` is what
    `fetch_datasets` returned. If a notebook fails, the results in `out` stay as they were.
    """
    earlier = folder.read(out)
    other_steps = [step for step in steps if step.name not in SUMMARIES]
    early_steps = [step for step in other_steps if step.name.startswith(FIRST)]
    late_steps = [step for step in other_steps if step not in early_steps]
    summary_steps = _summary_steps(steps, earlier)
    staying = folder.kept_beside([step.name for step in other_steps + summary_steps], earlier)
    _copy_ledger_inputs(staying, out, draft)
    folder.put(draft / folder.FAILED_DOWNLOADS, json.dumps(failed_downloads))

    new: folder.Records = {}
    with TemporaryDirectory() as scratch, failed.kept_in(out):
        environment = _notebook_environment(len(steps), draft, scratch)
        for batch in (early_steps + late_steps, summary_steps):
            # From this record a notebook learns of its earlier runs, and the ledger of the others.
            folder.write(draft / folder.SAVED, folder.kept_beside(new, earlier) | new)
            new |= _run_batch(batch, draft, scratch, environment)

    for working_file in (folder.SAVED, folder.LOCK, folder.FAILED_DOWNLOADS):
        (draft / working_file).unlink(missing_ok=True)
    folder.put(draft / "claims.csv", ledger.csv(ledger.claims(draft, staying | new)))
    folder.put(draft / "cells.csv", ledger.csv(ledger.cells(draft, staying | new)))
    # `move_in` checks this too, but by then the book of the earlier results would be gone.
    owned.refuse_to_overwrite(out, folder.files(new), folder.own_files(out))
    site.clear(out / "site")
    folder.move_in(draft, out / folder.RUN, new)
    failed.forget(out, new)
    _print_absent_datasets(new)


def _summary_steps(steps: Sequence[Step], earlier: folder.Records) -> list[Step]:
    """Return the steps of those `SUMMARIES` that need to run.

    One that is not selected, but that the folder holds, runs with its earlier parameters, since it
    would otherwise show outdated claims.
    """
    by_name = {}
    for name, record in folder.replaced_by(SUMMARIES, earlier).items():
        overrides = {key: record["parameters"][key] for key in record["overridden"]}
        step = Step(plan.find(contents.present_name(name)), overrides)
        by_name[step.name] = step
    by_name |= {step.name: step for step in steps if step.name in SUMMARIES}
    return list(by_name.values())


def _copy_ledger_inputs(records: folder.Records, out: Path, draft: Path) -> None:
    """Copy these notebooks' claims, cells and findings from `out` to the draft."""
    for notebook, record in records.items():
        for name in record["files"]:
            if not name.startswith(LEDGER_INPUTS):
                continue
            if not (out / name).exists():
                raise InputError(f"{out / name} is gone; select {notebook} too, to make it again")
            folder.put(draft / name, (out / name).read_bytes())


def _notebook_environment(n_steps: int, draft: Path, scratch: str) -> dict[str, str]:
    """Return this process's environment variables, with those that direct a notebook added.

    The notebooks that run together share the cores equally, unless the user has set the limits.
    """
    cores_each = max(1, cpu_count() // min(n_steps, AT_A_TIME))
    limits = {"LOKY_MAX_CPU_COUNT": str(cores_each), "NUMBA_NUM_THREADS": str(cores_each)}
    folders = {"IRVIS_OUT": str(draft), parallel.SCRATCH_VARIABLE: scratch}
    return limits | dict(os.environ) | folders


def _run_batch(
    steps: Sequence[Step], draft: Path, scratch: str, environment: Mapping[str, str]
) -> folder.Records:
    """Run the steps in worker processes, print their progress, and return their records."""
    pool = Parallel(
        n_jobs=AT_A_TIME,
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        initializer=end_with_parent,
    )
    # A kernel's folder gets a short name, because a socket's path may have only about 100 bytes.
    homes = [Path(mkdtemp(prefix="", dir=scratch)) for _ in steps]
    calls = [
        delayed(execute)(step, home, Path.cwd(), environment)
        for step, home in zip(steps, homes, strict=True)
    ]
    for progress in pool(calls):
        print(progress, flush=True)

    saved = folder.read(draft)
    records = {}
    for step in steps:
        records[step.name] = saved[step.name] | {
            "overridden": sorted(step.overrides),
            "versions": parallel.versions(),
            "source": plan.digest(step.script),
            "files": sorted([*saved[step.name]["files"], step.notebook]),
        }
    return records


def _print_absent_datasets(records: folder.Records) -> None:
    """Name each data set that a notebook lacked, once, with one line for each reason."""
    reasons: dict[str, str] = {}
    for record in records.values():
        reasons |= record["absent"]
    names_by_reason = defaultdict(list)
    for name, reason in reasons.items():
        names_by_reason[reason].append(name)
    for reason, names in names_by_reason.items():
        print(f"Not run: {', '.join(names)}: {reason}.")
