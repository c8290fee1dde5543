from pathlib import Path

from helpers.cli import main
from helpers.workbook.run import Run

ROOT = Path(__file__).parents[2]


def test_a_copy_has_every_notebook_and_needs_no_source(tmp_path):
    copy = tmp_path / "my workbook"
    assert main(["init", str(copy)]) == 0
    for path in ROOT.glob("notebooks/**/*.*"):
        if not any(part.startswith((".", "__")) or part == "results" for part in path.relative_to(ROOT).parts):
            assert (copy / path.relative_to(ROOT)).is_file(), "list it under data-files in pyproject.toml"
    assert Run("quick", copy).entries == Run("quick", ROOT).entries
    assert "-r requirements.txt" in (copy / "environment.yml").read_text()
    assert (copy / "requirements.txt").read_text().startswith("file://")
    assert "\neventbook[workbook]" in (copy / "requirements.txt").read_text()


def test_no_file_is_overwritten_and_a_missing_one_comes_back(tmp_path, capsys):
    main(["init", str(tmp_path)])
    (tmp_path / "run.py").write_text("mine")
    (tmp_path / "env.yaml").unlink()
    capsys.readouterr()
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "run.py").read_text() == "mine" and (tmp_path / "env.yaml").exists()
    said = capsys.readouterr().out
    assert f"Kept your {tmp_path / 'run.py'}" in said and said.count("Kept") == 1 and "Wrote 1 of" in said


def test_a_file_in_a_folders_place_is_named_before_anything_is_written(tmp_path, capsys):
    (tmp_path / "notebooks").touch()
    assert main(["init", str(tmp_path)]) == 1
    assert "notebooks: is a file" in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1
