"""The explorer in a real browser. Every test also fails on a script error, a pop-up or a request."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from helpers import EventDetector, TrendDetector
from helpers.datasets import simulate, simulate_live

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

MARKUP = '</script><script>alert(1)</script><!--<script><img src=x onerror="alert(2)">'
ARABIC = "زَلْزَال قوي يضرب المدينة الساحلية"
TEXTS = [
    "ISIS claims the attack",
    "The crisis deepens in Israel's north",
    "Red  card for Müller at the Café",
    "A card, and red faces #isis",
    "青山县发生地震，救援队已经抵达震中",
    ARABIC,
    "バスが止まった",
    "見事なパスでゴール",
    "パスポートを忘れた",
    "दिल्ली में काम बंद",
    "पानी कम है",
    "서울에서 지진 발생",
    "น้ำท่วมกรุงเทพวันนี้",
    "=HYPERLINK(1) Новый мэр",
    MARKUP,
]
# Query -> the places in TEXTS that it finds, and what is marked in the first of them.
SEARCHES = {
    "ISIS": ([0, 3], ["ISIS"]),
    "#isis": ([3], ["#isis"]),
    "israel": ([1], ["Israel"]),
    "red card": ([2, 3], ["Red", "card"]),
    '"red card"': ([2], ["Red  card"]),
    "muller CAFE": ([2], ["Müller", "Café"]),
    "card -faces": ([2], ["card"]),
    "attack OR crisis": ([0, 1], ["attack"]),
    "cris*": ([1], ["cris"]),
    "救援 震中": ([4], ["救援", "震中"]),
    "زلزال": ([5], ["زَلْزَال"]),
    "パス": ([7], ["パス"]),
    "ﾊﾞｽ": ([6], ["バス"]),
    "कम": ([10], ["कम"]),
    "दिल": ([], []),
    "서울": ([11], ["서울"]),
    "กรุงเทพ": ([12], ["กรุงเทพ"]),
    "НОВЫЙ": ([13], ["Новый"]),
    "(.*": ([], []),
    "</script>": ([14], ["</script>", "</script>"]),
}


@pytest.fixture(scope="module")
def mixed(detect):
    users = [*(f"writer{place % 3}" for place in range(len(TEXTS) - 1)), MARKUP]
    return detect(TEXTS, user=users, side=["home" if place % 3 else "away" for place in range(len(TEXTS))])


def listed(page):
    return page.locator("#list > li").evaluate_all("rows => rows.map(row => Number(row.dataset.item.split(' ')[1]))")


def quoted(page):
    return page.locator("#posts blockquote").all_text_contents()


def search(page, query):
    page.fill("#search", query)
    page.keyboard.press("Enter")


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def test_the_first_screen_leads_to_all_of_an_event_and_of_its_story(visit, feed):
    page, events = visit(feed.report()), feed.events.set_index("event")
    assert len(leading := listed(page)) == 12 and 1 in leading
    assert events.loc[leading, "onset"].is_monotonic_increasing and set(events.loc[leading, "kind"]) == {"news"}
    expect(page.locator("#list .title").first).to_be_in_viewport()

    page.click('[data-key="event 1"]')
    assert quoted(page) == feed.posts_of(1)["text"].tolist()[:100]
    source = feed.posts.set_index("id").loc[events.at[1, "source_post_id"]]
    expect(page.locator("#began .post").first).to_contain_text(source["user"])
    word, here = page.locator("#why tr:nth-child(2) td").all_text_contents()[:2]
    assert int(here[:-1]) == pytest.approx(
        100 * feed.posts_of(1)["text"].str.contains(rf"(?i)\b{word}\b").mean(), abs=0.5
    )

    story = events["story"].value_counts().idxmax()
    page = visit(feed.report(), f"story={story}")
    page.get_by_role("button", name="All events").click()
    members, links = events[events["story"] == story], feed.links[feed.links["story"] == story]
    assert sorted(listed(page)) == sorted(members.index) and members.loc[listed(page), "onset"].is_monotonic_increasing
    expect(page.locator("#links path")).to_have_count(len(links))
    link = links[links["shared"] != ""].iloc[0]
    shared = ", ".join(link["shared"].split())
    expect(page.locator(f'#list [data-event="{link["target"]}"]')).to_contain_text(
        f"event {link['source']}, sharing {shared}"
    )


def test_a_thread_opens_on_its_own_posts(visit, feed):
    merged = feed.merge(1, 2)
    page, posts = visit(merged.report(), "event=1"), merged.posts_of(1)
    expect(page.locator("#threads h3")).to_have_text(f"{posts['thread'].nunique()} threads")
    page.click('[data-key="thread 2"]')
    assert quoted(page) == posts.query("thread == 2")["text"].tolist()


def test_search_finds_and_marks_whole_words_and_phrases_in_any_script(visit, mixed):
    page = visit(mixed.report(), "tab=posts")
    for query, (places, marks) in SEARCHES.items():
        search(page, query)
        assert quoted(page) == [TEXTS[place] for place in places], query
        assert page.locator("#posts li:first-child mark").all_text_contents() == marks, query
        assert bool(page.locator(".series .lit").get_attribute("d")) == bool(places)
    search(page, mixed.posts["id"].iloc[4])
    assert quoted(page) == TEXTS[4:5]


def test_the_view_lives_in_the_address(visit, feed):
    page, word = visit(feed.report()), feed.events["keywords"].iloc[0].split()[0]
    box = page.locator("#chart").bounding_box()

    def view():
        return page.inner_text("#explorer"), page.input_value("#search")

    views = [view()]
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 100)
    page.mouse.up()
    views.append(view())
    first, last = feed.posts["time"].iloc[[0, -1]]
    shares = (feed.events.set_index("event").loc[listed(page), ["onset", "peak"]] - first) / (last - first)
    assert len(shares) and ((shares > 0.48) & (shares < 0.78)).any(axis=1).all()

    page.locator("#search").press_sequentially(f"{word} OR the", delay=30)
    page.keyboard.press("Enter")
    views.append(view())
    found = feed.posts["text"].str.contains(rf"(?i)\b(?:{word}|the)\b").sum()
    shown, hidden = re.search(r"(\d+) of 1,500 .* zoom hides (\d+) more", page.inner_text("#found")).groups()
    assert int(shown) + int(hidden) == found
    page.click("#list .title")
    opened = view()
    page.reload()
    page.wait_for_selector("#posts")
    assert view() == opened
    for earlier in reversed(views):
        page.go_back()
        assert view() == earlier


def test_the_keyboard_reaches_everything_and_the_focus_follows(visit, feed):
    page, press = visit(feed.report()), lambda *keys: [page.keyboard.press(key) for key in keys]
    leading = listed(page)
    page.focus(f'[data-key="event {leading[0]}"]')
    press("Enter")
    expect(page.locator("#heading h2")).to_be_focused()
    press("n", "n", "p")
    expect(page.locator("#heading")).to_contain_text(f"Event {leading[1]} ·")
    press("Escape")
    expect(page.locator(f'[data-key="event {leading[1]}"]')).to_be_focused()

    page.get_by_role("button", name="More events").press("Enter")
    added = next(event for event in listed(page) if event not in leading)
    expect(page.locator(f'[data-key="event {added}"]')).to_be_focused()
    press("Enter", "Shift+Tab", "Enter")
    expect(page.locator("#heading")).to_contain_text("Story ")
    expect(page.locator("#heading h2")).to_be_focused()
    page.get_by_role("button", name="Zoom in").press("Enter")
    expect(page.get_by_role("button", name="Zoom in")).to_be_focused()
    press("/", "n")
    expect(page.locator("#search")).to_have_value("n")


def test_it_prints_the_whole_chart_and_whole_titles_once(visit, feed):
    page = visit(feed.report(), "event=1")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})  # A4 within its margins
    positions = "all => all.filter(e => e.checkVisibility()).map(e => getComputedStyle(e).position)"
    assert not {"fixed", "sticky"} & set(page.locator("body *").evaluate_all(positions))  # those repeat on every sheet
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_be_hidden()
    assert page.locator("#chart *, #list *").evaluate_all(
        "all => all.every(e => e.getBoundingClientRect().right <= 681)"
    )
    assert page.locator("#list .title").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2


def test_a_column_filters_and_colours_and_the_selection_is_saved(visit, mixed):
    page = visit(mixed.report(), "tab=posts")
    page.get_by_role("button", name="Filter, colour, save").click()
    page.get_by_label("Colour by").select_option("side")
    expect(page.locator("#legend")).to_contain_text("home 10away 5")
    picture = ElementTree.parse(saved(page, "Save chart as SVG")).getroot()
    assert {"rgb(0, 114, 178)", "rgb(230, 159, 0)"} <= {element.get("fill") for element in picture.iter()}
    assert "away 5" in "".join(picture.itertext())

    page.get_by_label("side", exact=True).select_option("home")
    table = saved(page, "Save 10 posts as CSV")
    columns = ["id", "text", "event", "story", "user"]
    expected = mixed.posts.query("side == 'home'")[columns].replace(TEXTS[13], "'" + TEXTS[13])  # or it is a formula
    assert pd.read_csv(table)[columns].astype(str).values.tolist() == expected.astype(str).values.tolist()
    page.locator("#posts").get_by_role("link", name="writer2").first.click()
    assert quoted(page) == TEXTS[2:-1:3]


def test_times_follow_the_zone_across_a_change_of_the_clocks(visit, detect):
    times = pd.to_datetime(["2024-03-30 23:30", "2024-03-31 00:30", "2024-03-31 01:30"], utc=True)
    page = visit(detect(TEXTS[:3], time=times).report(display_timezone="Europe/Paris"), "tab=posts")
    assert page.locator("#posts time").all_text_contents() == ["00:30", "01:30", "03:30"]
    page.get_by_role("button", name="Filter, colour, save").click()
    page.get_by_label("Time zone").select_option("America/St_Johns")
    assert page.locator("#posts time").all_text_contents() == ["21:00", "22:00", "23:00"]
    assert page.inner_text("h1").endswith("30 March 2024") and "America/St_Johns" in page.inner_text(".lead")


def test_a_post_links_to_its_platform_where_its_id_allows(visit, detect):
    tweet = str((1714564800000 - 1288834974657) << 22)
    links = {
        tweet: f"https://x.com/i/status/{tweet}",
        "at://did:plc:ab/app.bsky.feed.post/3k": "https://bsky.app/profile/did:plc:ab/post/3k",
        "t3_1abc": "https://www.reddit.com/comments/1abc",
    }
    result = detect(TEXTS[:6], id=[*links, "123456789012345678", "17", "javascript:alert(1)"])
    page = visit(result.report(), "tab=posts")
    assert page.locator(".away a").evaluate_all("all => all.map(a => a.href)") == list(links.values())
    expect(visit(result.report(pseudonyms=True), "event=1").locator(".away, .actions")).to_have_count(0)


def test_markup_stays_text_and_text_runs_in_its_own_direction(visit, mixed):
    name = "<img src=x onerror=alert(3)><script>.csv"
    skipped = pd.DataFrame({"file": [name], "line": 2, "cause": MARKUP, "content": MARKUP})
    events = mixed.events.assign(keywords=MARKUP, entities=MARKUP)
    marked = replace(mixed, events=events, files={name: "0" * 64}, skipped=skipped, settings={"knowledge base": MARKUP})
    page = visit(marked.report(), f"event={mixed.posts['event'].iloc[-1]}&zone=<img>&colour=user&order=<b>&range=x~y")
    for part in ("#posts blockquote", "#posts figcaption", "#heading", "#methods", "#skipped"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    page = visit(mixed.report(), "tab=posts")
    expect(page.locator("blockquote", has_text=ARABIC)).to_have_css("direction", "rtl")
    expect(page.locator("blockquote", has_text=TEXTS[4])).to_have_css("direction", "ltr")


def test_a_trending_keyword_leads_to_its_posts(visit):
    trends = TrendDetector(slot="1min").detect(simulate_live(3000).posts)
    page, strongest = visit(trends.report(), "order=rank"), trends.moments.nlargest(1, "heartbeat").iloc[0]
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.querySelector('#chart .flagged').getBBox().height") > 20
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click("#list .keywords button")
    posts, word = trends.posts, strongest["keywords"].split()[0]
    window = posts.loc[posts["time"].dt.floor("min") == strongest["window_start"], "text"]
    assert len(quoted(page)) > 0 and quoted(page) == window[window.str.contains(rf"(?i)\b{word}\b")].tolist()[:100]


def dated(*times, text="Dam {} breaks"):
    return pd.DataFrame({"time": times, "text": [text.format(n) for n in range(len(times))]})


def test_any_period_fits_a_phone(visit):
    for posts, dates in [
        (dated("2024-05-01 12:00", text="!!!"), "1 May 2024"),
        (dated(*["2024-05-01 12:00"] * 30, text="Dam" + "w" * 300 + "{}"), "1 May 2024"),
        (simulate(300, span="365d").posts, "2025"),
        (dated("1970-01-01 00:00", "2024-05-01 12:00", "2024-05-01 13:00"), "1 May 2024"),
    ]:
        page = visit(EventDetector().detect(posts).report())
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.inner_text("h1").endswith(dates) and "1970" not in page.inner_text("h1")
        for click in ("#list .title", '[data-key="its story"]', "#up"):
            page.click(click)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert not re.search(r"NaN|undefined|Infinity|\[object", page.inner_html("#explorer"))
        pins = page.locator(".pin circle").evaluate_all("pins => pins.map(pin => pin.cx.baseVal.value)")
        assert pins and not (pd.Series(pins).diff() < 21).any()
    page.get_by_role("link", name="Show every date").click()
    expect(page.locator("#range")).to_contain_text("1969")


def test_the_result_displays_itself_in_a_notebook(visit, feed):
    frame = visit(f'<meta charset="utf-8">{feed._repr_html_()}', ready="iframe").frame_locator("iframe")
    frame.locator("#list .title").first.click()
    expect(frame.locator("#posts blockquote").first).to_be_visible()
    frame.locator("#up").click()
    expect(frame.locator("#list > li")).to_have_count(12)
