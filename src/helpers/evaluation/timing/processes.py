"""Time and memory of whole processes, as a user meets them: start-up, file in and files out."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from time import perf_counter
from typing import NamedTuple

import psutil

EVENTBOOK = (sys.executable, "-m", "helpers")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory, sampled 100 times a second


def cost_of(*command: object, repeats: int = 1) -> Cost:
    """The cost of the fastest of some runs of a command. One that fails raises, with what it printed."""
    return min(_run([str(part) for part in command]) for _ in range(repeats))


def detect_cost(posts: Path, *options: object, repeats: int = 1) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return cost_of(*EVENTBOOK, "detect", posts, "--out", out, *options, repeats=repeats)


def _run(command: list[str]) -> Cost:
    began, sizes, done = perf_counter(), [0], Event()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:

        def watch() -> None:
            with suppress(psutil.Error):
                watched = psutil.Process(process.pid)
                while not done.wait(0.01):
                    sizes.append(watched.memory_info().rss)

        Thread(target=watch).start()
        try:
            printed = process.communicate()[0]
        finally:
            done.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{printed[-2000:]}")
    return Cost(perf_counter() - began, max(sizes) / 2**20)
