"""Numbers and gaps as people write them: 1.234,5 and (12) and $3 and n/a."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from irvis.beyond.score.table import TEXT, matches, replace

GAPS = ("", "?", "*", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "nan", "\\n")
# Among words these may well be a level ("None", or the "-" of +/-), but not among numbers.
NUMBER_GAPS = ("none", "nil", "-", "--", "–", "—", ".", "..", "...", ":")
CURRENCY = "[$€£¥₹₩₽₺₪₫฿¢]"

EXPONENT = r"(?:[eE][+-]?\d+)?"
POINT = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d\d)*(?:,\d{{3}})+)(?:\.\d*)?|\.\d+){EXPONENT}"
COMMA = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)(?:,\d*)?|,\d+){EXPONENT}"
SPACED = r"[+-]?\d{1,3}(?:[\pZ'’]\d{3})+(?:[.,]\d*)?"
BOUND = r"^(?:[<>]=?|[≤≥])\pZ*(.*\d.*)$|^(.*\d)\+$"  # <0.5 from a laboratory, 4+ from a survey
# The footnotes of official statistics: 78115 b, 12*, 40 [1]. No common unit is spelt this way.
STATUS = r"^(.*\d)(?:\pZ\(?(?:[a-fnprsuxz]{1,3}|[EPR])\)?|\pZ?(?:[*†‡]+|\[\w\]))$"
UNIT = re.compile(r"[-+−(]?[\d.,\s]*\d\s?(%|°?[^\W\d_]{1,4}(?:/[^\W\d_]{1,3})?)\)?")


@dataclass
class Numbers:
    """A column read with each decimal mark. Only cells like 1,234 come out differently."""

    readings: dict[str, pd.Series]  # NaN where a cell is no number
    evidence: Counter[str]  # how many cells make sense with one mark only

    @property
    def found(self) -> pd.Series:
        return self.readings["."].notna()

    @property
    def ambiguous(self) -> pd.Series:
        return self.found & (self.readings["."] != self.readings[","])


def read_numbers(text: pd.Series, stored: pd.Series) -> Numbers:
    """Read trimmed cells as numbers. Those stored as numbers are taken as they are."""
    digits = _bare(text[stored.isna()])
    point, comma = _read(digits, POINT, ",", "."), _read(digits, COMMA, ".", ",")
    evidence = Counter(
        {
            ".": int((point.notna() & comma.isna()).sum()),
            ",": int((comma.notna() & point.isna()).sum()),
        }
    )
    readings = {".": point.fillna(comma), ",": comma.fillna(point)}
    readings = {mark: stored.fillna(values) for mark, values in readings.items()}
    return Numbers({mark: x.where(np.isfinite(x)) for mark, x in readings.items()}, +evidence)


def _read(digits: pd.Series, pattern: str, thousands: str, decimal: str) -> pd.Series:
    cells = pa.array(digits)
    cells = pc.if_else(pc.match_substring_regex(cells, f"^(?:{pattern})$"), cells, None)
    cells = pc.replace_substring(pc.replace_substring(cells, thousands, ""), decimal, ".")
    return pd.Series(cells.cast(pa.float64()).to_numpy(zero_copy_only=False), digits.index)


def _bare(text: pd.Series) -> pd.Series:
    """Take off bounds, the column's unit and spaces between thousands; put the sign in front."""
    if (wide := matches(text, ".*[０-９].*")).any():
        text = text.mask(
            wide, pd.Series(pc.utf8_normalize(pa.array(text), "NFKC"), text.index, TEXT)
        )
    figures = matches(text, r".*\d.*")
    dressed = figures & ~matches(text, r"[+-]?[\d.,]+")
    if not dressed.any():
        return text
    cells = replace(replace(text[dressed], "[−–]", "-"), BOUND, r"\1\2")
    sample = list(cells.iloc[:: len(cells) // 1000 + 1])
    # Only one unit and one currency come off, so that 3 lb among kg is reported and not misread.
    units = Counter(found[1] for cell in sample if (found := UNIT.fullmatch(cell)))
    unit, count = (units.most_common(1) or [("", 0)])[0]
    shared = count / len(sample) * len(cells) > figures.sum() / 2
    # A unit goes with different numbers. The ends of 3rd, 5th and 1Fam are parts of names.
    if shared and unit != "th" and cells[matches(cells, rf".*{unit}\)?")].nunique() > 1:
        cells = replace(cells, rf"\pZ?{unit}(\)?)$", r"\1")
    few = len(cells) < figures.sum() / 2 or cells.nunique() > len(cells) / 2  # not 1 a, 1 b, 2 a
    if few and (not shared or unit in ("b", "e", "p")):
        cells = replace(cells, STATUS, r"\1")
    for symbol, _ in Counter(re.findall(CURRENCY, "".join(sample))).most_common(1):
        cells = replace(cells, rf"^([-+(]?)[{symbol}]\pZ*|\pZ*[{symbol}](\)?)$", r"\1\2")
    cells = replace(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
    cells = cells.mask(matches(cells, SPACED), replace(cells, r"[\pZ'’]", ""))
    return text.mask(dressed, cells.reindex(text.index)).astype(TEXT)
