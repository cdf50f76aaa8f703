"""Read a table as its reference was read, so that a detector fitted to one can score the other.

The reference is the file that `--reference` names. The table's columns get the reference's names,
types and spellings of categories. A column is left out if the reference does not have or score it,
or if it has *moved on*: most of its values are outside the reference, as next month's dates are.
"""

import pandas as pd

from irvis.beyond.score.account import CONSTANT, MOVED_ON, NOT_IN_REFERENCE, Columns, Loaded
from irvis.beyond.score.missing import USUAL_RANGE
from irvis.beyond.score.names import find_column, matching_columns
from irvis.beyond.score.parsing import ANY_CATEGORIES, parse_columns
from irvis.beyond.score.patterns import is_mostly_true
from irvis.beyond.score.reading_options import ReadingOptions
from irvis.beyond.score.table import Table, as_text
from irvis.beyond.score.wording import one_line
from irvis.errors import InputError

MIN_CELLS_OUTSIDE = 5  # fewer may all be outliers, however short the table is
# A column of few, often repeated numbers may be a month or a day. Those start again, so a new one
# may well lie between the old ones.
MAX_CYCLE_LENGTH = 31
MIN_ROWS_PER_CYCLE_VALUE = 5


def read_like_reference(table: Table, reference: Columns, options: ReadingOptions) -> Loaded:
    """Return the table's columns, and the reference's data in the same columns."""
    _rename_as_in_reference(table, reference)
    reference_notes = [f"In the reference: {note}" for note in reference.decisions()]
    training_data = _with_constant_columns(reference, table, options)

    columns = parse_columns(table, options, training_data.dtypes.to_dict(), reference)
    _note_empty_columns(columns)
    table.notes += reference_notes

    moved_on = [
        name for name, old in training_data.items() if _has_moved_on(columns.data[name], old)
    ]
    # Later dates are to be expected, and need no warning.
    surprising = training_data[moved_on].select_dtypes(exclude="datetime")
    columns.shift_notes = [
        f"{one_line(name)} has moved away from the reference, "
        f"from values like {_median_text(old)} to values like {_median_text(columns.data[name])}, "
        "so its cells are not scored."
        for name, old in surprising.items()
    ]

    unused = table.text.columns.drop(training_data.columns)
    reasons = {name: reference.left_out.get(name, NOT_IN_REFERENCE) for name in unused}
    columns.leave_out(reasons | dict.fromkeys(moved_on, MOVED_ON))
    return Loaded(columns, training_data.drop(columns=moved_on).dropna(how="all"))


def _rename_as_in_reference(table: Table, reference: Columns) -> None:
    """Spell the table's column names as the reference does. Refuse it if a scored one is absent."""
    names = table.text.columns
    new_names = {}
    for name in reference.table.text.columns:
        if matching_columns(name, names):
            new_names[find_column(name, names)] = name
    table.text = table.text.rename(columns=new_names)
    table.stored = table.stored.rename(columns=new_names)

    absent = [name for name in reference.data.columns if name not in table.text.columns]
    if absent:
        raise InputError(f"it lacks the reference's {', '.join(absent)}")


def _with_constant_columns(
    reference: Columns, table: Table, options: ReadingOptions
) -> pd.DataFrame:
    """Return the reference's data and, as categories, its constant columns that the table has too.

    A value that never varied is worth comparing with, since any other value is then unusual.
    """
    constant = [name for name in table.text.columns if reference.left_out.get(name) == CONSTANT]
    if not constant:
        return reference.data
    as_categories = parse_columns(reference.table, options, dict.fromkeys(constant, ANY_CATEGORIES))
    return reference.data.join(as_categories.data)


def _note_empty_columns(columns: Columns) -> None:
    """Report each column that has no value: once in the notes, and as a remark on every row."""
    table = columns.table
    for name, values in columns.data.items():
        if values.isna().all():
            table.notes.append(f"{name} has no value that could be scored.")
            columns.unreadable_cells[f"{name} has no value in any row"] = table.text.loc[
                values.index, name
            ]


def _has_moved_on(new: pd.Series, old: pd.Series) -> bool:
    """Return whether most of a column's `new` values are outside the reference's `old` ones."""
    new = new.dropna()
    distinct_count = old.nunique()
    may_be_cycle = distinct_count <= min(MAX_CYCLE_LENGTH, old.count() / MIN_ROWS_PER_CYCLE_VALUE)
    if old.dtype == "category" or may_be_cycle:
        is_outside = ~new.isin(old)
    else:
        low, high = old.quantile(USUAL_RANGE)
        is_outside = ~new.between(low, high)
    was_constant = distinct_count == 1
    return is_mostly_true(is_outside) and (was_constant or is_outside.sum() >= MIN_CELLS_OUTSIDE)


def _median_text(column: pd.Series) -> str:
    """Return the middle one of a column's sorted numbers or categories, as text."""
    in_order = column.dropna().sort_values().tolist()
    return one_line(as_text(in_order[len(in_order) // 2]))
