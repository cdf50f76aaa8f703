"""The options that say how to read a file, whether from the command line or from Python."""

import json
import re
import shlex
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from irvis.errors import InputError

DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


@dataclass(frozen=True)
class ReadingOptions:
    """The user's choices. Each is an option of `irvis score`, and `read_table` describes them."""

    sheet: str | None = None
    header: int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None  # "." or ","
    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    categories: Sequence[str] = ()
    gap: Sequence[str] = ()
    not_gap: Sequence[str] = ()
    label: str | None = None  # the column of known outliers, which `read_table` does not offer

    @classmethod
    def from_command_line(cls, arguments: Namespace) -> Self:
        """Pick the options for reading from the parsed arguments of `irvis score`."""
        return cls(
            sheet=arguments.sheet,
            header=arguments.header,
            delimiter=arguments.delimiter,
            encoding=arguments.encoding,
            decimal=named_mark(arguments.decimal),
            columns=arguments.columns,
            ignore=arguments.ignore,
            categories=arguments.categories,
            gap=arguments.gap,
            not_gap=arguments.not_gap,
            label=arguments.label,
        )


def named_mark(decimal: str | None) -> str | None:
    """Return "." or "," for the name of a decimal mark, or None if no mark is named."""
    if not decimal:
        return None
    if decimal not in DECIMAL_MARKS:
        raise InputError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    return DECIMAL_MARKS[decimal]


OPTION_NAMES = "|".join(field.name.replace("_", "-") for field in fields(ReadingOptions))
#: An option in a message. After "add" it has a value, quoted for a shell: add --gap 'net pay=-9'.
OPTION_IN_MESSAGE = re.compile(
    rf"""
    (?P<add> \b add )? (?: ^ | [ ] )
    -- (?P<name> {OPTION_NAMES} ) (?! [\w-] )
    (?(add)                                             # only if "add" came before:
        [ ] (?P<value> (?: '[^']*' | "'" | [^\s'"\\] )+? )  # one word of a shell,
        (?= \.? (?: [ ] | $ ) )                         # without the sentence's full stop
    )
    """,
    re.VERBOSE,
)


def with_python_spelling(message: str) -> str:
    """Return a note or an error, followed by how to write each option that it names in Python.

    >>> with_python_spelling("If it is a code, add --not-gap NA.")
    'If it is a code, add --not-gap NA. (In Python or a notebook, write not_gap="NA".)'
    """
    spellings: dict[str, str] = {}
    for option in OPTION_IN_MESSAGE.finditer(message):
        argument = option["name"].replace("-", "_")
        if option["value"]:
            spelling = f"write {argument}={_python_value(argument, option['value'])}"
        else:
            spelling = f"--{option['name']} is the argument {argument}"
        spellings.setdefault(argument, spelling)
    if not spellings:
        return message
    return f"{message} (In Python or a notebook, {', and '.join(spellings.values())}.)"


def _python_value(argument: str, shell_word: str) -> str:
    """Return an option's value as Python source."""
    if argument == "header":
        return shell_word  # the only number
    (text,) = shlex.split(shell_word)
    return json.dumps(text, ensure_ascii=False)  # as `repr` would, but in double quotation marks
