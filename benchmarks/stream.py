"""The streaming targets, each as a table on standard output.

load     slices of 60,000 posts, the paper's busiest, as a multiple of real time
flat     time and memory of a slice over a stream ten times as long as its first part
trec     the scores of a stream beside those of one batch
replay   Events2012: the time and the stories of a replay, of one batch, and with --peers of River's TextClust
alerts   the alerts and the timelines of the World Cup matches, in slices of a minute
"""

import argparse
import resource
import shutil
import tempfile
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
import pandas as pd
import psutil

from helpers import StreamDetector
from helpers.datasets import MATCHES, load_event_days, load_trec, load_worldcup, simulate
from helpers.datasets.topics import load_truth
from helpers.evaluation.stream import against_batch, match_alerts
from helpers.evaluation.timing.processes import EVENTBOOK, cost_of
from helpers.events.scores import cluster_scores
from helpers.stream.report import SliceReport
from helpers.text.stopwords import STOP_WORDS

SLICE = 1800  # seconds
FEW = 300  # posts in a round that is not timed
START = pd.Timestamp("2024-03-04", tz="UTC")


def texts_and_users(count: int, *, real: bool) -> pd.DataFrame:
    """Distinct World Cup posts, as the paper's load has no repeats, and simulated posts where those run out."""
    posts = pd.DataFrame(columns=["text", "user"], dtype="str")
    for match in MATCHES if real else ():
        if len(posts) < count:
            posts = pd.concat([posts, load_worldcup(match).filter(["text", "user"])]).drop_duplicates("text")
    print(f"{min(len(posts), count):,} real posts and {max(count - len(posts), 0):,} simulated ones")
    if len(posts) < count:
        posts = pd.concat([posts, simulate(max(count - len(posts), 100)).posts[["text", "user"]]])
    return posts[:count].reset_index(drop=True)


