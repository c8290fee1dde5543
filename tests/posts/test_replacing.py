"""A command replaces only what it wrote itself and nobody has edited."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from helpers import InputError
from helpers.posts.manifest import MANIFEST, read_manifest
from helpers.posts.output import check_destination, write_result, write_results

RELEASED = Path(__file__).with_name("written_by_0_1_0")
COMMANDS = ["detect", "trends", "export"]
OLD, NEW = {"events.csv": "old", "report.html": "old"}, {"events.csv": "new", "report.html": "new"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_refused(folder, files, command, cause):
    before = contents(folder)
    with pytest.raises(InputError, match=f"{cause}.*another --out"):
        check_destination(folder, files, command=command)
    with pytest.raises(InputError, match=cause):
        write_results(folder, files, command=command)
    assert contents(folder) == before


def test_a_command_replaces_its_own_results_and_leaves_what_a_first_run_would(tmp_path):
    write_results(tmp_path / "used", OLD | {"changes.csv": "old"}, command="detect")
    moved = (tmp_path / "used").rename(tmp_path / "moved")
    for folder in (moved, tmp_path / "fresh"):
        check_destination(folder, NEW, command="detect")
        write_results(folder, NEW, command="detect")
    assert contents(moved) == contents(tmp_path / "fresh")


def test_a_users_own_file_stays(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert_refused(tmp_path, NEW, "detect", "report.html.*no record")


def test_another_commands_result_stays(tmp_path):
    write_results(tmp_path, OLD, command="detect")
    assert_refused(tmp_path, {"report.html": "new"}, "trends", "a result of `detect`")


def test_an_edited_result_stays_until_it_is_moved_away(tmp_path):
    write_results(tmp_path, OLD | {"changes.csv": "old"}, command="detect")
    for name in ("events.csv", "changes.csv"):
        (tmp_path / name).write_text("odd")
    assert_refused(tmp_path, NEW, "detect", "events.csv.*edited")
    (tmp_path / "events.csv").rename(tmp_path / "codebook.csv")
    write_results(tmp_path, NEW, command="detect")
    assert (tmp_path / "changes.csv").read_text() == "odd"


def test_single_files_share_a_folder_with_each_other_and_with_other_results(tmp_path):
    for name in ("a.json", "b.json", "a.json"):
        write_result(tmp_path / name, f"model of {len(contents(tmp_path))}", command="fit")
    write_results(tmp_path, OLD, command="detect")
    assert sorted(read_manifest(tmp_path)) == ["a.json", "b.json", *OLD]
    (tmp_path / "b.json").write_text("tuned")
    with pytest.raises(InputError, match="edited"):
        write_result(tmp_path / "b.json", "model", command="fit")


def test_an_unguarded_file_is_replaced_only_by_a_caller_that_says_so_and_never_removed(tmp_path):
    edits = tmp_path / "edits.txt"
    edits.write_text("by hand")
    write_results(tmp_path, OLD | {edits.name: "more"}, command="detect", inputs=[edits], unguarded=[edits.name])
    assert_refused(tmp_path, {edits.name: "other"}, "detect", "edits.txt")
    write_results(tmp_path, NEW, command="detect")
    assert edits.read_text() == "more"


def test_an_earlier_result_that_is_now_an_input_is_not_removed(tmp_path):
    write_results(tmp_path, OLD | {"late.csv": "posts"}, command="detect")
    write_results(tmp_path, NEW, command="detect", inputs=[tmp_path / "late.csv"])
    assert (tmp_path / "late.csv").exists()


@pytest.mark.parametrize(
    "text", ["", "[]", '{"eventbook_manifest": 2}', '{"eventbook_manifest": 1, "files": {"a": 1}}']
)
def test_a_damaged_manifest_is_named(tmp_path, text):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(InputError, match=f"{MANIFEST}.*delete it"):
        check_destination(tmp_path, NEW, command="detect")


def released(command, tmp_path):
    folder = shutil.copytree(RELEASED / command, tmp_path / command, copy_function=shutil.copy)
    return folder, dict.fromkeys(contents(folder), "new")


@pytest.mark.parametrize("command", COMMANDS)
def test_results_of_the_released_version_are_replaced_by_their_own_command_alone(tmp_path, command):
    folder, files = released(command, tmp_path)
    for other in set(COMMANDS) - {command}:
        assert_refused(folder, {"report.html": "new"}, other, f"a result of `{command}`")
    check_destination(folder, files, command=command)
    write_results(folder, files, command=command)
    assert all((folder / name).read_text() == "new" for name in files)


@pytest.mark.parametrize(
    "edit",
    [
        lambda path: pd.read_csv(path).assign(code=1).to_csv(path, index=False, encoding="utf-8-sig"),
        lambda path: pd.read_csv(path).to_csv(path, index=False, encoding="utf-8-sig"),
        lambda path: path.write_bytes(path.read_bytes() + b"my note\n"),
        lambda path: os.utime(path, (0, path.stat().st_mtime + 60)),
    ],
    ids=["a new column", "saved by another program", "a new line", "changed later"],
)
def test_an_edited_result_of_the_released_version_stays(tmp_path, edit):
    folder, files = released("detect", tmp_path)
    edit(folder / "events.csv")
    assert_refused(folder, files, "detect", "events.csv.*edited")


def test_a_model_of_the_released_version_is_replaced_and_other_json_is_not(tmp_path):
    model = Path(shutil.copy(RELEASED / "model.json", tmp_path))
    check_destination(tmp_path, [model.name], command="fit")
    model.write_text(model.read_text().replace("eventbook_model", "my_model"))
    assert_refused(tmp_path, {model.name: "new"}, "fit", "no record")
