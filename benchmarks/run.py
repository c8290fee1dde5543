"""Time eventbook beside its peers, and write benchmarks/results.csv. Keep the machine otherwise idle.

    python benchmarks/run.py [JOB...] [--peers PYTHON]

Without JOB, all of them. Rows of jobs that are not run stay as they were. `--peers` names a Python that has
bertopic, evoc, sparse_dot_topn and wordllama installed; without it their jobs are left out.
"""

import argparse
import compileall
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from inputs import FOLDER, LABELLED, file, posts
from peers.scipy_kies import scipy_h_dbscan

import helpers
from helpers import EventDetector, TrendDetector
from helpers.core.estimator import METHODS
from helpers.datasets import load_knowledge, load_worldcup
from helpers.datasets.simulator.awkward import SHAPES, simulate_awkward
from helpers.evaluation.timing.pairs import step_seconds
from helpers.evaluation.timing.processes import EVENTBOOK, Cost, cost_of, detect_cost
from helpers.evaluation.timing.threads import on_threads, wall_seconds
from helpers.events.catalogue import shipped_model
from helpers.events.method import EVENT_HORIZON
from helpers.events.paper.dbscan import h_dbscan
from helpers.events.scores import cluster_scores
from helpers.hin.build import build_network
from helpers.similarity.kies import kies

HERE = Path(__file__).parent
KINDS = ("match", "feed")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # BERTopic's own
FASTEST = {"sparse_dot_topn": "sparse_topn.py", "WordLlama and EVoC": "wordllama_evoc.py"}


class Row(NamedTuple):
    job: str
    data: str
    ours: Cost
    peer: str = ""
    theirs: Cost = Cost(np.nan, np.nan)
    ami: float = np.nan  # of the stories, where the posts have labels
    peer_ami: float = np.nan


def peer(script: str, path: Path, *, python: str = sys.executable) -> Cost:
    return cost_of(python, HERE / "peers" / script, path, FOLDER / f"{script}.csv")


def timed(function: Callable[[], object], repeats: int = 1) -> Cost:
    return Cost(min(wall_seconds(function) for _ in range(repeats)), np.nan)


def in_turns(*measures: Callable[[], Cost], rounds: int = 5) -> list[Cost]:
    """The best of each. A machine's speed drifts, so short runs that are to be compared must alternate."""
    return [min(costs) for costs in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)]


def story_ami(kind: str, size: int | None, result: Path, column: str) -> float:
    if kind not in LABELLED:
        return np.nan
    truth, found = posts(kind, size), pd.read_csv(result, dtype={"id": "str"}, index_col="id")
    return cluster_scores(truth["story"], found[column][truth["id"]])["AMI"]


def fastest() -> Iterator[Row]:
    inputs = [(kind, size) for size in (1000, 50_000) for kind in KINDS] + [(kind, None) for kind in LABELLED]
    for kind, size in inputs if OPTIONS.peers else ():
        path, out = file(kind, size), FOLDER / "detect"
        scripts = [partial(peer, script, path, python=OPTIONS.peers) for script in FASTEST.values()]
        ours, *others = in_turns(partial(cost_of, *EVENTBOOK, "detect", path, "--out", out), *scripts, rounds=2)
        data, ami = f"{kind}, {len(posts(kind, size)):,}", story_ami(kind, size, out / "posts.csv", "story")
        for (name, script), theirs in zip(FASTEST.items(), others, strict=True):
            yield Row("detect", data, ours, name, theirs, ami, story_ami(kind, size, FOLDER / f"{script}.csv", "event"))


def awkward() -> Iterator[Row]:
    for shape in SHAPES:
        costs, size = [], 1000 if shape == "long texts" else 5000
        for count in (10 * size, size):
            simulate_awkward(shape, count).to_csv(path := FOLDER / "awkward.csv", index=False)
            costs.append(detect_cost(path))
        yield Row("detect", f"{shape}, {10 * size:,}", costs[0], f"itself on {size:,}", costs[1])


def paper() -> Iterator[Row]:
    options = ("--method", "paper", "--knowledge", "public")
    detect_cost(file("match", 1000), *options)  # compiling and downloading happen once
    for kind in KINDS:
        ours, theirs = detect_cost(file(kind, 50_000), *options), peer("sklearn_dbscan.py", file(kind, 50_000))
        yield Row(f"detect {' '.join(options)}", f"{kind}, 50,000", ours, "scikit-learn", theirs)


def bertopic() -> Iterator[Row]:
    if OPTIONS.peers:
        path = file("feed", 50_000)
        theirs = peer("bertopic_minilm.py", path, python=OPTIONS.peers)
        yield Row("detect", "feed, 50,000", detect_cost(path), "BERTopic", theirs)
        with patch.dict(os.environ, EVENTBOOK_CACHE=str(FOLDER / "cache")):  # which holds no vector yet
            for job in ("detect --encoder", "detect --encoder, again"):
                yield Row(job, "feed, 50,000", detect_cost(path, "--encoder", ENCODER), "BERTopic", theirs)


def join() -> Iterator[Row]:
    level = shipped_model("paper", knowledge=True).event
    for kind in KINDS:
        network, found = build_network(posts(kind, 20_000), knowledge=load_knowledge()), []

        def run(cluster: Callable[..., np.ndarray], network=network, found=found) -> None:
            found.append(cluster(kies(network, level.weights), level.threshold, horizon=EVENT_HORIZON))

        def on(threads: int, run=run) -> Cost:
            with on_threads(threads):
                return timed(partial(run, h_dbscan))

        (ours, alone), theirs = in_turns(partial(on, 2), partial(on, 1)), timed(partial(run, scipy_h_dbscan))
        assert all((labels == found[0]).all() for labels in found), "the clusters differ"
        yield Row("KIES and H-DBSCAN", f"{kind}, 20,000", ours, "blocked SciPy", theirs)
        yield Row("KIES and H-DBSCAN", f"{kind}, 20,000", ours, "one thread", alone)


