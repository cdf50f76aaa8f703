"""A student's sitting in JupyterLab, started as the README says, on a copy of the notebooks."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import jupytext
import pytest

from irvis.paths import NOTEBOOKS, ROOT
from irvis.pipeline.execute import KERNEL

LESSON = "lessons/1-outlier-factor"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


@contextmanager
def jupyterlab(home, lesson):
    """Open a lesson in a browser, served on the loopback address from `home`."""
    api = pytest.importorskip("playwright.sync_api")
    project = home / "project"
    shutil.copytree(ROOT / "docs", project / "docs")
    script = project / "notebooks" / f"{lesson}.py"
    script.parent.mkdir(parents=True)
    shutil.copy(NOTEBOOKS / "jupytext.toml", project / "notebooks")
    notebook = jupytext.read(shutil.copy(NOTEBOOKS / f"{lesson}.py", script))
    notebook.metadata = {"kernelspec": KERNEL}
    jupytext.write(notebook, script.with_suffix(".ipynb"))
    readme = re.search(r"jupyter lab (.*)notebooks/", (ROOT / "README.md").read_text("utf-8"))
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    token = secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", *readme[1].split(), f"notebooks/{lesson}.ipynb"),
        *("--no-browser", "--ip=127.0.0.1", "--port=0", *["--allow-root"] * IS_ROOT),
        # Nothing may ask the internet for news, updates or extensions.
        *(
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--expose-app-in-browser",
        ),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {name: str(home / name) for name in places}
    server = subprocess.Popen(command, cwd=project, env=environment | {"JUPYTER_TOKEN": token})
    try:
        with api.sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=CHROMIUM, chromium_sandbox=not IS_ROOT
            )
            page = browser.new_page(viewport={"width": 900, "height": 900})
            page.set_default_timeout(90_000)
            while not (info := [f for f in home.glob("*/jpserver-*.json") if f.stat().st_size]):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.1)
            url = json.loads(info[0].read_text("utf-8"))["url"]
            page.goto(f"{url}lab/tree/notebooks/{lesson}.ipynb?token={token}")
            ready(page)
            yield page
    finally:
        server.terminate()
        server.wait()


def ready(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def do(page, *commands):
    for command in commands:
        page.evaluate("async name => { await jupyterapp.commands.execute(name) }", command)


def go_to(page, text):
    """Make the first cell that holds a text the active one, and scroll to it."""
    page.evaluate(
        """async text => {
            const book = jupyterapp.shell.currentWidget.content;
            const holds = cell => cell.model.sharedModel.source.includes(text);
            await book.scrollToItem(book.activeCellIndex = book.widgets.findIndex(holds), "start");
        }""",
        text,
    )


def test_a_lesson_is_edited_saved_run_and_reopened(tmp_path):
    with jupyterlab(tmp_path, LESSON) as page:
        go_to(page, "lam: float = 0.5")
        page.locator(".jp-mod-active .cm-content").fill("lam = 2/3\nmu = 0.35\nout = job = ''")
        do(page, "docmanager:save", "notebook:run-all-cells", "docmanager:save")
        saved = tmp_path / "project" / "notebooks" / LESSON
        assert "lam = 2/3" in saved.with_suffix(".py").read_text("utf-8")
        last = jupytext.read(saved.with_suffix(".ipynb")).cells[-1]
        assert last.execution_count
        assert not last.outputs

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.reload()
        ready(page)
        go_to(page, "Explorer(table")
        explorer = page.locator(".explorer")
        explorer.wait_for()
        assert "0.6667" in explorer.inner_text()
        assert explorer.evaluate("box => box.scrollWidth <= box.clientWidth")
        slider = explorer.get_by_role("slider", name="λ")
        slider.fill("0.51")
        slider.click(position={"x": slider.bounding_box()["width"] / 2, "y": 5})
        slider.fill("0.51")
        slider.press("ArrowLeft")
        assert slider.input_value() == "0.5"
        assert explorer.locator(".rank").first.inner_text().split() == ["o3", "0.3656", "outlier"]
        explorer.get_by_role("button", name="blank a2 of o4").press("Enter")
        assert "0.1862" not in explorer.inner_text()

        go_to(page, "check(1, ...)")
        afresh = re.search(
            r"```python\n(.*?)\n```", jupytext.read(saved.with_suffix(".py")).cells[0].source, re.S
        )
        page.locator(".jp-mod-active .cm-content").fill(afresh[1])
        do(page, "notebook:run-cell")
        page.get_by_role("link", name="my-lesson-1-try-1.ipynb").click()
        page.wait_for_function("jupyterapp.shell.currentWidget.title.label.includes('try-1')")
        ready(page)
        go_to(page, "lam: float = 0.5")
        assert "lam: float = 0.5" in page.locator(".jp-Cell.jp-mod-active:visible").inner_text()
