import joblib
import numpy as np
import pytest

from irvis.study import runner
from irvis.study.outlier import ranking

calls = []


def counted(x):
    calls.append(x)
    return np.arange(x)


counted.__module__ = "irvis.study.outlier.ranking"


@pytest.fixture(autouse=True)
def scores(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    monkeypatch.setattr(ranking, "counted", counted, raising=False)
    calls.clear()
    with joblib.parallel_config("sequential"):
        yield tmp_path / "scores"


def sizes(*jobs):
    return [len(result) for result in runner.run(counted, [(x,) for x in jobs])]


def test_a_job_runs_once():
    assert sizes(3, 4, 3) == [3, 4, 3] and sizes(5, 4) == [5, 4]
    assert calls == [3, 4, 5]


@pytest.mark.parametrize("file", ["output.pkl", "metadata.json"])
def test_a_damaged_entry_is_computed_again_in_silence(scores, file, caplog):
    sizes(300)
    (path,) = scores.rglob(file)
    path.write_bytes(path.read_bytes()[:-40])
    assert sizes(300) == [300] and not caplog.records
    calls.clear()
    assert sizes(300) == [300] and not calls


def test_other_code_gets_no_result_of_this_one_and_prunes_it(scores, monkeypatch):
    sizes(3)
    monkeypatch.setattr(runner, "code_fingerprint", lambda: "0" * 32)
    runner._memory.cache_clear()
    assert sizes(3) == [3] and calls == [3, 3]
    assert [folder.name for folder in scores.iterdir()] == ["0" * 32]


def test_it_runs_where_no_cache_can_be_written(scores):
    scores.write_text("a file in the way", "utf-8")
    assert sizes(3, 3) == sizes(3, 3) == [3, 3] and calls == [3, 3]


def test_a_function_from_elsewhere_is_refused():
    with pytest.raises(ValueError, match="unnoticed"):
        runner.run(sizes, [()])


def test_the_fingerprint_follows_the_code(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "PACKAGE", tmp_path)
    fingerprints = set()
    for source in (b"k = 5", b"k = 6"):
        (tmp_path / "encoding.py").write_bytes(source)
        fingerprints.add(runner.code_fingerprint.__wrapped__())
    assert len(fingerprints) == 2
