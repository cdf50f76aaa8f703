"""The command `irvis notebooks`, which copies the notebooks out of the package."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to its parser."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("notebooks"),
        help="the folder to copy them into (default: notebooks)",
    )


def run(args: argparse.Namespace) -> int:
    """Carry out the command, and return its exit status. A copy that was edited is refused."""
    from irvis.study import contents, owned

    copies = {
        f"{contents.name_of(script)}.ipynb": script.with_suffix(".ipynb").read_bytes()
        for script in contents.scripts()
    }
    owned.write(args.folder, copies, maker="irvis notebooks")
    print(f"Copied {len(copies)} notebooks to {args.folder}")
    return 0
