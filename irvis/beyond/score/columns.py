"""From files to the numbers and categories that a detector sees, with an account of the rest."""

import re
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from irvis.beyond.score import apart, dates, values
from irvis.beyond.score.conventions import (
    FileEvidence,
    decimal_mark,
    evidence_in,
    settled_dates,
    with_centuries,
)
from irvis.beyond.score.reading import read_file
from irvis.beyond.score.table import Table, as_text
from irvis.beyond.score.values import matches, with_mark
from irvis.beyond.score.wording import brief, counted, listed, printable
from irvis.errors import InputError

Texts = str | Sequence[str]

ADDED = ("outlier_score", "outlier_rank", "outlier_flag", "outlier_reason")
MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
LEVELS = pd.CategoricalDtype([])  # the type of categories of which none is known yet
CONSTANT = "one value throughout"
MOVED = "moved on: most cells are outside the reference"
NEW = "not in the reference"
WORTH_CHECKING = (MOVED, NEW, values.TIMES, values.UNITS)  # reasons to leave out a column of data
MIN_ROWS = 3
GLANCE = 5000  # rows of a column that is not scored, in which to see how the file is written
FEWEST = 5  # so many new cells must be outside the reference before a column has moved on
CYCLE = 31  # a column of so few numbers may be a month or a day, which start again


@dataclass
class Columns:
    """What the detector sees of a table, and an account of everything else."""

    table: Table
    data: pd.DataFrame  # floats, dates and categories, NaN in gaps; only the rows to be scored
    left_out: dict[str, str]  # with the reason
    strays: dict[str, pd.Series]  # words among numbers or dates, under what is said of them
    label: pd.Series | None
    decimal: str
    evidence: FileEvidence
    moved: Sequence[str] = ()  # a sentence on each column that is unlike its reference

    def leave_out(self, reasons: dict[str, str]) -> None:
        """Do without some columns, and set aside the rows in which only gaps remain."""
        self.left_out = reasons | self.left_out
        data = self.data.drop(columns=list(reasons), errors="ignore")
        if data.columns.empty:
            whys = listed(f"{name} ({why})" for name, why in self.left_out.items())
            advice = "; if it is several, name the --delimiter" if len(self.left_out) == 1 else ""
            raise InputError(f"no column can be scored: {whys}{advice}")
        self.data = data.dropna(how="all")
        if self.data.empty:
            raise InputError("the columns to be scored hold nothing but gaps")
        self.table.aside |= dict.fromkeys(
            data.index.difference(self.data.index), "nothing but gaps"
        )

    def identifier(self) -> str | None:
        """The column that best names a row."""
        first = self.table.text.iloc[:, 0].drop(list(self.table.aside))
        left_out = self.left_out.items()
        names = [name for name, why in left_out if why == "identifier"]
        names += [first.name] * (first.is_unique and not matches(first, r"-?\d*[.,]\d+").any())
        names += [name for name, why in left_out if why in ("free text", values.TIMES)]
        return next(iter([*names, *self.data.select_dtypes("datetime")]), None)

    def unchecked(self) -> tuple[dict[str, str], dict[str, str]]:
        """The columns left out, with the reason: those with values worth checking, and the rest."""
        worth = {name: why for name, why in self.left_out.items() if why in WORTH_CHECKING}
        return worth, {name: why for name, why in self.left_out.items() if name not in worth}

    def decisions(self) -> list[str]:
        """Every decision made in reading the file."""
        aside = pd.Series(self.table.aside).sort_index()
        groups = aside.groupby(aside).groups.items()
        skipped = [f"Not scored ({why}): row {listed(r)}." for why, r in groups if why != "blank"]
        return skipped + self.table.notes

    def account(self) -> list[str]:
        """How each column was treated, and then the decisions."""
        kinds = {"Numbers": "float", "Dates": "datetime", "Categories": "category"}
        groups = {what: list(self.data.select_dtypes(kind)) for what, kind in kinds.items()}
        for name, why in self.left_out.items():
            groups.setdefault(f"Left out ({why})", []).append(name)
        lines = [f"{what}: {', '.join(map(brief, x))}." for what, x in groups.items() if x]
        return list(map(printable, lines + self.decisions()))


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    columns: Texts = (),
    ignore: Texts = (),
    categories: Texts = (),
    gap: Texts = (),
    not_gap: Texts = (),
) -> pd.DataFrame:
    """A file as `irvis score` reads it, ready for a detector. Arguments are the command's options.

    The index is the row number in the file, and `attrs["notes"]` says how it was read.
    """
    options = Namespace(**locals(), file=Path(path).expanduser(), reference=None, label=None)
    if decimal and decimal not in MARKS:
        raise InputError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    try:
        chosen, data = load(options)
    except InputError as error:
        raise InputError(_for_python(str(error))) from None
    frame = data.rename_axis("row")
    standing_apart = [apart.note(*group, chosen.table.text) for group in apart.groups(data)]
    frame.attrs["notes"] = [*map(_for_python, chosen.account()), *standing_apart]
    return frame


