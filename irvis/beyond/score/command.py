"""The options of `irvis score`. Nothing heavy is imported until it runs."""

import argparse
import codecs
import math
from contextlib import ExitStack
from pathlib import Path

from irvis.beyond.score.files import check_targets, replacing

FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")
MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, Excel or Parquet table")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="write every row with its score: " + ", ".join(FORMATS),
    )
    add("--report", type=Path, metavar="OUT.html", help="write a self-contained page")
    add("--reference", type=Path, metavar="FILE", help="learn what is usual from this file")
    add("--top", type=count, default=10, metavar="N", help="rows to show (default: 10)")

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
    add("--lam", type=finite, help="the paper's lambda; implies --method per-column")
    add = group.add_mutually_exclusive_group().add_argument
    add("--threshold", type=finite, metavar="SCORE", help="flag the rows that score above this")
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
    add("--header", type=row, metavar="ROW", help="the row of column names; 0 for none")
    add("--decimal", choices=["point", "comma"], help="the decimal mark in numbers like 1,234")
    add("--delimiter", type=character, metavar="CHAR", help="between cells; may be 'tab'")
    add("--encoding", type=encoding, metavar="NAME", help="such as cp1251 or shift_jis")


def run(args: argparse.Namespace) -> int:
    targets = {"--output": args.output, "--report": args.report}
    targets = {option: path for option, path in targets.items() if path}
    for source in filter(None, (args.file, args.reference)):
        check_targets(source, targets)
    suffix = args.output.suffix.lower() if args.output else ""
    if args.output and suffix not in FORMATS:
        raise ValueError(f"--output must end in one of {', '.join(FORMATS)}")
    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise ValueError("--report must end in .html")
    implied = "per-column" if args.lam is not None else "joint" if args.label else "cells"
    if args.lam is not None and args.method not in (None, implied):
        raise ValueError("--lam belongs to --method per-column; the other methods have no lambda")

    from irvis.beyond.score.columns import choose_columns
    from irvis.beyond.score.loading import opened
    from irvis.beyond.score.messages import counted, printable
    from irvis.beyond.score.reference import compared, reference_columns

    given = vars(args)
    layout = {name: given[name] for name in ("sheet", "header", "delimiter", "encoding")}
    choices = {name: given[name] for name in ("ignore", "categories", "label")}
    choices |= {"use": args.columns, "gaps": args.gap, "not_gaps": args.not_gap}
    choices["decimal"] = MARKS.get(args.decimal)
    if args.reference:
        with opened(args.reference, layout) as other:
            reference = reference_columns(other, choices)
        with opened(args.file, layout) as table:
            columns, learnt = compared(table, other, reference, args.label)
    else:
        with opened(args.file, layout) as table:
            columns = choose_columns(table, **choices)
        learnt = columns.data

    # A bad file has been refused by now, without waiting for scikit-learn and numba to load.
    from irvis.beyond.score import report, scoring, summary, writing

    writing.check_fits(table, suffix)
    scored = scoring.score_table(
        table,
        columns,
        learnt,
        method=args.method or implied,
        lam=args.lam,
        threshold=args.threshold,
        flag=args.flag,
        top=args.top,
    )
    if args.reference:
        scored.remarks.insert(0, f"Learnt from {counted(len(learnt), 'row')} of {args.reference}.")
    notes = []
    with ExitStack() as drafts:
        if args.output:
            notes = writing.write_table(
                scored, drafts.enter_context(replacing(args.output)), suffix
            )
        if args.report:
            page = report.render(scored, args.file.name)
            drafts.enter_context(replacing(args.report)).write_text(page, encoding="utf-8")
    notes += [printable(f"Wrote {path}.") for path in targets.values()]
    print(summary.as_text(scored), *notes, sep="\n")
    return 0


# argparse names these functions in its messages: "invalid count value".


def row(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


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


def finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def character(text: str) -> str:
    text = "\t" if text in ("tab", "\\t") else text
    if len(text) != 1 or text in '"\r\n':
        raise ValueError(f"the delimiter must be one character or 'tab', not {text!r}")
    return text


def encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(f"{text!r} is no encoding that we know") from None
