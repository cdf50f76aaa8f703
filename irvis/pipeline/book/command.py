"""The options of `irvis book`.

The code that builds is imported only inside `run`, so that `irvis --help` answers at once.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `irvis book` to its parser."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="an output folder (default: the results that come with irvis)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("build/book"),
        help="the folder to write the book's web pages into (default: build/book)",
    )


def run(args: argparse.Namespace) -> int:
    """Build the book as the command line asks, and return the exit status."""
    from irvis.pipeline import committed, plan
    from irvis.pipeline.book import build, site

    target = plan.checked_folder(args.out)
    site.refuse_if_taken(target)
    if args.folder:
        build.write(args.folder, target)
    else:
        with TemporaryDirectory() as scratch:
            build.write(committed.copy_as_output_folder(Path(scratch)), target)
    return 0
