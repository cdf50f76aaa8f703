import hashlib
import io
import os
import threading
import traceback
import zipfile
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import irvis
from irvis.cli import main
from irvis.errors import InputError
from irvis.pipeline.fetch import download as download_all
from irvis.study import datasets, download, folder, published
from irvis.study.datasets import load_dataset
from irvis.study.download import Unavailable, fetch
from irvis.study.page import Page

CONTENT = b"a,b\n1,2\n" * 500
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
BUNDLED = [name for name, entry in datasets.REGISTRY.items() if entry.bundled]


def is_right(file):
    return file.read_bytes() == CONTENT


def zipped(name, content=CONTENT):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


FILES = {
    "/good": CONTENT,
    "/cut": CONTENT,
    "/slow": CONTENT,
    "/stalled": CONTENT,
    "/busy": CONTENT,
    "/wrong": b"<html>Sign in</html>",
    "/good.zip": zipped("folder/table.csv"),
    "/other.zip": zipped("other.csv", b"other"),
    "/broken.zip": b"PK nonsense",
    # The changed byte is the flag that marks the zipped file as encrypted.
    "/locked.zip": zipped("t").replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1"),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/astray":
            self.send_response(302)
            self.send_header("Location", "http://[")
            return self.end_headers()
        if self.path not in FILES:
            return self.send_error(404)
        if self.path == "/busy" and len(self.server.asked) == 1:
            return self.send_error(503)
        if self.path == "/slow":
            return self.server.ended.wait()
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[self.path])))
        self.end_headers()
        if self.path == "/stalled":
            return self.server.ended.wait()
        content = FILES[self.path]
        self.wfile.write(content[:100] if self.path == "/cut" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("IRVIS_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", (0.3, 0.3))
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(download, "_timeouts_in_a_row", Counter())
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        running.url = f"http://127.0.0.1:{running.server_port}"
        running.ended = threading.Event()
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.ended.set()
        running.shutdown()


@pytest.mark.parametrize("path", ["/good", "/good.zip"])
def test_a_file_is_downloaded_once(server, tmp_path, path):
    for _ in range(2):
        assert fetch([server.url + path], is_right, tmp_path / "table.csv").read_bytes() == CONTENT
    assert server.asked == [path]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/cut", "cut short"),
        ("/wrong", "not hold the right values"),
        ("/slow", "timeout"),
        ("/stalled", "no connection, or it stalled"),
        ("/gone", "HTTP status 404"),
        ("/other.zip", "not hold the right values"),
        ("/broken.zip", "not a zip archive"),
        ("/locked.zip", "an unexpected RuntimeError"),
        ("/astray", "a redirect is not valid"),
    ],
)
def test_a_failure_names_address_cause_and_place(server, tmp_path, monkeypatch, path, cause):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    target = tmp_path / "set" / "table.csv"
    with pytest.raises(Unavailable) as failure:
        fetch([server.url + path], is_right, target)
    advice, address = str(failure.value).splitlines()
    assert advice.endswith(os.path.join("as ~", "set", "table.csv"))
    assert address.strip().startswith(f"{server.url}{path} (")
    assert cause in address
    assert server.asked == [path, path]
    assert not list(target.parent.iterdir())


@pytest.mark.parametrize(
    "paths", [["/busy"], ["/slow", "/wrong", "/locked.zip", "/astray", "/good"]]
)
def test_a_second_try_or_a_later_address_succeeds(server, tmp_path, paths):
    urls = [server.url + path for path in paths]
    assert fetch(urls, is_right, tmp_path / "table.csv").read_bytes() == CONTENT


def test_a_failure_of_tls_names_the_remedy(server, tmp_path, monkeypatch):
    monkeypatch.setattr(Handler, "handle", lambda self: self.wfile.write(self.rfile.read1()[::-1]))
    with pytest.raises(Unavailable, match="TLS failed.*REQUESTS_CA_BUNDLE"):
        fetch([server.url.replace("http", "https") + "/good"], is_right, tmp_path / "table.csv")


