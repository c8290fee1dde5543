"""Standard input: odd records, wrong dates, and reading while a slice is clustered."""

import json
import os
import signal
import threading
from pathlib import Path

import pandas as pd
import pytest

from helpers import InputError, StreamDetector, read_posts
from helpers.stream.sources import pipe

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, and select on a pipe")
POSTS, DONE = "SELECT count(*) FROM posts", "SELECT count(*) FROM rankings"
CASES = Path(__file__).with_name("cases")


def test_a_pipe_gives_what_the_file_gives(lines, unbroken, piped, tmp_path):
    pd.testing.assert_frame_equal(piped(tmp_path, b"".join(lines)).posts(), unbroken.posts())


def test_how_reads_are_batched_changes_nothing(piped, tmp_path, monkeypatch, exported):
    twin, first = (
        {"time": "2024-05-01T12:00Z", "text": "Goal!"},
        {"id": 7, "time": "2024-05-01T12:05Z", "text": "Zebra"},
    )
    late, other = {**first, "id": 8, "time": "2024-05-01T09:00Z"}, {**first, "text": "Zebu"}
    records = [twin, twin, first, late, twin, first, other, other, {**first, "id": 9, "time": "2024-05-01T13:00Z"}]
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    whole = piped(tmp_path / "whole", data).snapshot()
    assert whole.slices[["posts", "late", "repeated"]].to_numpy().tolist() == [[6, 1, 2], [1, 0, 0]]
    in_a_file = read_posts(pd.DataFrame([twin] * 3))
    assert set(read_posts(pd.DataFrame([first, other]))["id"]) < set(whole.posts["id"])  # one id, and two posts
    assert whole.posts["id"][whole.posts["text"] == "Goal!"].tolist() == in_a_file["id"].tolist()

    read = os.read
    monkeypatch.setattr(pipe, "MOST_BYTES", 1)
    monkeypatch.setattr(pipe.os, "read", lambda descriptor, _: read(descriptor, 37))
    assert exported(piped(tmp_path / "bits", data).store) == exported(tmp_path / "whole")
    assert len(piped(tmp_path / "bits", data).posts()) == 7  # piped in again, all are repeats


def test_bad_lines_are_listed_and_odd_ones_are_read(piped, tmp_path):
    post = '{"id": "%s", "time": "2024-05-01T12:00Z", "text": "%s", "x": NaN}'
    odd = [post % pair for pair in [("a", r"half \ud83d emoji"), (r"b\u0000c", r"nul \u0000 inside"), ("d", "tab\t")]]
    data = "\ufeff" + "\r\n".join([*odd, "", "{broken", '{"a":' * 5000, '{"id": 5}', odd[1]])
    for _ in range(2):
        result = piped(tmp_path, data.encode()).snapshot()
        assert len(result.posts) == 3
    assert result.skipped["line"].tolist()[:3] == [5, 6, 7]


def test_every_line_that_is_not_blank_is_a_post_or_is_listed(lines, piped, tmp_path):
    odd = ["[[[[", "]", ",", "[]", "[[]]", "{}", "null", "7", '""', "[1, 2]", '{"data": []}']
    result = piped(tmp_path, lines[0] + "\n".join(odd).encode()).snapshot()
    assert len(result.posts) == 1 and set(result.skipped["line"]) == set(range(2, len(odd) + 2))
    assert result.skipped["content"][0] == "[[[["


def test_input_that_holds_no_post_is_an_error_and_is_kept(piped, tmp_path):
    with pytest.raises(InputError, match="one JSON object a line"):
        piped(tmp_path, b"time,text\n2024-05-01,hello\n")
    with pytest.raises(InputError, match="held no post"):
        piped(tmp_path, b'{"time": "01/02/2024 10:00", "text": "when?"}')
    assert len(StreamDetector(store=tmp_path).snapshot().skipped) == 3


@posix
def test_a_quiet_pipe_is_stored_at_once_and_can_be_searched_and_exported(lines, start, wait_for, tmp_path):
    process, stream = start("stream", "-", "--store", tmp_path), StreamDetector(store=tmp_path)
    process.stdin.write(b"".join(lines[:3]) + lines[3].rstrip())
    wait_for(tmp_path, POSTS, 4)
    stream.snapshot().write(tmp_path / "out")
    written = pd.read_csv(tmp_path / "out" / "posts.csv")
    assert len(written) == 4 and written["event"].isna().all() and pd.read_csv(tmp_path / "out" / "events.csv").empty
    assert written["id"][0] in stream.search(written["text"][0])["id"].tolist()
    with pytest.raises(InputError, match="another stream"):
        stream.flush()
    process.kill()
    process.wait()
    assert stream.flush().posts()["event"].count() == 4


@posix
def test_a_slice_closes_by_the_wall_clock_and_a_signal_stops_cleanly(lines, start, wait_for, tmp_path):
    process = start("stream", "-", "--store", tmp_path, "--slice", "1s")
    process.stdin.write(lines[0])
    wait_for(tmp_path, DONE, 1)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 130 and b"Slice 1 from" in process.stderr.read()


def test_an_odd_date_costs_no_post(piped, tmp_path):
    posts = piped(tmp_path, (CASES / "odd_date.jsonl").read_bytes()).posts()
    assert len(posts) == 101 and posts["event"].notna().all() and (posts["time"].dt.year == 2024).all()


def test_dates_in_the_future_move_no_clock(piped, tmp_path):
    from_a_pipe = piped(tmp_path / "pipe", (CASES / "future_dates.jsonl").read_bytes())
    for stream in (from_a_pipe, StreamDetector(store=tmp_path / "file").fit(CASES / "future_dates.jsonl")):
        slices = stream.snapshot().slices
        assert (len(slices), slices["posts"].sum(), slices["late"].sum()) == (9, 900, 0)


def test_a_line_that_never_ends_is_dropped_and_not_kept_in_memory(lines, piped, tmp_path, monkeypatch):
    monkeypatch.setattr(pipe, "MOST_RECORD_BYTES", 1000)
    monkeypatch.setattr(pipe, "MOST_BYTES", 1)
    read, kept = pipe.Pipe.read, []
    monkeypatch.setattr(pipe.Pipe, "read", lambda self: kept.append(len(self.rest)) or read(self))
    result = piped(tmp_path, lines[0] + b"x" * 3_000_000 + b"\n" + b"y" * 1001 + b"\n" + lines[1]).snapshot()
    assert len(result.posts) == 2 and len(kept) > 2 and max(kept) <= 1000
    assert result.skipped[["line", "cause"]].to_numpy().tolist() == [[2, pipe.TOO_LONG], [3, pipe.TOO_LONG]]


@posix
def test_posts_are_stored_while_a_slice_is_clustered(lines, wait_for, tmp_path):
    reading, writing = os.pipe()
    stored_meanwhile = threading.Event()

    def each(report):
        if report.slice == 1:
            os.write(writing, b"".join(lines[120:150]))
            wait_for(tmp_path, POSTS, 150)
            stored_meanwhile.set()
            os.close(writing)

    os.write(writing, b"".join(lines[:120]))
    with os.fdopen(reading, "rb") as feed:
        StreamDetector(store=tmp_path, each=each).follow(feed)
    assert stored_meanwhile.is_set()