def gcn() -> Iterator[Row]:
    from helpers.gcn.dense import DenseGCN
    from helpers.gcn.graph import build_graph
    from helpers.gcn.model import PairwiseGCN

    network = build_network(posts("match", 10_000))
    graph = build_graph(network, paths=["K", "E", "T"])
    ours, dense = step_seconds(PairwiseGCN(graph), 10_000, steps=21), step_seconds(DenseGCN(network, graph), 10_000)
    yield Row("PP-GCN step", "match, 10,000", Cost(ours, np.nan), "dense torch", Cost(dense, np.nan))


def trends() -> Iterator[Row]:
    for match in ("MexicoCroatia37", "USASlovenia2010"):
        whole, path = load_worldcup(match), FOLDER / f"{match}.csv"
        whole.to_csv(path, index=False)
        command = (*EVENTBOOK, "trends", path, "--out", FOLDER / "trends", "--slot", "1min", "--method")
        plain = partial(cost_of, sys.executable, HERE / "peers" / "plain_wdhg.py", path, FOLDER / "peer.csv")
        *ours, theirs = in_turns(*(partial(cost_of, *command, method) for method in METHODS), plain)
        for method, cost in zip(METHODS, ours, strict=True):
            yield Row(f"trends --method {method}", f"whole match, {len(whole):,}", cost, "plain Python", theirs)


def large() -> Iterator[Row]:
    for kind, size in (("simulated", 1_000_000), ("articles", 10_000)):
        whole, tenth = detect_cost(file(kind, size)), detect_cost(file(kind, size // 10), repeats=2)
        yield Row("detect", f"{kind}, {size:,}", whole, f"itself on {size // 10:,}", tenth)


def commands() -> Iterator[Row]:
    """The commands that have no peer. `fit` learns from at most 10,000 posts."""
    yield Row("--help", "", cost_of(*EVENTBOOK, "--help", repeats=5))
    for size in (1000, 50_000):
        path, store, first = file("simulated", size), FOLDER / f"store-{size}", FOLDER / f"first-{size}"
        detect, fit = ("detect", path, "--out", FOLDER / "second"), ("fit", path, "--out", FOLDER / "model.json")
        for job, arguments in {
            "detect": ("detect", path, "--out", first),
            "detect --previous": (*detect, "--previous", first),
            "detect --pseudonyms": (*detect, "--pseudonyms"),
            "detect --stability": (*detect, "--stability"),
            "sample": ("sample", first, "--out", FOLDER / f"sheet-{size}.csv"),
            "fit": fit,
            "fit --method paper": (*fit, "--method", "paper"),
            "stream": ("stream", path, "--store", store),
            "search": ("search", "--store", store, "says"),
            "export": ("export", "--store", store, "--out", FOLDER / "export"),
            "forget": ("forget", "--store", store, "--id", posts("simulated", size)["id"].iloc[0]),
        }.items():
            yield Row(job, f"simulated, {size:,}", cost_of(*EVENTBOOK, *arguments))


def calls() -> Iterator[Row]:
    """In a running Python, as in a notebook."""
    for size in (1000, 100_000):
        path = file("match", size)
        result = EventDetector().detect(path)
        for job, call in {
            "EventDetector().detect": partial(EventDetector().detect, path),
            "TrendDetector().detect": partial(TrendDetector().detect, path),
            "report": result.report,
            "explore": result.explore,
            "why": partial(result.why, *result.examples(1, 2)["id"]),
            "merge": partial(result.merge, 1, 2),
            "split": partial(result.split, 1),
            "rename": partial(result.rename, 1, "Mine"),
            "sample": result.sample,
        }.items():
            yield Row(job, f"match, {size:,}", timed(call, 2))


JOBS = {job.__name__: job for job in (fastest, bertopic, paper, join, gcn, trends, large, awkward, commands, calls)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--peers", metavar="PYTHON")
    OPTIONS = parser.parse_args()
    if unknown := set(OPTIONS.jobs) - set(JOBS):
        parser.error(f"no such job: {', '.join(unknown)}")
    compileall.compile_dir(helpers.__path__[0], quiet=1)  # as installing does
    detect_cost(file("match", 1000))  # compiling happens once
    results = HERE / "results.csv"
    for name in OPTIONS.jobs or JOBS:
        rows = [(name, r.job, r.data, *r.ours, r.peer, *r.theirs, r.ami, r.peer_ami) for r in JOBS[name]()]
        columns = ["benchmark", "job", "data", "seconds", "MB", "peer", "peer seconds", "peer MB", "AMI", "peer AMI"]
        table = pd.DataFrame(rows, columns=columns).eval("ratio = `peer seconds` / seconds")
        if rows:
            print(table.to_string(index=False, float_format="{:.4g}".format), flush=True)
            kept = [pd.read_csv(results).query("benchmark != @name")] if results.exists() else []
            table = pd.concat([*kept, table]).sort_values(
                "benchmark", key=lambda names: names.map(list(JOBS).index), kind="stable"
            )
            table.to_csv(results, index=False, float_format="%.4g")
