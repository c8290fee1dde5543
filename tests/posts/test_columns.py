"""Tools that no shape describes: their columns are told by name and content."""

import json
import re

import pandas as pd
import pytest

from helpers import InputError
from helpers.posts import load_posts, read_posts

TEXTS = [f"The dam near Oakford broke, says witness number {n}" for n in range(6)]
OTHERS = [f"Local paper reports on the weather, issue {n}" for n in range(6)]
TIMES = pd.date_range("2024-03-14 09:00", periods=6, freq="5min", tz="UTC")
ISO = TIMES.strftime("%Y-%m-%dT%H:%M:%SZ").tolist()
LATER = (TIMES + pd.Timedelta("3D")).strftime("%Y-%m-%d %H:%M").tolist()
TABLES = {
    "unknown names": {"Nr": range(6), "Wann": ISO, "Beitrag": TEXTS, "Ort": "Oakford Town", "Art": "post"},
    "date and hour": {"Datum": TIMES.strftime("%d.%m.%Y"), "Uhrzeit": TIMES.strftime("%H:%M"), "Beitrag": TEXTS},
    "a flag called caption": {"date": ISO, "caption": "true", "clipSummary": TEXTS},
    "a domain called caption": {"date": ISO, "caption": "news.example.org", "title": TEXTS},
    "one title for all": {"date": ISO, "title": "Ann updated her status.", "status_body": TEXTS},
    "a count called comment": {"date": ISO, "comment": range(6), "remark": TEXTS},
    "a rare headline": {"date": ISO, "headline": OTHERS[:1] + [None] * 5, "snippet_text": TEXTS},
    "title before description": {"date": ISO, "description": OTHERS, "title": TEXTS},
    "others' columns": {"scraped": LATER, "user_since": LATER, "sent": ISO, "author_bio": OTHERS, "blurb": TEXTS},
    "Unix times": {"views": 1_700_000_000, "postedTs": [int(time.timestamp()) for time in TIMES], "text": TEXTS},
    "a time that is none": {"time": "2 hours ago", "date": ISO, "text": TEXTS},
    "a zone for each row": {
        "time": [f"2024-03-14 {9 + n % 2}:{5 * n:02}" for n in range(6)],
        "timezone": ["UTC", "Europe/Paris"] * 3,
        "text": TEXTS,
    },
    "zones of profiles": {"time": TIMES.tz_localize(None), "time_zone": ["Singapore", "Quito"] * 3, "text": TEXTS},
}


def assert_read(source):
    posts = read_posts(source)
    assert (posts["text"].tolist(), posts["time"].tolist()) == (TEXTS, TIMES.tolist())


@pytest.mark.parametrize("columns", TABLES.values(), ids=TABLES)
def test_columns_are_told_by_content(save, columns):
    frame = pd.DataFrame(columns)
    records = json.loads(frame.to_json(orient="records", date_format="iso"))
    page = {"status": "ok", "message": "all went well", "timestamp": LATER[0], "result": {"rows": records}}
    for source in (frame, save(frame.to_csv(index=False)), save(records), save(json.dumps(page), "page.json")):
        assert_read(source)


def test_nested_fields_are_told_by_content(save):
    assert_read(save([{"meta": {"sent": at}, "doc": {"words": text}} for at, text in zip(ISO, TEXTS, strict=True)]))


@pytest.mark.parametrize(
    ("role", "columns"),
    [
        ("text", {"date": ISO, "links": "x", "left": TEXTS, "right": OTHERS}),
        ("time", {"text": TEXTS, "left": ISO, "right": LATER}),
    ],
)
def test_equal_fits_are_refused_with_samples_and_options(role, columns):
    with pytest.raises(InputError, match="several columns") as refusal:
        read_posts(pd.DataFrame(columns))
    for name in ("left", "right"):
        assert f"--column '{role}={name}' for '{columns[name][0]}'" in str(refusal.value)
    assert read_posts(pd.DataFrame(columns), columns={role: "left"})["text"].tolist() == TEXTS


def test_every_path_that_a_message_lists_can_be_named(save):
    path = save([{"date": ISO[0], "a b": "w", "doc": {"parts": [{"w": "x"}], "tags": ["y"], "n": {"m": "z"}}}])
    with pytest.raises(InputError, match="no text column") as refusal:
        read_posts(path)
    listed = re.findall("'(.+?)'", str(refusal.value))
    assert [read_posts(path, columns={"text": name})["text"][0] for name in listed] == [ISO[0], *"wxyz"]


@pytest.mark.parametrize(
    "profile",
    [
        "{'_type': 'snscrape.modules.twitter.User', 'username': 'ann', 'id': 7, 'displayname': 'Ann'}",
        '{"id": 7, "screen_name": "ann"}',
        "User(username='ann', id=7)",
    ],
)
def test_a_printed_profile_gives_its_name(profile):
    assert read_posts(pd.DataFrame({"date": ISO[:1], "text": "a", "user": profile}))["user"].tolist() == ["ann"]


def test_a_list_of_users_beside_the_posts_is_left_out(save, tmp_path):
    save(pd.DataFrame({"created_at": LATER, "description": OTHERS}).to_csv(), "crawl/accounts.csv")
    assert read_posts(tmp_path / "crawl")["text"].tolist() == OTHERS
    save(pd.DataFrame({"created_at": ISO, "text": TEXTS}).to_csv(), "crawl/posts.csv")
    assert_read(tmp_path / "crawl")
    assert load_posts(tmp_path / "crawl").skipped["cause"].tolist() == ["file left out"]


def test_replies_count_but_quoted_posts_and_edits_do_not(save):
    first, *replies = ({"id": n, "time": ISO[n], "text": TEXTS[n]} for n in range(6))
    other = {"id": 9, "time": LATER[0], "text": OTHERS[0]}
    thread = first | {"quoted": other, "edits": [other], "comments": [replies[0] | {"replies": replies[1:]}]}
    assert_read(save([thread]))


def test_the_id_of_what_was_commented_on_is_not_the_comments():
    reading = load_posts(pd.DataFrame({"post_id": list("aabcde"), "date": ISO, "comment": TEXTS}))
    assert reading.posts["id"].str.fullmatch("p[0-9a-f]{16}").all()
    assert reading.extra["post_id"].tolist() == list("aabcde")


def test_lists_with_different_keys_are_all_read(save):
    posts = [{"id": n, "created_at": ISO[n], "text": TEXTS[n]} for n in range(2)]
    comments = [{"id": n, "date": ISO[n], "body": TEXTS[n]} for n in range(2, 6)]
    assert_read(save([{"posts": posts, "comments": comments}]))
