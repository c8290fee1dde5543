"""report.html in a real browser. Every test also fails on a script error, a pop-up or a request."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest

from helpers import EventDetector
from helpers.datasets import simulate, simulate_live

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = '</script><script>alert(1)</script><!--<script><img src=x onerror="alert(2)">'
CHINESE, ARABIC = "青山县发生地震，救援队已经抵达震中", "زلزال قوي يضرب المدينة الساحلية"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    page, faults, file = browser.new_page(), [], tmp_path / "report.html"
    page.set_default_timeout(15_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def visit(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def feed():
    return EventDetector().detect(simulate(1500).posts)


@pytest.fixture(scope="module")
def mixed():
    texts = [CHINESE, CHINESE + "附近", ARABIC, "Café reopens after the storm", MARKUP]
    times = pd.date_range("2024-05-01", periods=len(texts), freq="h")
    return EventDetector().detect(pd.DataFrame({"time": times, "text": texts, "user": [*"abcd", MARKUP]}))


def card_ids(page):
    return [int(card.get_attribute("id").removeprefix("event-")) for card in page.locator("#events article").all()]


def test_the_first_screen_tells_what_happened_and_a_card_leads_to_the_posts(visit, feed):
    page, best = visit(feed.report()), feed.events.iloc[0]
    assert card_ids(page) == feed.events["event"].head(6).tolist()
    entry = page.locator("#chronicle button", has_text=best["title"])
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text(f"{best['peak']:%H:%M} · {best['posts']} posts")
    entry.click()
    expect(page.locator("#detail")).to_contain_text("filter posts.csv by event == 1")
    quoted = page.locator("#detail blockquote").all_text_contents()
    assert set(feed.examples(1)["text"]) <= set(quoted) <= set(feed.posts_of(1)["text"])
    page.get_by_role("button", name=f"See story {best['story']}").click()
    expect(page.locator(f"#story-{best['story']} .graph")).to_be_in_viewport()


def test_a_story_draws_its_links_with_their_kind_and_words(visit, feed):
    page = visit(feed.report())
    page.click("#story-1 summary")
    drawn = feed.events.query("story == 1")["event"].head(8)
    links = feed.links[feed.links["source"].isin(drawn) & feed.links["target"].isin(drawn)]
    expect(page.locator("#story-1 .graph circle")).to_have_count(len(drawn))
    expect(page.locator("#story-1 .graph path:not(.indirect)")).to_have_count(len(links))
    assert len(links)
    for link in links.itertuples():
        verb = link.kind if link.kind == "follows" else f"{link.kind} from"
        row = page.locator("#story-1 li", has_text=f"Event {link.target} ·")
        expect(row).to_contain_text(f"{verb} {link.source}, sharing {', '.join(link.shared.split())}")


def test_zooming_narrows_the_events_to_the_range(visit, feed):
    page = visit(feed.report())
    whole, box = page.inner_text("#range"), page.locator("#chart").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 100)
    page.mouse.up()
    first, last = feed.posts["time"].iloc[[0, -1]]
    shares = (feed.events.set_index("event")["peak"] - first) / (last - first)
    assert card_ids(page)
    assert shares[card_ids(page)].between(0.48, 0.78).all()
    page.click("#earlier")
    assert shares[card_ids(page)].between(0.35, 0.65).all()
    page.locator("#in").evaluate("button => { for (let n = 0; n < 30; n++) button.click() }")
    expect(page.locator("#in")).to_be_disabled()
    page.click("#whole")
    assert (page.inner_text("#range"), card_ids(page)) == (whole, [1, 2, 3, 4, 5, 6])


def test_search_finds_any_script(visit, mixed):
    page = visit(mixed.report())
    for query, row in [("救援", 0), ("地震 震中", 0), ("المدينة", 2), ("CAFE storm", 3), ("</script>", 4)]:
        page.fill("#search", query)
        page.wait_for_selector("#chronicle li")
        found = mixed.posts["event"].iloc[row]
        assert found in card_ids(page)
        assert len(card_ids(page)) < len(mixed.events)
    page.fill("#search", "(.*")
    expect(page.locator("#nothing")).to_be_visible()


def test_text_runs_in_its_own_direction(visit, mixed):
    page = visit(mixed.report())
    for element in ("h3", "blockquote", "#chronicle .title"):
        expect(page.locator(element, has_text=ARABIC)).to_have_css("direction", "rtl")
        expect(page.locator(element, has_text=CHINESE).first).to_have_css("direction", "ltr")


def test_markup_stays_text(visit, mixed):
    name = "<img src=x onerror=alert(3)><script>.csv"
    skipped = pd.DataFrame({"file": [name], "line": 2, "cause": MARKUP, "content": MARKUP})
    events = mixed.events.assign(keywords=MARKUP, entities=MARKUP)
    marked = replace(mixed, events=events, files={name: "0" * 64}, skipped=skipped, settings={"knowledge base": MARKUP})
    page = visit(marked.report())
    page.locator("#chronicle button", has_text="alert(1)</script><!--").last.click()
    expect(page.locator("#detail blockquote")).to_have_text(MARKUP)
    expect(page.locator("#detail figcaption")).to_contain_text(MARKUP)
    for section in ("#methods", "#skipped"):
        expect(page.locator(section)).to_contain_text(name)
        expect(page.locator(section)).to_contain_text(MARKUP)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def dated(*times, text="Dam {} breaks"):
    return pd.DataFrame({"time": times, "text": [text.format(n) for n in range(len(times))]})


@pytest.mark.parametrize(
    ("posts", "dates"),
    [
        (lambda: dated("2024-05-01 12:00"), "1 May 2024"),
        (lambda: dated("2024-05-01 12:00", text="!!!"), "1 May 2024"),
        (lambda: dated(*["2024-05-01 12:00"] * 30, text="Dam" + "w" * 300 + "{}"), "1 May 2024"),
        (lambda: dated("1970-01-01 00:00", "2024-05-01 12:00", "2024-05-01 13:00"), "1 May 2024"),
        (lambda: simulate_live(1000).posts, "2024"),
        (lambda: simulate(500, span="365d").posts, "2025"),
    ],
    ids=["one post", "no keyword", "one instant", "stray date", "two hours", "a year"],
)
def test_any_period_fits_a_phone(visit, posts, dates):
    page = visit(EventDetector().detect(posts()).report())
    page.set_viewport_size({"width": 360, "height": 740})
    page.click(".story summary")
    assert page.inner_text("h1").endswith(dates)
    assert "1970" not in page.inner_text("h1")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".traffic").bounding_box()["height"] > 50
    pins = page.locator(".pin circle").evaluate_all("pins => pins.map(pin => pin.cx.baseVal.value)")
    assert pins and not (pd.Series(pins).diff() < 21).any()
    if page.locator("#strays").count():
        page.click("#strays")
        expect(page.locator("#chronicle")).to_contain_text("1 Jan 1970")
    assert not any(word in page.inner_html("#explorer") for word in ("NaN", "undefined", "Infinity", "[object"))


def test_the_result_displays_itself_in_a_notebook(visit, feed):
    frame = visit(f'<meta charset="utf-8">{feed._repr_html_()}').frame_locator("iframe")
    frame.locator("#chronicle button").first.click()
    expect(frame.locator("#detail")).to_contain_text("posts.csv")
