"""Compiled functions work whatever has become of their cache."""

import importlib.util
import sys

import pytest

from irvis import compiled

SOURCE = "from irvis.compiled import jit\n@jit()\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a compiled function afresh, as a new process would."""
    monkeypatch.setattr(compiled.settings, "CACHE_DIR", "")
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "sample.py").write_text(SOURCE, encoding="utf-8")

    def fresh():
        spec = importlib.util.spec_from_file_location("sample", tmp_path / "sample.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "sample", module)
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return module.double.stats

    return fresh


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:200] + bytes(len(b) - 240) + b[-40:]],
    ids=["empty", "truncated", "zeroed"],
)
def test_a_damaged_file_is_recompiled_and_replaced(load, tmp_path, suffix, damage):
    load()
    (path,) = (tmp_path / "cache").rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert not load().cache_hits
    assert load().cache_hits


def test_no_folder_can_be_written(load, tmp_path, monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(compiled.caching._CacheLocator, "ensure_cache_path", refuse)
    assert load().cache_path is None
    assert not list(tmp_path.rglob("*.nb?"))
