"""The example of docs/architecture.md, and the detector in scikit-learn's tools."""

import re
from pathlib import Path

import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from helpers import EventDetector
from helpers.datasets import simulate
from helpers.events.scores import cluster_scores

POSTS = simulate(400).posts


def test_the_documented_method_and_encoder_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    POSTS.to_csv("posts.csv", index=False)
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    own, encoded = names["own"], names["encoded"]
    assert 1 < len(own.events) < len(POSTS)
    assert "found by RarestSharedWord" in own.report()
    assert "no similarity" in own.why(*own.posts["id"].iloc[:2]).verdict
    assert encoded.settings["encoder"] == "Letters"
    assert cluster_scores(POSTS["event"], encoded.posts["event"])["AMI"] > 0.5


@pytest.mark.parametrize("scoring", [None, "adjusted_rand_score"])
def test_a_grid_search_finds_the_detail_that_suits(scoring):
    search = GridSearchCV(EventDetector(), {"detail": [1, 20]}, cv=2, scoring=scoring, error_score="raise")
    search.fit(POSTS[["time", "text"]], POSTS["event"].fillna(POSTS["id"]))
    assert search.best_params_ == {"detail": 1}
    assert search.best_estimator_.labels_.shape == (len(POSTS),)


def test_a_score_can_come_from_the_posts_own_labels_and_through_a_pipeline():
    assert cross_val_score(EventDetector(), POSTS, cv=2, error_score="raise").min() > 0.5
    steps = make_pipeline(FunctionTransformer(lambda posts: posts[["id", "time", "text"]]), EventDetector())
    assert steps.fit_predict(POSTS).tolist() == EventDetector().fit_predict(POSTS).tolist()
