import numpy as np
import pytest

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.catalogue import BASELINES
from helpers.baselines.detection.first_story import FIRST_STORY
from helpers.evaluation.clustering.comparison import compare
from helpers.evaluation.clustering.data import simulated_split

each_method = pytest.mark.parametrize("method", [*BASELINES.values(), FIRST_STORY], ids=lambda method: method.name)


def middle_settings(method):
    grids = {level: method.grid_of(level) for level in ("event", "story")}
    return {level: {name: values[len(values) // 2] for name, values in grid.items()} for level, grid in grids.items()}


@pytest.fixture(scope="module")
def split():
    return simulated_split(400)


@each_method
def test_a_method_beats_chance_on_planted_events_and_stories(method, split):
    scores = compare([method], *split, budget=6, seeds=[0]).set_index("method").loc[[method.name]]
    assert scores["level"].tolist() == list(method.levels)
    assert scores["AMI"].min() > (0.1 if method.name == "HPA-ED" else 0.25)  # few posts have a hashtag


@each_method
def test_a_method_repeats_itself_and_nests_events_in_its_stories(method, split):
    posts, settings = split[1][0].posts, middle_settings(method)
    events, stories = (method.labels(Corpus(posts), level, settings) for level in ("event", "story"))
    assert np.array_equal(stories, method.labels(Corpus(posts), "story", settings))
    assert len(set(zip(events, stories, strict=True))) == events.max() + 1


@each_method
@pytest.mark.parametrize("texts", [["Dam breaks"], ["the", "!!", ""], ["Dam breaks", "the", "Lovely cake"]], ids=str)
def test_posts_with_nothing_in_common_stay_apart(method, texts, corpus_of):
    corpus = corpus_of(*enumerate(texts))
    assert method.labels(corpus, "story", middle_settings(method)).tolist() == list(range(len(texts)))
