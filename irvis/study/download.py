"""Fetch a file once into the user's cache, checked against its checksum."""

import hashlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

TIMEOUT_SECONDS = 5


class Unavailable(Exception):
    """A data set cannot be had. The message says why."""


def offline() -> bool:
    return os.environ.get("IRVIS_OFFLINE", "").lower() not in ("", "0", "false", "no")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch(urls: Sequence[str], checksum: str, target: Path) -> Path:
    """Return `target`, downloading it if need be from the first URL that has the right bytes."""
    if target.is_file() and sha256(target) == checksum:
        return target
    if offline():
        raise Unavailable("offline, and not downloaded before")
    import pooch

    pooch.get_logger().setLevel("WARNING")
    download = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)
    failures = []
    for url in urls:
        # The checksum is that of the table, which may lie in an archive.
        unzip = pooch.Unzip() if url.endswith(".zip") else None
        with tempfile.TemporaryDirectory() as scratch:
            try:
                got = pooch.retrieve(url, None, target.name, scratch, unzip, download)
            except (OSError, zipfile.BadZipFile) as error:
                failures.append(type(error).__name__)
                continue
            for file in map(Path, got if unzip else [got]):
                if sha256(file) == checksum:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    # If a move is cut short, the check above fetches the file again.
                    return Path(shutil.move(file, target))
            failures.append("wrong checksum")
    raise Unavailable(f"download failed ({', '.join(dict.fromkeys(failures))})")
