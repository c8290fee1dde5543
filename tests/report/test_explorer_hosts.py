"""The explorer with something behind it: an edits file, a notebook widget, or the server of a live page."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from helpers.report.explorer.detection import detection_page
from helpers.report.server import PageServer

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

# Stands in for Jupyter: the part of anywidget's model that the widget uses, with Python a function call away.
NOTEBOOK = """<meta charset="utf-8"><div id="cell"></div><script type="module">
const { default: widget } = await import("data:text/javascript," + encodeURIComponent(await python("_esm")));
const traits = { _sandbox: await python("_sandbox"), _height: 720, _state: await python("_state") };
let changed;
const send = async (message, _, buffers) => {
  const state = await python("_state", message, buffers.map((buffer) => [...new Uint8Array(buffer)]));
  if (state.answer > traits._state.answer) (traits._state = state), changed();
};
widget.render({ el: cell, model: { get: (name) => traits[name], on: (_, listener) => (changed = listener), send } });
</script>"""


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name).first.click()


def correct(page, result):
    """Makes each kind of edit by clicking, from event 1, and gives the same edits as made in Python."""
    click(page, "Merge")
    page.get_by_label("Find an event").fill("2")
    click(page, "Event 2 ·")
    merged = result.merge(1, 2)
    expect(page.locator("#posts h3")).to_have_text(f"{len(merged.posts_of(1))} posts")
    click(page, "Rename")
    page.get_by_label("Title").fill("Both <b>")
    page.get_by_label("Title").press("Enter")
    expect(page.locator("#heading h2")).to_have_text("Both <b>")

    page.locator("#posts input").first.check()
    click(page, "Move", "A new event")
    moved = merged.rename(1, "Both <b>").move(merged.posts_of(1)["id"].head(1), None)
    expect(page.locator("#edits b")).to_have_text("3 edits")
    click(page, "Split", "Thread 2 ·")
    expect(page.locator("#edits b")).to_have_text("4 edits")
    click(page, "Drop")
    expect(page.locator("#edits b")).to_have_text("5 edits")
    click(page, "Undo")
    expect(page.locator("#edits b")).to_have_text("4 edits")
    return moved


def test_the_offline_page_saves_edits_that_give_what_it_showed(visit, feed):
    start = feed.drop(5)
    page = visit(start.report(), "event=1")
    moved = correct(page, start)
    with page.expect_download() as download:
        click(page, "Save edits")
    applied = feed.apply_edits(download.value.path())
    table = applied.edits.table()
    assert table["action"].tolist() == ["drop", "merge", "rename", "move", "split"] and set(table["status"]) == {
        "applied"
    }
    assert applied.undo().posts.equals(moved.posts) and applied.undo().events.equals(moved.events)

    click(page, "Filter, colour, save")
    with page.expect_download() as download:
        click(page, "posts as CSV")
    assert pd.read_csv(download.value.path())["event"].fillna(0).tolist() == applied.posts["event"].fillna(0).tolist()


def test_a_click_in_the_widget_changes_the_result_and_a_selection_comes_back(visit, feed):
    pytest.importorskip("anywidget")
    from helpers.report.explorer.widget import Explorer

    explorer = Explorer(feed)

    def python(trait, message=None, buffers=()):
        if message:
            explorer._handle_custom_msg(json.loads(json.dumps(message)), [bytes(buffer) for buffer in buffers])
        return getattr(explorer, trait)

    def await_selection(expected):
        for _ in range(200):
            if explorer.selection.equals(expected):
                return
            page.wait_for_timeout(50)
        pytest.fail(f"the selection has {len(explorer.selection)} posts")

    page = visit.page
    page.expose_function("python", python)
    frame = visit(NOTEBOOK, ready="iframe").frame_locator("iframe")
    frame.locator('[data-key="event 1"]').click()
    await_selection(feed.posts_of(1))
    frame.locator("#posts input").nth(1).check()
    await_selection(feed.posts_of(1).iloc[[1]])
    click(frame, "Untick")
    moved = correct(frame, feed)
    assert explorer.result.posts.equals(moved.split(1, threads=[2]).posts)

    python("_state", {"eventbook": "edit", "action": "drop", "events": [10**6]})
    assert "there is no event" in explorer._state["error"] and len(explorer.result.edits) == 4


def test_a_live_page_lists_events_in_the_order_that_it_was_given(visit, detect):
    result = detect(["Dam breaks near Elm", "The Elm dam breaks", "Volcano erupts on Java"])
    newest_first = result.events.sort_values("onset", ascending=False, ignore_index=True).assign(kind="news")
    with PageServer(0, lambda: 1, lambda: detection_page(replace(result, events=newest_first), live=True)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        page = visit(address=server.address)
        expect(page.locator("#list li").first).to_contain_text("Volcano")
        click(page, "Pause")
        server.shutdown()


def test_a_live_page_takes_new_data_and_keeps_the_view(visit, detect):
    texts = ["Dam breaks near Elm", "The Elm dam breaks", "Volcano erupts on Java"]
    pages = [detection_page(detect(texts[:count]), notes=[f"slice {count}"], live=True) for count in (2, 3)]

    kind = detect(texts).events["kind"].iloc[-1]

    class Newest(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if pages else 503)
            self.send_header("ETag", f'"{len(pages)}"')
            self.end_headers()
            self.wfile.write("".join(pages[:1]).encode())

    with HTTPServer(("127.0.0.1", 0), Newest) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = visit(address=f"http://127.0.0.1:{server.server_port}/", view=f"q=dam OR java&tab={kind}")
        expect(page.locator("#connection")).to_contain_text("live")
        click(page, "Pause")
        expect(page.locator("#connection")).to_contain_text("paused")
        click(page, "Resume")
        del pages[0]
        expect(page.locator("#found")).to_contain_text("3 of 3 posts match dam OR java")
        expect(page.locator("#notes")).to_have_text("slice 3")
        expect(page.locator("#list li", has=page.locator(".new"))).to_contain_text("Volcano")
        del pages[0]
        expect(page.locator("#connection")).to_contain_text("not updating")
        page.goto("about:blank")
        server.shutdown()
