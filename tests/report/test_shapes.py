import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.report.shapes import DAY, Link, fitting_steps, main_period, story_graph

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
    events = pd.DataFrame({"event": drawn, "onset": pd.to_datetime(starts or drawn, unit="s", utc=True)})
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
