"""The command `irvis fetch`, which only downloads data sets."""

import argparse
from collections.abc import Iterable

from irvis.errors import InputError, by_reason


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to its parser."""
    parser.add_argument(
        "datasets",
        nargs="*",
        metavar="DATASET",
        help="a data set's name, such as hcv or credit-card-full (default: all of a default run)",
    )


def run(args: argparse.Namespace) -> int:
    """Carry out the command, and return its exit status."""
    from irvis.paths import cache_folder
    from irvis.study import datasets

    names = args.datasets or [name for paper in datasets.PAPERS for name in datasets.names(paper)]
    unknown = [name for name in names if name not in datasets.REGISTRY]
    if unknown:
        known = ", ".join(datasets.REGISTRY)
        raise InputError(f"there is no data set {unknown[0]!r}; there are {known}")
    reasons = download(names)
    n_wanted = len(set(names))
    print(f"At hand: {n_wanted - len(reasons)} of {n_wanted} data sets.")
    print(f"Downloads are kept in {cache_folder()}")
    if reasons:
        raise InputError(by_reason(reasons))
    return 0


def download(names: Iterable[str]) -> dict[str, str]:
    """Download those of the data sets that are not at hand. Return the reason for each failure."""
    from irvis.study import datasets
    from irvis.study.download import Unavailable

    reasons = {}
    for name in sorted(set(names)):
        try:
            datasets.locate(name)
        except Unavailable as reason:
            reasons[name] = str(reason)
    return reasons
