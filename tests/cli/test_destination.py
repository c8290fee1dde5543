"""Every command guards its --out, before any work."""

import pytest

from helpers.cli import main
from helpers.datasets import simulate

# Each command, and a file that it writes.
COMMANDS = {
    "detect posts.csv --out out": "events.csv",
    "trends posts.csv --out out": "report.html",
    "export --store store --out out": "posts.csv",
    "fit posts.csv --out out/model.json": "model.json",
}


@pytest.mark.parametrize(("command", "name"), COMMANDS.items())
def test_a_command_replaces_its_own_result_until_that_is_edited(command, name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simulate(100).posts.to_csv("posts.csv", index=False)
    assert main(["stream", "posts.csv", "--store", "store", "--slice", "30d"]) == 0
    words, result = command.split(), tmp_path / "out" / name
    assert (main(words), main(words)) == (0, 0)

    result.write_bytes(edited := result.read_bytes() + b"\n")
    capsys.readouterr()
    assert main(words) == 1 and result.read_bytes() == edited
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line and "edited" in line
