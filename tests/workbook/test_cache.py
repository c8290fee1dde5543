import pickle
import sys
import time

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from helpers.datasets import simulate
from helpers.workbook.cache import cached_call
from helpers.workbook.code import Package


@pytest.fixture
def computed(tmp_path, toy, monkeypatch):
    """Runs notebook code that defines f, as in a new kernel, and tells whether f(*args) had to be computed."""
    package = toy({"a.py": "def g(): return 1", "b.py": "def g(): return 2"})
    monkeypatch.syspath_prepend(package.parent)
    folder = tmp_path / "cache"

    def call(code, *args, restart=True):
        if restart:
            monkeypatch.setattr("helpers.workbook.cache._KERNEL_STARTED", time.time())
        variables, before = {"__name__": "__main__"}, len(list(folder.glob("*")))
        exec(code, variables)
        cached_call(variables["f"], args, {}, folder=folder, package=Package(package))
        return len(list(folder.glob("*"))) > before

    yield call
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]


@pytest.mark.parametrize(
    "code",
    [
        "k = {}\ndef f(): return k",
        "def f(k={}): return k",
        "def g(): return [{} for _ in 'a']\nf = lambda: g()",
        "def make(k): return lambda: k\nf = make({})",
        "def f(n=2): return f(n - 1) if n else {}",
        "from functools import partial\nf = partial(abs, {})",
        "from functools import cache\n@cache\ndef f(): return {}",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n x: int = 0\n def m(self): return {}\nf = C().m",
        "class C:\n @staticmethod\n def m(): return {}\nf = lambda: C.m()",
    ],
)
def test_a_notebooks_function_counts_by_its_code_and_variables(computed, code):
    assert [computed(f"unrelated = {n}\n" * n + code.format(k)) for n, k in enumerate((1, 1, 2))] == [True, False, True]


@pytest.mark.parametrize(
    "code",
    [
        "from toy.{0} import g as f",
        "from toy.{0} import g\ndef f(): return g()",
        "from toy import {0}\ndef f(): return {0}.g()",
        "import toy.{0}\ndef f(): return toy.{0}.g()",
        "def f():\n    from toy import {0}\n    return {0}.g()",
    ],
)
def test_editing_one_method_reruns_one(computed, toy, code):
    assert [computed(code.format(method)) for method in "abab"] == [True, True, False, False]
    toy({"a.py": "def g(): return 3"})
    assert [computed(code.format(method)) for method in "ab"] == [True, False]


def test_a_kernel_older_than_an_edit_stores_nothing(computed, toy):
    assert computed("from toy.a import g as f")
    time.sleep(0.02)  # a file's clock ticks more coarsely than time.time
    toy({"a.py": "def g(): return 3"})
    with pytest.warns(UserWarning, match="was edited after this kernel started"):
        assert not computed("from toy.a import g as f", restart=False)


@pytest.mark.parametrize(
    "make",
    [
        lambda k: [1, 1.0][k],
        lambda k: {"a", "b", str(k)},
        lambda k: np.r_[np.zeros(5000), k, np.zeros(5000)],
        lambda k: np.zeros((2, 3) if k else (3, 2)),
        lambda k: sparse.csr_array(np.eye(3, k=k)),
        lambda k: pd.DataFrame({"text": ["a", None, str(k)]}),
        lambda k: pd.DataFrame({"tokens": [["a"], ["b"] * k]}),
        lambda k: pd.DataFrame({"time": pd.to_datetime([k], utc=True)}),
        lambda k: pd.Series([1], index=[k]),
        lambda k: np.random.default_rng(k),
    ],
)
def test_arguments_count_by_content(computed, make):
    assert [computed("def f(x): pass", make(k)) for k in (0, 0, 1)] == [True, False, True]


def test_a_table_that_came_from_the_cache_is_the_same_argument(computed):
    posts = simulate(100).posts
    for table in (posts, posts[posts.index % 3 > 0].assign(n=1), posts.iloc[5:9], posts["text"]):
        assert computed("def f(x): pass", table)
        assert not computed("def f(x): pass", pickle.loads(pickle.dumps(table)))


def test_a_path_counts_by_its_file_and_a_failure_is_not_stored(computed, tmp_path):
    file, code = tmp_path / "n.txt", "def f(path): return 1 / int(path.read_text())"
    for text, expected in (("1", True), ("1", False), ("2", True)):
        file.write_text(text)
        assert computed(code, file) == expected
    file.write_text("0")
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            computed(code, file)
