"""Do the pinned installs resolve to wheels on each Python and platform? Nothing is installed.

Needs uv on the PATH. Prints the table of docs/install.md, and fails if it is not the one there.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "Linux x86-64": "x86_64-manylinux_2_28",
    "Linux arm64": "aarch64-manylinux_2_28",
    "macOS arm64": "aarch64-apple-darwin",
    "macOS Intel": "x86_64-apple-darwin",
    "Windows x86-64": "x86_64-pc-windows-msvc",
}


def resolves(python, platform, *extra):
    command = ["uv", "pip", "compile", "-q", "pyproject.toml", "-c", "constraints.txt", *extra]
    command += ["--only-binary", ":all:", "--python-version", python, "--python-platform", platform]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if result.returncode:
        print(python, platform, *extra, result.stderr, file=sys.stderr)
    return not result.returncode


def outcome(python, platform):
    """With the test extra, which holds the plain install."""
    return "yes" if resolves(python, platform, "--extra", "test") else "no"


if __name__ == "__main__":
    rows = [["Platform", *PYTHONS], ["---"] * (1 + len(PYTHONS))]
    with ThreadPoolExecutor(len(PLATFORMS)) as pool:
        rows += pool.map(lambda n: [n, *(outcome(p, PLATFORMS[n]) for p in PYTHONS)], PLATFORMS)
    print(table := "\n".join(f"| {' | '.join(row)} |" for row in rows))
    if table not in (ROOT / "docs" / "install.md").read_text("utf-8"):
        sys.exit("docs/install.md has another table.")
