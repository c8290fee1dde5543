"""Kills, a full disk, a second writer, and stores that cannot be written."""

import os
import shutil
import signal

import pandas as pd
import pytest

from helpers import InputError, StreamDetector
from helpers.cli import main
from helpers.stream.store import connection
from helpers.stream.store.connection import FILE, writing
from helpers.stream.store.database import StreamStore

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
# So that a file of eight short slices takes many transactions, as a long one does.
SLOWLY = "from helpers.stream import engine; engine.BLOCK_SLICES = 1"


@posix
def test_after_repeated_kills_the_export_is_that_of_an_unbroken_run(
    file, unbroken, exported, start, wait_for, tmp_path
):
    # From within, at a moment known to lie inside a transaction, and then from outside at any moment.
    suicide = """
import os, sqlite3, itertools
connect, count = sqlite3.connect, itertools.count()
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(lambda sql: sql.startswith("INSERT INTO instances") and next(count) and os.kill(os.getpid(), 9))
    return db
sqlite3.connect = traced"""  # noqa: E501
    assert start("stream", file, "--store", tmp_path, before=f"pass{suicide}").wait() == -signal.SIGKILL
    process = start("stream", file, "--store", tmp_path, before=SLOWLY)
    wait_for(tmp_path, "SELECT count(*) FROM rankings", 4)
    process.kill()
    process.wait()
    for _ in range(2):  # the second time there is nothing left to do
        assert main(["stream", str(file), "--store", str(tmp_path)]) == 0
        assert exported(tmp_path) == exported(unbroken.store)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_failure_at_any_write_loses_nothing(method, posts, exported, tmp_path, monkeypatch):
    StreamDetector(store=tmp_path / "unbroken", method=method).fit(posts[:90])
    left = [0]

    def failing(write):
        def wrapped(*arguments):
            write(*arguments)
            left[0] -= 1
            if left[0] == 0:
                raise KeyboardInterrupt

        return wrapped

    monkeypatch.setattr(StreamStore, "put", failing(StreamStore.put))
    monkeypatch.setattr(StreamStore, "write", failing(StreamStore.write))
    for writes in range(1, 200, 3):
        left[0] = writes
        try:
            StreamDetector(store=tmp_path / "broken", method=method).fit(posts[:90])
            break
        except KeyboardInterrupt:
            continue
    assert writes > 15 and exported(tmp_path / "broken") == exported(tmp_path / "unbroken")


@posix
def test_a_full_disk_stops_the_stream_with_one_line_and_it_goes_on_later(file, unbroken, exported, start, tmp_path):
    limit = f"{SLOWLY}; import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))"
    process = start("stream", file, "--store", tmp_path, before=limit)
    errors = process.communicate()[1].decode()
    assert process.returncode == 1 and "Traceback" not in errors
    assert "what was stored is safe" in errors.splitlines()[-1]
    assert 0 < StreamDetector(store=tmp_path).posts()["event"].count() < 480
    StreamDetector(store=tmp_path).fit(file)
    assert exported(tmp_path) == exported(unbroken.store)


def test_a_second_writer_is_refused_and_a_reader_is_not(posts, tmp_path):
    stream = StreamDetector(store=tmp_path).fit(posts[:5])
    with writing(tmp_path) as store, store.transaction():
        store.db.execute("DELETE FROM posts")
        with pytest.raises(InputError, match="another stream is writing"):
            stream.fit(posts[5:10])
        assert len(stream.snapshot().posts) == 5


def test_a_folder_that_gains_a_file_streams_only_that_one(file, unbroken, posts, tmp_path):
    shutil.copytree(unbroken.store, tmp_path / "store")
    (folder := tmp_path / "in").mkdir()
    shutil.copy(file, folder / "renamed.csv")
    (folder / "notes.txt").write_text("where,what\nhere,nothing\n")
    later = posts[:3].assign(id=["x", "y", "z"], time=posts["time"][:3] + pd.Timedelta("1D"))
    later.to_csv(folder / "later.csv", index=False)
    for _ in range(2):
        result = StreamDetector(store=tmp_path / "store").fit(folder).snapshot()
        assert (len(result.posts), len(result.skipped), result.slices["repeated"].sum()) == (483, 3, 1)


def test_a_replay_does_not_go_on_under_other_reading_options(posts, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    posts.assign(time=posts["time"].dt.tz_localize(None)).to_csv(file := tmp_path / "posts.csv", index=False)
    with pytest.raises(KeyboardInterrupt):
        StreamDetector(store=tmp_path / "store", each=interrupt).fit(file)
    with pytest.raises(InputError, match="read differently before"):
        StreamDetector(store=tmp_path / "store").fit(file, timezone="Asia/Tokyo")


def test_a_file_is_not_taken_for_known_under_a_corrected_timezone(posts, tmp_path):
    posts[:20].assign(time=posts["time"].dt.tz_localize(None)).to_csv(file := tmp_path / "posts.csv", index=False)
    stream = StreamDetector(store=tmp_path / "store").fit(file, until=posts["time"][10])
    with pytest.raises(InputError, match="name a new --store"):
        stream.fit(file, timezone="Asia/Tokyo")
    assert len(stream.fit(file).fit(file, timezone="UTC").posts()) == 20


@pytest.mark.parametrize("killed", [False, True])
def test_a_store_that_cannot_be_written_is_searched_and_exported(killed, posts, tmp_path, monkeypatch):
    stream = StreamDetector(store=tmp_path / "store").fit(posts[:5])
    with writing(stream.store) as store:
        store.db.execute("UPDATE posts SET id = 'latest' WHERE seq = 1")
        if not killed:
            store.db.execute("PRAGMA wal_checkpoint")
        left = ["*-shm"] if killed else ["*-shm", "*-wal"]
        shutil.copytree(stream.store, folder := tmp_path / "copy", ignore=shutil.ignore_patterns(*left))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(connection.os, "access", lambda *_: False)  # permissions alone would not stop root
    copy = StreamDetector(store=folder)
    assert copy.search(posts["text"][0])["id"].tolist()[-1] == copy.snapshot().posts["id"][0] == "latest"
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_other_formats_and_other_files_are_refused(posts, tmp_path):
    stream = StreamDetector(store=tmp_path).fit(posts[:5])
    with writing(tmp_path) as store:
        store.db.execute("PRAGMA user_version = 3")
    for use in (stream.flush, stream.snapshot):
        with pytest.raises(InputError, match="it has format 3"):
            use()
    (tmp_path / FILE).write_text("my notes\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        stream.flush()
    assert (tmp_path / FILE).read_text() == "my notes\n" * 100