def _for_python(advice: str) -> str:
    """Advice that names an option, followed by how to write one in Python."""
    return re.sub(
        r"(?s)--\w.*",
        r'\g<0> (In Python or a notebook, --not-gap NA is not_gap="NA", and so on.)',
        advice,
    )


def load(options: Namespace) -> tuple[Columns, pd.DataFrame]:
    """The columns of the file that the options name, and the data from which to learn."""
    if options.reference:
        with _opened(options.reference, options) as table:
            reference = _choose(table, options)
    with _opened(options.file, options) as table:
        if options.label:
            _find(options.label, table)  # which the reference need not have
        if options.reference:
            return _compare(table, reference, options)
        columns = _choose(table, options)
        return columns, columns.data


@contextmanager
def _opened(path: Path, options: Namespace) -> Iterator[Table]:
    """A file's table. Errors in reading it, or in using it, name the file."""
    try:
        yield read_file(path, options)
    except (InputError, OSError) as error:
        raise InputError(printable(f"{path}: {getattr(error, 'strerror', error)}")) from None


def _choose(table: Table, options: Namespace) -> Columns:
    """The columns that the user asks for, or else those that are worth scoring."""
    asked, ignored, categories = (
        _find_all(given, table) for given in (options.columns, options.ignore, options.categories)
    )
    if both := [name for name in asked if name in ignored]:
        raise InputError(f"--columns and --ignore both name {listed(both)}")
    if (rows := len(table.text) - len(table.aside)) < MIN_ROWS:
        raise InputError(f"the table has {counted(rows, 'row')}, and scoring needs {MIN_ROWS}")
    left_out, types = {}, {}
    for name in table.text:
        if name in ignored or (asked and name not in asked):
            left_out[name] = "as asked"
        elif not asked and name == table.row_names:
            left_out[name] = "identifier"
        elif not asked and re.sub(r"_\d+$", "", name.lower()) in ADDED:
            left_out[name] = "from an earlier scoring"
        else:
            types[name] = LEVELS if name in categories else None
    columns = _read_columns(table, options, types)
    for name, distinct in columns.data.nunique().items():
        if distinct < 2:
            left_out[name] = CONSTANT if distinct else "empty"
    columns.leave_out(left_out)
    first = table.text.columns[0]
    if not asked and not table.header[0].strip() and first in columns.data.select_dtypes(float):
        table.notes.append(f"If {first}, which has no name, holds row names, name it in --ignore.")
    return columns


def _compare(table: Table, reference: Columns, options: Namespace) -> tuple[Columns, pd.DataFrame]:
    """A table's columns, typed and spelt as the reference's, and the reference's data."""
    spelling = {_find(name, table): name for name in reference.table.text if _matching(name, table)}
    table.text, table.stored = (x.rename(columns=spelling) for x in (table.text, table.stored))
    if missing := [name for name in reference.data if name not in table.text]:
        raise InputError(f"it lacks the reference's {', '.join(missing)}")
    inherited = [f"In the reference: {note}" for note in reference.decisions()]
    # A value that never varied in the reference is worth comparing too, as a category.
    constant = {name: LEVELS for name in table.text if reference.left_out.get(name) == CONSTANT}
    learnt = reference.data
    if constant:
        learnt = learnt.join(_read_columns(reference.table, options, constant).data)
    columns = _read_columns(table, options, dict(learnt.dtypes), reference)
    for name in columns.data.columns[columns.data.isna().all()]:
        table.notes.append(f"{name} has no value that could be scored.")
        columns.strays[f"{name} has no value in any row"] = table.text.loc[columns.data.index, name]
    table.notes += inherited
    moved = [name for name, old in learnt.items() if _moved_on(columns.data[name].dropna(), old)]
    columns.moved = [
        f"{brief(name)} has moved away from the reference, from values like {_typical(old)} to "
        f"values like {_typical(columns.data[name])}, so its cells are not scored."
        for name, old in learnt[moved].select_dtypes(exclude="datetime").items()
    ]
    unused = table.text.columns.drop(learnt.columns)
    whys = {name: reference.left_out.get(name, NEW) for name in unused}
    columns.leave_out(whys | dict.fromkeys(moved, MOVED))
    return columns, learnt.drop(columns=moved).dropna(how="all")


