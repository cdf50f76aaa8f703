"""Small tools for telling the user things: progress, lists, and their own text made safe."""

import re
import sys
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def progress(items: Iterable[Any] | None, task: str, total: int | None = None) -> tqdm:
    """A bar on standard error, which appears only if the task proves long."""
    pause = 0.2 if sys.stderr.isatty() else 3
    shape = "{desc} {elapsed}" + ("" if items is None else " |{bar:30}| {percentage:3.0f}%")
    return tqdm(
        items, task, total, leave=False, delay=1 + pause, mininterval=pause, bar_format=shape
    )


@contextmanager
def waiting(task: str) -> Iterator[None]:
    """A running clock, for a task that cannot say how far it has got."""
    done = threading.Event()
    with progress(None, task) as bar:

        def tick() -> None:
            while not done.wait(0.5):
                bar.update()

        clock = threading.Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield
        finally:
            done.set()
            clock.join()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[Any], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def brief(text: str, most: int = 120) -> str:
    """A cell or a name on one line. A long one loses its middle, and a checksum tells it apart."""
    text = " ".join(text.split())
    if len(text) > most:
        checksum = zlib.crc32(text.encode(errors="replace"))
        text = f"{text[: most // 2]}...{text[-most // 4 :]} [{checksum:08x}]"
    return printable(text)


def printable(text: str) -> str:
    """Text with those characters spelt out that could act on a terminal or reorder a line."""
    return ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)
