import io
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from helpers import EventDetector
from helpers.core.errors import InputError
from helpers.datasets import simulate

# Matplotlib only warns of a letter that no font has, and of a layout that does not fit.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(simulate(1500).posts)


def drawn_texts(figure, monkeypatch):
    """Each text that is really drawn, with its box."""
    canvas, texts, draw = FigureCanvasAgg(figure), {}, Text.draw
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, renderer: (texts.setdefault(text), draw(text, renderer)))
        canvas.draw()
    return [(text.get_text(), text.get_window_extent()) for text in texts if text.get_visible() and text.get_text()]


@pytest.mark.parametrize(
    "keywords", [None, "地震 救援队 抵达 震中 " * 3, "زلزال قوي يضرب المدينة", r"$\oops $x^", "w" * 300]
)
@pytest.mark.parametrize("plot", ["plot_timeline", "plot_story"])
def test_labels_fit_and_do_not_overlap(result, plot, keywords, monkeypatch):
    if keywords:
        result = replace(result, events=result.events.assign(keywords=keywords))
    figure = getattr(result, plot)(top=6 if keywords else 20)
    texts = drawn_texts(figure, monkeypatch)
    assert len(texts) > 12
    assert [(a, b) for (a, box), (b, other) in combinations(texts, 2) if box.overlaps(other)] == []
    assert all(figure.bbox.contains(*corner) for _, box in texts for corner in box.corners())


def test_figures_show_keywords_and_no_post(result, monkeypatch):
    secret = replace(result, **{name: getattr(result, name).assign(title="SECRET") for name in ("events", "stories")})
    secret = replace(secret, posts=result.posts.assign(text="SECRET"))
    best, style = result.events.iloc[0], dict(mpl.rcParams)
    for figure in (secret.plot_timeline(top=5), secret.plot_story(best["story"], top=5)):
        texts = [text for text, _ in drawn_texts(figure, monkeypatch)]
        assert "SECRET" not in " ".join(texts)
        assert any(text.startswith(", ".join(best["keywords"].split()[:2])) for text in texts)
        assert f"event 1, {best['posts']} posts" in texts
        assert sum(text.startswith("event ") for text in texts) <= 5
    assert dict(mpl.rcParams) == style


@pytest.mark.parametrize("times", [["2024-05-01"], ["2024-05-01"] * 3, ["1970-01-01", "2024-05-01", "2024-05-02"]])
def test_the_time_axis_stays_on_the_posts(times):
    found = EventDetector().detect(pd.DataFrame({"time": times, "text": ["Dam breaks", "!!!", "Cake"][: len(times)]}))
    timeline = found.plot_timeline()
    low, high = timeline.axes[0].get_xlim()
    assert low < mpl.dates.datestr2num("2024-05-01") < high < low + 3
    for figure in (timeline, found.plot_story()):
        figure.savefig(io.BytesIO())


def test_bad_arguments_are_named(result):
    with pytest.raises(InputError, match="no story 99999"):
        result.plot_story(99999)
    with pytest.raises(InputError, match="top is 0"):
        result.plot_timeline(top=0)
