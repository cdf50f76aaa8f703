"""The notebook "Your method", with a reader's methods in place of its examples."""

import jupytext
import pytest

from irvis.paths import NOTEBOOKS

DETECTORS = "{'Sum': lambda X: X.sum(axis=1), 'Mine': mean_z_score, 'Near': lof(5)}"
SCALERS = "{'Plain': StandardScaler(), 'Coarse': QuantileTransformer(n_quantiles=5)}"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.* is no better than guessing")
@pytest.mark.parametrize(
    ("detectors", "scalers", "expected"),
    [
        (DETECTORS, SCALERS, ["Sum", "Mine", "Near", "Plain", "Coarse"]),
        ("{'Only': mean_z_score}", "{}", ["Only"]),
        ("{}", "{'Only': StandardScaler()}", ["Only"]),
    ],
    ids=["several", "no scaler", "no detector"],
)
def test_each_of_the_readers_methods_gets_a_summary(
    detectors, scalers, expected, capsys, monkeypatch
):
    monkeypatch.delenv("IRVIS_OUT", raising=False)
    edits = {
        "datasets = ": "datasets = ['glass']; quick = True",
        "my_detectors = ": f"my_detectors = {detectors}",
        "my_scalers = ": f"my_scalers = {scalers}",
    }
    names = {}
    for cell in jupytext.read(NOTEBOOKS / "extensions" / "your-method.py").cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            for line in cell.source.splitlines():
                for start, edit in edits.items():
                    if line.startswith(start):
                        exec(edit, names)

    shown = capsys.readouterr().out
    assert shown.count("won–lost") == len(expected)
    for name in expected:
        assert f"that {name} won and lost" in shown
    assert "LOF won" not in shown.replace("CBLOF", "")
    assert "Quantiles" not in shown
