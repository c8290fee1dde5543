"""Stores that release 0.1.0 made."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from helpers import StreamDetector, read_posts
from helpers.stream.store import migration
from helpers.stream.store.connection import FILE, reading

RELEASED = Path(__file__).with_name("released")


def released(method, folder):
    folder.mkdir(exist_ok=True)
    (folder / FILE).write_bytes(lzma.decompress((RELEASED / method / f"{FILE}.xz").read_bytes()))
    return StreamDetector(store=folder)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_released_store_is_read_unchanged_and_then_goes_on_with_its_ids(method, tmp_path):
    stream, posts = released(method, tmp_path / "store"), read_posts(RELEASED / "input.csv")
    before = (stream.store / FILE).read_bytes()
    stream.snapshot().write(tmp_path / "out")
    assert (stream.store / FILE).read_bytes() == before
    for name in ("posts", "merged", "slices", "keywords"):
        then = pd.read_csv(RELEASED / method / f"{name}.csv")
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / f"{name}.csv")[then.columns], then)

    old = stream.posts().dropna(subset="event")
    copy = posts[:1].assign(id="copy", time=posts["time"].max())
    now = stream.fit(pd.concat([posts[109:], copy])).posts().set_index("id")
    assert len(now) == len(posts) + 1 and now["event"].notna().all()
    for kind in ("event", "story"):
        assert [stream.resolve(id_, kind) for id_ in old[kind]] == now.loc[old["id"], kind].tolist()
    assert now["event"]["copy"] == now["event"][posts["id"][0]]
    assert now["story"][posts["id"][110:]].isin(now["story"][old["id"]]).any()
    assert posts["id"][3] in stream.search(posts["text"][3])["id"].tolist()
    assert stream.snapshot().slices["repeated"].sum() == 2


def test_a_migration_that_fails_leaves_the_store_as_it_was(tmp_path, monkeypatch):
    stream = released("default", tmp_path)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(migration, "_convert_state", lambda *_: 1 / 0)
        stream.flush()
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        assert db.execute("SELECT count(text), user_version FROM posts, pragma_user_version").fetchone() == (110, 1)
    assert stream.flush().posts()["event"].count() == 110


def test_a_post_is_forgotten_with_the_repeat_that_format_1_kept_of_it(tmp_path):
    stream, post = released("default", tmp_path), read_posts(RELEASED / "input.csv").iloc[30]
    (repeat,) = stream.snapshot().skipped["content"]
    assert post["text"] in repeat and stream.forget(ids=post["id"]) == 1
    assert not any(repeat.encode() in path.read_bytes() for path in tmp_path.iterdir())
    assert stream.snapshot().skipped["content"].tolist() == [""]


def test_copies_and_keywords_of_a_released_store_are_still_known(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.executescript((RELEASED / "format_1.sql").read_text(encoding="utf-8"))
    stream = StreamDetector(store=tmp_path)
    assert stream.snapshot().posts["event"].tolist() == [1, 2, pd.NA]
    assert stream.search("dam")["id"].tolist() == ["c", "a"]
    texts = ["RT @ana: Dam breaks", "Cake prices rise"]
    found = stream.fit(pd.DataFrame({"id": ["d", "e"], "time": "2024-05-01 14:00", "text": texts})).posts()
    assert found["event"].tolist() == [1, 2, 1, 1, 2]
    with reading(tmp_path) as store:
        assert store.value("SELECT instance FROM posts WHERE id = 'd'") == 1
