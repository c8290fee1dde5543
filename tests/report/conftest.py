import base64
import json
import re
import shutil
import zlib

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector
from helpers.datasets import simulate
from helpers.posts import load_posts


@pytest.fixture(scope="session")
def feed():
    return EventDetector().detect(simulate(1500).posts)


@pytest.fixture(scope="session")
def detect():
    """The detection of some texts, a minute apart, with further columns that are all kept."""

    def detect(texts, **columns):
        times = pd.date_range("2024-05-01 12:00", periods=len(texts), freq="min")
        frame = pd.DataFrame({"time": times, "text": texts, **columns})
        return EventDetector().detect(load_posts(frame, keep=sorted(columns.keys() - {"id", "time", "user"})))

    return detect


@pytest.fixture(scope="session")
def data_of():
    """A page's data, read as docs/explorer.md describes it."""

    def data_of(page):
        lines = re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1].split("\n")
        head, planes = b"".join(zlib.decompress(base64.b64decode(line)) for line in lines).split(b"\n", 1)

        def integers(value):
            if "$integers" not in value:
                return value
            start, length, width, least = value["$integers"]
            digits = np.frombuffer(planes, np.uint8, length * width, start).reshape(width, length)
            return (least + 256 ** np.arange(width) @ digits).tolist()

        return json.loads(head, object_hook=integers)

    return data_of


@pytest.fixture(scope="module")  # Playwright runs an event loop, which would stand in the way of later tests
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, given as HTML or by its address. A script error, a pop-up or a request fails the test."""
    page, faults, allowed = browser.new_page(), [], set()
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda log: log.type == "error" and "Failed to load" not in log.text and faults.append(log.text))
    page.on("dialog", lambda dialog: (dialog.type == "beforeunload" or faults.append(dialog.message), dialog.accept()))
    page.on("request", lambda request: request.url.split("#")[0] in allowed or faults.append(request.url))

    def visit(html=None, view="", *, address=None, ready="#legend span"):
        if html:
            (file := tmp_path / f"report{len(allowed)}.html").write_text(html, encoding="utf-8")
        allowed.add(address := address or file.as_uri())
        page.goto(f"{address}#{view}")
        page.wait_for_selector(ready)
        return page

    visit.page = page
    yield visit
    page.close()
    assert faults == []
