"""The command `irvis reproduce`: its options, and what it does in which order.

The other modules are imported inside the functions, so that `irvis --help` does not wait for them.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from irvis.errors import InputError, by_reason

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
        help="fail if the selected notebooks' results differ from those that come with irvis",
    )
    afterwards.add_argument(
        "--update",
        action="store_true",
        help="replace the repository's notebooks, figures and results with this run's",
    )
    parser.add_argument(
        "--no-run",
        action="store_true",
        help="with --check: run nothing, and check what earlier jobs saved in the output folder",
    )


def run(args: argparse.Namespace) -> int:
    """Carry out the command, and return its exit status."""
    from irvis.pipeline import check, plan

    steps = plan.steps(args.notebooks, args.parameter, args.quick)
    if args.list:
        _print_parameters(steps)
        return 0
    overridden = {name for step in steps for name in step.overrides} - {"job"}
    if overridden and (args.check or args.update):
        raise InputError(
            "--update and --check need the default run, "
            f"but this one overrides {', '.join(sorted(overridden))}"
        )
    if args.no_run and not args.check:
        raise InputError("--no-run goes with --check; for a book without a run, use `irvis book`")

    if not args.no_run:
        with TemporaryDirectory() as scratch, _environment_variables(_variables(args, scratch)):
            _reproduce(steps, args)
    if args.check:
        check.check(args.out, steps)
    return 0


def _variables(args: argparse.Namespace, scratch: str) -> dict[str, str]:
    """Return the environment variables by which the options reach the notebooks' processes."""
    variables = {"IRVIS_SCRATCH": scratch}
    if args.offline:
        variables["IRVIS_OFFLINE"] = "1"
    if args.dask:
        variables["IRVIS_DASK"] = args.dask
    return variables


def _print_parameters(steps: Sequence["Step"]) -> None:
    """Print a line for each notebook, with the values that its parameters would have."""
    from irvis.study import parameters

    for step in steps:
        overrides = {name: repr(value) for name, value in step.overrides.items()}
        values = parameters.declared(step.script) | overrides
        for name in parameters.WHERE_TO_SAVE:
            values.pop(name, None)
        print(step.name, *(f"{name}={value}" for name, value in values.items()))


def _reproduce(steps: Sequence["Step"], args: argparse.Namespace) -> None:
    """Refuse what cannot succeed, fetch the data, run the notebooks, and build the book."""
    from irvis.pipeline import committed, fetch, plan
    from irvis.pipeline.book import build, site
    from irvis.pipeline.run import run_pipeline
    from irvis.study import download, folder, parallel

    if args.dask:
        with parallel.workers():  # Connecting is enough to refuse a cluster that cannot serve.
            pass
    out = plan.output_folder(args.out, steps)
    runs_all_notebooks = {step.script for step in steps} >= set(plan.scripts())
    if runs_all_notebooks:
        site.refuse_if_taken(out / "site")
    if args.update:
        committed.require_full_run(steps, out)
    absent = fetch.download(name for step in steps for name in step.datasets)
    if absent and (args.update or (args.check and not download.is_offline())):
        raise InputError(
            "--update, and --check without --offline, need every data set. These are absent:\n"
            + by_reason(absent)
        )
    if args.update:
        committed.declare_default_run()

    print(f"Running {len(steps)} of the notebooks.", flush=True)
    run_pipeline(steps, out)
    _print_absent_datasets(steps, out)
    print(f"Results: {out}", flush=True)
    if args.update:
        committed.update(out)
    if runs_all_notebooks:
        build.write(out, out / "site")
    else:
        with folder.locked(out):
            site.clear(out / "site")
        quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        command = quoted(["irvis", "book", str(out), "--out", str(out / "site")])
        print(f"To read them as a book: {command}")


def _print_absent_datasets(steps: Sequence["Step"], out: Path) -> None:
    """Name each data set that a notebook lacked, once, with the reason."""
    from irvis.study import folder

    records = folder.replaced_by([step.name for step in steps], folder.read_when_free(out))
    reasons = {name: why for record in records.values() for name, why in record["absent"].items()}
    if reasons:
        print(f"Not run: {by_reason(reasons)}")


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
