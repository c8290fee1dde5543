"""One slice, from its waiting posts to stored events and stories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.arrays import firsts, membership, renumber
from helpers.events.grouping import weighted_measure
from helpers.events.model import Model
from helpers.hin.build import build_network, unix_seconds
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network, pooled_spans
from helpers.hin.topics import SAMPLE, Topics, fit_topics
from helpers.similarity.weighted import Background, Profiles, half_path
from helpers.stream.provisional import Labels, Provisional, cluster_default, cluster_paper
from helpers.stream.retrieval import TABLES, Past, as_posts, past_groups, related, remember, stored_posts
from helpers.stream.store import Store
from helpers.text.copies import completed, copy_keys, is_retweet
from helpers.text.keywords import has_keywords, keyword_matrix
from helpers.text.tokens import Tokens, tokenize

_NO_PAST = Past(*(np.zeros(0, np.int64),) * 6)


@dataclass(frozen=True)
class Setup:
    """What a store was started with."""

    model: Model
    horizons: tuple[float, float]
    knowledge: KnowledgeBase | None = None
    entities: str = "rules"
    seed: int = 0


def cluster_slice(store: Store, number: int, setup: Setup) -> None:
    """Give each post of a slice its event and story. To be called within a transaction."""
    rows = store.db.execute(
        "SELECT seq, time, text, user FROM posts WHERE slice = ? ORDER BY time, id", [number]
    ).fetchall()
    seq, posts = np.array([row[0] for row in rows]), as_posts([row[1:] for row in rows])
    times, tokens = unix_seconds(posts["time"]), tokenize(posts["text"])
    worded, keys = has_keywords(tokens), copy_keys(tokens)
    whole = completed(keys)
    head = np.where(keys.cut, 0, keys.head)

    instance = _known_copies(
        store, whole, np.where(keys.cut, keys.head, 0), worded, times, is_retweet(tokens), setup.horizons[0]
    )
    new = np.flatnonzero(instance == 0)
    copies = renumber(np.where(worded[new], renumber(whole[new]), -1 - new))
    first = store.value("SELECT coalesce(max(instance), 0) + 1 FROM instances")
    instance[new] = first + copies
    heads = new[firsts(copies)]  # the earliest post of each new instance

    events, stories = np.zeros((2, len(heads)), np.int64)
    if (spoken := worded[heads]).any():
        fresh = heads[spoken]
        provisional, labels = _cluster(store, posts.iloc[fresh], tokens.take(fresh), instance[fresh], setup)
        events[spoken] = _settle(store, "event", number, labels.events, times[fresh], provisional.events)
        stories[spoken] = _settle(store, "story", number, labels.stories, times[fresh], provisional.stories)
        store.db.execute("UPDATE slices SET retrieved = ? WHERE slice = ?", (len(provisional.retrieved), number))
    if len(silent := heads[~spoken]):
        for kind, ids in [("event", events), ("story", stories)]:
            ids[~spoken] = _settle(store, kind, number, np.arange(len(silent)), times[silent], _NO_PAST)

    lots = pd.util.hash_array(instance[heads]).view(np.int64)
    columns = [instance[heads], seq[heads], np.where(spoken, whole[heads], None), head[heads] * spoken, times[heads]]
    store.each("INSERT INTO instances VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *columns, events, stories, lots)
    repeats = np.setdiff1d(np.arange(len(posts)), heads)
    store.each("UPDATE instances SET last = max(last, ?) WHERE instance = ?", times[repeats], instance[repeats])
    store.each("UPDATE posts SET instance = ? WHERE seq = ?", instance, seq)
    store.db.execute("UPDATE slices SET done = 1 WHERE slice = ?", [number])
    store.put("done", number)


def _known_copies(
    store: Store,
    whole: np.ndarray,
    cut: np.ndarray,
    worded: np.ndarray,
    times: np.ndarray,
    retweet: np.ndarray,
    horizon: float,
) -> np.ndarray:
    """For each post, the stored instance that it repeats, or 0: by the rules of `find_instances`."""
    known, last = np.zeros(len(whole), np.int64), np.zeros(len(whole))
    for row, instance, seen in store.among(
        "SELECT key, max(instance), last FROM {keys} CROSS JOIN instances ON whole = value GROUP BY key", whole
    ):
        known[row], last[row] = instance, seen
    rows = np.flatnonzero(cut)
    for key, instance in store.among(
        """SELECT key, max(instance) FROM {keys} CROSS JOIN instances ON head = value AND head != 0
        GROUP BY key HAVING count(DISTINCT whole) = 1""",
        cut[rows],
    ):
        known[rows[key]] = instance
    return known * (worded & (retweet | (times - last <= horizon)))


def _cluster(
    store: Store, posts: pd.DataFrame, tokens: Tokens, ids: np.ndarray, setup: Setup
) -> tuple[Provisional, Labels]:
    model, times, paper = setup.model, unix_seconds(posts["time"]), setup.model.method == "paper"
    seen = store.get("instances", 0) + len(posts)
    store.put("instances", seen)
    keywords, words = keyword_matrix(tokens)
    found = related(keywords, *remember(store, "K", words["name"].tolist(), keywords, ids), seen)

    # The paper's evolution compares events, so it needs them from as far back as stories.
    events = past_groups(store, "event", found, times, max(setup.horizons) if paper else setup.horizons[0], keep=paper)
    stories = past_groups(store, "story", found, times, max(setup.horizons))
    retrieved = events.instances if paper else np.union1d(events.instances, stories.instances)
    earlier, story_of = stored_posts(store, retrieved)
    network = build_network(
        pd.concat([posts, earlier], ignore_index=True),
        knowledge=setup.knowledge,
        relations=model.relations,
        entities=setup.entities,
        topics=_topics(store, keywords, words, posts, seen, setup.seed)
        if any("T" in name for name in model.relations)
        else None,
        seed=setup.seed,
    )
    event_story = story_of[np.searchsorted(retrieved, events.instances[firsts(events.group)])]
    provisional = Provisional(
        network, len(posts), retrieved, events, stories, np.searchsorted(stories.ids, event_story)
    )
    if paper:
        return provisional, cluster_paper(provisional, model, setup.horizons)
    return provisional, cluster_default(
        provisional, model, _profiles(store, network, model, len(posts), seen), setup.horizons
    )


def _profiles(store: Store, network: Network, model: Model, fresh: int, seen: int) -> list[Profiles]:
    """The instances under the event level and the story level, weighed by all that the stream has seen so far."""
    frequency = {}
    for path in sorted({"K", *filter(network.has, model.event.paths + model.story.paths)}):
        uncounted = half_path(network, path)[: 0 if path == "K" else fresh]  # retrieval has counted the keywords
        frequency[path] = remember(store, path, network.nodes[path[len(path) // 2]]["name"].tolist(), uncounted)[0]
    sums = store.get("vector sums", [0.0, 0.0])
    measures = [
        weighted_measure(network, level, Background(seen, frequency, fresh, np.array(total)))
        for level, total in zip((model.event, model.story), sums, strict=True)
    ]
    store.put("vector sums", [np.asarray(measure.vector_sum).tolist() for measure in measures])
    return [measure.profiles() for measure in measures]


def _topics(
    store: Store, keywords: csr_array, words: pd.DataFrame, posts: pd.DataFrame, seen: int, seed: int
) -> Topics | None:
    """The topic tree, fitted anew to the latest posts whenever the stream has grown by half, or by a sample."""
    stored = store.get_arrays("topics")
    if stored and seen - stored["seen"] < min(stored["seen"] / 2, SAMPLE):
        counts = csr_array(
            (stored["counts"], stored["indices"], stored["indptr"]), (len(stored["parents"]), len(stored["words"]))
        )
        return Topics(stored["words"].astype(object), counts, stored["parents"])
    if len(posts) < SAMPLE:
        sql = "SELECT text FROM instances JOIN posts USING (seq) ORDER BY instances.instance DESC LIMIT ?"
        texts = [text for (text,) in store.db.execute(sql, [SAMPLE - len(posts)])]
        keywords, words = keyword_matrix(tokenize([*texts, *posts["text"]]))
    if topics := fit_topics(keywords, words["name"].to_numpy(object), seed=seed):
        counts = {"counts": topics.counts.data, "indices": topics.counts.indices, "indptr": topics.counts.indptr}
        store.put_arrays("topics", seen=seen, words=topics.words.astype(str), parents=topics.parents, **counts)
    return topics


def _settle(store: Store, kind: str, number: int, labels: np.ndarray, times: np.ndarray, past: Past) -> np.ndarray:
    """Store the groups that the labels make of the new instances and the past groups; return the new instances' ids.

    A group keeps the id of its largest past member, the oldest on a tie, and the others name it as their heir.
    """
    table, fresh, labels = TABLES[kind], len(times), renumber(labels)
    members = membership(labels)
    ids = np.zeros(members.shape[0], np.int64)
    largest = np.argsort(-past.size, kind="stable")
    largest = largest[firsts(labels[fresh:][largest])]
    ids[labels[fresh + largest]] = past.ids[largest]
    changed = (ids == 0) | (np.diff(members.indptr) > 1)
    ids[ids == 0] = store.value(f"SELECT coalesce(max(id), 0) + 1 FROM {table}") + np.arange((ids == 0).sum())

    size = np.bincount(labels, np.r_[np.ones(fresh), past.size]).astype(np.int64)
    start, end = pooled_spans(members, np.r_[times, past.start], np.r_[times, past.end])
    columns = (column[changed] for column in (ids, size, start, end))
    store.each(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?, ?, {number}, NULL)", *columns)
    heirs = ids[labels[fresh:]]
    merged = heirs[heirs != past.ids], past.ids[heirs != past.ids]
    store.each(f"UPDATE {table} SET heir = ?, changed = {number} WHERE id = ?", *merged)
    store.each(f"UPDATE instances SET {kind} = ? WHERE {kind} = ?", *merged)
    return ids[labels[:fresh]]
