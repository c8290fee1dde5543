"""The streaming targets, each as a table on standard output.

load   slices of 60,000 posts, the paper's busiest, as a multiple of real time
flat   time and memory of a slice over a stream ten times as long as its first part
trec   the scores of a stream beside those of one batch
"""

import argparse
import resource
import tempfile
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
import pandas as pd
import psutil

from helpers import StreamDetector
from helpers.datasets import MATCHES, load_trec, load_worldcup, simulate
from helpers.evaluation.stream import against_batch
from helpers.stream.report import SliceReport

SLICE = 1800  # seconds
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
    """Ten simulated parts of ten daily slices, each with new names and words. The horizons are shorter than one."""
    rows = []

    def each(report: SliceReport) -> None:
        memory = psutil.Process().memory_info().rss / 2**20
        rows.append({"part": part + 1, "retrieved": report.retrieved, "CPU": sum(report.cpu.values()), "MB": memory})

    horizons = {"event_horizon": "2d", "story_horizon": "5d"}
    stream = StreamDetector(store=folder, slice="1d", method=arguments.method, each=each, **horizons)
    for part in range(10):
        posts = simulate(10 * arguments.posts, seed=part, span="10d").posts
        stream.fit(posts.assign(time=posts["time"] + pd.Timedelta(days=10 * part)))
    print(pd.DataFrame(rows).groupby("part").agg({"retrieved": "median", "CPU": "median", "MB": "max"}).round(2))


def trec(arguments: argparse.Namespace, _: Path) -> None:
    for task, level in [("events", "event"), ("stories", "story")]:
        scores = against_batch(load_trec(task, arguments.part), level, method=arguments.method)
        print(task, {name: round(float(value), 3) for name, value in scores.items()}, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = {"load": load, "flat": flat, "trec": trec}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--method", choices=["default", "paper"], default="default")
    parser.add_argument("--posts", type=int, help="in a slice (load: 60,000; flat: 1,000)")
    parser.add_argument("--slices", type=int, default=12, help="load: half hours to replay (12)")
    parser.add_argument("--simulated", action="store_true", help="load: use no real posts")
    parser.add_argument("--knowledge", metavar="public|DIR", help="load: a knowledge base")
    parser.add_argument("--part", choices=["development", "test"], default="development", help="trec: which topics")
    arguments = parser.parse_args()
    arguments.posts = arguments.posts or (60_000 if arguments.job == "load" else 1000)
    pd.set_option("display.width", 200, "display.max_columns", 20, "display.max_rows", 500)
    with tempfile.TemporaryDirectory() as folder:
        jobs[arguments.job](arguments, Path(folder))


if __name__ == "__main__":
    main()
