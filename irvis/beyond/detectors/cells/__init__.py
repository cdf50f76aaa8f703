"""The cell outlier factor, which asks how improbable each value is, given the rest of its row.

A column holds either numbers (dates count as numbers) or levels, which are the values of a
categorical column. `detector` has the estimator, and `table_model` runs steps 1 to 4 for it.

1. Describe each column by itself: `profile`, `number_profile` and `level_profile`, which use
   `valleys` and `spelling`.
2. Give each cell a bin and each row a key: `rows`.
3. Learn to predict each column from the others: `column_model`, `number_model` and `level_model`,
   which use `related_columns`, `regression` and `forest` (with `trees`, `splits`, `random_table`).
4. Turn a cell's departure from its prediction, its "oddness", into a score: `tails`.
5. Decide which cell of a doubtful row is the wrong one: `blame`.
6. Set the threshold (`detector`), and describe the cells above it (`suspects`).

docs/design-cells.md gives the reasons, and follows one wrong cell through the steps. The constants
in these modules are not derived from theory. Unless a comment says otherwise, they were tuned on
the design tables of tests/benchmarks/mistakes.py, and the comments say what they trade off.
"""

from irvis.beyond.detectors.cells.detector import CellOutlierFactor

__all__ = ["CellOutlierFactor"]
