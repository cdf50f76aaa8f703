"""The working behind one row's outlier factor, as plain text, Markdown and LaTeX.

`explain` takes every result from `Definitions`, and only writes it down. The user's labels appear
in sentences and never in formulas, so that each output format can quote them as text.
"""

import re
import textwrap
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import pandas as pd

from irvis import latex
from irvis.factor.definitions import Attributes, Definitions, Objects
from irvis.factor.labels import MAX_LISTED, abridged

DECIMALS = 4  # as in Example 3.6
LINE_WIDTH = 100  # of the plain text


@dataclass(frozen=True)
class Step:
    """A sentence, and the formula that follows it, if any, both as plain text and in LaTeX."""

    sentence: str
    plain_formula: str = ""
    latex_formula: str = ""


@dataclass(frozen=True)
class Section:
    """Some steps under a heading."""

    heading: str
    steps: Sequence[Step]


class Explanation:
    """The working behind one row's outlier factor, as `IRVIS.explain` returns it.

    Jupyter shows it with typeset formulas, and `print` or `str` gives it as plain text. A set of
    more than 12 members is cut short, with its size; the methods of `IRVIS` give it whole.

    Examples
    --------
    >>> from irvis import IRVIS
    >>> working = IRVIS.example().explain("o1")
    >>> print(str(working).splitlines()[-1])
        OF = (0.2461 × 0.6643 + 0.1702 × 0.6413 + 0.4772 × 0.9524) / 3 = 0.2424
    """

    def __init__(self, sections: Sequence[Section]) -> None:
        self._sections = sections

    def __repr__(self) -> str:
        """Return the working as plain text."""
        lines = []
        for section in self._sections:
            lines.append(section.heading)
            for step in section.steps:
                lines += _wrapped(step.sentence, indent=2)
                lines += _wrapped(step.plain_formula, indent=4)
            lines.append("")
        return "\n".join(lines).strip()

    def _repr_markdown_(self) -> str:
        """Return the working as Markdown with formulas, which Jupyter asks for."""
        paragraphs = []
        for section in self._sections:
            paragraphs.append(f"**{_escape_markdown(section.heading)}**")
            for step in section.steps:
                paragraphs.append(f"- {_escape_markdown(step.sentence)} {_in_dollars(step)}")
        return "\n\n".join(paragraphs)

    def latex(self) -> str:
        r"""Return the working as LaTeX, to be put into a document.

        Returns
        -------
        str
            Paragraphs and lists, without a preamble. They need no package but `fontenc` with the
            option `T1`, and that only for unusual characters in labels. A character that LaTeX's
            standard fonts lack, such as a Cyrillic letter, is written as its code point: [U+0418].

        Examples
        --------
        >>> from irvis import IRVIS
        >>> working = IRVIS.example().explain("o1")
        >>> print(working.latex().splitlines()[0])
        \subsubsection*{The outlier factor of row o1 at $\lambda$ = 0.5}
        """
        lines = []
        for section in self._sections:
            lines.append(rf"\subsubsection*{{{latex.escape(section.heading)}}}")
            lines.append(r"\begin{itemize}\raggedright")
            for step in section.steps:
                lines.append(rf"\item {latex.escape(step.sentence)} {_in_dollars(step)}")
            lines += [r"\end{itemize}", ""]
        return "\n".join(lines)


def explain(S: Definitions, table: pd.DataFrame, o: Hashable) -> Explanation:
    """Return the working for the object o: the formulas, each attribute, and then the factor.

    `table` holds the cells of S in the user's own units. They are only quoted.
    """
    columns = [_column_section(S, cells, a, o) for a, cells in table.items()]
    return Explanation([_introduction(S, o), *columns, _factor_section(S, o)])


def _introduction(S: Definitions, o: Hashable) -> Section:
    n = len(S.objects)
    m = len(S.attributes)
    steps = [
        Step(f"The table has n = {n} rows and m = {m} columns. Results are rounded for display."),
        Step(
            "Two rows are alike on some columns if their distance on each is at most λ. On one "
            "column, the rows that are alike to this one form its granule g."
        ),
        Step(
            "Judged on other columns, the lower approximation of g holds the rows that are alike "
            "only to members of g, and the upper approximation those that are alike to any member."
        ),
        Step(
            "The accuracy α says how well those columns describe g (equation 17).",
            "α = |lower approximation| / |upper approximation|",
            r"\alpha = \frac{|\mbox{lower approximation}|}{|\mbox{upper approximation}|}",
        ),
        Step(
            "The degree of outlierness DO takes α₀ on all the other columns, and one more α for "
            "each of them that is left out in turn (equation 18).",
            "DO = 1 − |g| / (n × m) × (α₀ + ∑ (α + 1)/2)",
            r"DO = 1 - \frac{|g|}{n \times m} \times (\alpha_0 + \sum \frac{\alpha + 1}{2})",
        ),
        Step(
            "The weight ω is high if g is small (equation 20).",
            "ω = 1 − (|g| / n)^(1/3)",
            r"\omega = 1 - \sqrt[3]{|g| / n}",
        ),
    ]
    return Section(f"The outlier factor of row {o} at λ = {S.lam:g}", steps)


