"""The options of `irvis score`, and its steps. Nothing heavy is imported until it runs."""

import argparse
import sys
from pathlib import Path

from irvis.errors import InputError

TABLES, PAGES = (".csv", ".tsv", ".xlsx", ".parquet"), (".html", ".htm")
LARGE = 500_000  # cells, from which the user is told to expect a wait


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, Excel or Parquet table")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="write every row with its score: " + ", ".join(TABLES),
    )
    add("--report", type=Path, metavar="OUT.html", help="write a self-contained page")
    add("--reference", type=Path, metavar="FILE", help="learn what is usual from this file")
    add("--top", type=count, metavar="N", help="rows to show (default: 10 flagged ones)")

    add = parser.add_argument_group(
        "columns", "NAMES are separated by commas, in any letter case."
    ).add_argument
    for option, purpose in [
        ("--columns", "score these only, even if they look like identifiers"),
        ("--ignore", "leave these out"),
        ("--categories", "compare these by equality, even if they hold numbers"),
    ]:
        add(option, action="append", default=[], metavar="NAMES", help=purpose)
    add("--label", metavar="NAME", help="known outliers to compare with; implies --method joint")

    group = parser.add_argument_group("scoring")
    add = group.add_argument
    add("--method", choices=["cells", "joint", "per-column"], help="default: cells")
    add("--lam", type=float, help="the paper's lambda; implies --method per-column")
    add = group.add_mutually_exclusive_group().add_argument
    add("--threshold", type=float, metavar="SCORE", help="flag the rows that score above this")
    add("--flag", type=count_or_percentage, metavar="N", help="flag the N strangest rows, or N%%")

    add = parser.add_argument_group(
        "reading", "Needed only where the file leaves doubt."
    ).add_argument
    for option, purpose in [
        ("--gap", "another gap marker, or COLUMN=TEXT for one column; may be repeated"),
        ("--not-gap", "a value that only looks like a gap, such as NA for Namibia"),
    ]:
        add(option, action="append", default=[], metavar="TEXT", help=purpose)
    add("--sheet", metavar="NAME", help="the workbook's sheet (default: the largest)")
    add("--header", type=int, metavar="ROW", help="the row of column names; 0 for none")
    add("--decimal", choices=["point", "comma"], help="the decimal mark in numbers like 1,234")
    add("--delimiter", metavar="CHAR", help="between cells; may be 'tab' or 'space'")
    add("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")


def run(args: argparse.Namespace) -> int:
    """Read, score and write. Each step takes the options that it needs from `args`."""
    from irvis.beyond.score import columns, wording, writing

    implied = "per-column" if args.lam is not None else "joint" if args.label else "cells"
    args.method = args.method or implied
    if args.lam is not None and args.method != implied:
        raise InputError("--lam belongs to --method per-column; the other methods have no lambda")
    inputs = args.file, args.reference or args.file
    with (
        writing.draft_of(args.output, TABLES, inputs) as output,
        writing.draft_of(args.report, PAGES, inputs) as page,
    ):
        chosen, learnt = columns.load(args)
        if output and output.suffix == ".xlsx":
            writing.check_fits_excel(chosen.table)
        if chosen.data.size > LARGE:
            print(f"Scoring {len(chosen.data):,} rows, which takes a while.", file=sys.stderr)

        # A bad file has been refused by now, without waiting for scikit-learn and numba to load.
        from irvis.beyond.score import report, scoring

        scored = scoring.score(chosen, learnt, args)
        notes = writing.write_table(chosen, scored.rows, output) if output else []
        if page:
            page.write_text(report.as_html(scored, args.file.name), "utf-8")
    notes += [wording.printable(f"Wrote {path}.") for path in (args.output, args.report) if path]
    print(report.as_text(scored), *notes, sep="\n")
    return 0


# argparse names these functions in its messages: "invalid count value".


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def count_or_percentage(text: str) -> int | float:
    if text.isdigit():
        return count(text)
    if not text.endswith("%") or not 0 < float(text[:-1]) <= 100:
        raise argparse.ArgumentTypeError("must be a count like 20, or a percentage like 5%")
    return float(text[:-1]) / 100