@pytest.mark.parametrize("sign", "#/?@")
def test_a_proxys_password_is_never_in_the_message(server, tmp_path, monkeypatch, sign):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    # Wherever a parser cuts this address, its host is this machine.
    monkeypatch.setenv(
        "http_proxy", f"http://localhost:hunter2{sign}x@127.0.0.1:{server.server_port}"
    )
    with pytest.raises(Unavailable) as failure:
        fetch([server.url + "/good"], is_right, tmp_path / "table.csv")
    shown = "".join(traceback.format_exception(failure.value, limit=0))
    assert "hunter2" not in shown
    assert "localhost" not in shown


def saved_again(workbook, change=None):
    """Return a workbook as another program saves it, which ends in an empty row."""
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    book.active.append([" "] * book.active.max_column)
    if change:
        book.active["B2"] = change
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.fixture(params=["made up", "original"])
def csm(request, tmp_path, monkeypatch):
    """Return the bytes of a workbook that is registered as CSM but not at hand, and its table."""
    entry = datasets.REGISTRY["csm"]
    if request.param == "original":
        file = Path(os.environ.get("IRVIS_DATA", tmp_path), "csm", entry.file)
        if not file.exists():
            pytest.skip("needs the original in IRVIS_DATA")
    else:
        films = {"Movie": ["Up", 300, "It"], "Ratings": [6.3, 4.1, 8.7], "Year": [2014, 2015, 2014]}
        file = tmp_path / "films.xlsx"
        pd.DataFrame(films).to_excel(file, index=False)
        entry = replace(entry, values_sha256=datasets.values_checksum(entry, file))
        monkeypatch.setitem(datasets.REGISTRY, "csm", entry)
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path / "cache"))
    return file.read_bytes(), datasets.read(file, entry).drop(columns="Movie")


@pytest.mark.parametrize("path", ["/csm.xlsx", "/csm.zip"])
def test_a_download_is_verified_by_its_values(server, csm, monkeypatch, path):
    def serve(content):
        monkeypatch.setitem(FILES, path, zipped("a.xlsx", content) if "zip" in path else content)

    workbook, table = csm
    entry = replace(datasets.REGISTRY["csm"], urls=[server.url + path])
    monkeypatch.setitem(datasets.REGISTRY, "csm", entry)
    serve(saved_again(workbook, change=6.4))
    with pytest.raises(Unavailable, match="not hold the right values"):
        load_dataset("csm")
    serve(saved_again(workbook))
    for _ in range(2):
        data = load_dataset("csm")
        pd.testing.assert_frame_equal(data.X, table.drop(columns=entry.target))
        pd.testing.assert_series_equal(data.y, table[entry.target])
    assert len(server.asked) == 3


@pytest.mark.parametrize(
    ("change", "accepted"),
    [
        (lambda text: text.replace("\n", "\r\n"), True),
        (lambda text: "\ufeff" + text + "\n,,,,,,\n", True),
        (lambda text: text.replace("27.9,", "27.900,"), True),
        (lambda text: text.replace("27.9,", "27.901,", 1), False),
        (lambda text: text.replace("27.9,", ",", 1), False),
        (lambda text: text.replace("bmi", "weight"), False),
        (lambda text: text.rsplit("\n", 2)[0], False),
        (lambda text: "<html>Sign in</html>", False),
    ],
)
def test_only_a_faithful_copy_of_a_text_file_is_accepted(tmp_path, change, accepted):
    text = (datasets.BUNDLED / "medical-cost.csv").read_text("utf-8")
    (tmp_path / "copy.csv").write_bytes(change(text).encode())
    assert datasets.is_copy_of(datasets.REGISTRY["medical-cost"], tmp_path / "copy.csv") == accepted


@pytest.mark.parametrize("name", datasets.names("outlier") + datasets.names("dtization"))
def test_the_registered_checksum_is_that_of_the_values(name):
    try:
        file = datasets.locate(name)
    except Unavailable:
        pytest.skip("not bundled, and not in IRVIS_DATA or the cache")
    entry = datasets.REGISTRY[name]
    assert datasets.values_checksum(entry, file) == entry.values_sha256


