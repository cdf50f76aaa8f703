"""The `irvis` command. It imports nothing heavy until a subcommand runs."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from irvis.beyond.score import command as score
from irvis.errors import InputError
from irvis.pipeline import command as reproduce
from irvis.pipeline.book import command as book

COMMANDS = {
    "score": (score, "find the strange rows of a table, which may have gaps"),
    "reproduce": (reproduce, "run the notebooks that reproduce the two papers"),
    "book": (book, "build the book from results, without running a notebook"),
}


class StoreOnce(argparse.Action):
    """Store an option's value. By default argparse would drop all but the last of several."""

    def __call__(
        self, parser: Any, namespace: Any, values: Any, option_string: str | None = None
    ) -> None:
        given = vars(namespace).setdefault("options_given", {})
        if given.setdefault(self.dest, values) != values:
            raise argparse.ArgumentError(self, "given twice, with different values")
        setattr(namespace, self.dest, values)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="irvis", description="Outliers in incomplete tables, and a study of two papers."
    )
    parser.add_argument("--version", action="version", version=f"irvis {version('irvis')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.register("action", None, StoreOnce)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return args.run(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"irvis: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("irvis: interrupted", file=sys.stderr)
        return 130


def program() -> int:
    """`main` in a process of its own, whose streams and signals are therefore ours to set."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # not every terminal has a λ
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    return main()
