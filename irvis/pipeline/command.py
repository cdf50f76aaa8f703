"""The options of `irvis reproduce`."""

import argparse
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from irvis.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("notebooks", nargs="*", metavar="NOTEBOOK", help="a number or a name (default: all)")
    add("--out", type=Path, default=Path("build"), help="output folder (default: build)")
    add("--quick", action="store_true", help="fewer repeats: a check that it runs, not a result")
    add("--offline", action="store_true", help="never touch the network")
    add(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="override a parameter in every selected notebook that has it",
    )
    add("--dask", metavar="ADDRESS", help="run the experiments on this Dask scheduler's workers")
    add("--list", action="store_true", help="list the notebooks and their parameters, and stop")
    after = parser.add_mutually_exclusive_group().add_argument
    after("--check", action="store_true", help="fail if the committed results differ from this run")
    after("--update", action="store_true", help="refresh the committed notebooks and results")


def run(args: argparse.Namespace) -> int:
    from irvis.pipeline import plan
    from irvis.study import parameters

    steps = plan.steps(args.notebooks, args.parameter, args.quick)
    if args.list:
        for step in steps:
            overrides = {name: repr(value) for name, value in step.overrides.items()}
            values = parameters.declared(step.script) | overrides
            print(step.name, *(f"{name}={value}" for name, value in values.items()))
        return 0
    offline = "1" if args.offline else None
    with (
        _variable("IRVIS_OFFLINE", offline),
        _variable("IRVIS_DASK", args.dask),
        # In the workers and their kernels, a file in the current folder must not hide a library.
        _variable("PYTHONSAFEPATH", "1"),
    ):
        _reproduce(steps, args)
    return 0


def _reproduce(steps: list, args: argparse.Namespace) -> None:
    from irvis.pipeline import committed, plan
    from irvis.pipeline.book import build, site
    from irvis.pipeline.run import run_pipeline
    from irvis.study import datasets, folder, parallel

    if args.dask:
        with parallel.workers():  # refuse a cluster that cannot serve before anything runs
            pass
    out = plan.output_folder(args.out, steps)
    whole = {step.script for step in steps} >= set(plan.scripts())
    if whole:
        site.refuse_if_taken(out / "site")
    if args.update or args.check:
        committed.require_full_run(steps, out, args.update)
    datasets.absent.clear()
    datasets.load_all(sorted({name for step in steps for name in step.datasets}))
    if datasets.absent and (args.update or args.check):
        raise InputError(f"--update and --check need every data set; short of: {datasets.absent}")
    with folder.held(out, wait=False) as draft:
        print(f"Running {len(steps)} of the notebooks.", flush=True)
        run_pipeline(steps, out, draft)
        print(f"Results: {out}", flush=True)
        if args.update:
            committed.update(out)
        if whole:
            build.write(out, out / "site")
        else:
            book = shlex.join(["irvis", "book", str(out), "--out", str(out / "site")])
            print(f"To read them as a book: {book}")
    if args.check:
        committed.check(out)


@contextmanager
def _variable(name: str, value: str | None) -> Iterator[None]:
    """Set an environment variable for the length of the run, if there is a value for it."""
    before = os.environ.get(name)
    if value:
        os.environ[name] = value
    try:
        yield
    finally:
        os.environ.pop(name, None)
        if before is not None:
            os.environ[name] = before
