"""Invented records in each platform's shape."""

import json

import pandas as pd
import pytest

from helpers import InputError
from helpers.posts import load_posts, load_records, read_posts

T, TWITTER_TIME = "2020-02-10T09:20:00.000Z", "Mon Feb 10 09:20:00 +0000 2020"
URI = "at://did:plc:ann/app.bsky.feed.post/3k"
RETWEET = ["1", "RT @bo: Fire & smoke at the harbour", "ann"]
CUT, FULL = "RT @bo: Fire &amp; smo…", "Fire &amp; smoke at the harbour"

V1 = {
    "id": 1,
    "id_str": "1",
    "created_at": TWITTER_TIME,
    "text": CUT,
    "user": {"screen_name": "ann", "name": "Ann"},
    "retweeted_status": {"text": "Fire…", "extended_tweet": {"full_text": FULL}, "user": {"screen_name": "bo"}},
}
V2 = {
    "id": "1",
    "created_at": T,
    "text": CUT,
    "author_id": "7",
    "referenced_tweets": [{"type": "retweeted", "id": "2"}],
}
INCLUDES = {
    "users": [{"id": "7", "username": "ann"}, {"id": "8", "username": "bo"}],
    "tweets": [{"id": "2", "text": FULL, "author_id": "8"}],
}
REFERENCES = [{"type": "quoted", "text": "other"}, {"type": "retweeted", "text": FULL}]
TOOT = {"id": "1", "created_at": T, "spoiler_text": "", "account": {"acct": "ann"}}
SKY = {"uri": URI, "author": {"handle": "ann"}, "record": {"text": "Fire", "createdAt": T}}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k", "record": SKY["record"]}
REDDIT = {"id": "c1", "created_utc": 1581326400, "subreddit": "news", "author": "ann"}
COMMENT = {"textDisplay": "Fire<br>now", "authorDisplayName": "ann", "publishedAt": T}
TIKTOK = {"id": "1", "createTime": 1581326400}
WEIBO = {"id": 1, "bid": "", "text": "地震", "screen_name": "安", "attitudes_count": 0}

