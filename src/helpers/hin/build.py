"""From posts to their network (Peng et al., §2.1), a phase at a time."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import adjacency, firsts, undirected, without_loops
from helpers.core.errors import InputError
from helpers.core.instants import unix_seconds
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.linking import link_entities, name_index
from helpers.hin.network import Network
from helpers.hin.schema import RELATIONS
from helpers.hin.social import handles, mention_ties, user_relation
from helpers.hin.topics import Topics, fit_topics
from helpers.text.everyday import everyday_frequency
from helpers.text.keywords import keyword_codes, keyword_matrix
from helpers.text.names import find_names, find_names_with_spacy
from helpers.text.rules import TextRules
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import Tokens

SLOT_SECONDS = 1800


def build_network(
    posts: pd.DataFrame,
    *,
    knowledge: KnowledgeBase | None = None,
    relations: Collection[str] = RELATIONS,
    entities: str = "rules",
    topics: Topics | None = None,
    tokens: Tokens | None = None,
    rows: np.ndarray | None = None,
    seed: int = 0,
    seconds: dict[str, float] | None = None,
) -> Network:
    """The network whose instances are the rows of a posts table. Labels are never read.

    Keywords are always extracted; of the rest, only what `relations` asks for and the data has.
    `entities` names the extractor: "rules", or "spacy:MODEL". `topics` is a tree fitted before, in place of one
    fitted to these posts with `seed`. `tokens` saves tokenizing the texts again. With `rows`, only those posts
    become instances, and the others (their copies) only show who retweets whom. Each phase's wall time (Table II)
    is added to `seconds`.
    """
    if entities != "rules" and not entities.startswith("spacy:"):
        raise InputError(f"unknown entity extractor {entities!r}: choose 'rules', or 'spacy:MODEL'")
    rows = np.arange(len(posts)) if rows is None else rows
    times = unix_seconds(posts["time"])[rows]
    network = Network(times, times, {}, {})
    with _phase(seconds, "others"):
        all_tokens = tokenize(posts["text"]) if tokens is None else tokens
        tokens = all_tokens.take(rows)
        network.relations["IK"], network.nodes["K"] = keyword_matrix(tokens)
        network.nodes["K"]["everyday"] = everyday_frequency(tokens)
    if any("E" in name for name in relations):
        with _phase(seconds, "entity extraction"):
            if entities == "rules":
                found = find_names(tokens, known=name_index(knowledge)["name"] if knowledge else ())
            else:
                found = find_names_with_spacy(posts["text"].iloc[rows].tolist(), entities.removeprefix("spacy:"))
        with _phase(seconds, "entity disambiguation"):
            _add_entities(network, found, knowledge, tokens.rules)

    if knowledge:
        adders: list[tuple[str, str, Callable[[Network, KnowledgeBase], None]]] = [
            ("EE", "entity relations", _add_entity_relations),
            ("KE", "keyword-entity relations", partial(_add_descriptions, rules=tokens.rules)),
            ("KK", "keyword relations", partial(_add_synonyms, rules=tokens.rules)),
        ]
        for name, phase, add in adders:  # descriptions add keywords, so they come before their synonyms
            if name in relations:
                with _phase(seconds, phase):
                    add(network, knowledge)
    with _phase(seconds, "others"):
        if any("T" in name for name in relations):
            topics = topics or fit_topics(network.relations["IK"], _names(network, "K"), seed=seed)
            _add_topics(network, topics, tokens.rules)
        if "IU" in relations and "user" in posts:
            authors, ties = handles(posts["user"]), None
            if "UU" in relations:
                listed = knowledge.follows.apply(handles) if knowledge else ()
                ties = listed if len(listed) else mention_ties(all_tokens, authors)
            _add_users(network, authors.iloc[rows], ties)
        if "IS" in relations:
            _add_slots(network)
    return network


@contextmanager
def _phase(seconds: dict[str, float] | None, name: str) -> Iterator[None]:
    began = perf_counter()
    yield
    if seconds is not None:
        seconds[name] = seconds.get(name, 0) + perf_counter() - began


def _names(network: Network, letter: str) -> np.ndarray:
    return network.nodes[letter]["name"].to_numpy(object)


def _index(network: Network, letter: str) -> pd.Index:
    return pd.Index(network.nodes[letter]["name"])


def _add_entities(network: Network, found: pd.DataFrame, knowledge: KnowledgeBase | None, rules: TextRules) -> None:
    """A linked entity is named by its id in the knowledge base, in brackets; any other by its words."""
    nodes = found[["name", "type"]].assign(label=found["name"], row=-1).reset_index(drop=True)
    if knowledge:
        labels = network.nodes["K"]["label"].to_numpy(object)
        nodes["row"] = link_entities(found, network.relations["IK"], labels, knowledge, rules)
        linked = nodes["row"] >= 0
        known = knowledge.entities.iloc[nodes["row"][linked]].set_axis(nodes.index[linked])
        nodes.update(pd.DataFrame({"name": "[" + known["id"] + "]", "label": known["name"], "type": known["type"]}))
    columns, _ = pd.factorize(nodes["name"], sort=True)
    network.nodes["E"] = nodes.iloc[firsts(columns)].reset_index(drop=True)
    network.relations["IE"] = adjacency(found["post"].to_numpy(), columns, (len(network), len(network.nodes["E"])))


def _add_entity_relations(network: Network, knowledge: KnowledgeBase) -> None:
    ends = [_index(network, "E").get_indexer("[" + knowledge.relations[end] + "]") for end in ("head", "tail")]
    network.relations["EE"] = undirected(ends[0], ends[1], len(network.nodes["E"]))


def _add_descriptions(network: Network, knowledge: KnowledgeBase, rules: TextRules) -> None:
    rows = network.nodes["E"]["row"].to_numpy()
    linked = np.flatnonzero(rows >= 0)
    tokens = tokenize(knowledge.entities["description"].iloc[rows[linked]], rules)
    described, words = keyword_matrix(tokens)
    words["everyday"] = everyday_frequency(tokens)
    network.nodes["K"] = pd.concat([network.nodes["K"], words]).drop_duplicates("name", ignore_index=True)
    network.relations["IK"].resize(len(network), len(network.nodes["K"]))
    entity, word = described.nonzero()
    keyword = _index(network, "K").get_indexer(words["name"])[word]
    network.relations["KE"] = adjacency(keyword, linked[entity], (len(network.nodes["K"]), len(rows)))


def _add_synonyms(network: Network, knowledge: KnowledgeBase, rules: TextRules) -> None:
    tokens = tokenize(knowledge.synonyms["word"], rules)
    single = np.flatnonzero(np.diff(tokens.indptr) == 1)  # a keyword is one word, so a phrase is no synonym of one
    stem, stems = keyword_codes(tokens)
    keyword = np.append(_index(network, "K").get_indexer(stems.to_pandas()), -1)
    keyword = keyword[stem[tokens.ids[tokens.indptr[single]]]]
    group, groups = pd.factorize(knowledge.synonyms["group"].iloc[single])
    members = adjacency(group[keyword >= 0], keyword[keyword >= 0], (len(groups), len(network.nodes["K"])))
    network.relations["KK"] = without_loops(members.T @ members)


def _add_topics(network: Network, topics: Topics | None, rules: TextRules) -> None:
    if topics is None:
        return
    size, top = len(topics.parents), topics.top_words()
    spelling = network.nodes["K"].set_index("name")["label"]
    shown = top.assign(word=top["word"].map(spelling).fillna(top["word"])).groupby("topic")["word"]
    labels = shown.agg(lambda words: " ".join(words[:3])).reindex(range(size), fill_value="")
    network.nodes["T"] = pd.DataFrame({"name": np.arange(size).astype(str), "label": labels.to_numpy()})
    network.relations["IT"] = topics.assign(network.relations["IK"], _names(network, "K"))
    network.relations["TT"] = undirected(np.arange(size), topics.parents, size)
    network.relations["KT"] = _top_word_of(top, _index(network, "K"), size)
    if "E" not in network.nodes:
        return

    # The paper's text has no topic-entity relation. We link the two when the topic's top words spell the entity.
    spelt, words = keyword_matrix(tokenize(network.nodes["E"]["label"], rules))
    hits = (spelt @ _top_word_of(top, pd.Index(words["name"]), size)).tocoo()
    whole = hits.data == np.diff(spelt.indptr)[hits.row]
    network.relations["ET"] = adjacency(hits.row[whole], hits.col[whole], hits.shape)


def _top_word_of(top: pd.DataFrame, words: pd.Index, topics: int) -> csr_array:
    row = words.get_indexer(top["word"])
    return adjacency(row[row >= 0], top["topic"].to_numpy()[row >= 0], (len(words), topics))


def _add_users(network: Network, authors: pd.Series, ties: pd.DataFrame | None) -> None:
    users = pd.Index(authors.dropna().unique()).sort_values()
    if ties is not None and len(users):
        # Someone who wrote none of the instances still connects the authors that they are tied to.
        ties = ties[ties["user"].isin(users) | ties["follows"].isin(users)]
        users = users.union(pd.concat([ties["user"], ties["follows"]]).dropna().unique())
        network.relations["UU"] = user_relation(ties, users)
    column = users.get_indexer(authors)
    network.nodes["U"] = pd.DataFrame({"name": users, "label": users})
    network.relations["IU"] = adjacency(np.flatnonzero(column >= 0), column[column >= 0], (len(network), len(users)))


def _add_slots(network: Network) -> None:
    slots, column = np.unique(network.start // SLOT_SECONDS, return_inverse=True)
    names = pd.to_datetime(slots * SLOT_SECONDS, unit="s").strftime("%Y-%m-%d %H:%M")
    network.nodes["S"] = pd.DataFrame({"name": names, "label": names})
    network.relations["IS"] = adjacency(np.arange(len(network)), column, (len(network), len(slots)))
    adjacent = np.flatnonzero(np.diff(slots) == 1)
    network.relations["SS"] = undirected(adjacent, adjacent + 1, len(slots))
