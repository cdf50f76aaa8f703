"""The options of `irvis score`, and its steps.

pandas and the detectors are imported only inside `run`, so that `irvis --help` answers at once.
"""

import argparse
import sys
from pathlib import Path

from irvis.beyond.score.drafts import draft_of
from irvis.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
REPORT_SUFFIXES = (".html", ".htm")
SLOW_CELLS = 500_000  # with more cells than this, the user is told to expect a wait
PERCENT = 100


def run(args: argparse.Namespace) -> int:
    """Read, score and write as the command line asks, and return the exit status."""
    from irvis.beyond.score import columns, excel_output, wording, writing

    method = _chosen_method(args)
    inputs = [args.file, args.reference] if args.reference else [args.file]
    with (
        draft_of(args.output, TABLE_SUFFIXES, inputs) as table_draft,
        draft_of(args.report, REPORT_SUFFIXES, inputs) as report_draft,
    ):
        to_score, training_data = columns.load(args)
        if table_draft and table_draft.suffix == ".xlsx":
            excel_output.check_fits(to_score.table)
        if to_score.data.size > SLOW_CELLS:
            print(f"Scoring {len(to_score.data):,} rows, which takes a while.", file=sys.stderr)

        # A bad file has been refused by now, without waiting for scikit-learn and numba to load.
        from irvis.beyond.score import report, scoring

        options = scoring.ScoringOptions(
            method=method,
            lam=args.lam,
            threshold=args.threshold,
            flag=args.flag,
            top=args.top,
            reference=args.reference,
            with_report=args.report is not None,
        )
        scored = scoring.score(to_score, training_data, options)
        notes = writing.write_table(to_score, scored.rows, table_draft) if table_draft else []
        if report_draft:
            report_draft.write_text(report.as_html(scored, args.file.name), "utf-8")

    for path in (args.output, args.report):
        if path:
            notes.append(wording.printable(f"Wrote {path}."))
    print(report.as_text(scored), *notes, sep="\n")
    return 0


def _chosen_method(args: argparse.Namespace) -> str:
    """Return the `--method` that was given, or else the one that the other options imply."""
    if args.lam is not None:
        if args.method not in (None, "per-column"):
            raise InputError(
                "--lam belongs to --method per-column; the other methods have no lambda"
            )
        return "per-column"
    if args.method:
        return args.method
    return "joint" if args.label else "cells"  # a label marks whole rows, as "joint" judges them


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `irvis score` to its parser."""
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="the table to score: CSV, TSV, Excel or Parquet"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="write a copy of the table with each row's score, rank, flag and reason; "
        f"OUT must end in one of {', '.join(TABLE_SUFFIXES)}",
    )
    parser.add_argument(
        "--report",
        type=Path,
        metavar="OUT.html",
        help="write a web page, in one file, that explains every flagged row",
    )
    parser.add_argument(
        "--reference",
        type=Path,
        metavar="FILE",
        help="learn what is usual from this other table, such as last month's",
    )
    parser.add_argument(
        "--top",
        type=count,
        metavar="N",
        help="show the N strangest rows, flagged or not (default: up to 10 flagged rows)",
    )
    _add_column_options(parser)
    _add_scoring_options(parser)
    _add_reading_options(parser)


def _add_column_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "columns", "NAMES are column names separated by commas. Letter case does not matter."
    )
    for option, help_text in [
        ("--columns", "score only these columns, even if they look like identifiers"),
        ("--ignore", "do not score these columns"),
        ("--categories", "treat these columns as categories, even if they hold numbers"),
    ]:
        group.add_argument(option, action="append", default=[], metavar="NAMES", help=help_text)
    group.add_argument(
        "--label",
        metavar="NAME",
        help="a column of two values that marks the known outliers: report how well the scores "
        "find them; the default method becomes joint",
    )


def _add_scoring_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--method",
        choices=["cells", "joint", "per-column"],
        help="cells (the default) looks for wrong cells, joint for rows that are strange as a "
        "whole, and per-column for values that are rare in their column",
    )
    group.add_argument(
        "--lam",
        type=float,
        help="lambda, the share of a column's range within which two values count as alike; "
        "selects --method per-column",
    )
    flagging = group.add_mutually_exclusive_group()
    flagging.add_argument(
        "--threshold", type=float, metavar="SCORE", help="flag the rows that score above this"
    )
    flagging.add_argument(
        "--flag",
        type=count_or_percentage,
        metavar="N",
        help="flag the N strangest rows, or a percentage of the rows such as 5%%",
    )


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "Needed only where irvis cannot tell how the file is written, or guesses wrong."
    )
    for option, help_text in [
        ("--gap", "text that marks a missing value (a gap), or COLUMN=TEXT for one column"),
        ("--not-gap", "a real value that only looks like a missing one, such as NA for Namibia"),
    ]:
        group.add_argument(
            option,
            action="append",
            default=[],
            metavar="TEXT",
            help=f"{help_text}; may be repeated",
        )
    group.add_argument(
        "--sheet", metavar="NAME", help="the sheet of a workbook to read (default: the largest)"
    )
    group.add_argument(
        "--header",
        type=int,
        metavar="ROW",
        help="the number of the row that holds the column names, or 0 if none does",
    )
    group.add_argument(
        "--decimal", choices=["point", "comma"], help="the decimal mark in numbers like 1,234"
    )
    group.add_argument(
        "--delimiter", metavar="CHAR", help="the character between cells, or 'tab' or 'space'"
    )
    group.add_argument(
        "--encoding", metavar="NAME", help="the text encoding, such as cp1251 or shift_jis"
    )


# argparse puts the names of the next two functions into its messages: "invalid count value".


def count(text: str) -> int:
    """Return the positive whole number that an option's text stands for."""
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def count_or_percentage(text: str) -> int | float:
    """Return a count as an int, or a percentage as a share.

    >>> count_or_percentage("20"), count_or_percentage("5%")
    (20, 0.05)
    """
    if text.isdigit():
        return count(text)
    if text.endswith("%"):
        percentage = float(text.removesuffix("%"))
        if 0 < percentage <= PERCENT:
            return percentage / PERCENT
    raise argparse.ArgumentTypeError("must be a count like 20, or a percentage like 5%")
