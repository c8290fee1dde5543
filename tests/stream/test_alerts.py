"""Alerts, and the live page, on an invented match."""

import json
import re
import threading
from http.client import HTTPConnection

import numpy as np
import pandas as pd
import pytest

from helpers import StreamDetector
from helpers.cli import main
from helpers.report.server import PageServer
from helpers.stream import run
from helpers.stream.sinks.alerts import AlertFile
from helpers.stream.watch import current_view

KICK_OFF = pd.Timestamp("2024-05-01 12:00", tz="UTC")
GOALS = {20: "Okafor", 32: "Lindqvist", 44: "Okafor"}
SPAM = 26


@pytest.fixture(scope="module")
def match():
    """Fifty minutes of chatter, three goals of which two are worded alike, and a burst of one template."""
    random = np.random.default_rng(0)
    words = [
        "".join(random.choice(list("bdfgklmnprstvz"), 3)) + "".join(random.choice(list("aeiou"), 2)) + "x"
        for _ in range(2000)
    ]
    rows = [(random.uniform(0, 50), " ".join(random.choice(words, 6)), f"fan{n}") for n in range(1000)]
    for minute, scorer in GOALS.items():
        for n in range(90):
            told = random.permutation(
                [scorer, *random.choice(["goal", "scores", "header", "corner"], 2, replace=False)]
            )
            rows.append((minute + random.exponential(0.7), " ".join([*told, *random.choice(words, 2)]), f"fan{n}"))
    advert = "Win a brand new tablet today, claim your free prize voucher at our shop"
    rows += [(SPAM + random.uniform(), f"{random.choice(words)} {advert}", f"bot{n % 3}") for n in range(150)]
    minutes, texts, users = zip(*rows, strict=True)
    times = KICK_OFF + pd.to_timedelta(minutes, "min").round("s")
    return pd.DataFrame({"id": [f"p{n}" for n in range(len(rows))], "time": times, "text": texts, "user": users})


@pytest.fixture(scope="module")
def streamed(match, tmp_path_factory):
    """A detector that has streamed the match, the bytes of its alerts, and those that `each` got."""
    folder, told = tmp_path_factory.mktemp("match"), []
    options = {"slice": "1min", "alerts": folder / "alerts", "each": lambda report: told.extend(report.alerts)}
    return StreamDetector(store=folder / "store", **options).fit(match), (folder / "alerts").read_bytes(), told


def test_each_goal_has_one_alert_in_time_and_spam_has_none(streamed):
    stream, lines, told = streamed
    assert list(map(json.loads, lines.splitlines())) == told and len(told) == len(GOALS)
    for alert, (minute, scorer) in zip(told, GOALS.items(), strict=True):
        assert alert.keys() >= {"time", "event", "story", "title", "keywords", "posts", "strength"}
        assert alert["slice"] - 1 in (minute, minute + 1) and scorer.lower() in alert["keywords"]
    assert len({stream.resolve(alert["event"]) for alert in told}) == len(GOALS)
    assert stream.snapshot().heartbeat["flagged"][SPAM]


@pytest.mark.parametrize(
    ("first", "last", "count", "words"),
    [
        pytest.param(19, 20, 6, "Okafor substitute", id="a weak flag before it"),
        pytest.param(0, 25, 2000, "Okafor goal scores prize giveaway", id="a steady advert"),
        pytest.param(24, 25, 200, "Okafor goal scores", id="an echo"),
    ],
)
def test_talk_that_shares_its_words_does_not_change_a_goals_one_alert(first, last, count, words, match, tmp_path):
    random, minutes = np.random.default_rng(0), np.linspace(first, last, count, endpoint=False)
    chatter = " ".join(match["text"][:1000]).split()
    texts = [" ".join(random.permutation([*words.split(), *random.choice(chatter, 8)])) for _ in range(count)]
    more = pd.DataFrame({"time": KICK_OFF + pd.to_timedelta(minutes, "min").round("s"), "text": texts})
    posts = pd.concat([match[match["time"] < KICK_OFF + pd.Timedelta("25min")], more])
    StreamDetector(store=tmp_path, slice="1min", alerts=tmp_path / "alerts").fit(posts)
    (alert,) = map(json.loads, (tmp_path / "alerts").read_text().splitlines())
    assert alert["slice"] == 21 and "prize" not in alert["keywords"]


