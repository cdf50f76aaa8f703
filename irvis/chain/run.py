"""A run of the chain. It works on a draft of the output folder, which enters it in one step."""

import logging
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from pathlib import Path

import joblib
from jupyter_core.utils import ensure_event_loop

from irvis.chain import plan
from irvis.chain.book import build
from irvis.chain.execute import execute
from irvis.chain.kernels import Kernel
from irvis.study import folder, ledger


def run_chain(steps: Sequence[plan.Step], out: Path) -> None:
    """Run the steps. Those that succeed enter `out`, with a new ledger and book, in any case."""
    for name in ("asyncio", "papermill"):  # they would lament each kernel that we stop
        logging.getLogger(name).disabled = True
    with folder.held(out, wait=False) as staging:
        run = Run(steps, out, staging)
        summary = next((step for step in steps if step.name == plan.LEDGER), None)
        try:
            run.at_once([step for step in steps if step is not summary])
        except BaseException:
            if run.done:
                print("Keeping the notebooks that finished; Ctrl-C drops them.", flush=True)
                run.publish(None)
            raise
        run.publish(summary)


class Run:
    def __init__(self, steps: Sequence[plan.Step], out: Path, staging: Path) -> None:
        self.out, self.staging, self.draft = out, staging, staging / "draft"
        self.records, self.done = folder.read(out), 0
        self.failures: dict[str, str] = {}  # the data that could not be had, and why
        self.kernels: list[Kernel] = []
        self.lock = threading.Lock()
        if not self.records:
            folder.write(out / folder.RUN, {})
        for name, record in self.records.items():
            for file in record["files"]:
                if (out / file).exists():
                    _copy(out / file, self.draft / file)
                elif file.startswith(plan.SOURCES) and name not in [step.name for step in steps]:
                    raise ValueError(f"{out / file} is gone; select {name} too, to make it again")

    def at_once(self, steps: Sequence[plan.Step]) -> None:
        """Run steps from both ends of the list, since neighbours tend to share cached jobs."""
        waiting, stopping = deque(steps), threading.Event()

        def lane(take: Callable[[], plan.Step]) -> None:
            with closing(ensure_event_loop()):  # Jupyter would leave this thread's loop open
                while True:
                    with self.lock:
                        if stopping.is_set() or not waiting:
                            return
                        step = take()
                        self.kernels.append(kernel := self._kernel(step))
                    self._complete(step, kernel, stopping)

        with ThreadPoolExecutor() as pool:
            try:
                ends = [waiting.popleft, waiting.pop][: joblib.cpu_count()]
                for finished in as_completed([pool.submit(lane, end) for end in ends]):
                    finished.result()
            finally:
                stopping.set()
                with self.lock:
                    for kernel in self.kernels:
                        kernel.stop()

    def publish(self, summary: plan.Step | None) -> None:
        """Bring all that is derived up to date in the draft, and commit it."""
        if not summary and (earlier := self.records.get(plan.LEDGER)):
            overrides = {name: earlier["parameters"][name] for name in earlier["overridden"]}
            summary = plan.Step(plan.find(plan.LEDGER), overrides)
        if summary:
            others = {name: each for name, each in self.records.items() if name != summary.name}
            folder.write(self.staging / summary.name / folder.SAVED, others)
            for file in (f"claims/{name}.csv" for name in others):
                _copy(self.draft / file, self.staging / summary.name / file)
            self.at_once([summary])
        folder.write(self.draft / folder.RUN, self.records)
        folder.put(self.draft / "claims.csv", ledger.csv(ledger.gathered(self.draft)))
        folder.put(self.draft / "cells.csv", ledger.csv(ledger.gathered_cells(self.draft)))
        front = self.draft / "site" / "index.html"
        try:
            print(build.write(self.draft, front.parent), end="")
        except BaseException as error:
            folder.put(front, b"The book of this run was not built. See `irvis book --help`.\n")
            if isinstance(error, Exception):
                raise ValueError(f"the results are saved, but the book failed: {error}") from error
            raise
        finally:
            folder.commit(self.draft, self.out)
        for name in self.records:  # where release 0.1.0 had its pages, which are now out of date
            (self.out / "site" / f"{name}.html").unlink(missing_ok=True)

    def _kernel(self, step: plan.Step) -> Kernel:
        print(f"Running {step.name}", flush=True)
        (self.staging / step.name).mkdir(exist_ok=True)
        return Kernel(self.staging / step.name, self.failures)

    def _complete(self, step: plan.Step, kernel: Kernel, stopping: threading.Event) -> None:
        start, own = time.perf_counter(), self.staging / step.name
        failed = self.out / "failed" / f"{step.name}.ipynb"
        try:
            with closing(kernel):
                record = execute(step, kernel, own)
        except ChildProcessError as error:
            if stopping.is_set():
                return
            _copy(own / step.notebook, failed)
            raise ChildProcessError(f"{step.name} {error}\nSee {failed}") from None
        failed.unlink(missing_ok=True)
        with suppress(OSError):
            failed.parent.rmdir()
        with self.lock:
            for file in record["files"]:
                _copy(own / file, self.draft / file)
            before = folder.files(self.records)
            self.records[step.name] = record
            for file in before - folder.files(self.records):
                (self.draft / file).unlink(missing_ok=True)
            self.done += 1
            print(f"    {step.name} done in {time.perf_counter() - start:.0f} s", flush=True)
            news = {
                name: why for name, why in record["absent"].items() if name not in self.failures
            }
            for why in dict.fromkeys(news.values()):
                print(
                    f"Not run: {', '.join(n for n in news if news[n] == why)}: {why}.", flush=True
                )
            self.failures |= news


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
