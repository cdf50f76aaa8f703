"""Read cells as numbers, once with a decimal point and once with a decimal comma.

A cell such as 1,234 does not tell which of the two is meant. So a column is first turned into
*readings*: a table with a row for each cell and a column for each convention, with NaN where the
convention makes no sense of the cell. `dates.py` makes readings too, and `conventions.py` chooses
between them.
"""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from irvis.beyond.score.notation import bare_numbers

EXPONENT = r"(?:[eE][+-]?\d+)?"  # e-3, or nothing
FIRST_GROUP = r"[1-9]\d{0,2}"  # the 12 of 12,345
GROUPED_BY_COMMAS = FIRST_GROUP + r"(?:,\d\d)*(?:,\d{3})+"  # 1,234,567, or 12,34,567 as in India
GROUPED_BY_POINTS = FIRST_GROUP + r"(?:\.\d{3})+"  # 1.234.567
UNSIGNED_WITH_POINT = rf"(?:\d+|{GROUPED_BY_COMMAS})(?:\.\d*)?|\.\d+"  # 12, 1,234.5, 5. or .5
UNSIGNED_WITH_COMMA = rf"(?:\d+|{GROUPED_BY_POINTS})(?:,\d*)?|,\d+"  # 12, 1.234,5, 5, or ,5
#: For each decimal mark, the pattern of a number that is written with it.
NUMBER_PATTERNS = {
    ".": rf"^[+-]?(?:{UNSIGNED_WITH_POINT}){EXPONENT}$",
    ",": rf"^[+-]?(?:{UNSIGNED_WITH_COMMA}){EXPONENT}$",
}
OTHER_MARK = {".": ",", ",": "."}


def read_numbers(text: pd.Series) -> pd.DataFrame:
    """Return the readings of trimmed cells, in a column "." and a column ",".

    >>> read_numbers(pd.Series(["12", "0,5", "$1,234", "lost"]))
            .       ,
    0    12.0  12.000
    1     NaN   0.500
    2  1234.0   1.234
    3     NaN     NaN
    """
    cells = pa.array(bare_numbers(text))
    readings = {}
    for mark, pattern in NUMBER_PATTERNS.items():
        is_number = pc.match_substring_regex(cells, pattern)
        numbers = pc.if_else(is_number, cells, None)
        numbers = pc.replace_substring(numbers, OTHER_MARK[mark], "")  # it separates thousands
        numbers = pc.replace_substring(numbers, mark, ".")
        readings[mark] = np.array(numbers.cast("double"))
    return pd.DataFrame(readings, index=text.index)


def with_mark(readings: pd.DataFrame, mark: str) -> pd.Series:
    """Return one number for each cell: with this decimal mark, unless only the other makes sense.

    The result is NaN for a cell that is no number, or an infinite one.
    """
    numbers = readings[mark].fillna(readings[OTHER_MARK[mark]])
    return numbers.where(np.isfinite(numbers))


def evidence(readings: pd.DataFrame) -> Counter[str]:
    """Count, for each convention, the cells that it alone can read. Counts of 0 are left out.

    >>> evidence(read_numbers(pd.Series(["12", "0,5", "1,234"])))
    Counter({',': 1})
    """
    read_by_both = len(readings.dropna())
    read_by_one = readings.count() - read_by_both
    return Counter(read_by_one[read_by_one > 0].to_dict())
