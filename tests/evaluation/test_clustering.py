from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.first_story import FIRST_STORY
from helpers.baselines.detection.h_dbscan import tuned_h_dbscan
from helpers.baselines.detection.method import ALONE, Method
from helpers.baselines.detection.own import detector_method
from helpers.core.errors import InputError
from helpers.core.search import search
from helpers.evaluation.clustering.comparison import by_size, compare, tune
from helpers.evaluation.clustering.data import sample, simulated_split
from helpers.evaluation.clustering.published import with_published
from helpers.events.catalogue import shipped_model
from helpers.events.detector import EventDetector
from helpers.report.plots.comparisons import plot_by_size, plot_comparison
from helpers.workbook.code import Package


@pytest.fixture(scope="module")
def split():
    return simulated_split(200)


def test_search_keeps_to_its_budget_and_climbs_to_the_top():
    trials = search(lambda s: -abs(s["x"] - 11) - abs(s["y"] - 1), {"x": range(15), "y": range(6)}, budget=30)
    assert len({tuple(settings.values()) for settings, _ in trials}) == len(trials) == 30
    assert trials[0] == ({"x": 11, "y": 1}, 0)
    assert search(lambda settings: 1.0, {}, budget=30) == [({}, 1.0)]
    with pytest.raises(InputError, match="at least one value"):
        search(lambda settings: 1.0, {"x": []}, budget=30)


def test_a_method_sees_neither_labels_nor_ids(split):
    seen = []

    def spy(corpus, *, setting):
        seen.append(corpus.posts)
        return np.zeros(len(corpus))

    compare([Method("spy", spy, {"setting": (1,)})], *split)
    assert seen and all(list(posts) == ["id", "time", "text", "user"] for posts in seen)
    assert all(posts["id"].astype(int).tolist() == list(range(len(posts))) for posts in seen)


def test_settings_do_not_depend_on_the_labels_that_are_scored(split):
    development, benchmarks = split
    wrong = [b._replace(posts=b.posts.assign(**{b.level: np.arange(200) % 7})) for b in benchmarks]
    true, false = (compare([FIRST_STORY], development, scored, budget=8) for scored in (benchmarks, wrong))
    assert true["settings"].equals(false["settings"]) and true["trials"].tolist() == [8, 0, 8, 0]
    assert true["AMI"][0] > 0.5 > false["AMI"][0]


def test_a_story_stage_is_tuned_on_the_events_that_were_chosen(split):
    given = []

    def link(corpus, events, *, merge):
        given.append(events)
        return events // merge

    method = Method("mine", FIRST_STORY.function, FIRST_STORY.grid, link=link, link_grid={"merge": (1, 2)})
    settings = tune(method, split[0], budget=5).settings
    expected = FIRST_STORY.labels(Corpus(split[0]["story"]), "event", settings)
    assert len(given) == 2 and all(np.array_equal(events, expected) for events in given)


def test_a_users_method_joins_the_table_with_its_spread_and_the_plot(split):
    mine = Method("mine", lambda corpus: np.random.default_rng(corpus.seed).integers(9, size=len(corpus)), seeded=True)
    scores = with_published(compare([mine, Method("SIDF", mine.function)], *split), "VI")
    assert scores["method"].tolist() == ["mine", "SIDF", "all singletons"] * 2
    assert scores["AMI sd"].notna().tolist() == [True, False, False] * 2
    assert scores["paper's NMI"].dropna().tolist() == [0.4079, 0.5325]
    assert scores["NMI"][2] > 0.7 and scores["AMI"].abs().max() < 0.06
    bars = plot_comparison(scores, by="corpus", title="").axes[3].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(scores["AMI"][3:].tolist())