def _typical(x: pd.Series) -> str:
    return brief(as_text(x.sort_values().tolist()[x.count() // 2]))


def _moved_on(new: pd.Series, old: pd.Series) -> bool:
    if old.dtype == "category" or old.nunique() <= min(CYCLE, old.count() / FEWEST):
        outside = ~new.isin(old)
    else:  # without its extremes, so that one slip in the reference cannot stretch the range
        outside = ~new.between(*old.quantile([0.01, 0.99]))
    return outside.mean() > 0.5 and (outside.sum() >= FEWEST or old.nunique() == 1)


def _read_columns(
    table: Table, options: Namespace, types: dict[str, Any], reference: Columns | None = None
) -> Columns:
    """The label, and the columns in `types`. Where that has None, their cells decide."""
    rows = table.text.index.drop(list(table.aside))
    absent = values.GAPS - {text.lower() for text in _as_list(options.not_gap)}
    blanked = {gap: Counter[str]() for gap in _as_list(options.gap)}
    labels = _matching(options.label or "", table)
    data: dict[str, pd.Series] = {}
    left_out, strays, label, notes = {}, {}, None, table.notes
    numbers, dated = {}, {}  # each column read in both ways, until the whole file can settle it
    for name, kind in (types | dict.fromkeys(labels)).items():
        text = cells = values.replace(table.text[name].loc[rows].str.strip(), values.QUOTED, r"\1")
        text = text[~text.str.lower().isin(absent)]
        for gap, counts in blanked.items():
            marked = text.str.lower() == _marker(gap, name).lower()
            counts[name], text = marked.sum(), text[~marked]
        if name in labels:
            label, left_out[name] = values.levels(text), "the label"
            continue
        readings = table.numbers(name, text)
        found = with_mark(readings, ".").dropna()
        figures, words = text.loc[found.index], text.drop(found.index)
        words = words[~words.str.lower().isin(values.NUMBER_GAPS)]
        guessed = kind is None and not options.columns
        mostly = values.are_numbers(found, words) if kind is None else kind == "float64"
        measured = mostly and not (guessed and values.are_codes(figures, found))
        why, odd = not measured and values.why_not_levels(text, mostly), {}
        if measured:
            numbers[name] = readings
            odd[f"Taken at its bound in {name}"] = figures[matches(figures, values.BOUND)]
            odd[f"Read without its mark in {name}"] = figures[matches(figures, values.FOOTNOTE)]
            if (has_unit := matches(figures, values.WITH_UNIT)).mean() > 0.5:
                example = figures[has_unit].iloc[0]
                odd[f"Read on the scale of {example!r} in {name}, though without its unit"] = (
                    figures[~has_unit]
                )
            odd[f"Not a number in {name}, so taken as a gap"] = words
            strays[f"{name} is not a number"] = words
        elif kind.kind == "M" if kind else why == values.TIMES:
            dated[name] = text, dates.read_dates(text)
        elif guessed and why:
            left_out[name] = why
        else:
            data[name] = values.levels(text, (kind or LEVELS).categories)
            if mostly or (guessed and values.are_amounts(text)):
                notes.append(f"Took {name} for categories: it has codes, or several units.")
            if "na" in absent and (cells == "NA").any() and matches(text, "[A-Z]{2,5}").all():
                notes.append(f"NA in {name} is taken as a gap; if it is a code, add --not-gap NA.")
        notes += [f"{how}: {_places(some)}." for how, some in odd.items() if len(some)]

    in_file = evidence_in(table, table.text.loc[rows[:GLANCE]].drop(columns=list(types)))
    for readings in numbers.values():
        in_file.marks += values.evidence(readings)
    for _, readings in dated.values():
        in_file.orders += values.evidence(readings)
    in_reference = reference.evidence if reference else FileEvidence()
    usual = dict(reference.data.items()) if reference else {}

    for name, (text, readings) in dated.items():
        days = settled_dates(table, name, readings, in_file.orders, in_reference.orders)
        if len(days) or types[name]:
            data[name] = with_centuries(table, name, days, text, usual.get(name))
            words = strays[f"{name} is not a clear date"] = text.drop(days.index)
            if len(words):
                notes.append(f"Not a clear date in {name}, so taken as a gap: {_places(words)}.")
        elif options.columns:
            data[name] = values.levels(text)
            notes.append(f"Took {name} for categories: it has {values.TIMES}.")
        else:
            left_out[name] = values.TIMES

    given = MARKS.get(options.decimal)
    decimal = given or max(".,", key=(in_file.marks or in_reference.marks).__getitem__)
    for name, readings in numbers.items():
        if given:
            _report_other_mark(table, name, readings, given)
        mark = given or decimal_mark(table, name, readings, in_file.marks, usual.get(name))
        data[name] = _without_gap_markers(table, name, with_mark(readings, mark), blanked, decimal)
    for gap, counts in blanked.items():
        where = ", ".join(f"{counted(n, 'cell')} in {name}" for name, n in counts.items() if n)
        notes.append(f"--gap {shlex.quote(gap)} matches {where or 'nothing'}.")
    frame = pd.DataFrame({name: data[name] for name in types if name in data}, rows)
    return Columns(table, frame, left_out, strays, label, decimal, in_file)


def _report_other_mark(table: Table, name: str, readings: pd.DataFrame, given: str) -> None:
    """Note the cells that make sense only with the other decimal mark than the one `given`."""
    rows = readings.index[readings[given].isna() & readings.notna().any(axis=1)]
    if len(rows):
        places = _places(table.text.loc[rows, name])
        table.notes.append(f"Read with the other decimal mark than asked in {name}: {places}.")


def _without_gap_markers(
    table: Table, name: str, numbers: pd.Series, blanked: dict[str, Counter[str]], decimal: str
) -> pd.Series:
    """A column without the numbers that --gap names, which are counted in `blanked`.

    Any other number that looks like a code for a gap gets a note.
    """
    for gap, counts in blanked.items():
        marked = numbers == pd.to_numeric(_marker(gap, name).replace(decimal, "."), "coerce")
        counts[name] += marked.sum()
        numbers = numbers.mask(marked)
    for code, count in values.gap_codes(numbers).items():
        shown = f"{code:.15g}".replace(".", decimal)
        advice = f"if it means no value, add --gap {shlex.quote(f'{name}={shown}')}"
        table.notes.append(f"{shown} stands apart in {name}, {count:,} times; {advice}.")
    return numbers


def _marker(gap: str, name: str) -> str:
    """What a --gap means in one column. Another column's COLUMN=VALUE just matches no cell."""
    column, equals, value = gap.rpartition("=")
    return (value if equals and _key(column) == _key(name) else gap).strip()


def _places(cells: pd.Series) -> str:
    """Where some cells are, the rarest first, so that a common word cannot hide a slip."""
    counts = Counter(cells)
    return listed(
        f"{brief(cell)!r} in row {row}" + (f" ({counts[cell]:,} times)" if counts[cell] > 1 else "")
        for row, cell in sorted(cells.drop_duplicates().items(), key=lambda at: counts[at[1]])
    )


def _matching(given: str, table: Table) -> list[str]:
    """The columns that a user may mean, whatever the letter case."""
    return (
        [given]
        if given in table.text
        else [name for name in table.text if _key(name) == _key(given)]
    )


def _find(given: str, table: Table) -> str:
    found = _matching(given, table)
    if len(found) > 1:
        raise InputError(f"{given!r} could be {' or '.join(found)}; give its exact letter case")
    if not found:
        raise InputError(f"no column is called {given!r}; there are {', '.join(table.text)}")
    return found[0]


def _find_all(given: Texts, table: Table) -> list[str]:
    """The columns in some comma-separated lists. A name that holds a comma is taken whole."""
    parts = ([item] if _matching(item, table) else item.split(",") for item in _as_list(given))
    return [_find(part, table) for item in parts for part in item]


def _as_list(given: Texts) -> Sequence[str]:
    items = given if pd.api.types.is_list_like(given) else [] if given == "" else [given]
    return [*map(str, items)]


def _key(name: str) -> str:
    return values.tidy(name).casefold()
