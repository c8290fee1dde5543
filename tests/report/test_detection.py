import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import EventDetector
from helpers.datasets import simulate
from helpers.events.default.method import AverageLinkage
from helpers.events.describe.tables import tabulate
from helpers.report.explorer import detection_data
from helpers.report.shapes import DAY, Link, fitting_steps, main_period, story_graph


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(simulate(1500).posts)


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])


def prose_of(page):
    return " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", page, flags=re.DOTALL).split())


def test_the_page_agrees_with_the_tables(result):
    data = data_of(result.report())
    assert sum(data["traffic"][1]) == len(result.posts)
    assert [event["event"] for event in data["events"][:100]] == result.events["event"].head(100).tolist()
    for event in data["events"]:
        row, posts = result.events.iloc[event["rank"] - 1], result.posts_of(event["event"])
        ids = [quote[0] for quote in event["quotes"]]
        assert (event["title"], event["peak"]) == (row["title"], row["peak"].timestamp())
        assert sum(event["spark"]) == event["posts"] == len(posts)
        bins = (posts["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds() // data["step"]
        assert np.repeat(np.cumsum(event["traffic"][0]), event["traffic"][1]).tolist() == bins.tolist()
        assert ids[0] == row["first_post_id"]
        assert set(ids) <= set(posts["id"])
        assert len(ids) == len(posts) or len(posts) > detection_data.POSTS_OF_EVENT
        if event["rank"] <= detection_data.WITH_EXAMPLES:
            assert [ids[place] for place in event["examples"]] == result.examples(event["event"])["id"].tolist()


def test_the_page_says_what_it_leaves_out(result):
    page = result.report()
    left = len(result.events) - len(data_of(page)["events"])
    assert left > 0
    assert f"It leaves {left} events to events.csv and {len(result.stories) - 20} stories" in prose_of(page)


def test_ids_need_not_be_ranks(result):
    labels = (result.posts[name].to_numpy() * 7 + 1000 for name in ("event", "story"))
    kept = replace(result, **tabulate(result.posts, result.instances, *labels, keep_ids=True)._asdict())
    data = data_of(kept.report())
    assert (data["events"][0]["event"], data["events"][0]["rank"]) == (1007, 1)
    assert {node["event"] for story in data["stories"] for node in story["graph"]} <= {
        event["event"] for event in data["events"]
    }


def test_long_posts_do_not_swell_the_page():
    posts = pd.DataFrame({"time": "2024-05-01", "text": [f"dam {n} " + "flood " * 2000 for n in range(200)]})
    assert len(EventDetector().detect(posts).report()) < 200_000


def test_another_process_writes_the_same_bytes_without_matplotlib(result):
    code = (
        "import sys, helpers, helpers.datasets as d;"
        "sys.stdout.buffer.write(helpers.EventDetector().detect(d.simulate(1500).posts).report().encode());"
        "assert 'matplotlib' not in sys.modules"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.decode() == result.report()
    )


def test_methods_name_files_without_their_folders(tmp_path):
    (file := tmp_path / "week.csv").write_text("time,text\n2024-05-01,Dam breaks\nnever,Cake\n2024-05-02,Dam mended\n")
    found = EventDetector(detail=2).detect(file)
    page = found.report()
    assert tmp_path.name not in page
    for fact in (
        "week.csv, line 3",
        *found.files.values(),
        "1 row was skipped",
        "detail 2.",
        f"pandas {pd.__version__}",
    ):
        assert fact in prose_of(page)
    assert f"at a similarity of {found.model.event.threshold:.3g}" in prose_of(page)


def test_methods_list_only_the_paths_that_were_used(result):
    level = AverageLinkage({"K": 0.3, "KEEK": 0.6, "V": 0.1, "E": 0}, 0.5)
    prose = prose_of(replace(result, model=replace(result.model, event=level, story=level)).report())
    assert "over the weighted paths K (0.75), V (0.25)" in prose
    assert "[K keyword, V text vector]" in prose
    assert "KEEK" not in prose


def test_an_explanation_shows_each_share_and_escapes_words(result):
    explanation = result.why(*result.examples(1)["id"].iloc[:2])
    marked = replace(explanation, paths=explanation.paths.assign(through=[["<b>x"]] * len(explanation.paths)))
    html = marked._repr_html_()
    assert all(f"{share:.3f}" in html for share in [*explanation.paths["share"], explanation.similarity])
    assert "&lt;b&gt;x" in html
    assert "<table" not in replace(explanation, paths=pd.DataFrame())._repr_html_()


NOW = 1_700_000_000
MATCH = list(range(NOW, NOW + 7200, 10))


@pytest.mark.parametrize(
    ("inside", "strays"),
    [
        ([NOW], []),
        ([NOW, NOW + DAY, NOW + 300 * DAY], []),
        ([NOW, NOW + 60], [0]),
        (MATCH, [NOW - 7 * DAY, NOW + 400 * DAY]),
        (MATCH, [0] * 100),
        ([*MATCH, *range(NOW + DAY, NOW + 30 * DAY, DAY)], []),
    ],
)
def test_only_strays_fall_outside_the_main_period(inside, strays):
    assert main_period(np.sort(inside + strays)) == (inside[0], inside[-1])


def test_bins_are_no_finer_than_the_times():
    assert [fitting_steps(np.array(times))[0] for times in ([5], [0, 7], [30, 90, 210], [0, DAY])] == [1, 1, 60, DAY]


def graph(drawn, links, starts=None):
    events = pd.DataFrame({"event": drawn, "start": pd.to_datetime(starts or drawn, unit="s", utc=True)})
    links = pd.DataFrame(links, columns=["source", "target"]).assign(kind="splits", similarity=0.5, shared="elm")
    return story_graph(events.assign(keywords=[f"dam w{event}" for event in drawn]), links)


def test_a_link_is_followed_back_through_events_that_are_not_drawn():
    nodes = graph([4, 1, 5], [(1, 2), (2, 3), (3, 4), (1, 5)])
    assert [node.event for node in nodes] == [1, 4, 5]
    assert [node.links for node in nodes] == [[], [Link(0, "follows", ["dam"], 2)], [Link(0, "splits", ["elm"], 0)]]


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9))), st.permutations(range(10)), st.booleans())
def test_links_run_downwards_and_through_no_event(pairs, order, one_instant):
    nodes = graph(order[:7], sorted((a, b) for a, b in pairs if a < b), [0] * 7 if one_instant else None)
    for row, node in enumerate(nodes):
        for link in node.links:
            assert link.row < row
            assert all(between.lane != nodes[link.row].lane for between in nodes[link.row + 1 : row])
