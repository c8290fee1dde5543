"""Deletion notices and `eventbook forget`."""

import json
import os
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from helpers import StreamDetector, read_posts
from helpers.cli import main
from helpers.stream import engine
from helpers.stream.store.connection import FILE
from helpers.stream.store.words import word_codes

DELETION = Path(__file__).with_name("cases") / "deletion.jsonl"


def holding(folder, *words):
    """The files that hold one of the words."""
    contents = {path.name: path.read_bytes().lower() for path in folder.iterdir()}
    return [name for name, content in contents.items() if any(word.encode() in content for word in words)]


@pytest.mark.parametrize("way", ["at once", "later", "file", "before"])
def test_a_deletion_notice_takes_the_post_out_of_everything(way, piped, exported, tmp_path):
    store, lines = tmp_path / "store", DELETION.read_bytes().splitlines(keepends=True)
    if way == "file":
        stream = StreamDetector(store=store).fit(DELETION)
    else:
        for part in {"at once": [lines], "later": [lines[:2], lines[2:]], "before": [lines[1:], lines[:1]]}[way]:
            stream = piped(store, b"".join(part))
    assert not holding(store, "secretaddress") and stream.search("secretaddress").empty
    assert stream.posts()["text"].tolist() == read_posts(DELETION)["text"].tolist() == ["Dam breaks near Oakford"]
    assert not any(b"secretaddress" in content for content in exported(store).values())


@pytest.mark.parametrize("method", ["default", "paper"])
def test_forgotten_posts_leave_no_word_and_do_not_come_back(method, posts, exported, tmp_path, capsys):
    secret = posts.index % 9 == 0
    words = pd.Series([f"Zyxqu{n} zyxburst {'zyxlong ' * (n % 4) ** 6}" for n in posts.index])
    posts = posts.assign(text=posts["text"].mask(secret, words), user=posts["user"].mask(secret, "Zyxuser"))
    stream = StreamDetector(store=tmp_path, method=method).fit(pd.concat([posts[:300], posts[:20]]))
    assert holding(tmp_path, "zyxburst")
    assert main(["forget", "--store", str(tmp_path), "--user", "@zyxUSER", "--id", posts["id"][333]]) == 0
    assert "Erased 34 posts" in capsys.readouterr().out
    assert not holding(tmp_path, "zyx", word_codes("zyxburst")[1:])
    whole = re.compile(
        rb"zyx(qu|burst|long|user)", re.IGNORECASE
    )  # the report's base64 holds any three letters by chance
    assert not any(map(whole.search, exported(tmp_path).values()))

    found = stream.fit(posts[:334]).posts()
    assert found["id"].tolist() == [*posts["id"][:300][~secret[:300]], *posts["id"][300:333]]
    assert stream.snapshot().skipped["cause"].eq("deleted post").sum() == 35
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.execute("INSERT INTO words (words) VALUES ('integrity-check')")


def test_a_copy_stands_in_for_an_erased_original(tmp_path):
    texts = ["Dam breaks near Elm", "RT @ana: Dam breaks near Elm", "Elm dam breaks again"]
    posts = pd.DataFrame({"id": list("abc"), "time": pd.date_range("2024-05-01", periods=3, freq="h"), "text": texts})
    assert StreamDetector(store=tmp_path).fit(posts[:2]).forget(ids="a") == 1
    assert StreamDetector(store=tmp_path).fit(posts[2:]).posts()["event"].tolist() == [1, 1]


def test_a_post_that_is_erased_while_it_is_clustered_leaves_no_keyword(posts, tmp_path, monkeypatch):
    stream, save = StreamDetector(store=tmp_path), engine.Engine._save
    monkeypatch.setattr(engine.Engine, "_save", lambda *arguments: (stream.forget(ids="x"), save(*arguments)))
    stream.fit(pd.concat([posts[:2], posts[:1].assign(id="x", text="Zyxqu")])).fit(posts[2:100])
    assert len(stream.posts()) == 100 and not holding(tmp_path, "zyxqu")
    assert len(StreamDetector(store=tmp_path).fit(posts[100:150]).posts()) == 150


@pytest.mark.skipif(os.name != "posix", reason="needs select on a pipe")
def test_a_running_stream_erases_within_moments_and_can_be_told_to_forget(start, wait_for, tmp_path):
    process, (secret, _, notice) = start("stream", "-", "--store", tmp_path), DELETION.read_bytes().splitlines(True)
    process.stdin.write(secret + json.dumps({"id": "b", "time": "2024-05-01T12:00Z", "text": "Zyxqu"}).encode() + b"\n")
    wait_for(tmp_path, "SELECT count(*) FROM posts", 2)
    assert holding(tmp_path, "secretaddress")
    process.stdin.write(notice)
    assert any(time.sleep(0.05) or not holding(tmp_path, "secretaddress") for _ in range(600))
    assert StreamDetector(store=tmp_path).forget(ids="b") == 1 and not holding(tmp_path, "zyxqu")
    process.stdin.close()
    assert process.wait() == 0
