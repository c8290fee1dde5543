import os
import subprocess
import sys

import pytest

from helpers import cli


def test_every_subcommand_has_its_place_in_the_help():
    assert {"detect", "init"} <= set(cli.subcommands()) <= set(cli.ORDER)


def test_a_console_that_lacks_a_character_gets_it_escaped(tmp_path):
    command = [sys.executable, "-m", "helpers", "init", "结果"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and rb"\u7ed3\u679c" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows has no EPIPE")
def test_a_reader_that_has_left_causes_no_message(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "helpers", "init", tmp_path], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (cli.PIPE_CLOSED, b"")


def test_running_out_of_memory_takes_one_line(monkeypatch, capsys):
    monkeypatch.setattr(cli.subcommands()["init"], "run", lambda arguments: bytes(2**60))
    assert cli.main(["init", "anywhere"]) == 1
    assert capsys.readouterr().err.startswith("eventbook: error: out of memory")
