"""The DTization paper's ten data sets as it used them, with the whole credit-card file."""

from collections.abc import Callable

from irvis.study import datasets
from irvis.study.download import Unavailable

TITLES = {name: datasets.REGISTRY[name].title for name in datasets.names("dtization")} | {
    "credit-card": datasets.REGISTRY["credit-card-full"].title
}
FRAUDS = 492  # in the whole credit-card file, as its makers state


def whole_credit_card(wanted: bool, say: Callable[[str], None]) -> datasets.Dataset | None:
    """The file behind Tables I and III, which is large and so fetched only when wanted."""
    if not wanted:
        say(
            "Cells that need the whole credit-card file, not a sample of it, are **not run**. "
            "Set `full_credit_card` to fetch and use it."
        )
        return None
    try:
        return datasets.load("credit-card-full")
    except Unavailable:
        say("**Not run**, because the data could not be had: the whole credit-card file.")
        return None
