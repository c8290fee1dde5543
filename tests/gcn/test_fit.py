from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.datasets import load_knowledge, load_trec, on_disk, simulate
from helpers.evaluation.pairs.shipped import seed_weights
from helpers.events.catalogue import shipped_model
from helpers.events.detector import EventDetector
from helpers.events.labelled import Labelled
from helpers.events.paper.method import HDbscan, PaperMethod
from helpers.events.scores import cluster_scores
from helpers.gcn.fit import fit_paper
from helpers.gcn.thresholds import Clustering, best_threshold
from helpers.hin.schema import PAPER_PATHS

EQUAL = HDbscan(dict.fromkeys(PAPER_PATHS, 1 / 22), 0.05)
START = PaperMethod(event=EQUAL, story=replace(EQUAL, threshold=0.99))


@pytest.fixture(scope="module")
def sample():
    return Labelled.of(simulate(250, seed=2).posts)  # its chatter has no labels


def relabelled(sample, **columns):
    return replace(sample, posts=sample.posts.assign(**columns))


def test_fitting_improves_both_levels(sample):
    model, network = fit_paper([sample], start=START, seed=0, epochs=2), sample.instances.network
    events = model.find_events(network)
    assert sample.scores("event", events)["AMI"] > sample.scores("event", START.find_events(network))["AMI"] + 0.2
    stories = [sample.scores("story", own.find_stories(network, events))["AMI"] for own in (model, START)]
    assert stories[0] > stories[1]
    assert model.event.weights["K"] > 1 / 22 and model.event.weights != model.story.weights
    assert model.event.weights["KK"] == pytest.approx(1 / 22, rel=1e-3)  # there are no synonyms to learn it from
    assert min(model.event.weights.values()) > 0 and sum(model.event.weights.values()) == pytest.approx(1, abs=1e-3)


def test_a_level_without_labels_is_kept_and_a_seed_repeats(sample):
    start = replace(START, event=replace(EQUAL, threshold=0.7))
    first, second = (fit_paper([relabelled(sample, event=None)], start=start, seed=3, epochs=1) for _ in range(2))
    assert first == second and first.event == start.event and first.story != start.story
    model = fit_paper([replace(sample, posts=sample.posts.drop(columns="story"))], start=START, seed=0, epochs=1)
    assert model.story == START.story and model.event != START.event


def test_several_trainings_give_their_mean(sample):
    spread, events_only = {}, replace(sample, posts=sample.posts.drop(columns="story"))
    model = fit_paper([events_only], start=START, seed=4, epochs=1, repeats=2, each=spread.__setitem__)
    assert spread["event"].index.tolist() == [4, 5] and spread["event"]["K"].nunique() == 2
    assert model.event.weights == pytest.approx(spread["event"].mean().to_dict(), rel=1e-3)


@pytest.mark.parametrize("name", ["paper", "paper-knowledge"])
def test_shipped_weights_are_the_mean_of_their_seeds(name):
    model, seeds = shipped_model("paper", knowledge=name != "paper"), seed_weights(name)
    for level in ("event", "story"):
        assert getattr(model, level).weights == pytest.approx(seeds.loc[level].mean().to_dict(), rel=2e-3)


def test_stories_of_one_event_each_fit_only_a_threshold(sample):
    model = fit_paper([relabelled(sample, story=sample.posts["event"])], start=START, seed=0, epochs=1)
    assert model.story.weights == START.story.weights


def test_of_thresholds_that_do_about_equally_well_the_highest_is_taken(sample, monkeypatch):
    def sweep(self, weights, thresholds):
        return pd.DataFrame({"AMI": np.select([thresholds <= 0.5, thresholds <= 0.7], [0.5, 0.498], 0)}, thresholds)

    monkeypatch.setattr(Clustering, "sweep", sweep)
    assert best_threshold([Clustering.of_posts(sample)], {"K": 1}) == pytest.approx((0.68, 0.5))


def test_a_sweep_scores_what_the_detector_finds(sample):
    thresholds = np.array([0.3, 0.55, 0.56, 0.8])
    sweep = Clustering.of_posts(sample).sweep(EQUAL.weights, thresholds)
    for threshold in thresholds:
        events = replace(START, event=replace(EQUAL, threshold=threshold)).find_events(sample.instances.network)
        assert sweep["AMI"][threshold] == pytest.approx(sample.scores("event", events)["AMI"])


@pytest.mark.parametrize("knowledge", [False, True])
def test_shipped_models_weigh_all_22_paths(knowledge):
    model = shipped_model("paper", knowledge=knowledge)
    assert model.event.paths == model.story.paths == list(PAPER_PATHS) and model.knowledge is None


@pytest.mark.skipif(not (on_disk("trec") and on_disk("kb") and on_disk("synonyms")), reason="no mirror holds TREC")
@pytest.mark.parametrize(("knowledge", "users"), [(False, True), (False, False), (True, True)])
def test_shipped_models_find_the_trec_test_events(knowledge, users):
    posts = load_trec("events", "test")
    detector = EventDetector(method="paper", knowledge=load_knowledge() if knowledge else None)
    assert (
        cluster_scores(posts["event"], detector.fit_predict(posts if users else posts.drop(columns="user")))["AMI"]
        >= 0.5
    )
