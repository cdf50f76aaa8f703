"""Turn a table's cells into numbers and categories, and account for all that is left out."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from irvis.beyond.score import kinds
from irvis.beyond.score.messages import brief, counted, listed, progress
from irvis.beyond.score.numbers import BOUND, GAPS, NUMBER_GAPS, STATUS, Numbers, read_numbers
from irvis.beyond.score.table import QUOTED, TEXT, Table, matches, replace

ADDED = ("outlier_score", "outlier_rank", "outlier_flag", "outlier_reason")
MIN_ROWS = 3


@dataclass
class Columns:
    """What the detector sees of a table, and an account of everything else."""

    data: pd.DataFrame  # floats and categories, NaN in gaps; only the rows to be scored
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason
    strays: dict[str, pd.Series] = field(default_factory=dict)  # words found among numbers
    label: pd.Series | None = None
    decimal: str = "."
    notes: list[str] = field(default_factory=list)
    gaps: Sequence[str] = ()  # this and the next two as the user gave them
    not_gaps: Sequence[str] = ()
    given_decimal: str | None = None


def choose_columns(
    table: Table,
    *,
    use: Sequence[str] = (),
    ignore: Sequence[str] = (),
    categories: Sequence[str] = (),
    label: str | None = None,
    gaps: Sequence[str] = (),
    not_gaps: Sequence[str] = (),
    decimal: str | None = None,
) -> Columns:
    """Type each column by its cells. A gap is VALUE or COLUMN=VALUE; `use` overrules the looks."""
    names = list(table.text)
    use, ignore, categories = (find_columns(given, names) for given in (use, ignore, categories))
    result = Columns(pd.DataFrame(), gaps=gaps, not_gaps=not_gaps, given_decimal=decimal)
    for name in names:
        if name in ignore or (use and name not in use):
            result.left_out[name] = "as asked"
        elif not use and re.sub(r"_\d+$", "", name.lower()) in ADDED:
            result.left_out[name] = "from an earlier scoring"
    if label is not None:
        result.left_out[find_column(label, names)] = "the label"
    data = _read_columns(table, result, use, dict.fromkeys(categories, False))
    for name, values in data.items():
        if (distinct := values.nunique()) < 2:
            result.left_out[name] = "one value throughout" if distinct else "empty"
    if (rows := len(table.text) - len(table.aside)) < MIN_ROWS:
        raise ValueError(f"the table has {counted(rows, 'row')}, and scoring needs {MIN_ROWS}")
    return _gathered(table, result, {n: data[n] for n in names if n not in result.left_out})


def columns_like(table: Table, reference: Columns) -> Columns:
    """A second table's columns, typed and spelt as the reference's. `table` takes those names."""
    names, wanted = list(table.text), reference.data
    if missing := [name for name in wanted if _key(name) not in map(_key, names)]:
        raise ValueError(f"it lacks the reference's {listed(missing, len(missing))}")
    known = [
        *wanted,
        *(n for n in reference.left_out if list(map(_key, names)).count(_key(n)) == 1),
    ]
    spelling = {find_column(name, names): name for name in reversed(known)}
    table.text = table.text.rename(columns=spelling)
    table.stored = None if table.stored is None else table.stored.rename(columns=spelling)
    result = Columns(pd.DataFrame(), gaps=reference.gaps, not_gaps=reference.not_gaps)
    result.given_decimal = reference.given_decimal
    for name in table.text.columns.difference(wanted.columns):
        result.left_out[name] = reference.left_out.get(name, "not in the reference")
    is_numeric = {name: kind != "category" for name, kind in wanted.dtypes.items()}
    data = _read_columns(table, result, list(wanted), is_numeric)
    for name in wanted.select_dtypes("category"):
        levels = list(wanted[name].cat.categories)
        spelt = {_unpadded(level): level for level in levels} | {level: level for level in levels}
        new = {s: spelt.get(s, spelt.get(_unpadded(s), s)) for s in data[name].cat.categories}
        kind = pd.CategoricalDtype(list(dict.fromkeys([*levels, *new.values()])))
        data[name] = data[name].astype(object).map(new).astype(kind)
    return _gathered(table, result, {name: data[name] for name in wanted})


def _read_columns(
    table: Table, result: Columns, use: Sequence[str], is_numeric: dict[str, bool]
) -> dict[str, pd.Series]:
    """The columns not yet left out. `is_numeric` holds the types that are settled already."""
    rows, notes = table.text.index.difference(list(table.aside)), result.notes
    data: dict[str, pd.Series] = {}
    numeric: dict[str, Numbers] = {}
    absent = {*GAPS} - {text.lower() for text in result.not_gaps}
    blanked = {gap: Counter[str]() for gap in result.gaps}
    for name in progress(list(table.text), "Reading the columns"):
        if result.left_out.get(name, "the label") != "the label":
            continue
        text = cells = replace(table.text[name].loc[rows].str.strip(), QUOTED, r"\1")
        for gap in blanked:
            marked = (text.str.lower() == _marker(gap, name).lower()).astype(bool)
            blanked[gap][name], text = marked.sum() * bool(_marker(gap, name)), text[~marked]
        text = text[~text.str.lower().isin(absent)]
        if name in result.left_out:
            result.label = _levels(text)
            continue
        numbers = read_numbers(text, table.stored_numbers(name).loc[text.index])
        values, words = numbers.readings["."].dropna(), text[~numbers.found]
        words, figures = words[~words.str.lower().isin(NUMBER_GAPS)], text[numbers.found]
        mostly = is_numeric.get(name, kinds.are_numbers(values, words))
        if mostly and (name in use or not kinds.are_codes(figures, values)):
            numeric[name] = numbers
            result.strays |= {name: words} if len(words) else {}
            for how, pattern in [("Taken at its bound", BOUND), ("Read without its mark", STATUS)]:
                if len(dressed := figures[matches(figures, pattern)]):
                    notes.append(f"{how} in {name}: {_places(dressed)}.")
            if name not in use and kinds.named_as_codes(name, values):
                notes.append(f"Took {name} for numbers; if it holds codes or dates, --ignore it.")
        elif name not in [*use, *is_numeric] and (why := kinds.why_not_levels(text, mostly)):
            result.left_out[name] = why
        else:
            data[name] = _levels(text)
            if mostly:
                notes.append(f"Took the numbers in {name} for codes, so for categories.")
            if "na" in absent and (cells == "NA").any() and matches(text, "[A-Z]{2,5}").all():
                notes.append(f"NA in {name} is taken as a gap; if it is a code, add --not-gap NA.")

    evidence = Counter(mark for numbers in numeric.values() for mark in numbers.evidence)
    result.decimal = result.given_decimal or max(".,", key=evidence.__getitem__)
    for name, numbers in numeric.items():
        mark = result.given_decimal or _decimal_mark(table, name, numbers, evidence, notes)
        values = numbers.readings[mark]
        for gap in blanked:
            marker = read_numbers(pd.Series([_marker(gap, name)], dtype=TEXT), pd.Series([np.nan]))
            marked = values == marker.readings[result.decimal][0]
            blanked[gap][name], values = blanked[gap][name] + marked.sum(), values.mask(marked)
        for code, count in kinds.gap_codes(values).items():
            shown = f"{code:.15g}".replace(".", result.decimal)
            advice = f"if it means no value, add --gap {shlex.quote(f'{name}={shown}')}"
            notes.append(f"{shown} stands apart in {name}, {count:,} times; {advice}.")
        data[name] = values
    for gap, counts in blanked.items():
        where = ", ".join(f"{counted(n, 'cell')} in {name}" for name, n in (+counts).items())
        notes.append(f"--gap {shlex.quote(gap)} matches {where or 'nothing'}.")
    return {name: values.reindex(rows) for name, values in data.items()}


def _gathered(table: Table, result: Columns, data: dict[str, pd.Series]) -> Columns:
    result.left_out = {n: result.left_out[n] for n in table.text if n in result.left_out}
    if not data:
        whys = listed(f"{name} ({why})" for name, why in result.left_out.items())
        advice = "; if it is several, name the --delimiter" if len(table.header) == 1 else ""
        raise ValueError(f"no column can be scored: {whys}{advice}")
    frame = pd.DataFrame(data)
    result.data = frame.dropna(how="all")
    if result.data.empty:
        raise ValueError("the columns to be scored hold nothing but gaps")
    if len(empty := frame.index.difference(result.data.index)):
        result.notes.append(f"Not scored (nothing but gaps): row {listed(empty)}.")
    for name, words in result.strays.items():
        result.notes.append(f"Not a number in {name}, so taken as a gap: {_places(words)}.")
    return result


def _marker(gap: str, name: str) -> str:
    """What a --gap means in one column. Another column's COLUMN=VALUE just matches no cell."""
    column, equals, value = gap.rpartition("=")
    return (value if equals and _key(column) == _key(name) else gap).strip()


