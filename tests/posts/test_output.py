import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

import pandas as pd
import pytest

from helpers import InputError, read_posts
from helpers.posts.manifest import MANIFEST
from helpers.posts.output import check_destination, write_results, write_whole

TEXTS = ["=1+1", "@ann hi", "-2 degrees", "+x", "'=quoted", '北京, "🔥"\nnext', "NA"]
POSTS = pd.DataFrame(
    {
        "id": ["-5", "007", "1231600000000000001", "@a", "at://x/y", "b", "c"],
        "time": pd.date_range("2014-06-18 16:20", periods=7, freq="s", tz="UTC", unit="us"),
        "text": TEXTS,
        "event": range(-1, 6),
        "story": 0,
    }
)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_csv_reads_back_and_holds_no_formula(tmp_path):
    write_results(tmp_path, {"posts.csv": POSTS}, command="detect")
    path = tmp_path / "posts.csv"
    assert path.read_bytes().startswith(b'\xef\xbb\xbfid,time,text,event,story\n"-5","2014-06-18T16:20:00Z",')
    back = pd.read_csv(path, dtype={"id": str}, parse_dates=["time"], keep_default_na=False)
    assert back["text"].tolist() == ["'" + text for text in TEXTS[:5]] + TEXTS[5:]
    assert back.drop(columns="text").equals(POSTS.drop(columns="text"))
    assert read_posts(path)[["id", "time", "text"]].equals(POSTS[["id", "time", "text"]])


def test_every_kind_of_column(tmp_path):
    frame = pd.DataFrame(
        {
            "id": ['=HYPERLINK("x")', None],
            "time": pd.to_datetime(["2014-06-18T18:20:00.25+02:00", None]),
            "=word": pd.Categorical(["=a", None]),
            "label": ["-1", None],
            "score": [-0.5, None],
            "flagged": [True, False],
        }
    )
    write_results(tmp_path, {"a.csv": frame, "empty.csv": frame[:0]}, command="detect")
    lines = [
        "id,time,'=word,label,score,flagged",
        """"'=HYPERLINK(""x"")","2014-06-18T16:20:00.250Z","'=a","-1",-0.5,true""",
    ]
    assert (tmp_path / "a.csv").read_text("utf-8-sig").splitlines() == [*lines, ",,,,,false"]
    assert (tmp_path / "empty.csv").read_text("utf-8-sig").splitlines() == lines[:1]


@pytest.mark.parametrize("failing_move", range(7))
def test_a_failure_leaves_the_folder_as_it_was(tmp_path, monkeypatch, failing_move):
    (tmp_path / "mine.txt").write_text("mine")
    write_results(tmp_path, {"a.txt": "old", "b.txt": "old", "stale.txt": "old"}, command="detect")
    before, replace, moves = contents(tmp_path), Path.replace, iter(range(99))

    def flaky(source, target):
        if next(moves) == failing_move:
            raise PermissionError("held open")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(PermissionError):
        write_results(tmp_path, {"a.txt": "new", "b.txt": "new"}, command="detect")
    assert contents(tmp_path) == before
    write_results(tmp_path, {"a.txt": "new", "b.txt": "new"}, command="detect")
    assert contents(tmp_path) == {"a.txt": b"new", "b.txt": b"new", "mine.txt": b"mine", MANIFEST: ANY}


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_process_that_is_terminated_while_it_writes_leaves_whole_results_and_nothing_else(tmp_path, name):
    code = f"""
import signal, sys
from helpers.posts import output
signal.signal(signal.{name}, signal.SIG_DFL)
write = output.write_content
output.write_content = lambda *given: (write(*given), signal.raise_signal(signal.{name}))
output.write_results(sys.argv[1], {{"a.txt": "a", "b.txt": "b"}}, command="detect")
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == -getattr(signal, name)
    assert contents(tmp_path) == {"a.txt": b"a", "b.txt": b"b", MANIFEST: ANY}


def test_an_input_is_never_overwritten(tmp_path):
    source = tmp_path / "in" / "posts.csv"
    write_whole(source, b"precious")
    (tmp_path / "link").symlink_to(source.parent)
    for out, given in [(source.parent, source), (tmp_path / "link", source), (source.parent, tmp_path)]:
        with pytest.raises(InputError, match="is an input"):
            write_results(out, {"events.csv": "a", "posts.csv": "b"}, command="detect", inputs=[given])
    assert contents(source.parent) == {"posts.csv": b"precious"}


def test_impossible_destinations(tmp_path):
    write_whole(tmp_path / "out" / "file", "a")
    with pytest.raises(InputError, match="is a file"):
        check_destination(tmp_path / "out" / "file" / "below", ["a"], command="detect")
    with pytest.raises(InputError, match="is a folder"):
        check_destination(tmp_path, ["out"], command="detect")


@pytest.mark.parametrize("out", ["results", "."])
def test_results_inside_the_input_folder_are_not_read_as_posts(tmp_path, out):
    write_whole(tmp_path / "tweets.csv", POSTS)
    other = POSTS.assign(text="a result")
    for _ in range(2):
        assert read_posts(tmp_path)["text"].tolist() == TEXTS
        names = ["posts.csv", "events.csv", "stories.csv", "links.csv", "skipped.csv", "report.html"]
        write_results(tmp_path / out, dict.fromkeys(names, other), command="detect", inputs=[tmp_path])
