"""`why` names the stage that joined or parted two posts, and its numbers are true."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from helpers import EventDetector
from helpers.datasets import simulate, simulate_live
from helpers.events.catalogue import shipped_model
from helpers.events.default.happenings import Happenings


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(simulate(800).posts)


def two_of(posts, column):
    """The ids of two posts that differ in this column."""
    return posts.drop_duplicates(column)["id"].iloc[:2]


def test_in_one_thread(result):
    verdict = result.why(*two_of(result.posts_of(1).query("thread == 1"), "text")).verdict
    assert "in one thread" in verdict or "copy" in verdict


def test_in_one_event_by_the_fold():
    eager = replace(shipped_model(), fold=Happenings(timing=0.2, widest=1, flood=1))
    live = EventDetector(model=eager).detect(simulate_live(3000).posts)
    folded = live.posts_of(live.events.query("threads > 1")["event"].iloc[0])
    assert re.search("Their threads are two.*tell one happening", live.why(*two_of(folded, "thread")).verdict)


def test_in_one_story_and_in_two(result):
    assert (
        "Their events are in one story: they score"
        in result.why(*two_of(result.posts.query("story == 1"), "event")).verdict
    )
    verdict = result.why(*two_of(result.posts.query("story <= 2"), "story")).verdict
    score, threshold = map(
        float, re.search(r"stories are two: they score (\S+) against a threshold of ([\d.]+\d)", verdict).groups()
    )
    assert score < threshold == pytest.approx(result.model.story.threshold)


def test_the_horizon_is_named_where_it_decided():
    posts = pd.DataFrame({"id": ["a", "b"], "time": ["2024-05-01", "2024-05-03"]})
    posts["text"] = ["Dam breaks near Elm bridge", "Dam breaks near the old Elm bridge"]
    assert "horizon" in EventDetector(event_horizon="1d").detect(posts).why("a", "b").verdict


def test_an_edit_is_named(result):
    pair = two_of(result.posts.query("event <= 2"), "event")
    assert "edit" not in result.why(*pair).verdict
    assert "Both are in event 1. That comes from an edit" in result.merge(1, 2).why(*pair).verdict
    assert "dropped" in result.drop(1).why(*pair).verdict
