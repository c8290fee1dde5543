import pandas as pd

from helpers import EventDetector
from helpers.baselines.corpus import Corpus
from helpers.datasets import load_truth, simulate
from helpers.evaluation.clustering.ablation import ablations
from helpers.evaluation.timeline.goals import goals, moment_ranks
from helpers.events.catalogue import shipped_model
from helpers.events.scores import cluster_scores


def test_the_first_ablation_is_the_default_and_the_others_are_not():
    posts, model = simulate(500).posts, shipped_model()
    settings = {"event": {"threshold": model.event.threshold}, "story": {"threshold": model.story.threshold}}
    stories = EventDetector().fit(posts).story_labels_
    agreement = {
        m.name: cluster_scores(stories, m.labels(Corpus(posts), "story", settings))["ARI"] for m in ablations()
    }
    assert agreement.pop("default") == 1
    del agreement["without bursts"], agreement["without folding"]  # these posts are too few to have bursts
    assert max(agreement.values()) < 1


def test_a_goal_needs_its_minute_and_its_scorer():
    truth = goals(load_truth("HondurasSwitzerland54"))
    peaks = pd.to_datetime(["2014-06-25 20:06", "2014-06-25 20:09", "2014-06-25 20:35"], utc=True)
    events = pd.DataFrame({"peak": peaks, "keywords": ["goal swiss", "wow shaqiri", "shaqiri"]})
    assert moment_ranks(events, truth)["rank"].tolist() == [2, pd.NA, pd.NA]
