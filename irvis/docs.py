"""Write the computed passages of the README and the docs.

Such a passage lies between the lines `<!-- begin NAME -->` and `<!-- end NAME -->` of a Markdown
page. `render` or `markdown_table` makes its text, and `fill` puts that into the page.
"""

import re
from pathlib import Path

import jinja2
import pandas as pd

from irvis.errors import InputError


def fill(page: Path, name: str, text: str) -> None:
    """Replace the passage `name` of a page by `text`. The page must have exactly one such."""
    begin = f"<!-- begin {name} -->\n"
    end = f"<!-- end {name} -->"
    passage = re.compile(f"{re.escape(begin)}.*?{re.escape(end)}", re.DOTALL)
    around = passage.split(page.read_text("utf-8"))
    passages_found = len(around) - 1
    if passages_found != 1:
        raise InputError(f"{page.name} should have one passage named {name}")
    before, after = around
    page.write_text(f"{before}{begin}{text.strip()}\n{end}{after}", "utf-8", newline="\n")


def render(template: Path, results: Path) -> str:
    """Return the text of a Jinja template, with its numbers read from the folder `results`.

    The template can use two functions and a filter:

    - `table(name, *index)` reads `name.csv`, with the given columns as its index.
    - `expect(holds, words)` raises an `InputError` unless `holds` is true. It guards a statement
      in words, which other results could make false.
    - `value | f(".2f")` formats a number, with a true minus sign.
    """

    def table(name: str, *index: str) -> pd.DataFrame:
        return pd.read_csv(results / f"{name}.csv", index_col=list(index) if index else None)

    def expect(holds: bool, words: str) -> str:
        if not holds:
            raise InputError(f"{template.name} says that {words}, and the results no longer do")
        return ""  # Jinja writes this into the text

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["f"] = _format_number
    return environment.get_template(template.name).render(table=table, expect=expect)


def markdown_table(frame: pd.DataFrame) -> str:
    """Return the frame's columns, without its index, as a Markdown table."""
    return frame.to_markdown(index=False, stralign=None, disable_numparse=True, tablefmt="github")


def _format_number(value: float, format_spec: str) -> str:
    return format(value, format_spec).replace("-", "−")
