import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from helpers.core.errors import InputError
from helpers.datasets import MissingCorpus
from helpers.report.style import colour, palette
from helpers.workbook import Task


@pytest.fixture(autouse=True)
def shown(workbook, monkeypatch):
    workbook.add("10_a")
    workbook.add("11_b", upstream=["10_a"])
    displayed = []
    monkeypatch.setattr("helpers.workbook.task.display", displayed.append)
    with mpl.rc_context():
        yield displayed


@pytest.mark.parametrize(("profile", "label"), [("quick", "simulated data"), ("paper", "TREC")])
def test_figures_and_tables_name_their_data(workbook, shown, profile, label):
    task = Task("10_a", profile, data="TREC")
    scores = pd.DataFrame({"AMI": [0.123456, None]}, index=pd.Index(["a_b", "<i>"], name="method"))
    figure, axes = plt.subplots()
    axes.set_title("Scores")
    task.figure("bars", figure, scores)
    task.table("scores", scores, caption="100% of them")
    task.numbers("folds", scores)

    assert figure.get_suptitle() == f"Scores ({label})"
    for name in ("bars", "scores", "folds"):
        expected = f"method,AMI,source\na_b,0.123456,{label}\n<i>,,{label}\n"
        assert workbook.read(f"10_a/figures/{name}.csv", profile) == expected
    latex, html = workbook.read("10_a/figures/scores.tex", profile), shown[-1].to_html()
    assert rf"\caption{{100\% of them ({label})}}" in latex and r"a\_b & 0.123 \\" in latex
    assert label in html and "&lt;i&gt;" in html


def test_a_new_run_leaves_nothing_of_the_last_but_its_cache():
    first = Task("10_a", "quick")
    first.say("Old.")
    value = first.cached(pd.Timestamp.now)
    second = Task("10_a", "quick")
    assert not any(second.folder.iterdir())
    assert second.cached(pd.Timestamp.now) == value


def test_making_a_task_by_hand_changes_nothing_and_writing_spares_the_book(capsys):
    first = Task("10_a", "quick")
    first.say("Built.")
    first.run.seal("10_a", sources=first.run.sources("10_a"), upstream={})
    first.run.index.write_text("The book")
    second = Task("10_a", "quick")
    assert "10_a" not in second.run.stale()
    second.say("By hand.")
    assert "10_a" in second.run.stale() and "replaces the built results" in capsys.readouterr().out
    assert second.run.index.read_text() == "The book"


@pytest.mark.parametrize(("profile", "title"), [("quick", "Simulated data"), ("paper", "")])
def test_a_figures_pdf_has_no_title_but_for_a_warning(profile, title):
    figure, axes = plt.subplots()
    axes.set_title("Scores")
    titles = {}
    figure.canvas.mpl_connect(
        "draw_event", lambda drawn: titles.update({type(drawn.canvas).__name__: figure.get_suptitle()})
    )
    Task("10_a", profile, data="TREC").figure("bars", figure, pd.DataFrame())
    assert titles["FigureCanvasPdf"] == title and not axes.get_title()


def test_upstream_by_hand():
    with pytest.raises(InputError, match=r"run `python run\.py quick 10_a`"):
        Task("11_b", "quick", ["10_a"])
    earlier = Task("10_a", "quick")
    earlier.say("By hand.")
    with pytest.warns(UserWarning, match="10_a may be out of date"):
        assert Task("11_b", "quick", ["10*"]).upstream == {"10_a": earlier.folder}


@pytest.mark.parametrize(("name", "profile"), [("10_x", "quick"), ("1*", "quick"), ("..", "quick"), ("10_a", "papr")])
def test_a_mistyped_name_is_refused(name, profile):
    with pytest.raises(InputError):
        Task(name, profile)


def test_optional_forgives_only_a_missing_corpus():
    task = Task("10_a", "paper")
    with task.optional():
        raise MissingCorpus("the corpus weibo is missing")
    with pytest.raises(InputError), task.optional():
        raise InputError("another fault")
    assert task.run.missing("10_a") == ["the corpus weibo is missing"]


def test_colours_are_stable_and_distinct_within_a_figure():
    methods = ["default", "KIES", "TF-IDF", *(f"method {n}" for n in range(8))]
    colours = palette(methods)
    assert len(set(colours.values())) == len(methods)
    assert colours == palette(reversed(methods))
    assert [colours[method] for method in methods[:3]] == [colour(method) for method in ("Default", "kies", "tfidf")]
