"""The error that is the user's to mend."""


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