@pytest.mark.parametrize(
    "load",
    [
        lambda: load_dataset("wine").X,
        lambda: load_dataset("wine").raw,
        published.sets,
        lambda: published.detection_counts()["glass"],
    ],
)
def test_each_load_gives_a_fresh_copy(load):
    edited = load()
    edited.iloc[0, 1] = -1
    assert load().iloc[0, 1] != -1


def test_a_loaded_data_set_keeps_its_edits():
    glass = load_dataset("glass")
    glass.X.loc[0, "Na"] = None
    glass.y.loc[0] = 6
    assert glass.X["Na"].isna().sum() == 1
    assert glass.is_outlier[0]


def test_a_silent_host_is_not_waited_for_by_every_file(server, tmp_path):
    for _ in range(10):
        with pytest.raises(Unavailable, match="timeout"):
            fetch([server.url + "/slow"], is_right, tmp_path / "table.csv")
    assert len(server.asked) == download.MAX_TIMEOUTS_IN_A_ROW


@pytest.fixture
def hcv_is_gone(server, tmp_path, monkeypatch):
    """Register CONTENT as hcv's file, at an address where the server does not have it."""
    entry = replace(datasets.REGISTRY["hcv"], urls=[server.url + "/gone"], sha256=CHECKSUM)
    monkeypatch.setitem(datasets.REGISTRY, "hcv", entry)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    monkeypatch.delenv("IRVIS_DATA", raising=False)


