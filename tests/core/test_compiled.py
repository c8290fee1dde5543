import logging
import runpy

import pytest

from helpers.core import compiled

SOURCE = "from helpers.core.compiled import compiled\n@compiled\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def load(tmp_path, monkeypatch, caplog):
    """Defines a kernel anew, as a new process would. Its cache can lie in tmp_path/__pycache__ and nowhere else."""
    (tmp_path / "kernel.py").write_text(SOURCE)
    (tmp_path / "a file").touch()
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "a file"))
    caplog.set_level(logging.INFO, "helpers")
    compiled._say_once.cache_clear()
    return lambda: runpy.run_path(str(tmp_path / "kernel.py"), run_name=__name__)["double"]


def test_a_kernel_is_compiled_once(load):
    first, second = load(), load()
    assert (first(2), second(2)) == (4, 4)
    assert not first.stats.cache_hits and second.stats.cache_hits


def test_a_kernel_runs_without_a_folder_for_its_cache(load, tmp_path, caplog):
    (tmp_path / "__pycache__").touch()
    assert load()(2) == 4 and "NUMBA_CACHE_DIR" in caplog.text


def test_a_kernel_runs_when_its_cache_can_be_neither_read_nor_written(load, tmp_path, caplog):
    load()(2)
    for file in list((tmp_path / "__pycache__").iterdir()):
        file.unlink()
        file.mkdir()
    assert load()(2) == 4 and "NUMBA_CACHE_DIR" in caplog.text
