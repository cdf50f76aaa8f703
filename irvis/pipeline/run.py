"""A run of the chain. It works on a draft, which enters the output folder whole or not at all."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import Parallel, cpu_count, delayed

from irvis.errors import InputError
from irvis.pipeline import failed, plan
from irvis.pipeline.book import site
from irvis.pipeline.execute import end_with_parent, execute
from irvis.study import datasets, folder, ledger, owned, parallel


def run_pipeline(steps: Sequence[plan.Step], out: Path, draft: Path) -> None:
    """Run the steps, two at a time, and last the ledger if it is selected or `out` holds it."""
    records = folder.read(out)
    last = [step for step in steps if step.name == plan.LEDGER]
    if not last and (earlier := records.get(plan.LEDGER)):
        overrides = {name: earlier["parameters"][name] for name in earlier["overridden"]}
        last = [plan.Step(plan.find(plan.LEDGER), overrides)]
    others = [step for step in steps if step not in last]
    others.sort(key=lambda step: not step.name.startswith(plan.FIRST))
    for name in records.keys() - {step.name for step in others + last}:  # for the ledger
        for file in records[name]["files"]:
            if file.startswith(("claims/", "cells/", "findings/")):
                if not (out / file).exists():
                    raise InputError(f"{out / file} is gone; select {name} too, to make it again")
                folder.put(draft / file, (out / file).read_bytes())

    cores = str(cpu_count() // min(len(steps), 2) or 1)  # half each, unless one runs alone
    threads = {"LOKY_MAX_CPU_COUNT": cores, "NUMBA_NUM_THREADS": cores}
    two_at_a_time = Parallel(
        2, "loky", "generator_unordered", batch_size=1, initializer=end_with_parent
    )
    new: folder.Records = {}
    with TemporaryDirectory() as scratch, failed.kept_in(out):
        environment = threads | os.environ | {"IRVIS_OUT": str(draft), "IRVIS_SCRATCH": scratch}
        environment[datasets.ABSENT] = json.dumps(datasets.absent)
        for batch in others, last:
            folder.write(draft / folder.SAVED, records | new)
            for line in two_at_a_time(
                delayed(execute)(step, Path(scratch, str(i)), Path.cwd(), environment)
                for i, step in enumerate(batch, len(new))
            ):
                print(line, flush=True)
            for step in batch:
                record = folder.read(draft)[step.name]
                new[step.name] = record | {
                    "overridden": sorted(step.overrides),
                    "versions": parallel.versions(),
                    "source": plan.digest(step.script),
                    "files": sorted([*record["files"], step.notebook]),
                }

    (draft / folder.SAVED).unlink()
    (draft / folder.LOCK).unlink(missing_ok=True)
    folder.put(draft / "claims.csv", ledger.csv(ledger.claims(draft, records | new)))
    folder.put(draft / "cells.csv", ledger.csv(ledger.cells(draft, records | new)))
    owned.refuse_to_overwrite(out, folder.files(new), folder.own_files(out))
    site.clear(out / "site")  # the book of the earlier results
    folder.enter(draft, out / folder.RUN, new)
    failed.forget(out, new)
    absent = {name: why for record in new.values() for name, why in record["absent"].items()}
    for why in dict.fromkeys(absent.values()):
        print(f"Not run: {', '.join(name for name in absent if absent[name] == why)}: {why}.")
