import numpy as np
import pytest

from helpers.baselines.topics import BASELINES, Window
from helpers.baselines.topics.graph_pivot import scan
from helpers.baselines.topics.snmf import find_anchors, recover_kl, recover_original
from helpers.core.search import combinations
from helpers.heartbeat.paper.bags import paper_bags

NEWS = ["Okafor", "header", "equaliser"]
each = pytest.mark.parametrize("name", BASELINES)


def window_of(before, now):
    bags = paper_bags([*before, *now])
    return Window(bags.between(len(before), len(bags)), [bags.between(0, len(before))])


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    talk = [" ".join(f"word{n}" for n in rng.choice(150, 5, replace=False)) for _ in range(300)]
    talk[::5] = [f"match live tonight {text}" for text in talk[::5]]  # a standing topic
    news = [" ".join([*NEWS, *(f"word{n}" for n in rng.choice(150, 2))]) for _ in range(40)]
    return window_of(talk[:150], rng.permutation(talk[150:] + news).tolist())


@each
def test_finds_a_planted_topic_every_time(name, planted):
    # Asked for more topics than there are, SNMF makes each word of the planted one the anchor of another.
    setting = {"topics": 2} if name.startswith("SNMF") else {}
    topics = BASELINES[name].topics(planted, **setting)
    assert any({word.lower() for word in NEWS} <= set(topic[:5]) for topic in topics[:3])
    assert topics == BASELINES[name].topics(planted, **setting)


@each
@pytest.mark.parametrize("now", [[], ["lonely"], ["ant bee"], ["ant bee", "bee ant"], ["ant", "bee", "ant cat"]])
def test_tiny_windows(name, now):
    topics = BASELINES[name].topics(window_of([], now), **combinations(BASELINES[name].grid)[-1])
    assert {word for topic in topics for word in topic} <= set(" ".join(now).split())


def test_the_published_baselines_have_one_budget_and_state_their_departures():
    published = [baseline for baseline in BASELINES.values() if not baseline.one_list]
    assert [len(combinations(baseline.grid)) for baseline in published] == [6] * 9
    assert all("departure" in baseline.function.__doc__.lower() for baseline in published)


@pytest.mark.parametrize("name", ["frequency difference", "BNgram"])
def test_old_news_gives_way(name):
    old = [f"rain delay {n}00" for n in range(60)]
    topics = BASELINES[name].topics(window_of(old[:30], old[30:] + [f"goal okafor {n}11" for n in range(20)]))
    assert topics[0][:2] == ["goal", "okafor"]


def test_scan_parts_two_cliques_and_leaves_out_their_hub():
    links = np.zeros((9, 9), bool)
    links[:4, :4] = links[4:8, 4:8] = links[8, [0, 4]] = links[[0, 4], 8] = True
    assert [np.flatnonzero(row).tolist() for row in scan(links, epsilon=0.7, mu=3)] == [[0, 1, 2, 3], [4, 5, 6, 7]]


@pytest.mark.parametrize("recover", [recover_original, lambda q, anchors: recover_kl(q, anchors, 3000)])
def test_separable_topics_are_recovered(recover):
    topics = np.array([[0.5, 0, 0.3, 0.2], [0, 0.4, 0.1, 0.5]])
    q = topics.T @ np.array([[0.5, 0.1], [0.1, 0.3]]) @ topics
    anchors = np.sort(find_anchors(q / q.sum(axis=1, keepdims=True), 3))
    assert anchors.tolist() == [0, 1]
    np.testing.assert_allclose(recover(q, anchors), topics, atol=2e-3)
