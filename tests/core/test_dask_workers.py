"""dask.distributed with two worker processes on loopback."""

import os
import socket

import pandas as pd
import pytest

from helpers import EventDetector, InputError, StreamDetector
from helpers.core import dask_workers
from helpers.core.parallel import map_blocks
from helpers.datasets import simulate

distributed = pytest.importorskip("distributed")
SIMULATION = simulate(700, span="1h")


@pytest.fixture(scope="module")
def workers():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **options
    ) as local:
        yield local.scheduler_address


@pytest.fixture
def sent(monkeypatch):
    """The names of the functions that went to the workers, with blocks made small enough to be several."""
    names, send = [], dask_workers._on_workers

    def recorded(client, function, shared, blocks):
        names.append(function.__name__)
        return send(client, function, shared, blocks)

    monkeypatch.setattr(dask_workers, "_on_workers", recorded)
    monkeypatch.setattr("helpers.text.tokenizer._BLOCK", 10)
    for module in ("similarity.candidates", "events.default.merge_queue"):
        monkeypatch.setattr(
            f"helpers.{module}.row_blocks", lambda rows, _: [slice(0, rows // 2), slice(rows // 2, rows)]
        )
    return names


@pytest.mark.parametrize(
    ("options", "functions"),
    [
        ({}, {"_pieces", "_propose_block", "_score_block"}),
        ({"method": "paper", "knowledge": SIMULATION.knowledge}, {"_pieces", "_distances", "_join_block"}),
    ],
    ids=["default", "paper"],
)
def test_the_workers_give_the_same_result(options, functions, workers, sent):
    there = EventDetector(scheduler=workers, **options).detect(SIMULATION.posts)
    assert set(sent) >= functions
    sent.clear()
    here = EventDetector(**options).detect(SIMULATION.posts)
    assert not sent
    pd.testing.assert_frame_equal(there.posts, here.posts)
    pd.testing.assert_frame_equal(there.events, here.events)


def test_a_worker_killed_midway_changes_nothing(workers, sent, tmp_path, monkeypatch):
    send, flag = dask_workers._on_workers, tmp_path / "alive"
    flag.touch()

    def deadly(client, function, shared, blocks):
        def run(shared, block):
            try:
                flag.unlink()  # only one worker can do so
            except FileNotFoundError:
                return function(shared, block)
            os.kill(os.getpid(), 9)

        return send(client, run if len(sent) == 3 else function, shared, blocks)

    monkeypatch.setattr(dask_workers, "_on_workers", deadly)
    there = StreamDetector(store=tmp_path / "there", scheduler=workers).fit(SIMULATION.posts).posts()
    assert not flag.exists() and len(sent) > 4
    pd.testing.assert_frame_equal(there, StreamDetector(store=tmp_path / "here").fit(SIMULATION.posts).posts())


def test_blocks_run_in_other_processes_in_order_and_errors_come_back(workers):
    def refuse(_, block):
        raise InputError(f"block {block}")

    with dask_workers.on_cluster(workers):
        done = list(map_blocks(lambda step, block: (block * step, os.getpid()), 2, range(30), "Test"))
        with pytest.raises(InputError, match="block 0"):
            list(map_blocks(refuse, None, [0, 1], "Test"))
    assert [value for value, _ in done] == list(range(0, 60, 2)) and os.getpid() not in dict(done).values()


def test_a_scheduler_that_does_not_answer_takes_one_line(monkeypatch):
    monkeypatch.setattr(dask_workers, "TIMEOUT", 0.3)
    with socket.socket() as deaf, pytest.raises(InputError, match="no dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        EventDetector(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}").fit(SIMULATION.posts)
