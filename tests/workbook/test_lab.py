"""`run.py lab` in a real browser."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")

NOTEBOOK = Path(__file__).parents[2] / "notebooks/00_data.ipynb"


@pytest.fixture
def lab(workbook):
    """The address of a JupyterLab on a workbook with the start page and the first real notebook."""
    for path in (NOTEBOOK, NOTEBOOK.with_name("README.md")):
        shutil.copy(path, "notebooks")
    workbook.save(NOTEBOOK.stem)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=t"]
    options += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    own = ("JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR", "JUPYTERLAB_SETTINGS_DIR")
    env = os.environ | {name: str(workbook.root / ".state" / name) for name in own}
    command = [sys.executable, "run.py", "lab", *options]
    with Path("log").open("w") as log, subprocess.Popen(command, env=env, stderr=log) as server:
        try:
            deadline = time.monotonic() + 240
            while "is running at" not in Path("log").read_text():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            port = json.loads(next(Path(env[own[0]]).glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_the_start_page_leads_to_a_notebook_that_runs_without_ploombers_extensions(workbook, lab):
    kinds = [cell["cell_type"] for cell in json.loads(NOTEBOOK.read_bytes())["cells"]]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(f"{lab}/?token=t")
        page.get_by_role("link", name="the data", exact=True).click()
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for place, kind in enumerate(kinds):
            page.keyboard.press("Shift+Enter")
            if kind == "code":
                cell = page.locator(f'.jp-Cell[data-windowed-list-index="{place}"]')
                number = kinds[: place + 1].count("code")
                cell.locator(".jp-InputPrompt", has_text=f"[{number}]").wait_for(state="attached")
                assert "Traceback" not in cell.text_content()
        assert page.locator(".jp-OutputArea-output img").count() and page.locator(".jp-OutputArea-output table").count()
        disabled = json.loads(page.locator("#jupyter-config-data").text_content())["disabledExtensions"]
    assert "ploomber-extension" in disabled
    assert "ploomber_extension | extension was successfully loaded" not in Path("log").read_text()
    assert any((workbook.root / "output/quick" / NOTEBOOK.stem / "figures").glob("*.png"))
