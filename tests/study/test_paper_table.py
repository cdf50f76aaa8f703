import re
import shutil
import subprocess

import pandas as pd
import pytest

from irvis import latex
from irvis.study import latex_tables
from irvis.study.paper_table import PaperTable


def test_names_keep_their_characters():
    assert latex.escape("Δ k≤5 a<b Łódź") == r"$\Delta$ k$\leq$5 a\textless{}b Łódź"
    assert latex.escape("a--b 中") == "a-{}-{}b [U+4E2D]"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_character_compiles_and_a_long_table_stays_on_its_pages(tmp_path):
    letters = "".join(map(chr, [*range(0x400), *latex.SPECIAL]))
    cells = pd.DataFrame({"letters": re.findall("(?s).{1,16}", letters)}).rename("row {}".format)
    assert len(cells) > 60
    (tmp_path / "t.tex").write_text(
        latex_tables.document({"Title": [PaperTable(cells, "All").latex()] * 13}), "utf-8"
    )
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path)
    assert b"Float too large" not in log
    assert PaperTable(cells, "All").latex().count("{row ") == len(cells)
