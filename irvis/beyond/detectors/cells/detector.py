"""The estimator `CellOutlierFactor`, which joins the steps and sets the threshold."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.beyond.detectors.base import Detector, in_blocks
from irvis.beyond.detectors.cells.blame import Verdict, settle_blame
from irvis.beyond.detectors.cells.column_model import UNUSUAL_SCORE
from irvis.beyond.detectors.cells.level_profile import LevelProfile
from irvis.beyond.detectors.cells.rows import Rows
from irvis.beyond.detectors.cells.suspects import list_suspects
from irvis.beyond.detectors.cells.table_model import TableModel
from irvis.encoding import UNSEEN

# The automatic threshold may flag this share of the rows of a clean table: one in 5,000.
FALSE_ALARM_RATE = 0.0002
# In a table with many mistakes it may flag more clean rows, up to this share of all flagged rows.
FALSE_DISCOVERY_RATE = 0.02
N_THRESHOLD_ROUNDS = 6  # each can only lower the threshold, and the later ones hardly move it
# The blame is settled in about this share of clean rows. Doing so in all would be much slower.
DOUBTFUL_ROW_RATE = 0.01


class CellOutlierFactor(Detector):
    """Find the cells of a table that are probably mistakes, and say what they should be.

    Each column is predicted from the others. A cell's score is about −log of the probability of
    so odd a value, given the rest of its row, and a row's score is that of its worst cell. The
    table may hold numbers, dates, text, categories and missing values. A missing value is never
    flagged, and is no evidence against its row.

    Use `suspects` to list the flagged cells, `explain` for the score of every cell, and `predict`
    to flag whole rows as any scikit-learn outlier detector does.

    Parameters
    ----------
    contamination : "auto" or float, default "auto"
        The share of training rows to flag, above 0 and at most 0.5. With "auto", or its synonym
        "strict", the threshold is set so that hardly any clean row is flagged, and there may be
        no flag at all.
    threshold : float or None, default None
        If given, rows that score above it are flagged, and `contamination` has no effect.

    Attributes
    ----------
    outlier_factor_ : ndarray of shape (n_rows,)
        The scores of the training rows. Higher means stranger.
    threshold_ : float
        The score above which a row or a cell is flagged.
    rule_ : str
        How the threshold was set, in words.
    offset_ : float
        Minus `threshold_`, as scikit-learn defines it.
    is_categorical_ : ndarray of bool, shape (n_columns,)
        Which columns were read as categories and not as numbers.
    n_features_in_ : int
        The number of columns of the training table.
    feature_names_in_ : ndarray of str, shape (n_columns,)
        Their names, if all of them are strings.

    Examples
    --------
    A weight of 12,000 kg is usual for a truck, but not for the car in row 7.

    >>> import numpy as np
    >>> import pandas as pd
    >>> from irvis import CellOutlierFactor
    >>> table = pd.DataFrame({"kind": ["truck", "car"] * 100, "kg": [12000.0, 1400.0] * 100})
    >>> table["kg"] *= np.linspace(0.9, 1.1, 200)
    >>> table.loc[7, "kg"] = 12000
    >>> detector = CellOutlierFactor().fit(table)
    >>> table.index[detector.predict(table) == -1].tolist()
    [7]
    >>> detector.explain(table).loc[7].idxmax()
    'kg'
    """

    def suspects(self, X: ArrayLike | pd.DataFrame, threshold: float | None = None) -> pd.DataFrame:
        """List the cells that are probably wrong, with the values that were expected.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training table, or new rows with the same columns.
        threshold : float or None, default None
            List the cells that score above this. None stands for `threshold_`, and `-np.inf`
            lists every cell that is not missing.

        Returns
        -------
        DataFrame
            One line for each cell, with the highest score first. Its columns are:

            - `row`, `column` and `value`: the cell, by the labels of X.
            - `expected`: the number, date or level that the rest of the row suggests.
            - `low` and `high`: the range that holds about 95% of the values in such rows, or NaN
              for a categorical column.
            - `rests_on`: a tuple of up to three columns that make the value odd, most important
              first. It is empty if the value is about as odd without the rest of its row.
            - `score`: about −log of the probability of so odd a value.

        Raises
        ------
        NotFittedError
            If `fit` has not been called.
        ValueError
            If the columns of X differ from those of the training table.

        Examples
        --------
        >>> import pandas as pd
        >>> from irvis import CellOutlierFactor
        >>> table = pd.DataFrame({"city": ["Bergen", "Oslo"] * 50 + ["Bergne"]})
        >>> found = CellOutlierFactor().fit(table).suspects(table)
        >>> found[["row", "column", "value", "expected"]]
           row column   value expected
        0  100   city  Bergne   Bergen
        """
        frame = self._checked_frame(X)
        values = self._encode(frame)
        if threshold is None:
            threshold = self.threshold_
        has_suspect = in_blocks(self._scores, values) > threshold
        rows = self.model_.to_rows(values[has_suspect])
        return list_suspects(
            frame[has_suspect],
            rows,
            self._judge(rows),
            self.model_.scorers,
            self.encoding_.columns,
            threshold=threshold,
            # Under a low threshold the usual range narrows, so that no flagged number is inside it.
            max_usual_score=min(UNUSUAL_SCORE, self.threshold_),
        )

    def _learn(self, values: np.ndarray) -> None:
        """Fit the models of all columns to the encoded training table."""
        self.model_ = TableModel(values, self.encoding_.columns)

    def _encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Encode new rows, and give each new level a code that says which level it resembles."""
        values = super()._encode(frame)
        for column, profile in enumerate(self.model_.profiles):
            if isinstance(profile, LevelProfile):
                is_new = values[:, column] == UNSEEN
                new_levels = frame.iloc[is_new, column]
                values[is_new, column] = [profile.code_of_new_level(level) for level in new_levels]
        return values

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        """Return the final score of each encoded cell, with NaN for a missing value."""
        return self._judge(self.model_.to_rows(values)).scores

    def _scores(self, values: np.ndarray) -> np.ndarray:
        """Return the highest score in each row, or 0 if all of its values are missing."""
        return np.nanmax(self._contributions(values), axis=1, initial=0)

    def _judge(self, rows: Rows) -> Verdict:
        """Return the final scores of the rows' cells, and the culprit of each doubtful row."""
        return settle_blame(rows, self.model_.score, self._threshold_for(DOUBTFUL_ROW_RATE))

    def _threshold_for(self, rate: float) -> float:
        """Return the score that at most a share `rate` of clean rows should exceed.

        A correct cell exceeds a score s with a probability of about exp(−s). By Bonferroni's
        bound, a row of m such cells does so with a probability of at most m × exp(−s).
        """
        n_varying_columns = sum(profile.varies for profile in self.model_.profiles)
        return np.log(max(n_varying_columns, 1) / rate)

    def _automatic_rule(self) -> tuple[float, str]:
        """Return the automatic threshold, and a description of it.

        As in the Benjamini–Hochberg procedure, the more rows are flagged, the more false alarms
        are tolerated. That lowers the threshold and may flag more rows, so the step is repeated.
        """
        threshold = np.inf
        for _ in range(N_THRESHOLD_ROUNDS):
            flagged_share = np.mean(self.outlier_factor_ > threshold)
            rate = max(FALSE_ALARM_RATE, FALSE_DISCOVERY_RATE * flagged_share)
            threshold = self._threshold_for(rate)
        return threshold, f"score above {threshold:.3g}, set for at most {rate:.2%} of clean rows"
