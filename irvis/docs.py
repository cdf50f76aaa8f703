"""Computed passages of the README and docs, between `<!-- begin NAME -->` and its `end`."""

import re
from pathlib import Path

import jinja2
import pandas as pd

from irvis.errors import InputError


def fill(page: Path, name: str, text: str) -> None:
    """Rewrite one passage of a page."""
    passage = rf"(<!-- begin {re.escape(name)} -->\n).*?(<!-- end {re.escape(name)} -->)"
    filled, count = re.subn(
        passage, lambda at: f"{at[1]}{text.strip()}\n{at[2]}", page.read_text("utf-8"), flags=re.S
    )
    if count != 1:
        raise InputError(f"{page.name} should have one passage named {name}")
    page.write_text(filled, "utf-8", newline="\n")


def render(template: Path, results: Path) -> str:
    """Prose whose numbers come from `table(name, *index)`, and whose words `expect` checks."""

    def table(name: str, *index: str) -> pd.DataFrame:
        return pd.read_csv(results / f"{name}.csv", index_col=index or None)

    def expect(holds: bool, words: str) -> str:
        if not holds:
            raise InputError(f"{template.name} says that {words}, and the results no longer do")
        return ""

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    pages.filters["f"] = lambda value, style: format(value, style).replace("-", "−")
    return pages.get_template(template.name).render(table=table, expect=expect)


def markdown_table(frame: pd.DataFrame) -> str:
    """The frame's columns, without its index, as a Markdown table."""
    return frame.to_markdown(index=False, stralign=None, disable_numparse=True, tablefmt="github")
