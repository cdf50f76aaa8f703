"""The `irvis` command. It imports nothing heavy until a subcommand runs."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from irvis import __version__
from irvis.beyond.score import command as score
from irvis.errors import InputError
from irvis.pipeline import command as reproduce
from irvis.pipeline import copy_notebooks, fetch
from irvis.pipeline.book import command as book

DESCRIPTION = (
    "A reproducible study of two papers: an outlier factor for tables with missing values "
    "(Zhao, Yang, Li and Yu, 2023), and DTization, a supervised feature scaler (Islam, 2024)."
)
# Each subcommand's module has the functions `add_arguments` and `run`.
COMMANDS = {
    "reproduce": (reproduce, "run the notebooks that reproduce the two papers"),
    "book": (book, "build the book from results, without running an experiment"),
    "fetch": (fetch, "download the data sets, for runs without a network"),
    "notebooks": (copy_notebooks, "copy the notebooks into a folder, to open or run them"),
    "score": (score, "beyond the papers: find the wrong cells or strange rows of your own table"),
}

# Exit statuses. Shells give a program that a signal ended 128 plus the signal's number.
FAILED = 1
INTERRUPTED = 130
PIPE_CLOSED = 141


def program() -> int:
    """Run `main` in a process of its own, whose streams and signals are therefore ours to set."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal has a λ
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    logging.getLogger("papermill").addHandler(logging.NullHandler())  # we report its errors
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        return args.run(args)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python flushes the output once more as it exits, so
        # send that nowhere, or it would print this error after all.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())
        return PIPE_CLOSED
    except (InputError, OSError) as error:
        print(f"irvis: {error}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        print("irvis: interrupted", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="irvis", description=DESCRIPTION)
    parser.add_argument("--version", action="version", version=f"irvis {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.register("action", None, StoreOnce)  # for each option that names no other action
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


class StoreOnce(argparse.Action):
    """Store an option's value. By default argparse would drop all but the last of several."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        """Store the value, unless the option was given before with another one."""
        # The namespace starts with the defaults, so what the user gave is recorded apart.
        given = vars(namespace).setdefault("options_given", {})
        if self.dest in given and given[self.dest] != values:
            raise argparse.ArgumentError(self, "given twice, with different values")
        given[self.dest] = values
        setattr(namespace, self.dest, values)
