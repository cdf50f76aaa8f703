"""The error that is the user's to mend, and a way to word it."""

from collections.abc import Mapping


class InputError(ValueError):
    """A table, file, option or folder cannot be used, and the message says why.

    It is a `ValueError`, so catching that catches this too. The command line prints the message
    alone, and keeps the traceback of any other error.

    Examples
    --------
    >>> import irvis
    >>> try:
    ...     irvis.IRVIS([[1, 2, 3], [4, 5, 6]], lam=5)
    ... except irvis.InputError as error:
    ...     print(error)
    lam (λ) must be a number between 0 and 1, not 5
    """


def by_reason(reasons: Mapping[str, str]) -> str:
    """Return a line for each reason, with the names that have it. `reasons` is keyed by name.

    >>> print(by_reason({"hcv": "offline", "nba": "damaged", "csm": "offline"}))
    hcv, csm: offline.
    nba: damaged.
    """
    lines = []
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        lines.append(f"{', '.join(names)}: {reason}.")
    return "\n".join(lines)