RECORDS = {
    "v1.1": (V1, RETWEET),
    "v1.1 search": ({"statuses": [V1], "search_metadata": {}}, RETWEET),
    "v2 page": ({"data": [V2], "includes": INCLUDES, "meta": {}, "errors": [{"title": "Not Found"}]}, RETWEET),
    "v2 stream": ({"data": V2, "includes": INCLUDES}, RETWEET),
    "v2 flat": (V2 | {"author": {"username": "ann"}, "referenced_tweets": REFERENCES}, RETWEET),
    "v2 without the original": (V2, ["1", "RT @bo: Fire & smo…", "7"]),
    "toot": (
        TOOT | {"spoiler_text": "News", "content": '<p>1 &lt; 2<br/><a href="x">#<span>fire</span></a></p><p>Go</p>'},
        ["1", "News\n1 < 2\n#fire\nGo", "ann"],
    ),
    "boost": (TOOT | {"content": "", "reblog": {"content": f"<p>{FULL}</p>", "account": {"acct": "bo"}}}, RETWEET),
    "bluesky": (SKY, [URI, "Fire", "ann"]),
    "bluesky feed": ({"feed": [{"post": SKY}], "cursor": "x"}, [URI, "Fire", "ann"]),
    "jetstream": ({"did": "did:plc:ann", "kind": "commit", "commit": COMMIT}, [URI, "Fire", "did:plc:ann"]),
    "comment": (REDDIT | {"body": "&gt; Fire"}, ["c1", "> Fire", "ann"]),
    "submission": (REDDIT | {"title": "Fire", "selftext": "Big"}, ["c1", "Fire\nBig", "ann"]),
    "emptied submission": (REDDIT | {"title": "Fire", "selftext": "[removed]"}, ["c1", "Fire", "ann"]),
    "titled page": ({"title": "Export", "items": [REDDIT | {"body": "Fire"}]}, ["c1", "Fire", "ann"]),
    "reply in a feed": ({"post": SKY, "reply": {"parent": SKY | {"uri": "other"}}}, [URI, "Fire", "ann"]),
    "youtube search": (
        {"items": [{"id": {"videoId": "v"}, "snippet": {"publishedAt": T, "title": "Fire", "channelTitle": "ann"}}]},
        ["v", "Fire", "ann"],
    ),
    "youtube thread": (
        {"items": [{"id": "t", "snippet": {"videoId": "v", "topLevelComment": {"id": "c", "snippet": COMMENT}}}]},
        ["c", "Fire\nnow", "ann"],
    ),
    "tiktok web": (
        {"item_id": "1", "timestamp_collected": 1, "data": TIKTOK | {"desc": "Fire", "author": {"uniqueId": "ann"}}},
        ["1", "Fire", "ann"],
    ),
    "apify tiktok": (
        TIKTOK | {"text": "Fire", "createTimeISO": T, "authorMeta": {"name": "ann"}},
        ["1", "Fire", "ann"],
    ),
    "apify reddit": (
        {"id": "1", "dataType": "post", "communityName": "r/elm", "createdAt": T, "title": "Fire", "username": "ann"}
        | {"body": ""},
        ["1", "Fire", "ann"],
    ),
    "apify youtube": (
        {"id": "v", "date": T, "title": "Fire", "text": "Subscribe", "channelName": "ann", "viewCount": 3},
        ["v", "Fire", "ann"],
    ),
    "instagram web": (
        {"data": {"code": "c", "taken_at": 1581326400, "caption": {"text": "Fire"}, "user": {"username": "ann"}}},
        ["c", "Fire", "ann"],
    ),
    "content library": (
        {"id": "1", "creation_time": T, "text": "Fire", "post_owner": {"name": "Ann", "username": "ann"}},
        ["1", "Fire", "ann"],
    ),
    "4cat": (
        {"id": 1, "thread_id": 2, "author": "ann", "body": "Fire", "timestamp": "2020-02-10 10:20:00"}
        | {"unix_timestamp": 1581326400},
        ["1", "Fire", "ann"],
    ),
    "bright data": ({"id": 1, "user_posted": "ann", "description": "Fire", "date_posted": T}, ["1", "Fire", "ann"]),
    "weibo-crawler": (
        {"user": {"id": 7}, "weibo": [WEIBO | {"full_created_at": "2020-02-10 17:20:00", "created_at": "2020-02-10"}]},
        ["1", "地震", "安"],
    ),
    "apify x": ({"id": "1", "fullText": "Fire", "createdAt": T, "author": {"userName": "ann"}}, ["1", "Fire", "ann"]),
    "mongo": ({"_id": {"$oid": "f0"}, "Date": {"$date": T}, "Text": "Fire", "user": "ann"}, ["f0", "Fire", "ann"]),
}


def only_post(source):
    (post,) = source.to_dict("records")
    assert post["time"] == pd.Timestamp(T)
    return [post["id"], post["text"], post.get("user")]


@pytest.mark.parametrize(("record", "post"), RECORDS.values(), ids=RECORDS)
def test_each_shape(save, record, post):
    assert only_post(read_posts(save([record]))) == post
    assert only_post(read_posts(save(json.dumps([record], indent=2), "posts.json"))) == post
    assert only_post(load_records([record]).posts) == post


@pytest.mark.parametrize("shape", ["v1.1", "v2 flat", "boost", "bluesky", "content library", "apify tiktok"])
def test_records_that_went_through_pandas(save, tmp_path, shape):
    record, post = RECORDS[shape]
    pd.DataFrame([record]).to_parquet(tmp_path / "posts.parquet")
    for source in (pd.DataFrame([record]), pd.json_normalize([record]), tmp_path / "posts.parquet"):
        assert only_post(read_posts(source)) == post


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<img alt="a > b">Fire<!-- <p>draft</p> --><script>if (a<b) go()</script>', "Fire"),
        ('<b>Fire</b> <3 but > 2 <a href="https://example.org/cut', "Fire <3 but > 2"),
        ("a<b and c>d, without tags", "a<b and c>d, without tags"),
    ],
)
def test_html_is_read_as_a_browser_shows_it(markup, text):
    assert load_records([TOOT | {"content": markup}]).posts["text"].tolist() == [text]


def test_x_archive(save):
    tweets = [{"tweet": {"id_str": "1", "created_at": TWITTER_TIME, "full_text": "a &amp; b"}}]
    save('window.YTD.like.part0 = [{"like": {"tweetId": "5", "fullText": "not mine"}}]', "archive/data/like.js")
    path = save(f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}", "archive/data/tweets.js")
    assert only_post(read_posts(path)) == only_post(read_posts(path.parents[1])) == ["1", "a & b", None]


