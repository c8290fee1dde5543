"""Ordinary inputs of awkward shapes: the right events, the dense linkage's result, and a cost in step with the size."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from helpers import EventDetector
from helpers.datasets.simulator.awkward import SHAPES, simulate_awkward
from helpers.events.catalogue import shipped_model
from helpers.events.default import merge_queue
from helpers.events.default.linkage import link_groups
from helpers.events.default.merge_queue import Rule
from helpers.events.instances import find_instances
from helpers.events.scores import cluster_scores

CASES = Path(__file__).with_name("cases")
STAGE = shipped_model().event
EVERY_SHAPE = pytest.mark.parametrize("shape", SHAPES)


def profiles_of(posts):
    return STAGE.measure(find_instances(posts, relations=()).network).profiles()


@pytest.mark.parametrize("case", ["same_keywords", "near_copies", "one_subject"])
def test_a_subject_that_fills_the_input_is_one_event(case):
    assert len(EventDetector().detect(CASES / f"{case}.csv").events) == 1


def test_long_posts_group_as_their_similarity_says():
    posts = pd.read_csv(CASES / "long_posts.csv")
    assert cluster_scores(posts["event"], EventDetector().fit_predict(posts))["ARI"] == 1


@EVERY_SHAPE
@pytest.mark.parametrize(("size", "seed"), [(60, 0), (1200, 1)])
def test_each_subject_is_an_event(shape, size, seed):
    posts = simulate_awkward(shape, size, seed=seed)
    assert cluster_scores(posts["event"], EventDetector().fit_predict(posts))["ARI"] > 0.95


@EVERY_SHAPE
@pytest.mark.parametrize("threshold", [0.2, 0.45])
def test_the_sparse_linkage_is_close_to_the_dense_one(shape, threshold):
    groups = profiles_of(simulate_awkward(shape, 400, seed=2))
    similarity = (groups.terms @ groups.terms.T).toarray() + groups.vectors @ groups.vectors.T
    dense = fcluster(linkage(squareform(2 - similarity, checks=False), "average"), 2 - threshold, "distance")
    assert cluster_scores(dense, link_groups(groups, threshold, Rule()))["ARI"] > 0.9


@EVERY_SHAPE
def test_the_tables_stay_linear_in_the_input(shape, monkeypatch):
    kernel, cells = merge_queue._merge, []

    def counted(*arguments):
        roots, taken = kernel(*arguments)
        cells.append(taken)
        return roots, taken

    monkeypatch.setattr(merge_queue, "_merge", counted)
    for size in (200, 2000):
        groups = profiles_of(simulate_awkward(shape, size))
        link_groups(groups, STAGE.threshold, Rule())
        assert max(cells) < 16 * groups.terms.nnz


def test_another_script_is_not_made_alike_by_the_english_vectors():
    latin, tamil = (simulate_awkward(shape, 250) for shape in ("one timestamp", "another script"))
    mixed = pd.concat([latin, tamil.assign(event="t" + tamil["event"], id="t" + tamil["id"], time=latin["time"])])
    detector = EventDetector().fit(mixed)
    assert cluster_scores(mixed["event"], detector.story_labels_)["ARI"] == 1


def test_no_kernel_reads_or_writes_out_of_bounds(tmp_path):
    script = """
from helpers import EventDetector, TrendDetector
from helpers.datasets import simulate_live
from helpers.datasets.simulator.awkward import SHAPES, simulate_awkward

for posts in [simulate_live(3000).posts, *(simulate_awkward(shape, size) for shape in SHAPES for size in (1, 2, 150))]:
    for method in ("default", "paper"):
        EventDetector(method=method).detect(posts)
        TrendDetector(method=method).detect(posts)
"""
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | checked, check=True)
    assert any(tmp_path.rglob("*.nbc")), "the kernels were not compiled anew"
