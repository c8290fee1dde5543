"""`eventbook stream`, `export` and `search`."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from helpers import StreamDetector
from helpers.cli import main
from helpers.posts.files import list_folder
from helpers.stream.export import FILES

TEXTS = {
    "zh": "四川木里县发生森林火灾，消防员出动",
    "quote": 'She said "NEAR the dam" AND left: C++ (x*y) -minus ^up 100%',
    "emoji": "Flood🥺 at the café, ＦＵＬＬ width #Elm @ana",
    "escape\x1b[2J": "=cmd|calc \x1b]0;title\x07\x9b31m alarm\nsecond\tline \u202e",
    "hindi": "दिल्ली में बाढ़",
    "vowels": "काम ที่ดิน",
}


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    posts = pd.DataFrame({"id": list(TEXTS), "time": "2024-05-01 12:00", "text": list(TEXTS.values())})
    return StreamDetector(store=tmp_path_factory.mktemp("search")).fit(posts)


@pytest.mark.parametrize(
    ("words", "found"),
    {
        "火灾": "zh", "木里县 消防": "zh", "森林火灾，消防员": "zh", "灾火": "",
        '"near': "quote", "AND": "quote", "dam OR flood": "", "c++": "quote", "(x*y)": "quote", "-minus": "quote",
        "text:dam": "", "da*": "", "%": "quote", '"': "quote", "' OR 1=1 --": "", "\0 dam \udcff": "",
        "flood": "emoji", "🥺": "emoji", "cafe full": "emoji", "#elm @ANA": "emoji", "बाढ़": "hindi",
        "काम": "vowels", "कम": "", "कौम": "", "ดิน": "vowels", "ดัน": "",
    }.items(),
    ids=ascii,
)  # fmt: skip
def test_search_takes_any_text_as_text(stream, words, found):
    assert stream.search(words)["id"].tolist() == found.split()


def test_a_post_cannot_command_the_terminal(stream, capsys):
    assert main(["search", "--store", str(stream.store), "alarm"]) == 0
    _, line = capsys.readouterr().out.splitlines()
    assert len(cells := line.split("\t")) == 5 and all(map(str.isprintable, cells))


def test_a_reader_that_has_left_is_no_error_to_report(stream):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "helpers", "search", "--store", stream.store, "alarm"]
    with os.fdopen(writing, "w") as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (141, b"")


def test_stream_then_export(file, posts, tmp_path, capsys):
    store, out = str(tmp_path / "store"), tmp_path / "out"
    assert main(["stream", str(file), "--store", store, "--slice", "2h"]) == 0
    assert capsys.readouterr().err.count("Slice ") == 2
    later = posts[:1].assign(id="later", time=posts["time"].max() + pd.Timedelta("1D"))
    StreamDetector(store=store).partial_fit(later)
    assert main(["export", "--store", store, "--out", str(out)]) == 0
    assert {path.name for path in out.glob("*.*") if path.name[0] != "."} == set(FILES) and list_folder(out) == []

    written, events = pd.read_csv(out / "posts.csv"), pd.read_csv(out / "events.csv")
    assert written.columns.tolist()[:5] == ["id", "time", "text", "event", "story"]
    assert written["id"].tolist() == [*posts["id"], "later"] and written["event"].isna().sum() == 1
    assert events.set_index("event")["posts"].to_dict() == written["event"].value_counts().to_dict()
    assert sorted(pd.read_csv(out / "skipped.csv")["cause"]) == ["repeated post", "unreadable time"]
    assert pd.read_csv(out / "slices.csv")[["posts", "late", "repeated"]].sum().tolist() == [481, 0, 1]


def test_faults_take_one_line(file, unbroken, tmp_path, capsys):
    store, file, done = str(tmp_path / "store"), str(file), str(unbroken.store)
    for arguments, cause in [
        (["stream", "absent.csv", "--store", store], "absent.csv"),
        (["stream", "-", file, "--store", store], "must be the only one"),
        (["stream", file, "--store", store, "--min-points", "2"], "--min-points 1"),
        (["stream", "-", "--store", store, "--timezone", "Mars"], "Mars"),
        (["stream", "-", "--store", file], "a store is a folder"),
        (["stream", "-", "--store", done, "--event-horizon", "1d"], "--event-horizon 7d"),
        (["export", "--store", store, "--out", store], "no stream store here"),
        (["export", "--store", done, "--out", file.removesuffix("posts.csv")], "will not replace this file"),
        (["search", "--store", done, " "], "at least one word"),
        (["stream", "gopher://ana:secret@x", "--store", store], "gopher://: a live source is"),
        (["forget", "--store", done], "at least one id or user"),
        (["watch", "--store", store], "no stream store here"),
    ]:
        assert main(arguments) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert not list(tmp_path.iterdir())
