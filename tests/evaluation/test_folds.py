import numpy as np
import pandas as pd
import pytest

from helpers.core.significance import mean_of
from helpers.evaluation.clustering.runs import by_fold, scored_by_fold
from helpers.evaluation.folds import jackknife, lead, standing
from helpers.evaluation.topics.benchmarks import simulated_benchmark
from helpers.evaluation.topics.evidence import headline_by_fold, true_rises
from helpers.evaluation.topics.experiments import score_wdhg
from helpers.evaluation.topics.scores import headline
from helpers.heartbeat.paper.graph import heartbeat_graph


def test_the_jackknife_of_a_mean_gives_each_folds_own_mean():
    values, groups = np.random.default_rng(0).normal(size=12), np.arange(12) % 4
    folds = jackknife(lambda kept: {"mean": values[kept].mean()}, groups)
    assert folds["mean"].tolist() == pytest.approx([values[groups == group].mean() for group in range(4)])
    assert np.isnan(mean_of(jackknife(lambda kept: {"mean": values[kept].mean()}, ["one story"] * 12)["mean"]).error)


def test_two_equally_good_clusterings_are_seldom_told_apart_and_a_worse_one_is():
    rng, posts = np.random.default_rng(0), pd.DataFrame({"story": np.arange(300) // 25})

    def run(name, damage):
        """Each story loses a random share of its posts to a group of strays."""
        strays = rng.random(300) < rng.uniform(0, damage, 12)[posts["story"]]
        labels = np.where(strays, 12, posts["story"])
        return {"level": "story", "method": name, "seed": 0} | scored_by_fold(posts, "story", labels, 0)

    def side(damage):
        return lead(by_fold(pd.DataFrame([run("a", 0.3), run("b", damage)])), "a", "b", "AMI").side()

    assert sum(side(0.3) != 0 for _ in range(40)) <= 4
    assert sum(side(0.9) for _ in range(10)) >= 7


def test_a_gap_within_the_noise_of_folds_or_of_seeds_is_not_called():
    by_seed_and_fold = {
        "a": [[0.80, 0.84, 0.70]],
        "b": [[0.81, 0.80, 0.70]],
        "steadily lower": [[0.78, 0.82, 0.681]],
        "unsteady": [[0.9, 0.94, 0.8], [0.5, 0.54, 0.4]],
    }
    rows = [(name, *place, value) for name, own in by_seed_and_fold.items() for place, value in np.ndenumerate(own)]
    folds = pd.DataFrame(rows, columns=["method", "seed", "fold", "accuracy"])
    assert standing(folds, "a", "b") == "a (0.780) cannot be told from b (0.770)"
    assert "beats" in standing(folds, "a", "steadily lower") and "loses to" in standing(folds, "steadily lower", "a")
    assert "cannot be told" in standing(folds, "a", "unsteady")


def test_the_evidence_on_topics_agrees_with_the_headline_and_with_the_graphs():
    stream = simulated_benchmark(0, n_posts=2000, span="15min", bursts=3)
    counts = score_wdhg(stream, [{"slot": "10s"}, {"slot": "1min"}])
    expected = headline(counts, ["setting"])
    found = headline_by_fold(counts.sample(frac=1, random_state=0), "setting").groupby("setting").mean()
    pd.testing.assert_frame_equal(found[expected.columns], expected)

    def centrality(start):
        window = stream.window_at(start)
        return heartbeat_graph(window.earlier[-1], window.now).aggregated_centrality

    rises = true_rises(stream)
    steps = np.array([centrality(slot) - centrality(slot - pd.Timedelta("1min")) for slot in rises["slot"]])
    assert len(steps) > 1 and rises["rise"].to_numpy() / rises["rise"].iloc[0] == pytest.approx(steps / steps[0])
