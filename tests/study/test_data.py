import hashlib
import io
import os
import threading
import time
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from irvis.study import datasets, download, published
from irvis.study.download import Unavailable, fetch

CONTENT = b"a,b\n1,2\n" * 500
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
BUNDLED = [name for name, entry in datasets.REGISTRY.items() if entry.bundled]


def zipped(name, content=CONTENT):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


FILES = {
    "/good": CONTENT,
    "/cut": CONTENT,
    "/slow": CONTENT,
    "/wrong": b"<html>Sign in</html>",
    "/good.zip": zipped("folder/table.csv"),
    "/other.zip": zipped("other.csv", b"other"),
    "/broken.zip": b"PK nonsense",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in FILES:
            return self.send_error(404)
        if self.path == "/slow":
            return time.sleep(1)
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[self.path])))
        self.end_headers()
        self.wfile.write(FILES[self.path][: 100 if self.path == "/cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("IRVIS_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.5)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize("path", ["/good", "/good.zip"])
def test_a_file_is_downloaded_once(server, tmp_path, path):
    for _ in range(2):
        assert fetch([server.url + path], CHECKSUM, tmp_path / "table.csv").read_bytes() == CONTENT
    assert server.asked == [path]


@pytest.mark.parametrize("path", ["/cut", "/wrong", "/slow", "/gone", "/other.zip", "/broken.zip"])
def test_a_broken_download_leaves_nothing_and_the_next_url_is_tried(server, tmp_path, path):
    target = tmp_path / "set" / "table.csv"
    with pytest.raises(Unavailable, match="download failed"):
        fetch([server.url + path], CHECKSUM, target)
    assert not list(tmp_path.iterdir())
    assert fetch([server.url + path, server.url + "/good"], CHECKSUM, target).exists()


def test_a_damaged_copy_in_the_cache_is_fetched_again(server, tmp_path):
    (tmp_path / "table.csv").write_bytes(CONTENT[:9])
    assert fetch([server.url + "/good"], CHECKSUM, tmp_path / "table.csv").read_bytes() == CONTENT


def test_offline_asks_nobody(server, tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OFFLINE", "1")
    with pytest.raises(Unavailable, match="offline"):
        fetch([server.url + "/good"], CHECKSUM, tmp_path / "table.csv")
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
    with pytest.raises(ValueError, match="checksum"):
        datasets.locate("hcv")


@pytest.mark.parametrize("name", datasets.names("outlier"))
def test_rows_and_outliers_are_those_of_table_3(name):
    try:
        data = datasets.load(name).draw(0)
    except Unavailable:
        pytest.skip("not bundled, and not in IRVIS_DATA or the cache")
    printed = published.numbers("datasets").set_index("dataset").loc[name]
    assert len(data.table) == printed["objects"]
    outliers = round(printed["objects"] * printed["outlier_pct"] / 100)
    assert data.is_outlier.sum() == (18 if name == "csm" else outliers)  # see its note


@pytest.mark.skipif(not os.environ.get("IRVIS_DATA"), reason="needs the originals in IRVIS_DATA")
@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_copy_equals_its_original(name, monkeypatch):
    assert datasets.locate(name).parent != datasets.BUNDLED
    original = datasets.load(name).table
    monkeypatch.delenv("IRVIS_DATA")
    pd.testing.assert_frame_equal(datasets.load(name).table, original, check_exact=True)


def test_every_bundled_file_is_registered_with_its_credit():
    assert sorted(file.stem for file in datasets.BUNDLED.iterdir()) == sorted(BUNDLED)
    assert all(entry.credit and entry.licence for entry in datasets.REGISTRY.values())
