"""Time eventbook beside its peers, and write benchmarks/results.csv. Keep the machine otherwise idle.

    python benchmarks/run.py [JOB...] [--peers PYTHON]

Without JOB, all of them. Rows of jobs that are not run stay as they were. `--peers` names a Python that has
BERTopic and sparse_dot_topn installed; without it their jobs are left out.
"""

import argparse
import compileall
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from peers.scipy_kies import scipy_h_dbscan

import helpers
from helpers import EventDetector, TrendDetector
from helpers.core.estimator import METHODS
from helpers.datasets import distinct_worldcup, load_crisislex, load_knowledge, load_trec, load_worldcup, simulate
from helpers.datasets.simulator.awkward import SHAPES, simulate_awkward
from helpers.evaluation.clustering.data import sample
from helpers.evaluation.timing.pairs import step_seconds
from helpers.evaluation.timing.processes import EVENTBOOK, Cost, cost_of, detect_cost
from helpers.evaluation.timing.threads import on_threads, wall_seconds
from helpers.events.catalogue import shipped_model
from helpers.events.method import EVENT_HORIZON
from helpers.events.paper.dbscan import h_dbscan
from helpers.hin.build import build_network
from helpers.similarity.kies import kies

HERE = Path(__file__).parent
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
KINDS = ("match", "feed")

Row = tuple[str, str, Cost, str, Cost]  # job, data, our cost, the peer, its cost
NO_PEER = ("", Cost(np.nan, np.nan))


@cache
def posts(kind: str, size: int) -> pd.DataFrame:
    """Distinct real posts: one noisy occasion ("match"), or many topics over years ("feed"). Or "simulated" ones."""
    if kind == "simulated":
        return simulate(size).posts
    if kind == "match":
        return distinct_worldcup(size)
    feed = pd.concat([load_trec("stories"), load_crisislex("T26"), load_crisislex("T6")])
    return sample(feed.drop_duplicates("text").drop_duplicates("id").sort_values("time"), size)[["id", "time", "text"]]


@cache
def file(kind: str, size: int) -> Path:
    posts(kind, size).to_csv(path := FOLDER / f"{kind}-{size}.csv", index=False, lineterminator="\r\n")
    return path


@cache
def peer(script: str, path: Path, *, python: str = sys.executable, repeats: int = 1) -> Cost:
    return cost_of(python, HERE / "peers" / script, path, FOLDER / "peer.csv", repeats=repeats)


def timed(function: Callable[[], object], repeats: int = 1) -> Cost:
    return Cost(min(wall_seconds(function) for _ in range(repeats)), np.nan)


def in_turns(*measures: Callable[[], Cost], rounds: int = 15) -> list[Cost]:
    """The best of each. A machine's speed drifts, so short runs that are to be compared must alternate."""
    return [min(costs) for costs in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)]


def detect() -> Iterator[Row]:
    for kind in KINDS:
        for size, repeats in [(1000, 5), (50_000, 2)]:
            ours, theirs = (
                detect_cost(file(kind, size), repeats=repeats),
                peer("sklearn_dbscan.py", file(kind, size), repeats=repeats),
            )
            yield "detect", f"{kind}, {size:,}", ours, "scikit-learn", theirs


def topn() -> Iterator[Row]:
    for kind, size in [(kind, size) for kind in KINDS for size in (1000, 50_000) if OPTIONS.peers]:
        path, script = file(kind, size), HERE / "peers" / "sparse_topn.py"
        theirs = partial(cost_of, OPTIONS.peers, script, path, FOLDER / "peer.csv")
        ours, theirs = in_turns(partial(detect_cost, path), theirs, rounds=2)
        yield "detect", f"{kind}, {size:,}", ours, "sparse_dot_topn", theirs


def awkward() -> Iterator[Row]:
    for shape in SHAPES:
        costs, size = [], 1000 if shape == "long texts" else 5000
        for count in (10 * size, size):
            simulate_awkward(shape, count).to_csv(path := FOLDER / "awkward.csv", index=False)
            costs.append(detect_cost(path))
        yield "detect", f"{shape}, {10 * size:,}", costs[0], f"itself on {size:,}", costs[1]


def paper() -> Iterator[Row]:
    for kind in KINDS:
        path = file(kind, 50_000)
        ours = detect_cost(path, "--method", "paper", "--knowledge", "public")
        yield (
            "detect --method paper --knowledge public",
            f"{kind}, 50,000",
            ours,
            "scikit-learn",
            peer("sklearn_dbscan.py", path, repeats=2),
        )