def load(arguments: argparse.Namespace, folder: Path) -> None:
    count, reports = arguments.slices * arguments.posts, list[SliceReport]()
    posts = texts_and_users(count, real=not arguments.simulated)
    times = START + pd.to_timedelta(np.arange(count) * SLICE // arguments.posts, "s")
    posts.assign(id=np.arange(count), time=times).to_csv(folder / "posts.csv", index=False)
    del posts

    wall, cpu = perf_counter(), process_time()
    options = {"method": arguments.method, "knowledge": arguments.knowledge}
    StreamDetector(store=folder / "store", each=reports.append, **options).fit(folder / "posts.csv")
    wall, cpu = perf_counter() - wall, process_time() - cpu
    rows = [{"retrieved": r.retrieved, "wall": r.seconds, "CPU": sum(r.cpu.values()), **r.cpu} for r in reports]
    print(table := pd.DataFrame(rows).round(1))
    for name, total in [("wall", wall), ("CPU", cpu)]:
        worst = SLICE / table[name].max()
        print(f"By {name} time: {len(rows) * SLICE / total:.0f} times real time, and {worst:.0f} in the worst slice")
    size = sum(file.stat().st_size for file in (folder / "store").iterdir())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Peak memory {peak:,.0f} MB; {size / count:,.0f} bytes a post on disk")


def flat(arguments: argparse.Namespace, folder: Path) -> None:
    """Ten simulated parts of daily slices, each with new names and words.

    The live state is renewed every 20,000 posts or so. A part must hold several renewals, or its mean shows only
    whether one fell into it.
    """
    rows, days = [], arguments.slices

    def each(report: SliceReport) -> None:
        memory = psutil.Process().memory_info().rss / 2**20
        rows.append({"part": part + 1, "CPU": sum(report.cpu.values()), "MB": memory})

    stream = StreamDetector(store=folder, slice="1d", method=arguments.method, each=each)
    for part in range(10):
        posts = simulate(days * arguments.posts, seed=part, span=f"{days}d").posts
        stream.fit(posts.assign(time=posts["time"] + pd.Timedelta(days=days * part)))
    print(pd.DataFrame(rows).groupby("part").agg({"CPU": ["mean", "median", "max"], "MB": ["median", "max"]}).round(2))


def trec(arguments: argparse.Namespace, _: Path) -> None:
    for task, level in [("events", "event"), ("stories", "story")]:
        scores = against_batch(load_trec(task, arguments.part), level, method=arguments.method)
        print(task, {name: round(float(value), 3) for name, value in scores.items()}, flush=True)


def replay(arguments: argparse.Namespace, folder: Path) -> None:
    """Whole commands on the same file, in turns. A first round on a few posts does whatever is done only once."""
    posts = load_event_days("events2012", arguments.part)
    file, store, results, words = (folder / name for name in ("posts.csv", "store", "results", "words.txt"))
    words.write_text("\n".join(STOP_WORDS), encoding="utf-8")
    commands = {
        "detect": (*EVENTBOOK, "detect", file, "--out", results, "--method", arguments.method),
        "stream": (*EVENTBOOK, "stream", file, "--store", store, "--method", arguments.method),
    }
    if arguments.peers:
        river = (arguments.peers, Path(__file__).parent / "peers" / "river_textclust.py", file, words)
        commands |= {"River": (*river, folder / "river.csv"), "River, learning only": river}
    rows = []
    for chosen in [posts[:FEW], *[posts] * arguments.rounds]:
        chosen[["id", "time", "text", "user"]].to_csv(file, index=False, lineterminator="\r\n")
        shutil.rmtree(store, ignore_errors=True)
        for name, command in commands.items():
            began, cost = children_seconds(), cost_of(*command)
            rows.append({"way": name, "wall": cost.seconds, "CPU": children_seconds() - began, "MB": cost.megabytes})

    found = {"detect": pd.read_csv(results / "posts.csv", dtype=str), "stream": StreamDetector(store=store).posts()}
    found |= {"River": pd.read_csv(folder / "river.csv", dtype=str)} if arguments.peers else {}
    scores = {
        name: cluster_scores(posts["story"], table.set_index("id")["story"][posts["id"]].to_numpy(int))
        for name, table in found.items()
    }
    costs = pd.DataFrame(rows[len(commands) :]).groupby("way", sort=False).min()
    print(costs.round(1).join(pd.DataFrame(scores).T.round(3)))


def children_seconds() -> float:
    """The CPU time of the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def alerts(arguments: argparse.Namespace, _: Path) -> None:
    rows = {}
    for match in arguments.matches or MATCHES:
        rows[match] = match_alerts(load_worldcup(match), load_truth(match))
        print(match, rows[match], flush=True)
    print(pd.DataFrame(rows).sum(axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = {"load": load, "flat": flat, "trec": trec, "replay": replay, "alerts": alerts}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--method", choices=["default", "paper"], default="default")
    parser.add_argument("--posts", type=int, help="in a slice (load: 60,000; flat: 1,000)")
    parser.add_argument("--slices", type=int, help="load: half hours to replay (12); flat: in each part (40)")
    parser.add_argument("--peers", metavar="PYTHON", help="replay: a Python that has River installed")
    parser.add_argument("--rounds", type=int, default=2, help="replay: runs of each command, whose best counts (2)")
    parser.add_argument("--simulated", action="store_true", help="load: use no real posts")
    parser.add_argument("--knowledge", metavar="public|DIR", help="load: a knowledge base")
    parser.add_argument(
        "--part", choices=["development", "test"], default="development", help="trec, replay: which part"
    )
    parser.add_argument("--matches", nargs="+", choices=MATCHES, metavar="MATCH", help="alerts: which matches (all)")
    arguments = parser.parse_args()
    arguments.posts = arguments.posts or (60_000 if arguments.job == "load" else 1000)
    arguments.slices = arguments.slices or (12 if arguments.job == "load" else 40)
    pd.set_option("display.width", 200, "display.max_columns", 20, "display.max_rows", 500)
    with tempfile.TemporaryDirectory() as folder:
        jobs[arguments.job](arguments, Path(folder))


if __name__ == "__main__":
    main()
