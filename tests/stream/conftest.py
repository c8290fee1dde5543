import json
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from helpers import InputError, StreamDetector
from helpers.datasets import simulate
from helpers.stream.store.connection import reading


@pytest.fixture(scope="session")
def posts():
    """Eight slices."""
    return simulate(480, span="4h").posts.drop(columns=["event", "story"])


@pytest.fixture(scope="session")
def lines(posts):
    records = posts.assign(time=posts["time"].map(lambda time: time.isoformat())).to_dict("records")
    return [json.dumps(record).encode() + b"\n" for record in records]


@pytest.fixture(scope="session")
def file(posts, tmp_path_factory):
    """The posts, a repeated one and a broken row."""
    path = tmp_path_factory.mktemp("input") / "posts.csv"
    path.write_text(posts.to_csv(index=False) + posts[200:201].to_csv(index=False, header=False) + "x,never,text,u\n")
    return path


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    def exported(store):
        StreamDetector(store=store).snapshot().write(out := tmp_path_factory.mktemp("export"))
        return {path.name: path.read_bytes() for path in out.iterdir()}

    return exported


@pytest.fixture(scope="session")
def unbroken(file, tmp_path_factory):
    """A detector that has streamed the file. Tests only read its store."""
    return StreamDetector(store=tmp_path_factory.mktemp("unbroken")).fit(file)


@pytest.fixture
def piped():
    """Streams bytes as a pipe would bring them."""

    def piped(store, data, **parameters):
        (feed := store.with_name(f"{store.name}.feed")).write_bytes(data)
        with feed.open("rb") as file:
            return StreamDetector(store=store, **parameters).follow(file)

    return piped


@pytest.fixture
def start():
    """Starts `eventbook` with these arguments, and leaves no process behind."""
    processes = []

    def start(*arguments, before=""):
        code = f"import sys; from helpers.cli import main; {before}\nsys.exit(main())"
        command = [sys.executable, "-c", code, *map(str, arguments)]
        processes.append(
            subprocess.Popen(command, **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE), bufsize=0)
        )
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def wait_for():
    """Waits until a query of a store gives at least some number."""

    def wait_for(store, sql, least):
        for _ in range(6000):
            with suppress(InputError), reading(store) as opened:
                if opened.value(sql) >= least:
                    return
            time.sleep(0.01)
        pytest.fail(f"{sql} never reached {least}")

    return wait_for
