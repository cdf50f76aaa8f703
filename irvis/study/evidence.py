"""`Evidence`: a verdict on one of a paper's claims, with the numbers behind it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

#: The verdicts of a test that ran and gave numbers, in order from agreement to disagreement.
RESULTS = ["exact", "consistent", "inconclusive", "differs"]
VERDICTS = [*RESULTS, "not tested", "not run", "no verdict"]


@dataclass(frozen=True, repr=False)
class Evidence:
    """A verdict and what it rests on, all as text for the ledger. Its methods return copies.

    Attributes
    ----------
    verdict : str
        One of `VERDICTS`. `criteria.RULE` defines them.
    published, ours : str
        What the paper gives, and what we found. `ours` is a clause, such as "all 3 values match".
        If there is no result, it says why.
    spread : str
        How much our runs vary, or how many values the result rests on.
    criterion : str
        What had to hold for the claim to pass.
    control : str
        The result of a control: the same test on an answer known to be wrong, or to be right.
    tells_apart : str
        "yes" or "no" for whether the test judged its control correctly, or "" if it had none.
    doubt : str
        Why the verdict is inconclusive.
    """

    verdict: str = "not run"
    published: str = ""
    ours: str = ""
    spread: str = ""
    criterion: str = ""
    control: str = ""
    tells_apart: str = ""
    doubt: str = ""

    def __repr__(self) -> str:
        """Return the verdict and its details as plain sentences."""
        return " ".join([f"Verdict: {self.verdict}.", *self._details()])

    def _repr_markdown_(self) -> str:
        """Return the same as a quotation. Jupyter shows it when a cell ends in evidence."""
        return " ".join([f"> **Verdict: {self.verdict}.**", *self._details()])

    def _details(self) -> list[str]:
        texts = {"Our result": self.ours, "In doubt": self.doubt, "Control": self.control}
        if not self.is_result:
            texts = {"The reason": self.ours}
        return [f"{label}: {text}." for label, text in texts.items() if text]

    @property
    def is_result(self) -> bool:
        """Whether the test ran, and gave numbers."""
        return self.verdict in RESULTS

    def with_fields(self, **fields: str) -> "Evidence":
        """Return a copy with other text in some fields, as in `with_fields(ours="3 of 4")`."""
        return replace(self, **fields)

    def doubted(self, reason: str) -> "Evidence":
        """Make a mismatch inconclusive, if there is a `reason` why the fault may be ours.

        An empty reason changes nothing, and neither does a doubt about a claim that passed.
        """
        if not reason or self.verdict not in ("differs", "inconclusive"):
            return self
        return self._made_inconclusive(reason)

    def unless_changed_by(self, choices: Mapping[str, "Evidence"]) -> "Evidence":
        """Make the verdict inconclusive if another reasonable choice of ours would change it.

        `choices` maps the name of each choice, such as "λ = 0.1", to the same test's evidence
        under it. The doubt names the choice whose verdict is furthest from this one.
        """
        if not self.is_result:
            return self
        if FAILED in choices.values():
            return FAILED
        steps_away = {
            name: abs(RESULTS.index(other.verdict) - RESULTS.index(self.verdict))
            for name, other in choices.items()
            if other.is_result
        }
        if not any(steps_away.values()):
            return self
        furthest = max(steps_away, key=lambda name: steps_away[name])
        other = choices[furthest]
        reason = (
            f"our first choice gives '{self.verdict}', but with {furthest} the verdict would be "
            f"'{other.verdict}', since {other.ours}"
        )
        return self._made_inconclusive(reason)

    def controlled(self, control: str, tells_apart: bool) -> "Evidence":
        """Add what a control scored, and whether the test judged it correctly.

        A control shows how strong the test is. It never changes the verdict.
        """
        if not self.is_result:
            return self
        return replace(self, control=control, tells_apart="yes" if tells_apart else "no")

    def checked_on(self, at_hand: Collection[str], claimed: Collection[str]) -> "Evidence":
        """Say in `ours` how many of the `claimed` data sets were `at_hand`, unless all were."""
        n_checked = sum(name in at_hand for name in claimed)
        if n_checked == len(claimed) or not self.is_result:
            return self
        scope = f"we could check {n_checked} of the {len(claimed)} data sets"
        return replace(self, ours=f"{scope}, and there {self.ours}")

    def _made_inconclusive(self, reason: str) -> "Evidence":
        doubt = f"{self.doubt}; {reason}" if self.doubt else reason
        return replace(self, verdict="inconclusive", doubt=doubt)


#: The evidence of a test whose input holds NaN, because a computation failed.
FAILED = Evidence("no verdict", ours="a run failed")
