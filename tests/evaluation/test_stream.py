import numpy as np
import pandas as pd

from helpers.datasets import simulate
from helpers.evaluation.stream import against_batch, busiest_days, mix, retrieval_times, watch_stream

POSTS = simulate(300, span="2h").posts


def test_a_stream_of_one_slice_scores_like_the_batch():
    scores = against_batch(POSTS, "event", method="paper", slice="1d")
    assert scores["slices"] == 1 and 0.1 < scores["stream AMI"] == scores["batch AMI"] < 1


def test_each_size_of_retrieval_meets_the_same_history():
    times = retrieval_times(POSTS[:150], POSTS[150:], [5, 150, 5])
    found = times["retrieved posts"][times["meta-path"] == "IEI"].tolist()
    assert 0 < found[0] == found[2] < found[1] <= 150


def test_only_labelled_posts_are_scored_and_only_those_of_the_window():
    labelled = simulate(200, seed=1).posts.dropna(subset="event")
    posts = mix(labelled, POSTS)
    assert posts["event"].count() == len(labelled) and posts["time"].max() == POSTS["time"].max()
    costs, scores = watch_stream(posts, window=2)
    assert costs["posts"].sum() == len(posts) and costs["hours"].tolist() == [0, 0.5, 1, 1.5]
    counts = posts.groupby(posts["time"].dt.floor("30min"))["event"].count().rolling(2, min_periods=1).sum()
    np.testing.assert_array_equal(scores["labelled"][scores["level"] == "event"], counts)
    assert scores["AMI"].min() > 0.3


def test_the_busiest_days_follow_each_other():
    days = np.repeat([1, 3, 4, 6], [4, 3, 2, 1])
    posts = pd.DataFrame({"time": pd.to_datetime(24 * days + 5, unit="h", utc=True), "day": days})
    assert busiest_days(posts, 2)["day"].tolist() == [3, 3, 3, 4, 4]
