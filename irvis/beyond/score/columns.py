"""From a file to the columns that a detector sees: `read_table` in Python, `load` for the command.

Both take these steps:

1. `reading.py` reads the file into a `Table` of text. For CSV and Excel, `layout.py` finds the
   header and the rows of data.
2. This module applies the user's choice of columns. With a reference, `reference.py` takes the
   reference's choice instead.
3. `parsing.py` turns the text into numbers, dates and categories.

The result is a `Columns` (`account.py`), which also says what was left out and what was guessed.
"""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import pandas as pd

from irvis.beyond.score import apart
from irvis.beyond.score.account import CONSTANT, Columns, Loaded
from irvis.beyond.score.kinds import EMPTY, IDENTIFIER
from irvis.beyond.score.names import find_column, find_columns
from irvis.beyond.score.parsing import ANY_CATEGORIES, Dtype, parse_columns
from irvis.beyond.score.reading import read_file
from irvis.beyond.score.reading_options import ReadingOptions, named_mark, with_python_spelling
from irvis.beyond.score.reference import read_like_reference
from irvis.beyond.score.table import MIN_ROWS, Table
from irvis.beyond.score.wording import counted, listed, printable
from irvis.errors import InputError

#: The columns that `irvis score -o` adds to a file.
ADDED_COLUMNS = ("outlier_score", "outlier_rank", "outlier_flag", "outlier_reason")
COPY_SUFFIX = re.compile(r"_\d+$")  # the _2 that they get if the file has them already


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    columns: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    categories: str | Iterable[str] = (),
    gap: str | Iterable[str] = (),
    not_gap: str | Iterable[str] = (),
) -> pd.DataFrame:
    r"""Read a CSV, TSV, Excel or Parquet file as `irvis score` does, ready for a detector.

    Each column is typed by its cells. Identifiers, free text and constant columns are left out,
    and so are rows that are not data, such as titles and totals. Missing values stay missing. The
    keyword arguments are the command's options, and are needed only to overrule a guess.

    Parameters
    ----------
    path : str or path-like
        The file. Its format is told by its content, and not by its name.
    sheet : str, optional
        The sheet of a workbook, in any letter case. The default is the largest visible one.
    header : int, optional
        The number of the row that holds the column names, counting from 1, or 0 if no row does.
        By default it is guessed.
    delimiter : str, optional
        The character between the cells of a text file, or `"tab"` or `"space"`. By default a
        comma, semicolon, tab or vertical bar is detected.
    encoding : str, optional
        The encoding of a text file, such as `"cp1251"`. By default UTF-8 is tried, and then
        Windows-1252. A byte-order mark in the file overrules both this argument and the default.
    decimal : {"point", "comma", ".", ","}, optional
        The decimal mark in numbers such as 1,234. By default the file's other numbers decide.
    columns : str or list of str, optional
        Read only these columns, even if they look like identifiers. Names may be in any letter
        case, and one string may hold several, separated by commas.
    ignore : str or list of str, optional
        Leave out these columns, named as in `columns`.
    categories : str or list of str, optional
        Read these columns as categories even if they hold numbers, named as in `columns`.
    gap : str or list of str, optional
        Further markers of a missing value, such as `"-999"`, or `"age=-999"` for one column.
    not_gap : str or list of str, optional
        Values that only look like such a marker, such as `"NA"` for Namibia.

    Returns
    -------
    pandas.DataFrame
        The rows and columns that the command would score, as floats, dates and categories. The
        index, `row`, is the row number that a spreadsheet would show. `attrs["notes"]` is a list
        of sentences on how each column was read, what was guessed, and which values stand far
        apart from the rest of their column.

    Raises
    ------
    InputError
        If the file cannot be read, is too large, has fewer than 3 rows or no column to score, or
        has a number whose decimal mark nothing settles; or if an argument does not fit the file.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from irvis import read_table
    >>> lines = ["city;height", "Bonn;1,75", "Kiel;n/a", "Bonn;1,62", "Kiel;1,81"]
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "people.csv")
    ...     _ = file.write_text("\n".join(lines))
    ...     table = read_table(file)
    >>> table["height"].to_dict()  # by the row's number in the file
    {2: 1.75, 3: nan, 4: 1.62, 5: 1.81}
    >>> table.attrs["notes"][:2]
    ['Numbers: height.', 'Categories: city.']
    """
    options = ReadingOptions(
        sheet=sheet,
        header=header,
        delimiter=delimiter,
        encoding=encoding,
        decimal=named_mark(decimal),
        columns=_as_texts(columns),
        ignore=_as_texts(ignore),
        categories=_as_texts(categories),
        gap=_as_texts(gap),
        not_gap=_as_texts(not_gap),
    )
    file = Path(path).expanduser()
    try:
        with _errors_naming(file):
            chosen = _choose_columns(read_file(file, options), options)
    except InputError as error:
        raise InputError(with_python_spelling(str(error))) from None

    notes = [with_python_spelling(line) for line in chosen.account()]
    for group, rest in apart.groups(chosen.data):
        notes.append(apart.note(group, rest, chosen.table.text))
    frame = chosen.data.rename_axis("row")
    frame.attrs["notes"] = notes
    return frame