def test_labels_of_any_kind_are_taken_and_faulty_input_is_refused(split):
    corpus, settings = Corpus(split[0]["event"].head(5)), {"event": {}}
    assert Method("mine", lambda _: ["a", None, ALONE, "a", ALONE]).labels(corpus, "event", settings).tolist() == [
        0,
        1,
        2,
        0,
        3,
    ]
    with pytest.raises(InputError, match=r"mine gave labels of shape \(2,\) for 5 posts"):
        Method("mine", lambda _: [1, 2]).labels(corpus, "event", settings)
    with pytest.raises(InputError, match="in order of time"):
        Corpus(corpus.posts[::-1])


def test_the_detector_is_scored_on_its_own_labels_by_size(split):
    benchmark, method = split[1][1], detector_method("default")
    labels = method.labels(Corpus(benchmark.posts), "story", {"event": {}, "story": {}})
    assert np.array_equal(labels, pd.factorize(EventDetector().fit(benchmark.posts).story_labels_)[0])
    scores = with_published(by_size([method], [(b, (120, 900)) for b in split[1][1:]], seeds=[0, 1]), "III")
    assert scores["posts"].tolist() == [120, 200] * 2 and scores["groups"][1] == labels.max() + 1
    assert scores["AMI sd"].notna().tolist() == [True, False] * 2
    both = pd.concat([scores.assign(level="event"), scores])
    assert plot_by_size(both, title="").axes[1].lines[0].get_ydata().tolist() == scores["NMI"][:2].tolist()


def test_tuned_h_dbscan_is_the_detector_at_the_thresholds_that_the_baselines_search_chose(split):
    method, posts, shipped = tuned_h_dbscan(), split[1][0].posts, shipped_model("paper")
    tuned = tune(method, split[0], budget=6)
    assert tuned.trials["level"].value_counts().tolist() == [6, 6]
    model = replace(
        shipped, **{level: replace(getattr(shipped, level), **own) for level, own in tuned.settings.items()}
    )
    detector, corpus = EventDetector(model=model).fit(posts), Corpus(posts)
    for other in (0.8, 0.3):  # the join that a lower threshold leaves behind must serve
        method(corpus, threshold=other)
    for level, expected in {"event": detector.labels_, "story": detector.story_labels_}.items():
        assert np.array_equal(method.labels(corpus, level, tuned.settings), pd.factorize(expected)[0])


def test_broad_events_are_the_detectors_stories_and_fixed_settings_reach_the_method(split):
    corpus, untuned = Corpus(split[0]["event"]), {"event": {}, "story": {}}
    stories = detector_method("default").labels(corpus, "story", untuned)
    assert np.array_equal(detector_method("default", broad=True).labels(corpus, "event", untuned), stories)
    method = tuned_h_dbscan(broad=True)
    found = [method.at({"threshold": 0.3, "weights": level}).labels(corpus, "event", untuned) for level in untuned]
    assert np.array_equal(found[0], tuned_h_dbscan().labels(corpus, "event", {"event": {"threshold": 0.3}}))
    assert not np.array_equal(*found)


def test_rebuilt_baselines_are_marked_in_the_table_and_the_plot(split):
    scores = compare([FIRST_STORY], *split, budget=1)
    assert scores["rebuilt"].tolist() == [True, False] * 2
    labels = plot_comparison(scores, by="corpus", title="").axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["TF-IDF first story †", "all singletons"]


def test_a_smaller_sample_lies_within_a_larger(split):
    small, large = (sample(split[0]["event"], size) for size in (20, 90))
    assert small["id"].isin(large["id"]).all() and len(large) == 90 and large["time"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("harness", "method", "other"),
    [
        ("clustering", "detection.hpa", "detection/iic.py"),
        ("clustering.measures", "similarity.lda", "similarity/wmd.py"),
    ],
)
def test_a_cached_score_depends_on_its_own_method_and_on_no_other(harness, method, other):
    files = Package().reach(f"from helpers.evaluation.{harness} import _\nfrom helpers.baselines.{method} import _")
    assert f"baselines/{method.replace('.', '/')}.py" in files
    assert f"baselines/{other}" not in files and "events/detector.py" not in files