def test_a_kill_at_any_moment_neither_loses_an_alert_nor_doubles_one(match, streamed, tmp_path, monkeypatch):
    examine, append, mark = run.raise_alerts, AlertFile._append, run.mark_delivered
    due = ["examine", "torn", "mark"]

    def kill(moment):
        if due[:1] == [moment]:
            del due[0]
            raise KeyboardInterrupt

    def torn(self, lines):
        append(self, lines[:30])
        if lines:
            kill("torn")
        append(self, lines[30:])

    monkeypatch.setattr(
        run, "raise_alerts", lambda store, *rest: (store.get("done") == 21 and kill("examine"), examine(store, *rest))
    )
    monkeypatch.setattr(AlertFile, "_append", torn)
    monkeypatch.setattr(run, "mark_delivered", lambda *arguments: (kill("mark"), mark(*arguments)))
    options = {"store": tmp_path / "store", "slice": "1min", "alerts": tmp_path / "alerts"}
    for _ in range(len(due)):
        with pytest.raises(KeyboardInterrupt):
            StreamDetector(**options).fit(match)
    StreamDetector(**options).fit(match)
    assert (tmp_path / "alerts").read_bytes() == streamed[1]


def test_standard_output_holds_the_alerts_alone(match, tmp_path, capsys):
    match[match["time"] < KICK_OFF + pd.Timedelta("22min")].to_csv(file := tmp_path / "posts.csv", index=False)
    assert main(["stream", str(file), "--store", str(tmp_path / "store"), "--slice", "1min", "--alerts", "-"]) == 0
    (line,) = capsys.readouterr().out.splitlines()
    assert "Okafor" in json.loads(line)["title"]


def test_the_live_view_puts_what_is_rising_first(match, tmp_path):
    stream = StreamDetector(store=tmp_path, slice="1min").partial_fit(match[:1].assign(time=KICK_OFF))
    assert current_view(tmp_path).detection is None
    rising = match["text"].str.contains("Lindqvist") & (match.index % 4 == 0)  # far smaller than the first goal
    stream.fit(
        match[(rising | ~match["text"].str.contains("Lindqvist")) & (match["time"] < KICK_OFF + pd.Timedelta("34min"))][
            1:
        ]
    )
    assert "okafor" in stream.snapshot().detection.events["keywords"][0]
    detection, notes = current_view(tmp_path)
    assert "lindqvist" in detection.events["keywords"][0] and "lindqvist" in notes[0]


def get(port, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", path, headers=headers)
        answer = connection.getresponse()
        return answer.status, answer.getheader("ETag"), answer.read()
    finally:
        connection.close()


def test_the_server_answers_to_its_own_name_alone_and_renders_only_after_a_change():
    versions, pages = [1], iter(["one", "two"])
    with PageServer(0, lambda: versions[-1], lambda: next(pages)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host, port = server.socket.getsockname()
        status, tag, page = get(port)
        assert (host, status, page) == ("127.0.0.1", 200, b"one")
        assert get(port, **{"If-None-Match": tag})[0] == 304
        assert get(port, Host=f"localhost.example.org:{port}")[0] == 403 and get(port, "/stream.sqlite")[0] == 404
        versions.append(2)
        assert get(port, **{"If-None-Match": tag})[::2] == (200, b"two")
        server.shutdown()


def test_watch_serves_the_store_and_follows_it(posts, start, tmp_path):
    stream = StreamDetector(store=tmp_path).fit(posts[:100])
    port = int(re.search(rb"127.0.0.1:(\d+)", start("watch", "--store", tmp_path).stdout.readline())[1])
    assert b"100 of 100 posts" in get(port)[2]
    stream.forget(ids=posts["id"][0])
    assert b"99 of 99 posts" in get(port)[2]
