"""Small invented files in the layouts of real tools, each with its right result."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from helpers import InputError
from helpers.posts import load_posts, read_batches, read_posts

CASES = Path(__file__).with_name("cases")
TWELVE = pd.read_csv(CASES / "own_columns.csv", parse_dates=["date"])  # four posts on each of three events
START = pd.Timestamp("2026-03-01T12:00Z")

WITH_AUTHORS = """bluesky_future.json comments_post_id.csv crowdtangle.csv crowdtangle_api.json meltwater.csv
    minet_bluesky.csv own_columns.csv telegram_chat.json twint_winzone.csv ytdt_videos.csv zeeschuimer_x.ndjson"""
WITHOUT = "crowdtangle_caption.jsonl facebook_download.json mastodon_outbox.json quoted_times.csv"


@pytest.mark.parametrize("name", [*WITH_AUTHORS.split(), *WITHOUT.split()])
def test_the_same_twelve_posts(name):
    posts = read_posts(CASES / name)
    assert posts["text"].tolist() == TWELVE["text"].tolist()
    assert posts["time"].tolist() == TWELVE["date"].tolist()
    if name in WITH_AUTHORS.split():
        assert posts["user"].str.removesuffix(".example.org").tolist() == TWELVE["author"].tolist()


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("enc_cp1256.csv", "حريق في مستودع في ميناء فلمورا والدخان في كل مكان"),
        ("enc_cp949.csv", "벨모라 항구 창고에서 화재가 나서 연기가 가득합니다"),
        ("meta_mojibake.json", "Incendie à l'entrepôt du port de Velmora, fumée épaisse 0"),
        ("rtweet.csv", TWELVE["text"][0] + " 🔥😮"),
        ("tweepy_bytes.csv", TWELVE["text"][0] + " … 🔥"),
        ("weibo_crawler.csv", "云岚港仓库发生火灾，浓烟滚滚"),
        ("weibo_relative.csv", "云岚港仓库发生火灾，浓烟滚滚"),
    ],
)
def test_the_twelve_times_with_other_texts(name, first):
    posts = read_posts(CASES / name)
    assert posts["text"][0] == first
    assert posts["time"].tolist() == TWELVE["date"].tolist()


@pytest.mark.parametrize(
    ("name", "texts", "minutes"),
    [
        ("bsky_author_feed.json", ["Dam post 1", *["RT @ana.example: Dam post 1"] * 2], [1, 5, 5]),
        ("bsky_thread.json", ["Dam post 1", "Dam post 2", "Dam post 3"], [1, 2, 3]),
        ("crawl.tar.gz", [f"Dam post {day}-{n}" for n in (1, 2, 3) for day in (1, 2)], [1, 1, 2, 2, 3, 3]),
        ("crowdtangle_instagram.csv", ["Dam caption 1", "Dam caption 2", "Dam caption 3"], [1, 2, 3]),
        ("jetstream_v2.jsonl", ["Dam post 1", "Dam post 2"], [1, 2]),
        ("mastodon_context.json", ["Dam toot 1", "Dam toot 2", "Dam toot 3", "Dam toot 4"], [1, 2, 3, 4]),
        ("mastodon_two_servers.jsonl", ["Dam toot 1"], [1]),
        ("mastodon_websocket.jsonl", ["Dam toot 1", "Dam toot 2"], [1, 2]),
        ("posts_and_comments.json", ["Dam post 1", "Dam post 2", "Dam post 3"], [0, 0, 0]),
        ("reddit_api_thread.json", ["Dam title 1\nBody", "Top comment", "A reply"], [1, 2, 3]),
        ("rss.xml", ["Dam headline"], [1]),
        ("tiktok_videos.jsonl", ["Dam video 1", "Dam video 2"], [1, 2]),
    ],
)
def test_pages_threads_and_archives(name, texts, minutes):
    posts = read_posts(CASES / name)
    assert posts["text"].tolist() == texts
    assert ((posts["time"] - START) // pd.Timedelta("1min")).tolist() == minutes


def test_ids_and_authors_come_from_the_right_column():
    assert read_posts(CASES / "comments_post_id.csv")["id"].tolist() == [f"C{n}" for n in range(12)]
    assert read_posts(CASES / "minet_bluesky.csv")["id"][0] == "at://did:plc:demo0/app.bsky.feed.post/k0"
    assert read_posts(CASES / "bsky_author_feed.json")["user"].tolist() == ["ana.example", "ben.example", "cy.example"]


def test_a_mastodon_id_is_not_a_tweets(save):
    path = CASES / "mastodon_ids_other_time_name.csv"
    assert read_posts(path)["time"][0] == START + pd.Timedelta("1min")
    with pytest.raises(InputError, match="no time column"):
        read_posts(save(pd.read_csv(path).drop(columns="toot_time").to_csv(index=False)))


def test_twints_zone_may_be_named():
    assert read_posts(CASES / "twint_winzone.csv", timezone="Asia/Bangkok")["time"].tolist() == TWELVE["date"].tolist()


def test_what_is_no_post_is_counted():
    causes = {
        "mastodon_outbox.json": ["not a post"],
        "reddit_removed_titles.ndjson": ["deletion notice"] * 30,
        "deletion.jsonl": ["deleted post", "deletion notice"],
    }
    for name, expected in causes.items():
        reading = load_posts(CASES / name)
        assert reading.skipped["cause"].tolist() == expected
        assert "secretaddress" not in reading.skipped.to_csv() + reading.posts.to_csv()


def test_long_posts_on_x_are_whole(save, tmp_path):
    texts = read_posts(CASES / "x_v2_2026.jsonl")["text"]
    assert texts.str.len().tolist() == [327, 336]
    older = (CASES / "x_v2_2026.jsonl").read_text("utf-8").replace("_post", "_tweet").replace('"posts"', '"tweets"')
    assert read_posts(save(older, "older.jsonl"))["text"].equals(texts)

    shutil.unpack_archive(CASES / "x_archive.zip", tmp_path / "archive")
    for source in (CASES / "x_archive.zip", tmp_path / "archive", tmp_path / "archive/data/tweets.js"):
        texts = read_posts(source)["text"].tolist()
        assert texts[0].endswith("ENDOFNOTE evacuation ordered") and texts[1:] == TWELVE["text"][1:].tolist()


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("facebook_download.json", "data.post"),
        ("facebook_download.json", "data[].post"),
        ("facebook_download.json", "data.0.post"),
        ("telegram_chat.json", "text_entities"),
        ("mastodon_outbox.json", "object.content"),
    ],
)
def test_paths_go_through_lists(name, path):
    assert read_posts(CASES / name, columns={"text": path})["text"].tolist() == TWELVE["text"].tolist()


def test_a_telegram_account_gives_the_messages_of_every_chat(save):
    chat = json.loads((CASES / "telegram_chat.json").read_text("utf-8"))
    other = chat | {"messages": [message | {"from": "other"} for message in chat["messages"]]}
    session = {"created": "2024-01-01T00:00:00", "application_name": "Telegram Desktop for Linux"}
    account = {"about": "Here is your data", "sessions": {"list": [session]}, "chats": {"list": [chat, other]}}
    reading = load_posts(save(json.dumps(account, indent=1), "result.json"))
    assert sorted(reading.posts["text"]) == sorted([*TWELVE["text"]] * 2)
    assert set(reading.skipped["cause"]) == {"not a post"}


@pytest.mark.parametrize("name", ["telegram_chat.json", "bsky_author_feed.json", "x_archive.zip", "meltwater.csv"])
def test_batches_hold_the_same_posts(name):
    posts = pd.concat(batch.posts.to_pandas() for batch in read_batches(CASES / name) if len(batch.posts))
    whole = read_posts(CASES / name)
    assert posts["row"].is_monotonic_increasing
    assert posts.sort_values(["time", "id"], ignore_index=True)[list(whole)].equals(whole)


def test_a_small_parquet_file_that_is_huge_when_read():
    with pytest.raises(InputError, match="more than the limit of 500,000,000 bytes"):
        read_posts(CASES / "huge_when_read.parquet")
