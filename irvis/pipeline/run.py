"""Run some notebooks through papermill, two at a time. Each saves its own results as it ends."""

import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

import psutil
from joblib import cpu_count

from irvis.pipeline import executed, plan
from irvis.pipeline.execute import Outcome, execute
from irvis.pipeline.plan import Step
from irvis.study import contents, folder, ledger

#: The notebooks that start first. Others reuse the runs of 5, and the rest are long, so a late
#: start would leave a core idle at the end.
FIRST = ("05", "12", "13", "extensions/when")
# More notebooks at once would need more memory, and reuse fewer of each other's runs.
AT_A_TIME = 2
KILL_EVERY_SECONDS = 0.2  # after Ctrl-C, since a kernel may just be starting


def run_pipeline(steps: Sequence[Step], out: Path) -> None:
    """Run the steps into the folder `out`, and then its summaries, which show all the verdicts.

    Raises `ChildProcessError` at the end if any notebook failed. The others' results stay.
    """
    experiments = [step for step in steps if step.name not in contents.SUMMARIES]
    experiments.sort(key=lambda step: not step.name.startswith(FIRST))
    failures = run_all(experiments, out)
    summaries = {step.name: step for step in [*outdated_summaries(out), *steps]}
    failures += run_all([summaries[name] for name in contents.SUMMARIES if name in summaries], out)
    if failures:
        raise ChildProcessError("\n\n".join(failures))


def outdated_summaries(out: Path) -> list[Step]:
    """Return a step for each summary in the folder whose notebook does not show its verdicts."""
    steps = []
    for name, record in folder.replaced_by(contents.SUMMARIES, folder.read_when_free(out)).items():
        is_current = record.get("shows") == ledger.latest(out).digest
        if not is_current or executed.file_of(name) not in record["files"]:
            overrides = {key: record["parameters"][key] for key in record["overridden"]}
            steps.append(Step(plan.find(contents.present_name(name)), overrides))
    return steps


def run_all(steps: Sequence[Step], out: Path) -> list[str]:
    """Run the steps, print their progress, and return a message for each one that failed."""
    environment = _notebook_environment(len(steps), out)
    failures = []
    with ThreadPoolExecutor(AT_A_TIME) as pool:  # Threads will do, since the kernels do the work.
        running = {pool.submit(execute, step, environment): step for step in steps}
        try:
            for future in as_completed(running):
                failures += _conclude(running[future].name, future.result(), out)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            while any(future.running() for future in running):
                _kill_kernels()
                time.sleep(KILL_EVERY_SECONDS)
            raise
    return failures


def _conclude(name: str, outcome: Outcome, out: Path) -> list[str]:
    """Keep an executed notebook, print its line of progress, and return its failure, if any."""
    if outcome.cause:
        file = executed.keep_failed(out, name, outcome.notebook)
        print(f"{name} failed after {outcome.seconds:.0f} s", flush=True)
        return [f"{name} failed: {outcome.cause}\nSee {file}"]
    executed.keep(out, name, outcome.notebook)
    print(f"{name} done in {outcome.seconds:.0f} s", flush=True)
    return []


def _kill_kernels() -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _notebook_environment(n_steps: int, out: Path) -> Mapping[str, str]:
    """Return this process's environment variables, with those that direct a notebook added.

    The notebooks that run together share the cores equally, unless the user has set the limits.
    The folder goes in a variable, since a parameter would write its path into the notebook.
    """
    cores_each = cpu_count() if n_steps == 1 else max(1, cpu_count() // AT_A_TIME)
    limits = {"LOKY_MAX_CPU_COUNT": str(cores_each), "NUMBA_NUM_THREADS": str(cores_each)}
    return limits | dict(os.environ) | {"IRVIS_OUT": str(out)}