def _unpadded(level: str) -> str:
    """A code as any format would spell it: 007, 7 and 7.0 are one."""
    return re.sub(r"^0*(\d+)(?:\.0+)?$", r"\1", level)


def _places(cells: pd.Series) -> str:
    """Where some cells are, the rarest first, so that a common word cannot hide a slip."""
    counts, first = cells.value_counts(), cells.drop_duplicates()
    first = first.iloc[np.argsort(counts[first].to_numpy(), kind="stable")]
    places = [
        f"{brief(cell)!r} in row {row}" + (f" ({counts[cell]:,} times)" * int(counts[cell] > 1))
        for row, cell in first.head(5).items()
    ]
    return ", ".join(places) + (f" and {len(first) - 5:,} more" if len(first) > 5 else "")


def find_column(given: str, names: list[str]) -> str:
    """The column that a user means, whatever the letter case."""
    found = [given] if given in names else [name for name in names if _key(name) == _key(given)]
    if len(found) > 1:
        raise ValueError(f"{given!r} could be {' or '.join(found)}; give its exact letter case")
    if not found:
        raise ValueError(f"no column is called {given!r}; there are {listed(names, len(names))}")
    return found[0]


def find_columns(given: Sequence[str], names: list[str]) -> list[str]:
    """The columns in some comma-separated lists. A name that holds a comma is taken whole."""
    known = set(map(_key, names))
    parts = [[item] if _key(item) in known else item.split(",") for item in given]
    return [find_column(part, names) for item in parts for part in item]


