"""The options of `irvis book`."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from irvis.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help="a run's output folder (default: the committed run)")
    add("--out", type=Path, default=Path("build/book"), help="where to (default: build/book)")


def run(args: argparse.Namespace) -> int:
    from irvis.chain import committed, plan
    from irvis.chain.book import build

    site = plan.outside_irvis(args.out)
    earlier = (site / "ledger" / "claims.html").exists() and (site / "run.json").exists()
    own = args.folder and site == args.folder.resolve() / "site"
    if any(site.glob("*")) and not (earlier or own):
        raise InputError(f"--out {args.out} holds files that are not our book; name another")
    with TemporaryDirectory() as scratch:
        build.write(args.folder or committed.as_run(Path(scratch)), site)
    return 0
