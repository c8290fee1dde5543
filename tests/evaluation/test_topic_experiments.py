import pandas as pd
import pytest

from helpers import InputError, TrendDetector
from helpers.baselines.topics import BASELINES
from helpers.datasets import on_disk
from helpers.evaluation.timing.topics import time_methods
from helpers.evaluation.topics.benchmarks import (
    facup_benchmark,
    folder_benchmark,
    read_aiello_truth,
    simulated_benchmark,
    worldcup_benchmarks,
)
from helpers.evaluation.topics.experiments import score_baseline, score_default, score_wdhg
from helpers.evaluation.topics.scores import Answer, count_hits, headline


@pytest.fixture(scope="module")
def stream():
    return simulated_benchmark(0, n_posts=2000, span="15min", bursts=3)


@pytest.mark.parametrize(
    ("score", "method", "setting"), [(score_default, "default", {}), (score_wdhg, "paper", {"slot": "10s"})]
)
def test_experiments_score_what_the_detector_gives(stream, score, method, setting):
    keywords = (
        TrendDetector(method=method, stop_words=stream.rules.stop_words, window="1min", **setting)
        .fit_predict(stream.posts)
        .keywords
    )
    answers = {start: Answer(words.tolist()) for start, words in keywords.groupby("window_start")["keyword"]}
    expected = count_hits(answers, stream.truth).query("protocol == 'keywords'")
    assert expected["recalled"].any()
    pd.testing.assert_frame_equal(score(stream, [setting]).loc[expected.index, expected.columns], expected)


def test_a_baseline_gets_eighteen_settings(stream):
    assert score_baseline(stream, BASELINES["SFPM"], ks=[2])["setting"].nunique() == 18


def test_every_method_is_timed_on_every_true_window(stream):
    assert time_methods(stream).groupby("method").size().to_dict() == dict.fromkeys(["default", "WDHG", *BASELINES], 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_truth_files(tmp_path, encoding):
    (tmp_path / "6_11_2012_23_0.txt").write_text("[Obama barack];wins\tvermont;[vt]\r\n\r\nromney\r\n", encoding)
    (tmp_path / "readme.txt").write_text("not a topic")
    assert read_aiello_truth(tmp_path, timezone="America/New_York").to_numpy().tolist() == [
        [pd.Timestamp("2012-11-07 04:00Z"), (("obama", "barack"), ("wins",)), (("vermont",), ("vt",))],
        [pd.Timestamp("2012-11-07 04:00Z"), (("romney",),), ()],
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("5_13_2012_1_0.txt", "goal", "not a time"),
        ("5_5_2012_1_0.txt", "goal\n\tfoul", "line 2: the topic has no mandatory term"),
        ("topics.txt", "goal", "no true topics found"),
        ("5_5_2012_16_5.txt", "goal", "does not start a window of 10min"),
        ("5_5_2012_17_0.txt", "goal", "no post lies in a true slot"),
    ],
)
def test_bad_folders(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    (tmp_path / "posts.csv").write_text("time,text\n2012-05-05T16:05:00Z,goal\n")
    with pytest.raises(InputError, match=message):
        folder_benchmark(tmp_path, window="10min")


def test_a_folder_scores_as_the_stream_that_it_holds(stream, tmp_path):
    stream.posts.to_csv(tmp_path / "tweets.csv", index=False)
    (tmp_path / "truth").mkdir()
    for t, *terms in stream.truth.itertuples(index=False):
        line = "\t".join(";".join(f"[{' '.join(term)}]" for term in part) for part in terms)
        (tmp_path / "truth" / f"{t.day}_{t.month}_{t.year}_{t.hour}_{t.minute}.txt").write_text(line)
    own, expected = (headline(score_wdhg(b), ["setting"]) for b in (folder_benchmark(tmp_path, window="1min"), stream))
    pd.testing.assert_frame_equal(own, expected)


@pytest.mark.skipif(not on_disk("facup"), reason="no mirror holds the FA Cup fragment")
def test_the_fa_cup_minutes_are_moved_together():
    windows = list(facup_benchmark().true_windows.values())
    assert len(windows) == 13 and [len(w.earlier[-1]) for w in windows] == [0] + [len(w.now) for w in windows[:-1]]


@pytest.mark.skipif(not on_disk("worldcup"), reason="no mirror holds the World Cup matches")
def test_the_default_beats_wdhg_on_a_real_match():
    (match,) = worldcup_benchmarks(("HondurasSwitzerland54",))
    default, wdhg = (headline(score(match), ["setting"]).iloc[0] for score in (score_default, score_wdhg))
    assert default["T-Recall@4"] > wdhg["T-Recall@4"] and default["K-Precision@2"] > wdhg["K-Precision@2"]
