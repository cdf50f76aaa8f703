"""The ledger's claims as they are shown: as lists, and at the end of a notebook."""

import shutil
import subprocess

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from irvis.study import latex_tables, ledger
from irvis.study.claim_list import NONE, ClaimList

TEXT = r"$1 <b>x</b> *y* $2 \(λ\) [a](b) & 5% of c_d"


def claims(**columns):
    row = dict.fromkeys(ledger.CLAIMS, "") | {
        "paper": "outlier",
        "item": "Table 18",
        "claim": TEXT,
        "ours": TEXT,
        "verdict": "differs",
        "notebook": "07-roc",
        "exhibit": "table-areas",
        "section": "The areas (Table 18)",
    }
    return pd.DataFrame([row | columns])


def as_html(markdown):
    return BeautifulSoup(MarkdownIt().render(markdown), "html.parser")


def test_text_stays_text():
    shown = ClaimList(claims())
    entry = BeautifulSoup(shown._repr_html_(), "html.parser").li
    for text in (entry.get_text(), repr(shown)):
        assert f"Differs: {TEXT}." in text
        assert f"Our result: {TEXT}." in text
    closing_list = as_html(ledger.short_list(claims()))
    assert closing_list.li.get_text() == f"Table 18: {TEXT}. Differs."


@pytest.mark.parametrize(
    ("section", "anchor"),
    [
        ("The areas (Table 18)", "The-areas-(Table-18)"),  # JupyterLab would not find %28.
        ("Is it so?", "Is-it-so?"),
        ("What λ does", "table-areas"),
        ("", "table-areas"),
    ],
)
def test_a_claim_links_to_its_section_or_else_to_its_exhibit(section, anchor):
    row = claims(section=section)
    entry = BeautifulSoup(ClaimList(row)._repr_html_(), "html.parser")
    assert entry.a["href"] == f"07-roc.ipynb#{anchor}"
    assert as_html(ledger.short_list(row)).a["href"] == f"#{anchor}"


def test_a_list_without_claims_says_so():
    empty = ClaimList(ledger.read([]))
    for form in (repr(empty), empty._repr_html_(), empty._repr_latex_()):
        assert NONE in form


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_the_list_compiles_as_latex(tmp_path):
    source = ClaimList(claims())._repr_latex_()
    assert r"\item \textbf{Differs: \$1" in source
    (tmp_path / "claims.tex").write_text(latex_tables.document({"Claims": [source]}), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "claims.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
