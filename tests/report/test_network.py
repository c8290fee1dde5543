import pandas as pd
import pytest

from helpers.datasets.examples import dozen_knowledge, dozen_posts
from helpers.hin.build import build_network
from helpers.hin.schema import NODE_TYPES, RELATIONS
from helpers.report.plots.network import pair_edges, plot_pair, plot_reach, plot_schema, without_names
from helpers.similarity.explain import explain_pair
from helpers.similarity.kies import kies


@pytest.fixture(scope="module")
def network():
    return build_network(dozen_posts(), knowledge=dozen_knowledge(), relations=[r for r in RELATIONS if "T" not in r])


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_the_schema_shows_every_type_and_relation():
    nodes = [f"{kind} ({letter})" for letter, kind in NODE_TYPES.items()]
    assert sorted(texts(plot_schema())) == sorted([*RELATIONS.values(), *nodes])


def test_a_meta_path_is_bold_on_the_schema():
    axes = plot_schema("KEEK").axes[0]
    assert [sum(artist.get_linewidth() > 1 for artist in kind) for kind in (axes.lines, axes.patches)] == [2, 1]


@pytest.mark.parametrize("pair", [(0, 2), (2, 0)])
def test_two_posts_without_a_shared_word_are_related_through_knowledge(network, pair):
    related = {
        frozenset(network.nodes[letter]["label"][node] for letter, node in zip(name, ends, strict=True))
        for name, *ends in pair_edges(network, *pair).to_numpy()
        if name[0] != "I"
    }
    expected = [("flood", "deluge"), ("Elmford", "Wend"), ("river", "Wend"), ("bridge", "Elmford"), ("ana", "cai")]
    assert related == {*map(frozenset, expected), frozenset(["2024-03-04 18:00", "2024-03-04 18:30"])}


def test_a_shared_element_is_drawn_once(network):
    keywords = ["flood", "river", "rises", "elmford", "closes", "bridge"]
    others = ["post\na", "post\nb", "Elmford", "ana", "ben", "2024-03-04 18:00"]
    assert sorted(texts(plot_pair(network, 0, 1, "ab"))) == sorted(keywords + others)


def test_neither_authors_nor_mentioned_accounts_are_named():
    posts = dozen_posts().head(2).assign(user=["quillon", "zabeth"], text=["Flood, says @Marwick", "A flood! @marwick"])

    def shown(network):
        why = explain_pair(kies(network, {"E": 1, "UUU": 1}), 0, 1)
        return str([texts(plot_pair(network, 0, 1, "ab")), why["through"].tolist()]).lower()

    network = build_network(posts)
    for name in ("quillon", "zabeth", "marwick"):
        assert name in shown(network) and name not in shown(without_names(network))


def test_each_kind_of_pair_has_its_marks():
    shares = pd.DataFrame({"any": [0.1, 0.9], "same": [0.8, 1.0]}, ["K", "T"])
    drawn = {line.get_label(): list(line.get_xdata()) for line in plot_reach(shares).axes[0].lines}
    assert drawn == shares.to_dict("list")
