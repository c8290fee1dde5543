"""The timeline's measures, and guards on the real corpora, which are skipped where those are absent."""

import pandas as pd
import pytest

from helpers import EventDetector, TrendDetector
from helpers.datasets import load_truth, load_worldcup, on_disk, parse_terms, simulate_live
from helpers.evaluation.timeline.crises import judge_crisis, t6_crises
from helpers.evaluation.timeline.folds import left_out
from helpers.evaluation.timeline.mabed import mabed
from helpers.evaluation.timeline.matches import judge_happenings, major_happenings, timeline_scores, topic_happenings

START = pd.Timestamp("2024-01-01", tz="UTC")
BOMBING = pd.Timestamp("2013-04-15 18:49", tz="UTC")


def needs(corpus):
    return pytest.mark.skipif(not on_disk(corpus), reason=f"the corpus {corpus} is absent")


def at(*minutes):
    return START + pd.to_timedelta(minutes, unit="min")


def test_the_measures_on_a_worked_example():
    terms = ["okafor;[goal scored]", "brandt;[yellow card]", "[half halftime];[time halftime]"]
    truth = pd.DataFrame({"slot": at(10, 20, 45), "mandatory": list(map(parse_terms, terms))})
    events = pd.DataFrame(
        {
            "peak": at(46, 11, 12, 15, 46),
            "onset": at(45, 5, 12, 15, 45),
            "keywords": ["time", "goal", "okafor", "okafor", "ht"],
            "title": ["", "Okafor scores", "", "", ""],
        }
    )
    judged = judge_happenings(events, major_happenings(truth))
    assert judged["rank"].tolist() == [2, 5] and list(timeline_scores(judged).values()) == [2, 2, 1, 1, 1, 1]


def test_a_stream_is_scored_at_the_setting_that_suits_the_others():
    def scores(*duplicates):
        hits = dict.fromkeys(["in the top 10", "onset within 2 minutes", "titles that name the scorer"], 1)
        return pd.DataFrame({**hits, "duplicates in the top 20": duplicates}, ["strict", "lenient"])

    assert left_out({"a": scores(0, 5), "b": scores(1, 0)})["duplicates in the top 20"].tolist() == [5, 1]


def test_mabed_finds_a_burst_of_mentions():
    live = simulate_live(6000, bursts=1)
    posts = live.posts.assign(text=live.posts["text"].mask(live.posts["event"].notna(), "@ana " + live.posts["text"]))
    assert judge_happenings(mabed(posts), topic_happenings(live.truth))["rank"].iloc[0] <= 3


@needs("worldcup")
def test_a_match_reads_as_its_happenings():
    """Its three goals are one player's, so this fails without the cuts at lulls, as it does without the fold."""
    match = "HondurasSwitzerland54"
    result = EventDetector().detect(load_worldcup(match))
    judged = judge_happenings(result.events, major_happenings(load_truth(match)))
    scores = timeline_scores(judged)
    assert scores["in the top 10"] == scores["onset within 2 minutes"] == 5
    assert scores["duplicates in the top 20"] <= 1 and scores["titles that name the scorer"] == 3
    named = result.posts[result.posts["text"].str.contains("shaqiri", case=False)]
    for goal in judged.query("what == 'goal'").itertuples():
        soon = named[named["time"].between(goal.minute, goal.minute + pd.Timedelta("3min"))]
        assert (soon["event"] == goal.rank).mean() > 0.6


@pytest.fixture(scope="module")
def crises():
    return t6_crises()


@needs("crisislex")
def test_the_boston_bombing_leads_and_is_flagged(crises):
    posts = crises["2013_Boston_Bombings"]
    verdict = judge_crisis(EventDetector().detect(posts), posts)
    assert verdict["opening's rank"] <= 3 and verdict["off-topic in the top 20"] == 0
    assert abs(verdict["opening's onset"] - BOMBING) < pd.Timedelta("1h")
    assert abs(TrendDetector().detect(posts).moments["peak"].iloc[0] - BOMBING) < pd.Timedelta("30min")


@needs("crisislex")
def test_steady_check_ins_are_no_news_of_a_hurricane(crises):
    posts = crises["2012_Sandy_Hurricane"]
    assert judge_crisis(EventDetector().detect(posts), posts)["off-topic in the top 20"] == 0
