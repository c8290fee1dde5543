import numpy as np
import pandas as pd
import pytest

from helpers.core.arrays import undirected
from helpers.core.errors import InputError
from helpers.datasets import simulate
from helpers.hin.build import build_network
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.schema import PAPER_PATHS, steps
from helpers.hin.social import communities, user_relation
from helpers.hin.topics import TOP_WORDS, fit_topics
from helpers.posts import read_posts
from helpers.text.keywords import keyword_matrix
from helpers.text.tokenizer import tokenize


def table(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split(), dtype="str")


KNOWLEDGE = KnowledgeBase(
    "toy",
    entities=table(
        "id name type description",
        ("river", "Arden", "place", "river with water and floods"),
        ("singer", "Arden", "person", "singer of music albums and songs"),
        ("town", "Port Elm", "place", "harbour town"),
        ("lake", "青岩湖", "place", "湖泊"),
    ),
    aliases=table("id alias", ("town", "Elmport")),
    relations=table("head relation tail", ("river", "flows through", "town"), ("town", "twin of", "unknown")),
    synonyms=table("group word", ("1", "blaze"), ("1", "fire"), ("1", "open flame"), ("2", "洪水"), ("2", "大水")),
)
POSTS = read_posts(
    table(
        "time user text",
        ("2024-05-01 10:00", "Ana", "Rain swells the Arden, bridge under water"),
        ("2024-05-01 10:10", "bo", "Tickets for the Arden concert, great guitar @ana"),
        ("2024-05-01 10:40", "cy", "Fire in Elmport docks, says Mayor Quill"),
        ("2024-05-01 12:00", "", "A blaze at Port Elm"),
        ("2024-05-01 12:01", "di", "青岩湖的洪水，大水来了"),
    )
)


@pytest.fixture(scope="module")
def network():
    return build_network(POSTS, knowledge=KNOWLEDGE)


def edges(network, relation):
    def names(letter):
        return list(range(len(network))) if letter == "I" else network.nodes[letter]["name"].tolist()

    rows, columns = names(relation[0]), names(relation[1])
    return {(rows[i], columns[j]) for i, j in zip(*network.relations[relation].nonzero(), strict=True)}


def test_the_paper_has_22_distinct_paths_that_fit_the_schema():
    assert len(set(PAPER_PATHS)) == 22
    assert all(len(steps(path)) == len(path) + 1 for path in PAPER_PATHS)


@pytest.mark.parametrize(("path", "cause"), [("KUK", "not in the schema"), ("KE", "both directions"), ("", "schema")])
def test_a_path_outside_the_schema_is_refused(path, cause):
    with pytest.raises(InputError, match=cause):
        steps(path)


def test_context_chooses_between_namesakes_and_unknown_names_stay(network):
    assert edges(network, "IE") == {
        (0, "[river]"),
        (1, "[singer]"),
        (1, "@ana"),
        (2, "[town]"),
        (2, "mayor quill"),
        (3, "[town]"),
        (4, "[lake]"),
        (4, "洪水"),  # a flood, which jieba takes for a surname and a given name
    }
    assert network.nodes["E"].set_index("name")["type"]["[singer]"] == "person"


def test_relations_come_from_the_knowledge_base(network):
    assert edges(network, "EE") == {("[river]", "[town]"), ("[town]", "[river]")}
    assert edges(network, "KK") == {("blaze", "fire"), ("fire", "blaze"), ("洪水", "大水"), ("大水", "洪水")}
    assert {word for word, entity in edges(network, "KE") if entity == "[town]"} == {"harbour", "town"}


def test_users_and_time_slots(network):
    assert edges(network, "IU") == {(0, "ana"), (1, "bo"), (2, "cy"), (4, "di")}
    assert edges(network, "UU") == {("ana", "bo"), ("bo", "ana")}
    assert {a for a, _ in edges(network, "SS")} == {"2024-05-01 10:00", "2024-05-01 10:30"}


def test_a_follower_list_replaces_mentions():
    listed = KnowledgeBase("follows", follows=table("user follows", ("@Cy", "di")))
    assert edges(build_network(POSTS, knowledge=listed), "UU") == {("cy", "di"), ("di", "cy")}


def test_without_knowledge_the_paths_over_it_are_missing():
    simulation = simulate(600)
    plain, rich = (build_network(simulation.posts, knowledge=base) for base in (None, simulation.knowledge))
    assert all(rich.has(path) for path in PAPER_PATHS)
    missing = {path for path in PAPER_PATHS if not plain.has(path)}
    assert missing == {"KK", "EE", "KKK", "EEE", "KEK", "EKE", "KEEK", "EKKE", "TKKT"}
    top = {(word, topic) for word, topic in edges(plain, "KT")}
    for entity, topic in edges(plain, "ET"):
        assert all((word, topic) in top for word in keyword_matrix(tokenize([entity]))[1]["name"])


def test_pooling_sums_an_events_posts(network):
    pooled = network.pool(np.array([0, 1, 2, 2, 0]))
    counts = network.relations["IK"].toarray()
    assert (pooled.relations["IK"].toarray() == [counts[0] + counts[4], counts[1], counts[2] + counts[3]]).all()
    assert (pooled.end - pooled.start).tolist() == [121 * 60, 0, 80 * 60]


def test_two_circles_joined_by_one_friendship_are_two_communities():
    ring = [(a, b) for a in range(5) for b in range(a) if (a, b) != (2, 1)]
    left, right = np.array([*ring, *((a + 5, b + 5) for a, b in ring), (4, 9)]).T
    assert communities(undirected(left, right, 10)).tolist() == [0] * 5 + [1] * 5
    related = user_relation(pd.DataFrame({"user": left, "follows": right}), pd.Index(range(10))).toarray()
    assert (related[1, 2], related[4, 9], related[1, 6]) == (1, 1, 0)


def test_topics_form_a_tree_separate_planted_themes_and_repeat():
    random = np.random.default_rng(0)
    texts = [" ".join(f"{theme}{i}x" for i in random.choice(40, 10)) for theme in "ab" for _ in range(150)]
    keywords, words = keyword_matrix(tokenize(texts))
    names = words["name"].to_numpy(object)
    topics = fit_topics(keywords, names)
    assert topics.parents[0] == -1
    assert (topics.parents[1:] >= 0).all()
    assert topics.top_words()["topic"].value_counts().max() <= TOP_WORDS
    assigned = topics.assign(keywords, names).toarray()
    assert (assigned.sum(axis=1) == 2).all()
    shared = assigned @ assigned.T
    assert shared[:150, 150:].max() < 2 <= shared[:150, :150].max()
    assert shared[:150, :150].mean() > shared[:150, 150:].mean() + 0.3
    assert (fit_topics(keywords, names).counts != topics.counts).nnz == 0


def test_an_unknown_extractor_is_refused():
    with pytest.raises(InputError, match="unknown entity extractor"):
        build_network(POSTS, entities="magic")
