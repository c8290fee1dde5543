"""The story stage against its equation, the old model format, and the scores on the public corpora."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector
from helpers.core.arrays import renumber
from helpers.datasets import load_crisislex, load_event_days, load_trec, load_weibo, load_wikinews, on_disk, simulate
from helpers.evaluation.stories.corpora import by_day, overlaid
from helpers.evaluation.stories.shipped import DESIGN, STORY_GRID, best_point, leave_each_out
from helpers.events.catalogue import load_model, shipped_model
from helpers.events.default.happenings import Happenings
from helpers.events.default.merge_queue import pair_scores
from helpers.events.default.stages import AverageLinkage
from helpers.events.instances import find_instances
from helpers.events.scores import cluster_scores

CASES = Path(__file__).with_name("cases")
STAGE = shipped_model().story
NETWORK = find_instances(simulate(400, seed=3).posts, relations=()).network
GROUPS = STAGE.measure(NETWORK).profiles().pool(np.arange(len(NETWORK)) // 6)


def plain_score(groups, a, b, days):
    terms = groups.terms.toarray()
    cosine = terms[a] @ terms[b] / np.linalg.norm(terms[a]) / np.linalg.norm(terms[b])
    hours, posts = abs(groups.time[a] - groups.time[b]) / 3600, groups.size.sum()
    time_term = (1 + hours / max(STAGE.decay_hours * days**STAGE.span_power, 10 * 24 * days / posts)) ** -STAGE.decay
    return cosine * time_term * max(min(groups.size[[a, b]]) / (0.001 * max(posts, 300)), 1) ** -STAGE.size_power


def test_a_score_is_the_cosine_of_the_sums_with_a_term_for_time_and_one_for_size():
    first, last = np.quantile(np.repeat(GROUPS.time, GROUPS.size.astype(int)), [0.05, 0.95], method="inverted_cdf")
    left, right = np.triu_indices(12, 1)
    expected = [plain_score(GROUPS, a, b, (last - first) / 86_400) for a, b in zip(left, right, strict=True)]
    np.testing.assert_allclose(pair_scores(GROUPS, left, right, STAGE.rule(np.inf, GROUPS)), expected, atol=1e-6)


def test_merging_keeps_the_lengths_of_the_sums():
    """Plain greedy linkage pools and scores all groups anew after each merge."""
    rule, labels = STAGE.rule(np.inf, GROUPS), np.arange(len(GROUPS.size))
    while True:
        left, right = np.array(list(itertools.combinations(range(labels.max() + 1), 2))).T
        scores = pair_scores(GROUPS.pool(labels), left, right, rule)
        if scores.max() < 0.15:
            break
        labels = renumber(np.where(labels == right[scores.argmax()], left[scores.argmax()], labels))
    assert 3 < labels.max() < 0.7 * len(labels)
    assert cluster_scores(labels, replace(STAGE, threshold=0.15).group(GROUPS, np.inf))["ARI"] > 0.9


def test_a_handful_of_posts_days_apart_still_form_their_stories():
    texts = [
        "Flood closes the Elm bridge as the river rises",
        "Torvia win the cup final in extra time",
        "Engineers inspect cracks in the Elm bridge",
        "Thousands cheer Torvia at the cup parade",
        "Elm bridge reopens after a week of repairs",
    ]
    posts = pd.DataFrame({"time": pd.date_range("2024-05-01", periods=5, freq="3D"), "text": texts})
    assert renumber(EventDetector().fit(posts).story_labels_).tolist() == [0, 1, 0, 1, 0]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_model_of_format_1_opens_whole_and_is_saved_as_it_was(method, tmp_path):
    model = load_model(CASES / f"{method}_format_1.json")
    assert (model.name, model.fold) == (method, Happenings() if method == "default" else None)
    if method == "default":
        assert model.story == AverageLinkage({"K": 0.7, "V": 0.3}, 0.11, specificity=1)
    model.save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json") == model
    posts = simulate(300).posts
    assert cluster_scores(posts["event"], EventDetector(model=model).fit_predict(posts))["AMI"] > 0.3


def test_the_shipped_model_is_the_scripts_design_at_a_point_of_its_grid():
    model = shipped_model()
    chosen = {name: getattr(model.story, name) for name in STORY_GRID}
    assert all(value in STORY_GRID[name] for name, value in chosen.items())
    assert model == replace(DESIGN, story=replace(DESIGN.story, **chosen))


def test_a_corpus_that_is_left_out_has_no_say():
    grid, aims = {"threshold": range(5)}, {"a": [0, 0.9, 0.1, 0, 0], "b": [0, 0, 0, 0.3, 0], "b, overlaid": [0.1] * 5}
    scores = pd.concat({name: pd.DataFrame({"AMI": aim, "ARI": aim}) for name, aim in aims.items()})
    scores.index.names = ["corpus", "point"]
    scores.loc[("b", 4), :] = 0.2
    assert (best_point(scores, grid), best_point(scores, grid, ["a"])) == (2, 3)
    assert leave_each_out(scores, grid).loc["a"].tolist() == [0.1, 0.1, 0, 0]


GUARDS = {  # the corpus, its inputs, the column, and floors for AMI and ARI just under what is measured
    "CrisisLex": ("crisislex", lambda: [load_crisislex("T26")], "story", (0.955, 0.90)),
    "overlaid": ("crisislex", lambda: [overlaid(load_crisislex("T26"))], "story", (0.82, 0.63)),
    "Wikipedia": ("wikinews", lambda: [load_wikinews()], "story", (0.55, 0.40)),
    "Weibo": ("weibo", lambda: [load_weibo()], "story", (0.69, 0.63)),
    "Events2012": ("events2012", lambda: by_day(load_event_days("events2012", "development")), "story", (0.925, 0.9)),
    "Events2018": ("events2018", lambda: by_day(load_event_days("events2018", "development")), "story", (0.86, 0.83)),
    "TREC events": ("trec", lambda: [load_trec("events", "development")], "event", (0.63, 0.42)),
}


@pytest.mark.parametrize("name", GUARDS)
def test_the_default_keeps_its_accuracy_on_real_posts(name):
    corpus, inputs, column, floors = GUARDS[name]
    if not on_disk(corpus):
        pytest.skip(f"{corpus} is in no mirror")
    scores = pd.DataFrame(
        cluster_scores(posts[column], EventDetector().detect(posts).posts[column]) for posts in inputs()
    )
    assert (scores[["AMI", "ARI"]].mean() > list(floors)).all(), scores.mean()