def test_twarc_csv(save):
    head = "id,referenced_tweets.retweeted.id,retweeted_username,author_id,created_at,text,author.username\n"
    posts = read_posts(save(f"{head}1,2,bo,7,{T},{FULL},ann\n3,,,7,{T},two\\nlines,ann\n"))
    assert posts["text"].tolist() == [RETWEET[1], "two\nlines"]


def test_weibo_search(save):
    full = save("id,bid,用户昵称,微博正文,话题,发布时间\n3501756485200075,z0JH2lOMb,安,地震,x,2020-02-10 17:20\n")
    assert only_post(read_posts(full)) == ["3501756485200075", "地震", "安"]
    (post,) = read_posts(save("id,bid,微博正文\n3501760000000000.0,z0JH2lOMb,地震\n")).itertuples()
    assert (post.id, post.time.timestamp()) == ("3501756485200075", (3501756485200075 >> 22) + 515483463)


def test_notices_and_broken_lines_are_counted_by_cause(save):
    records = [
        V1,
        {"delete": {"status": {"id": 99}}},
        {"limit": {"track": 3}},
        {"did": "d", "commit": COMMIT | {"operation": "delete"}},
        {"did": "d", "commit": {"operation": "create", "collection": "app.bsky.feed.like"}},
        REDDIT | {"body": "[deleted]"},
        SKY,
        {"id": 5, "time": T, "text": "half \ud83d", "score": float("nan")},
    ]
    lines = [*map(json.dumps, records), "", '{"id": 6, "te', '{"a":' * 5000 + "1" + "}" * 5000]
    reading = load_posts(save("\r\n".join(lines), "stream.jsonl"))
    assert reading.posts["text"].tolist() == [RETWEET[1], "half \ufffd", "Fire"]
    causes = {2: "deletion notice", 3: "not a post", 4: "deletion notice", 5: "not a post", 6: "deletion notice"}
    causes |= {10: "broken line", 11: "JSON nested too deeply"}
    assert reading.skipped.values[:, 1:].tolist() == [[line, cause, lines[line - 1]] for line, cause in causes.items()]


def test_lines_are_counted_through_a_long_file(save):
    records = [{"id": i, "time": T, "text": "" if i % 4000 == 1 else "word " * 20} for i in range(9000)]
    skipped = load_posts(save(records)).skipped
    assert skipped["line"].tolist() == [2, 4002, 8002]
    assert [json.loads(content)["id"] for content in skipped["content"]] == [1, 4001, 8001]


def test_a_damaged_array_is_refused_with_its_line(save):
    text = json.dumps([{"id": i, "time": T, "text": "a"} for i in range(3)], indent=1)
    for damaged, line in ((text[:-12], 15), ("// exported\n" + text, 1)):
        with pytest.raises(InputError, match=rf"posts\.json, line {line}: the JSON is damaged or cut off"):
            read_posts(save(damaged, "posts.json"))


def test_a_nested_text_can_be_named(save):
    path = save([{"date": T, "doc": {"words": "Fire"}}])
    assert read_posts(path, columns={"text": "doc.words"})["text"].tolist() == ["Fire"]
    with pytest.raises(InputError, match=r"no text column among 'date', 'doc\.words'"):
        read_posts(path)


@pytest.mark.parametrize("batch", [[], [{"delete": {}}, 7, None, {"other": 1}, {"text": "no time"}]])
def test_a_batch_may_hold_no_posts(batch):
    reading = load_records(batch, name="topic", lines=range(100, 100 + len(batch)))
    assert reading.posts.empty and list(reading.posts) == ["id", "time", "text"]
    assert reading.skipped["line"].tolist() == list(range(100, 100 + len(batch)))


def test_an_atom_feed_and_no_outside_entity(save):
    secret = save("secret", "secret.txt")
    entry = f"""<entry><id>1</id><title>Fire</title><published>{T}</published><author><name>ann</name></author>
        <summary type="html">&lt;p&gt;Big &amp;amp; hot&lt;/p&gt;&file;</summary></entry>"""
    head = f'<?xml version="1.0"?><!DOCTYPE feed [<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    path = save(f'{head}<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>', "feed.xml")
    assert only_post(read_posts(path)) == ["1", "Fire\nBig & hot\n&file;", "ann"]
