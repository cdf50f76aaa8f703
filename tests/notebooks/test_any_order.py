"""Every notebook as it is used in JupyterLab: cells run twice, out of order, with new values."""

import ast
import re
from contextlib import contextmanager
from symtable import symtable
from typing import NamedTuple

import jupytext
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from irvis.study import contents, parameters


class Change(NamedTuple):
    """A parameter to change, and the words by which an output names its old and its new value."""

    name: str
    value: object
    old_label: str
    new_label: str


NEW_LAM = Change("lam", 0.4, "λ = 0.18", "λ = 0.4")
NEW_SEED = Change("seed", 7, "seed 0", "seed 7")
#: For a notebook that is not listed, λ is changed if it has one, and otherwise the seed.
CHANGES = {
    "00-overview": Change("lam", 0.4, "λ = 0.2", "λ = 0.4"),
    "01-worked-example": Change("lam", 0.25, "λ = 0.5", "λ = 0.25"),
    "11-dtization-data": None,  # Its only parameter starts a download.
    "14-ledger": Change("papers", ["dtization"], "", ""),
    "extensions/your-own-data": Change("method", "joint", "method cells", "method joint"),
    "lessons/1-outlier-factor": Change("lam", 0.25, "λ = 0.5", "λ = 0.25"),
    "lessons/handout": None,  # It has no parameter to change.
}
#: Few and small data sets, for a notebook's default list or paper.
SMALL_DATASETS = {"outlier": ["glass", "bone-marrow"], "dtization": ["wine", "possum"]}

each_script = pytest.mark.parametrize("script", contents.scripts(), ids=contents.name_of)


def code_cells(script):
    return [cell for cell in jupytext.read(script).cells if cell.cell_type == "code"]


def has_tag(cell, tag):
    return tag in cell.metadata.get("tags", [])


def cells_with(script, **values):
    """Return the code cells, as if the reader had typed these values into the parameters cell."""
    declared = parameters.declared(script)
    if "quick" in declared:
        values["quick"] = True
    if "datasets" in declared:
        paper = "dtization" if "dtization" in declared["datasets"] else "outlier"
        values["datasets"] = SMALL_DATASETS[paper]
    cells = code_cells(script)
    for cell in cells:
        if has_tag(cell, "parameters"):
            cell.source += "".join(f"\n{name} = {value!r}" for name, value in values.items())
    return cells


@contextmanager
def kernel(script):
    """Yield a function that runs a cell in a new kernel, and returns what the reader sees."""
    client = NotebookClient(new_notebook(cells=[new_code_cell()]), kernel_name="python3")

    def run(cell):
        outputs = client.execute_cell(new_code_cell(cell.source), 0).outputs
        printed = "".join(output.get("text", "") for output in outputs)
        shown = [dict(output.data) for output in outputs if "data" in output]
        if has_tag(cell, "timed"):  # Its seconds differ from run to run.
            return [re.sub(r"[\d.,]+|\s|<[^>]*>", "", text_of([each])) for each in shown]
        return [{"text/plain": printed}, *shown] if printed else shown

    with client.setup_kernel(cwd=str(script.parent)):
        yield run


def text_of(outputs):
    return "\n".join(each if isinstance(each, str) else each["text/plain"] for each in outputs)


def peek(run, cell):
    """Return what a cell would show now, and then undo the names that it bound."""
    run(new_code_cell("_names = dict(globals())"))
    outputs = run(cell)
    run(new_code_cell("globals().update(_names)"))
    return outputs


def change_for(script):
    default = NEW_LAM if "lam" in parameters.declared(script) else NEW_SEED
    return CHANGES.get(contents.name_of(script), default)


@each_script
def test_a_folded_cell_only_records(script):
    for cell in code_cells(script):
        if has_tag(cell, "hide-input"):
            for statement in ast.parse(cell.source).body:
                calls = statement.body if isinstance(statement, ast.For | ast.If) else [statement]
                for call in map(ast.unparse, calls):
                    assert re.match(r"page\.(table|figure|judge|cells|runs|finish)\(", call), call
        else:
            assert not re.search(r"page\.(table|figure|judge|cells|runs)\(", cell.source)


@each_script
def test_no_later_cell_binds_a_parameter(script):
    _, *later_cells = code_cells(script)
    module = symtable("\n".join(cell.source for cell in later_cells), script.name, "exec")
    bound = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_assigned()}
    assert not bound & parameters.declared(script).keys()


@pytest.mark.slow
@each_script
def test_a_cell_shows_the_same_when_it_is_run_twice_or_again_later(script):
    cells = cells_with(script)
    with kernel(script) as run:
        first = [run(cell) for cell in cells]
        # Backwards, each cell meets what all the later ones have left. Then the last has its turn.
        for index in [*reversed(range(len(cells))), -1]:
            assert run(cells[index]) == first[index], cells[index].source
        for cell, expected in zip(cells, first, strict=True):
            run(cell)
            assert run(cell) == expected, cell.source


@pytest.mark.slow
@pytest.mark.parametrize(
    "script", list(filter(change_for, contents.scripts())), ids=contents.name_of
)
def test_a_changed_parameter_reaches_every_visible_cell_and_labels_its_numbers(script):
    change = change_for(script)
    cells = cells_with(script, **{change.name: change.value})
    visible = [index for index, cell in enumerate(cells) if not has_tag(cell, "hide-input")]
    with kernel(script) as run:
        new = [run(cell) for cell in cells]

    with kernel(script) as run:
        old = [run(cell) for cell in cells_with(script)]
        affected = [index for index in visible if old[index] != new[index]]
        assert affected
        labelled = [index for index in affected if change.new_label in text_of(new[index])]
        for index in affected:
            is_verdict = text_of(new[index]).startswith("Verdict:")  # Its table has the label.
            assert index in labelled or is_verdict, f"no label:\n{cells[index].source}"

        for index in visible:
            assert run(cells[index]) == new[index], cells[index].source
            # The reader now jumps ahead. A cell may show the old run or the new, but no mixture.
            for later in labelled:
                if later > index and binds_a_name(cells[index]):
                    shown = peek(run, cells[later])
                    mixture = f"{cells[later].source}\n\nmixes runs after\n\n{cells[index].source}"
                    assert shown in (old[later], new[later]), mixture


def binds_a_name(cell):
    return any(isinstance(node, ast.Assign | ast.For) for node in ast.parse(cell.source).body)
