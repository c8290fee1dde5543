import pytest

from helpers.workbook.code import Package

FILES = {
    "__init__.py": (
        "from importlib import import_module\n_PUBLIC = {'Detector': 'toy.events.detector', 'Other': 'toy.other'}\n"
        "def __getattr__(name): return getattr(import_module(_PUBLIC[name]), name)"
    ),
    "other.py": "",
    "events/__init__.py": "from toy.events.detector import Detector",
    "events/detector.py": "def fit():\n    from . import link",
    "events/link.py": "from ..other import x",
    "methods/__init__.py": "import importlib\ndef get(name): return importlib.import_module(f'{__name__}.{name}')",
    "methods/lda.py": "",
    "table.py": "METHODS = {'lda': 'toy.methods.lda:LDA'}",
    "text/__init__.py": "",
    "text/plain.py": "",
    "text/named.py": "FILE = 'words/en.txt'",
    "text/stop.py": "from pathlib import Path\nFOLDER = Path(__file__).parent",
    "text/packaged.py": "from importlib.resources import files",
    "text/words/en.txt": "the",
    "text/words/fr.txt": "le",
}
DETECTOR = "events/detector.py events/link.py other.py"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import numpy", ""),
        ("import toy", ""),
        ("import toy\ntoy.Detector()", DETECTOR),
        ("import toy as t\ngetattr(t, 'Other')", "other.py"),
        ("from toy import Detector as D", DETECTOR),
        ("from toy import *", DETECTOR),
        ("import toy\ntoy.text.plain.f()", "text/plain.py"),
        ("from toy.events import Detector", DETECTOR),
        ("from toy.events import link", "events/link.py other.py"),
        ("def f():\n    from toy.text.plain import g", "text/plain.py"),
        ("from toy.methods import get", "methods/lda.py"),
        ("from toy.table import METHODS", "table.py methods/lda.py"),
        ("from toy.text import named", "text/named.py text/words/en.txt"),
        ("from toy.text import stop", "text/stop.py text/words/en.txt text/words/fr.txt"),
        ("from toy.text import packaged", "text/packaged.py text/words/en.txt text/words/fr.txt"),
    ],
)
def test_what_code_reaches(toy, code, expected):
    reached = Package(toy(FILES)).reach(code)
    assert {name for name in reached if not name.endswith("__init__.py")} == set(expected.split())


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        ({"text/words/fr.txt": "la"}, True),
        ({"text/words/de.txt": "der"}, True),
        ({"text/__init__.py": "x = 1"}, True),
        ({"text/stop.py": FILES["text/stop.py"] + ".parent"}, True),
        ({"text/stop.py": "def broken("}, True),
        ({"text/stop.py": FILES["text/stop.py"] + "  # a comment\n\n"}, False),
        ({"text/plain.py": "x = 1"}, False),
        ({"text/__pycache__/stop.nbi": ""}, False),
    ],
)
def test_which_edits_count(toy, edit, changes):
    before = Package(toy(FILES)).reach("import toy.text.stop")
    assert (Package(toy(edit)).reach("import toy.text.stop") != before) == changes


def test_the_real_lazy_names_are_followed():
    assert "core/errors.py" in Package().reach("import helpers\nhelpers.InputError")
    assert list(Package().reach("import helpers")) == ["__init__.py"]


@pytest.mark.parametrize(
    ("body", "wide"),
    [
        ("import_module(name)", False),
        ("__import__('json')", False),
        ("import_module(f'{__package__}.{name}')", True),
        ("name = __package__ + '.' + name; import_module(name)", True),
        ("import_module(name, __package__)", True),
        ("list(map(import_module, name))", True),
    ],
)
def test_importing_an_optional_library_by_name_does_not_reach_the_whole_package(toy, body, wide):
    folder = toy({"extras.py": f"from importlib import import_module\ndef need(name):\n    {body}", "other.py": ""})
    assert ("other.py" in Package(folder).reach("from toy.extras import need")) == wide