def _column_section(S: Definitions, cells: pd.Series, a: Hashable, o: Hashable) -> Section:
    g = S.granule(a, o)
    C = S.attributes - {a}
    without_one = {b: C - {b} for b in S.value if b != a}
    steps = [
        _value_step(cells, o),
        _distance_step(S, a, o),
        Step(f"The rows within λ of it form its granule, g = {abridged(g)}."),
        _accuracy_step(S, "On the other columns", C, g, "α₀", r"\alpha_0"),
    ]
    for b, E in without_one.items():
        steps.append(_accuracy_step(S, f"On those without column {b}", E, g, "α", r"\alpha"))
    steps.append(_degree_step(S, a, g, list(without_one.values())))
    steps.append(_weight_step(S, a, o))
    return Section(f"Column {a}", steps)


def _value_step(cells: pd.Series, o: Hashable) -> Step:
    value = cells.to_dict()[o]
    row = f"Row {o} has a missing value" if pd.isna(value) else f"Row {o} holds {value:.15g}"
    if cells.nunique() == 1:
        return Step(f"{row}. The column's only value is {cells.min():.15g}.")
    span = f"from {cells.min():.15g} to {cells.max():.15g}"
    return Step(f"{row}. The column has {cells.nunique()} different values, {span}.")


def _distance_step(S: Definitions, a: Hashable, o: Hashable) -> Step:
    others = [y for y in S.value[a] if y != o]
    listed = [f"{_rounded(S.distance(a, o, y))} to row {y}" for y in others[:MAX_LISTED]]
    if len(others) > MAX_LISTED:
        listed.append("and so on")
    distances = ", ".join(listed) or "0 to itself"
    return Step(f"This row's distance (equation 4) is {distances}.")


def _accuracy_step(
    S: Definitions, opening: str, E: Attributes, g: Objects, plain_symbol: str, latex_symbol: str
) -> Step:
    lower = S.lower_approximation(E, g)
    upper = S.upper_approximation(E, g)
    accuracy = _rounded(S.accuracy(E, g))
    return Step(
        f"{opening}, {abridged(E)}, the lower approximation of g is {abridged(lower)} "
        f"and the upper is {abridged(upper)}.",
        f"{plain_symbol} = {len(lower)}/{len(upper)} = {accuracy}",
        rf"{latex_symbol} = \frac{{{len(lower)}}}{{{len(upper)}}} = {accuracy}",
    )


def _degree_step(S: Definitions, a: Hashable, g: Objects, without_one: list[Attributes]) -> Step:
    n = len(S.objects)
    m = len(S.attributes)  # the s + 1 of equation 18, since the granule is on one attribute
    first = _rounded(S.accuracy(S.attributes - {a}, g))
    others = [_rounded(S.accuracy(E, g)) for E in without_one]
    degree = _rounded(S.degree_of_outlierness(frozenset({a}), g))
    plain_sum = " + ".join([first, *(f"({each} + 1)/2" for each in others)])
    latex_sum = " + ".join([first, *(rf"\frac{{{each} + 1}}{{2}}" for each in others)])
    return Step(
        "These give the degree of outlierness.",
        f"DO = 1 − {len(g)} / ({n} × {m}) × ({plain_sum}) = {degree}",
        rf"DO = 1 - \frac{{{len(g)}}}{{{n} \times {m}}} \times ({latex_sum}) = {degree}",
    )


def _weight_step(S: Definitions, a: Hashable, o: Hashable) -> Step:
    share = f"{len(S.granule(a, o))}/{len(S.objects)}"
    weight = _rounded(S.weight(a, o))
    return Step(
        "The size of g gives the weight.",
        f"ω = 1 − ({share})^(1/3) = {weight}",
        rf"\omega = 1 - \sqrt[3]{{{share}}} = {weight}",
    )


def _factor_section(S: Definitions, o: Hashable) -> Section:
    products = []
    for a in S.value:
        degree = S.degree_of_outlierness(frozenset({a}), S.granule(a, o))
        products.append(f"{_rounded(S.weight(a, o))} × {_rounded(degree)}")
    calculation = f"OF = ({' + '.join(products)}) / {len(products)} = {_rounded(S.factor(o))}"
    step = Step(
        "The outlier factor OF is the mean of ω × DO over the columns (equation 21).",
        calculation,
        calculation.replace("×", r"\times"),
    )
    return Section("The factor", [step])


def _rounded(number: float) -> str:
    return f"{round(number, DECIMALS):g}"


def _wrapped(text: str, indent: int) -> list[str]:
    """Break a text into indented lines. An empty text gives no line."""
    return textwrap.wrap(
        text, LINE_WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent
    )


def _in_dollars(step: Step) -> str:
    """Return a step's formula as Markdown and LaTeX both write mathematics, if it has one."""
    return rf"$\displaystyle {step.latex_formula}$" if step.latex_formula else ""


def _escape_markdown(text: str) -> str:
    """Quote a text so that nothing in it is read as Markdown, HTML, a link or a formula.

    A backslash would not do: Jupyter looks for formulas after Markdown has removed it. It does not
    look across HTML elements, so each special character gets an element of its own.
    """
    one_line = " ".join(text.split())
    return re.sub(r"[\\`*_\[\]<>&~$/@]", lambda match: f"<span>&#{ord(match[0])};</span>", one_line)