def _key(name: str) -> str:
    return _tidy(name).casefold()


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("’", "'").split()))


def _levels(text: pd.Series) -> pd.Series:
    """Categories, with spacing and the letter case of yes and no making no difference."""
    codes, spellings = pd.factorize(text)
    levels = [_key(s) if _key(s) in ("true", "false", "yes", "no") else _tidy(s) for s in spellings]
    return pd.Series(pd.Categorical(levels)[codes], text.index)


def _decimal_mark(
    table: Table, name: str, numbers: Numbers, evidence: Counter[str], notes: list[str]
) -> str:
    """What 1,234 or 1.234 means in a column: settled by its other cells, or by the file."""
    ambiguous, typed = numbers.ambiguous, table.stored is not None
    rarer = "," if typed else min(",.", key=evidence.__getitem__)
    if rarer in numbers.evidence and (typed or len(evidence) == 2):
        sign = {".": "point", ",": "comma"}[rarer]
        notes.append(
            f"Read a {sign} in {name} as a decimal mark, unlike elsewhere in the file; "
            f"if those cells are lists or codes, name the column in --categories."
        )
    settled = len(numbers.evidence) == 1 and numbers.evidence.total() > ambiguous.sum() / 20
    if settled or not ambiguous.any():
        return next(iter(numbers.evidence), ".")
    row = ambiguous.idxmax()
    cell = table.text.at[row, name].strip()
    ratios = (numbers.readings["."] / numbers.readings[","]).dropna()
    if np.allclose(ratios, ratios.iloc[0]):
        return "."  # the readings differ by one factor throughout, which changes no score
    if numbers.evidence or len(evidence) == 1:
        mark = (numbers.evidence or evidence).most_common(1)[0][0]
    elif table.delimiter == "," and "." in cell:
        mark = "."
    else:
        point, comma = (f"{numbers.readings[mark][row]:g}" for mark in ".,")
        raise ValueError(
            f"{cell!r} in row {row} of {name} can be read two ways: "
            f"add --decimal point for {point}, or --decimal comma for {comma}"
        )
    value = numbers.readings[mark][row]
    notes.append(f"Read {cell!r} in {name} as {value:g}; --decimal changes that.")
    return mark
