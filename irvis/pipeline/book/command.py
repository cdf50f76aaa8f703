"""The options of `irvis book`."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help="a run's output folder (default: the committed run)")
    add("--out", type=Path, default=Path("build/book"), help="where to (default: build/book)")


def run(args: argparse.Namespace) -> int:
    from irvis.pipeline import committed, plan
    from irvis.pipeline.book import build, site

    target = plan.outside_irvis(args.out)
    site.refuse_if_taken(target)
    with TemporaryDirectory() as scratch:
        build.write(args.folder or committed.as_run(Path(scratch)), target)
    return 0
