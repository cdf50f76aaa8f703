"""Convert a user's table to an array of floats. Every method in irvis reads its input this way.

In the array, a missing value is NaN, a time is a number, and each level of a categorical column
(one of its distinct values, such as "red") is a code: 0, 1, 2 and so on. The steps are:

1. `frames.py` turns any kind of table into a pandas DataFrame (`as_frame`).
2. `columns.py` decides what each column holds (`Column`), and reads its cells as floats.
3. `table.py` does that for a whole training table and removes rounding error (`learn_encoding`).
   It returns an `Encoding`, which reads new rows in the same way.
"""

from irvis.encoding.columns import (
    PAPERS_MISSING_MARK,
    UNSEEN,
    Column,
    is_float32,
    kind_of,
    known_cells,
    spells_number,
)
from irvis.encoding.frames import as_frame
from irvis.encoding.table import Encoding, learn_encoding, read_floats

__all__ = [
    "PAPERS_MISSING_MARK",
    "UNSEEN",
    "Column",
    "Encoding",
    "as_frame",
    "known_cells",
    "read_floats",
    "is_float32",
    "kind_of",
    "learn_encoding",
    "spells_number",
]
