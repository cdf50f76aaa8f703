"""The error that is the user's to mend."""


class InputError(ValueError):
    """A file, option or folder cannot be used, and the message says why.

    The command line prints the message alone. Any other exception is a bug, and keeps its
    traceback.
    """
