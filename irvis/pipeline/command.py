"""The command `irvis reproduce`: its options, and what it does in which order.

The other modules are imported inside the functions, so that `irvis --help` does not wait for them.
"""

import argparse
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from irvis.errors import InputError

if TYPE_CHECKING:
    from irvis.pipeline.plan import Step


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to its parser."""
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a notebook's number or name, such as 7 or roc (default: all notebooks)",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("build"), help="the output folder (default: build)"
    )
    parser.add_argument(
        "--quick",
        action="store_true",
        help="use fewer repeats, to check that the notebooks run; do not cite these numbers",
    )
    parser.add_argument(
        "--offline",
        action="store_true",
        help="download nothing, and leave out the data sets that are not on this machine",
    )
    parser.add_argument(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter in every selected notebook that has it, as in -p lam 0.3",
    )
    parser.add_argument(
        "--dask",
        metavar="ADDRESS",
        help="run the experiments on the Dask cluster whose scheduler has this address",
    )
    parser.add_argument(
        "--list", action="store_true", help="list the notebooks and their parameters, and stop"
    )
    afterwards = parser.add_mutually_exclusive_group()
    afterwards.add_argument(
        "--check",
        action="store_true",
        help="fail if this run's results differ from those that come with irvis",
    )
    afterwards.add_argument(
        "--update",
        action="store_true",
        help="replace the repository's notebooks, figures and results with this run's",
    )


def run(args: argparse.Namespace) -> int:
    """Carry out the command, and return its exit status."""
    from irvis.pipeline import plan

    steps = plan.steps(args.notebooks, args.parameter, args.quick)
    if args.list:
        _print_parameters(steps)
        return 0
    # The notebooks run in other processes, which inherit these variables. The first stops a file
    # such as random.py in the current folder from hiding a library there.
    variables = {"PYTHONSAFEPATH": "1"}
    if args.offline:
        variables["IRVIS_OFFLINE"] = "1"
    if args.dask:
        variables["IRVIS_DASK"] = args.dask
    with _environment_variables(variables):
        _reproduce(steps, args)
    return 0


def _print_parameters(steps: Sequence["Step"]) -> None:
    """Print a line for each notebook, with the values that its parameters would have."""
    from irvis.study import parameters

    for step in steps:
        overrides = {name: repr(value) for name, value in step.overrides.items()}
        values = parameters.declared(step.script) | overrides
        print(step.name, *(f"{name}={value}" for name, value in values.items()))


def _reproduce(steps: Sequence["Step"], args: argparse.Namespace) -> None:
    """Refuse what cannot succeed, fetch the data, run the notebooks, and build the book."""
    from irvis.pipeline import committed, plan
    from irvis.pipeline.book import build, site
    from irvis.pipeline.run import fetch_datasets, run_pipeline
    from irvis.study import folder, parallel

    if args.dask:
        with parallel.workers():  # Connecting is enough to refuse a cluster that cannot serve.
            pass
    out = plan.output_folder(args.out, steps)
    runs_all_notebooks = {step.script for step in steps} >= set(plan.scripts())
    if runs_all_notebooks:
        site.refuse_if_taken(out / "site")
    needs_full_run = args.update or args.check
    if needs_full_run:
        committed.require_full_run(steps, out, args.update)
    failed_downloads = fetch_datasets(steps)
    if needs_full_run and failed_downloads:
        raise InputError(f"--update and --check need every data set; short of: {failed_downloads}")

    with folder.locked_with_draft(out, wait=False) as draft:
        print(f"Running {len(steps)} of the notebooks.", flush=True)
        run_pipeline(steps, out, draft, failed_downloads)
        print(f"Results: {out}", flush=True)
        if args.update:
            committed.update(out)
        if runs_all_notebooks:
            build.write(out, out / "site")
        else:
            book_command = shlex.join(["irvis", "book", str(out), "--out", str(out / "site")])
            print(f"To read them as a book: {book_command}")
    if args.check:
        committed.check(out)


@contextmanager
def _environment_variables(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables within this block, and then put back what was there."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