def test_no_notebook_retries_a_download_that_failed(server, hcv_is_gone, tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_SCRATCH", str(tmp_path))
    assert list(download_all(["hcv", "glass"])) == ["hcv"]
    assert len(server.asked) == 2

    out = tmp_path / "out"
    monkeypatch.setenv("IRVIS_OUT", str(out))
    page = Page("07-roc", datasets="glass,hcv")
    assert list(page.datasets()) == ["glass"]
    page.finish()
    assert len(server.asked) == 2
    assert "HTTP status 404" in folder.read(out)["07-roc"]["absent"]["hcv"]


def test_fetch_names_what_it_could_not_get(server, hcv_is_gone, capsys):
    assert main(["fetch", "glass"]) == 0
    assert main(["fetch", "glass", "hcv"]) == 1
    printed, error = capsys.readouterr()
    assert "At hand: 1 of 2" in printed
    assert "hcv: download failed" in error
    assert main(["fetch", "glas"]) == 1
    assert "no data set 'glas'" in capsys.readouterr().err


def test_a_file_that_is_saved_by_hand_as_advised_is_used(server, hcv_is_gone):
    with pytest.raises(Unavailable) as failure:
        load_dataset("hcv")
    advice = str(failure.value).splitlines()[0]
    place = Path(advice.partition(" as ")[2]).expanduser()
    place.write_bytes(CONTENT)
    assert datasets.locate("hcv") == place
    assert len(server.asked) == 2


def test_a_damaged_copy_in_the_cache_is_fetched_again(server, tmp_path):
    (tmp_path / "table.csv").write_bytes(CONTENT[:9])
    assert fetch([server.url + "/good"], is_right, tmp_path / "table.csv").read_bytes() == CONTENT


def test_offline_asks_nobody(server, tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OFFLINE", "1")
    with pytest.raises(Unavailable, match="offline"):
        fetch([server.url + "/good"], is_right, tmp_path / "table.csv")
    (tmp_path / "table.csv").write_bytes(b"edited")
    with pytest.raises(Unavailable, match="table.csv does not hold the right values"):
        fetch([server.url + "/good"], is_right, tmp_path / "table.csv")
    assert server.asked == []


def test_the_data_folder_is_read_first_checked_and_never_written(server, tmp_path, monkeypatch):
    entry = replace(datasets.REGISTRY["hcv"], urls=[server.url + "/good"], sha256=CHECKSUM)
    monkeypatch.setitem(datasets.REGISTRY, "hcv", entry)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("IRVIS_DATA", str(tmp_path / "own"))
    with pytest.raises(ValueError, match="not a folder"):
        datasets.locate("hcv")
    own = tmp_path / "own" / "hcv" / entry.file
    own.parent.mkdir(parents=True)
    assert datasets.locate("hcv").is_relative_to(tmp_path / "cache")
    assert not own.exists()
    own.write_bytes(CONTENT)
    assert datasets.locate("hcv") == own
    own.write_bytes(b"edited")
    with pytest.raises(ValueError, match="registered values"):
        datasets.locate("hcv")


@pytest.mark.parametrize("name", datasets.names("outlier"))
def test_rows_and_outliers_are_those_of_table_3(name):
    try:
        data = load_dataset(name)
    except Unavailable:
        pytest.skip("not bundled, and not in IRVIS_DATA or the cache")
    printed = published.numbers("datasets").set_index("dataset").loc[name]
    assert len(data.X) == printed["objects"]
    outliers = round(printed["objects"] * printed["outlier_pct"] / 100)
    assert data.is_outlier.sum() == outliers


@pytest.mark.skipif(not os.environ.get("IRVIS_DATA"), reason="needs the originals in IRVIS_DATA")
@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_copy_equals_its_original(name, monkeypatch):
    assert datasets.locate(name).parent != datasets.BUNDLED
    original = load_dataset(name)
    monkeypatch.delenv("IRVIS_DATA")
    bundled = load_dataset(name)
    pd.testing.assert_frame_equal(bundled.X, original.X, check_exact=True)
    pd.testing.assert_series_equal(bundled.y, original.y, check_exact=True)


def test_every_bundled_file_is_registered_with_its_credit():
    assert sorted(file.stem for file in datasets.BUNDLED.glob("*.csv")) == sorted(BUNDLED)
    assert all(entry.credit for entry in datasets.REGISTRY.values())
    assert all(entry.licence for entry in datasets.REGISTRY.values())


@pytest.mark.parametrize("name", ["glas", None, ["glass"]])
def test_an_unknown_name_is_refused_with_the_list_of_names(name):
    with pytest.raises(InputError, match="no data set .* bone-marrow, .* glass, .* wine, "):
        load_dataset(name)


def test_offline_a_data_set_that_is_not_at_hand_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    with pytest.raises(InputError, match="'hcv' does not come with irvis.*offline"):
        load_dataset("hcv")


def test_the_docstring_names_every_data_set():
    assert [name for name in datasets.REGISTRY if f'"{name}"' not in load_dataset.__doc__] == []
    assert len(BUNDLED) == 12
    assert len(datasets.names("outlier")) == 12
    assert len(datasets.names("dtization")) == 10


def test_no_cell_is_deleted_by_loading():
    glass = load_dataset("glass")
    assert glass.entry.missing_rate > 0
    assert glass.X.notna().all(axis=None)


def test_a_data_set_of_the_dtization_paper_has_no_outliers():
    with pytest.raises(AttributeError, match="wine .* defines no outliers"):
        _ = load_dataset("wine").is_outlier


def test_the_parts_of_a_loaded_data_set_score_as_its_name_does():
    glass = load_dataset("glass")
    sets = ["glass", {"loaded": (glass.X, glass.is_outlier)}]
    auc = irvis.compare(datasets=sets, beside="KNN", missing_rate=0, repeats=1).auc()["KNN"]
    assert auc["loaded"] == auc["glass"]

    possum = load_dataset("possum")
    sets = ["possum", {"loaded": (possum.X, possum.y, possum.entry.task)}]
    runs = irvis.compare_scalers(datasets=sets, beside="standard", repeats=1).runs
    scores = runs.groupby("dataset")["score"].mean()
    assert scores["loaded"] == scores["possum"]


def test_the_comparisons_take_a_loaded_data_set_in_place_of_its_name():
    def aucs(glass):
        return irvis.compare(datasets=glass, beside="KNN", repeats=2).runs["auc"].tolist()

    def scores(wine):
        return (
            irvis.compare_scalers(datasets=[wine], beside="log", repeats=1).runs["score"].tolist()
        )

    assert aucs(load_dataset("glass")) == aucs("glass")
    assert scores(load_dataset("wine")) == scores("wine")
    with pytest.raises(ValueError, match="wine"):
        aucs(load_dataset("wine"))