def bertopic() -> Iterator[Row]:
    for kind in KINDS if OPTIONS.peers else ():
        path = file(kind, 50_000)
        yield (
            "detect",
            f"{kind}, 50,000",
            detect_cost(path, repeats=2),
            "BERTopic",
            peer("bertopic_minilm.py", path, python=OPTIONS.peers),
        )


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
        yield "KIES and H-DBSCAN", f"{kind}, 20,000", ours, "blocked SciPy", theirs
        yield "KIES and H-DBSCAN", f"{kind}, 20,000", ours, "one thread", alone


def gcn() -> Iterator[Row]:
    from helpers.gcn.dense import DenseGCN
    from helpers.gcn.graph import build_graph
    from helpers.gcn.model import PairwiseGCN

    network = build_network(posts("match", 10_000))
    graph = build_graph(network, paths=["K", "E", "T"])
    ours, dense = step_seconds(PairwiseGCN(graph), 10_000, steps=21), step_seconds(DenseGCN(network, graph), 10_000)
    yield "PP-GCN step", "match, 10,000", Cost(ours, np.nan), "dense torch", Cost(dense, np.nan)


def trends() -> Iterator[Row]:
    for match in ("MexicoCroatia37", "USASlovenia2010"):
        whole, path = load_worldcup(match), FOLDER / f"{match}.csv"
        whole.to_csv(path, index=False)
        command = (*EVENTBOOK, "trends", path, "--out", FOLDER / "trends", "--slot", "1min", "--method")
        plain = partial(cost_of, sys.executable, HERE / "peers" / "plain_wdhg.py", path, FOLDER / "peer.csv")
        *ours, theirs = in_turns(*(partial(cost_of, *command, method) for method in METHODS), plain)
        for method, cost in zip(METHODS, ours, strict=True):
            yield f"trends --method {method}", f"whole match, {len(whole):,}", cost, "plain Python", theirs


def million() -> Iterator[Row]:
    large, small = detect_cost(file("simulated", 1_000_000)), detect_cost(file("simulated", 100_000), repeats=2)
    yield "detect", "simulated, 1,000,000", large, "itself on 100,000", small


def others() -> Iterator[Row]:
    """The jobs that have no peer."""
    yield "--help", "", cost_of(*EVENTBOOK, "--help", repeats=5), *NO_PEER
    for size in (1000, 50_000):
        path, store, data = file("simulated", size), FOLDER / f"store-{size}", f"simulated, {size:,}"
        for job, arguments in {
            "fit": ("fit", path, "--out", FOLDER / "model.json"),
            "fit --method paper": ("fit", path, "--out", FOLDER / "model.json", "--method", "paper"),
            "stream, 672 slices": ("stream", path, "--store", store),
            "search": ("search", "--store", store, "says"),
            "export": ("export", "--store", store, "--out", FOLDER / "export"),
        }.items():
            yield job, data, cost_of(*EVENTBOOK, *arguments), *NO_PEER
        result = EventDetector().detect(path)
        for job, detector in {"detect": EventDetector(), "trends": TrendDetector()}.items():
            yield f"{job}, in a running Python", data, timed(partial(detector.detect, path), 2), *NO_PEER
        yield "report", data, timed(result.report), *NO_PEER
        for call in ("why, first call", "why, later calls"):
            yield call, data, timed(lambda result=result: result.why(*result.examples(1, 2)["id"])), *NO_PEER


JOBS = {job.__name__: job for job in (detect, topn, awkward, paper, join, gcn, trends, million, others, bertopic)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--peers", metavar="PYTHON")
    OPTIONS = parser.parse_args()
    if unknown := set(OPTIONS.jobs) - set(JOBS):
        parser.error(f"no such job: {', '.join(unknown)}")
    compileall.compile_dir(helpers.__path__[0], quiet=1)  # as installing does
    for warm_up in [(), ("--method", "paper", "--knowledge", "public")]:  # compiling and downloading happen once
        detect_cost(file("match", 1000), *warm_up)
    results = HERE / "results.csv"
    for name in OPTIONS.jobs or JOBS:
        rows = [(name, job, data, *ours, other, *theirs) for job, data, ours, other, theirs in JOBS[name]()]
        columns = ["benchmark", "job", "data", "seconds", "MB", "peer", "peer seconds", "peer MB"]
        table = pd.DataFrame(rows, columns=columns).eval("ratio = `peer seconds` / seconds")
        if rows:
            print(table.to_string(index=False, float_format="{:.4g}".format), flush=True)
            kept = [pd.read_csv(results).query("benchmark != @name")] if results.exists() else []
            table = pd.concat([*kept, table]).sort_values(
                "benchmark", key=lambda names: names.map(list(JOBS).index), kind="stable"
            )
            table.to_csv(results, index=False, float_format="%.4g")
