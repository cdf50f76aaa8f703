"""The committed notebooks, the ledger, the docs and the direction of imports."""

import ast
import importlib
import json
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import jupytext
import nbformat
import pytest
from jupytext.config import load_jupytext_configuration_file

import irvis
from irvis.paths import NOTEBOOKS, PACKAGE, RESULTS, ROOT
from irvis.pipeline import plan
from irvis.study import contents, criteria, ledger
from irvis.study.page import UNSUPPORTED

each_script = pytest.mark.parametrize("script", plan.scripts(), ids=contents.name_of)
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/**/README.md")]
ITEMS = {
    "outlier": [*(f"Table {i}" for i in range(1, 19)), *(f"Fig. {i}" for i in range(1, 7))],
    "dtization": [*(f"Table {i}" for i in ("I", "II", "III", "IV", "V")), "Fig. 1"],
}
BASE = {"encoding", "rounding", "compiled", "errors", "paths", "latex"}
MAY_IMPORT = {
    **dict.fromkeys(BASE, BASE),
    "factor": BASE,
    "dtization": BASE,
    "plots": {"factor"},
    "study": {*BASE, "factor", "dtization", "plots"},
    "classroom": {*BASE, "factor", "dtization", "plots", "study"},
    "pipeline": {*BASE, "study", "docs"},
    "beyond.detectors": {*BASE, "factor"},
    "beyond.score": {*BASE, "beyond.detectors"},
}
SOURCES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): ast.parse(file.read_text("utf-8"))
    for file in [*PACKAGE.rglob("*.py"), *plan.scripts()]
}


def imported(module):
    """Yield the dotted names that a module imports, or reaches as attributes of `irvis`."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "irvis":
            yield f"irvis.{node.attr}"


IMPORTS = {
    module: {n if n in SOURCES else n.rpartition(".")[0] for n in imported(module)} & {*SOURCES}
    for module in SOURCES
}


@each_script
def test_a_notebook_equals_its_script(script):
    notebook = nbformat.read(script.with_suffix(".ipynb"), 4)
    config = load_jupytext_configuration_file(str(NOTEBOOKS / "jupytext.toml"))
    text = jupytext.writes(notebook, "py:percent", config=config)
    assert text == script.read_text("utf-8"), "run irvis reproduce --update"
    tags = [tag for cell in notebook.cells for tag in cell.metadata.get("tags", [])]
    assert [tag for tag in tags if tag not in ("hide-input", "timed")] == ["parameters"]


@each_script
def test_a_notebook_is_small_executed_and_free_of_this_machine(script):
    text = script.with_suffix(".ipynb").read_text("utf-8")
    cells = json.loads(text, parse_constant=pytest.fail)["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert len(text.encode()) < 1_000_000
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell["outputs"]]
    assert outputs
    assert not [o for o in outputs if o.get("name") == "stderr" or "traceback" in o]
    assert '"papermill"' not in text
    assert UNSUPPORTED not in text
    words = re.sub(r'"image/png": "[^"]*"', "", text)
    assert not re.search(r"[\s\"'(]/(home|root|tmp|Users|work)/|site-packages", words)


def test_every_table_and_figure_is_in_the_ledger():
    claims = ledger.read([RESULTS / "claims.csv"])
    assert set(claims["verdict"]) <= set(criteria.VERDICTS)
    assert claims["exhibit"].ne("").all()
    assert claims["caption"].ne("").all()
    assert claims["section"].ne("").all()
    assert not claims.duplicated(["paper", "claim"]).any()
    for paper, items in ITEMS.items():
        assert set(items) <= set(claims.loc[claims["paper"] == paper, "item"])


def test_links_lead_somewhere():
    texts = {page: page.read_text("utf-8") for page in PAGES}
    for script in plan.scripts():
        texts[script] = "\n".join(re.findall(r"^# .*", script.read_text("utf-8"), re.M))
    broken = [
        (page.name, link)
        for page, text in texts.items()
        for link in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", text)
        if not (page.parent / link).exists()
    ]
    assert not broken


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    own = [module for module in SOURCES if module.startswith(f"irvis.{layer}")]
    allowed = tuple(f"irvis.{name}" for name in {layer, *MAY_IMPORT[layer]})
    assert own
    assert [name for m in own for name in IMPORTS[m] if not name.startswith(allowed)] == []


def test_only_the_command_and_the_extensions_import_what_goes_beyond_the_papers():
    public = {f"irvis.{name}": getattr(irvis, name).__module__ for name in irvis.__all__}
    reach = {
        module
        for module in SOURCES
        for name in imported(module)
        if public.get(name, name).startswith("irvis.beyond")
    }
    assert {module for module in reach if not module.startswith("irvis.beyond")} == {
        "irvis.cli",
        "notebooks.extensions.joint-factor",
        "notebooks.extensions.your-own-data",
        "notebooks.extensions.when-gaps-help",  # it sets OutlierFactor beside the paper's factor
    }


def test_no_import_cycle():
    assert "irvis.factor.granules" in IMPORTS["irvis.factor.fast"]
    TopologicalSorter(IMPORTS).prepare()


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(ROOT.glob("tests/benchmarks/*.py")), ids=lambda p: p.stem)
def test_a_benchmark_finds_what_it_imports(script):
    assert importlib.import_module(script.stem).__doc__


def test_help_imports_nothing_heavy():
    code = "import sys, irvis.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "irvis.cli" in loaded
    assert not {"numpy", "pandas", "numba"} & set(loaded)


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in p.read_text("utf-8")])
def test_the_examples_in_the_docs_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S):
        exec(example, names)
    assert any(getattr(value, "__module__", "").startswith("irvis") for value in names.values())
