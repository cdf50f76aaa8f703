"""Compiled code is cached outside the package, and is never served after an edit."""

import importlib
import os
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from irvis import compiled
from irvis.factor.borrowing import borrowed

HELPER = "from irvis.compiled import jit\n@jit()\ndef times(x):\n    return {} * x\n"
CALLER = "from helper import jit, times\n@jit()\ndef answer():\n    return times(21)\n"


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Make a folder in which one compiled function calls another from a second file."""
    monkeypatch.setattr(compiled.numba_config, "CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "source"
    folder.mkdir()
    (folder / "caller.py").write_text(CALLER, encoding="utf-8")
    edit(folder, 2)
    monkeypatch.syspath_prepend(folder)
    yield folder
    forget()
    assert not list(folder.rglob("*.nb?"))


def edit(source, factor):
    """Write the called function, which multiplies by `factor`."""
    (source / "helper.py").write_text(HELPER.format(factor), encoding="utf-8")


def forget():
    for name in ("caller", "helper"):
        sys.modules.pop(name, None)


def load():
    """Return the answer and whether it came from the cache, as a new process would find them."""
    forget()
    answer = importlib.import_module("caller").answer
    return answer(), bool(answer.stats.cache_hits)


def test_the_cache_serves_until_a_called_function_is_edited(source):
    assert [load(), load()] == [(42, False), (42, True)]
    edit(source, 3)
    assert load() == (63, False)


def test_the_users_folder_is_used_and_stays_set(source, tmp_path):
    chosen = str(tmp_path / "chosen")
    compiled.numba_config.CACHE_DIR = chosen
    load()
    assert list((tmp_path / "chosen").rglob("*.nbi"))
    assert not (tmp_path / "cache").exists()
    assert chosen == compiled.numba_config.CACHE_DIR


def test_code_is_compiled_again_if_no_folder_can_be_written(source, tmp_path):
    (tmp_path / "cache").touch()
    assert [load(), load()] == [(42, False), (42, False)]


@pytest.mark.parametrize(("suffix", "content"), [("nbi", b""), ("nbc", b"junk\n")])
def test_a_damaged_cache_is_named(source, tmp_path, suffix, content):
    load()
    for file in tmp_path.rglob(f"*.{suffix}"):
        file.write_bytes(content)
    with pytest.raises(ValueError, match="compiled code in .*cache.* is damaged"):
        load()


class Bundle(NamedTuple):
    amount: int
    arrays: tuple


@compiled.inline
def add_amount(bundle):
    for array in bundle.arrays:
        for i in range(len(array)):
            array[i] += bundle.amount


def test_borrowed_arrays_share_their_memory_and_have_no_references_counted():
    @numba.njit
    def add(bundle):
        add_amount(borrowed(bundle))

    first = np.zeros(2)
    second = np.ones(3)
    references = sys.getrefcount(first)
    add(Bundle(5, (first, second)))
    assert first.tolist() == [5, 5]
    assert second.tolist() == [6, 6, 6]
    assert sys.getrefcount(first) == references
    # The first function in the LLVM code is `add`, and the others are its wrappers.
    code_of_add = add.inspect_llvm(add.signatures[0]).split("\ndefine ")[1]
    assert "NRT_incref" not in code_of_add


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs ulimit")
def test_a_failed_write_does_not_revive_old_code(source):
    load()
    edit(source, 3)
    script = 'ulimit -f 2; "$0" -B -c "import helper; helper.times(21)"'
    run = subprocess.run(["bash", "-c", script, sys.executable], cwd=source, capture_output=True)
    assert b"File too large: " in run.stderr
    assert load() == (63, False)