def load(arguments: Namespace) -> Loaded:
    """Read the file, and any reference, that the parsed arguments of `irvis score` name."""
    options = ReadingOptions.from_command_line(arguments)
    reference = None
    if arguments.reference:
        with _errors_naming(arguments.reference):
            reference = _choose_columns(read_file(arguments.reference, options), options)

    with _errors_naming(arguments.file):
        table = read_file(arguments.file, options)
        if options.label:
            find_column(options.label, table.text.columns)  # only the reference may lack the label
        if reference:
            return read_like_reference(table, reference, options)
        chosen = _choose_columns(table, options)
        return Loaded(chosen, training_data=chosen.data)


def _as_texts(given: str | Iterable[str]) -> list[str]:
    """Return an argument that is one value or several as a list of strings. "" means no value."""
    if pd.api.types.is_list_like(given):
        return [str(item) for item in given]
    return [] if given == "" else [str(given)]


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    """Turn an error in reading or interpreting a file into an InputError that names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None
    except OSError as error:
        raise InputError(printable(f"{path}: {error.strerror}")) from None


def _choose_columns(table: Table, options: ReadingOptions) -> Columns:
    """Read the columns that the user asks for, or else those that are worth scoring."""
    names = table.text.columns
    asked = find_columns(options.columns, names)
    ignored = find_columns(options.ignore, names)
    categorical = find_columns(options.categories, names)
    asked_and_ignored = [name for name in asked if name in ignored]
    if asked_and_ignored:
        raise InputError(f"--columns and --ignore both name {listed(asked_and_ignored)}")
    row_count = len(table.data_rows())
    if row_count < MIN_ROWS:
        raise InputError(f"the table has {counted(row_count, 'row')}, and scoring needs {MIN_ROWS}")

    left_out = {}
    dtypes: dict[str, Dtype | None] = {}
    for name in names:
        reason = _reason_not_to_read(name, table, asked, ignored)
        if reason:
            left_out[name] = reason
        else:
            dtypes[name] = ANY_CATEGORIES if name in categorical else None

    chosen = parse_columns(table, options, dtypes)
    chosen.leave_out(left_out | _without_variation(chosen.data))
    if not asked:
        _note_unnamed_first_column(chosen)
    return chosen


def _reason_not_to_read(
    name: str, table: Table, asked: list[str], ignored: list[str]
) -> str | None:
    """Return why a column is left out whatever its cells hold, or None if it is to be read."""
    if name in asked:
        return None
    if asked or name in ignored:
        return "as asked"
    if name == table.row_names:
        return IDENTIFIER
    if COPY_SUFFIX.sub("", name.lower()) in ADDED_COLUMNS:
        return "from an earlier scoring"
    return None


def _without_variation(data: pd.DataFrame) -> dict[str, str]:
    """Return the columns that have no value or only one, each with that as the reason."""
    reasons = {}
    for name, distinct_count in data.nunique().items():
        if distinct_count == 0:
            reasons[name] = EMPTY
        elif distinct_count == 1:
            reasons[name] = CONSTANT
    return reasons


def _note_unnamed_first_column(chosen: Columns) -> None:
    """Note a first column of numbers that has no name, since pandas saves its index in that way."""
    table = chosen.table
    name = table.text.columns[0]
    is_unnamed = not table.header[0].strip()
    if is_unnamed and name in chosen.data.select_dtypes(float):
        table.notes.append(f"If {name}, which has no name, holds row names, name it in --ignore.")
