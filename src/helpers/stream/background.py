"""What a stream has learned from its past, in place of a batch's look at all posts: rarity weights and topics."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.events.default.method import DefaultMethod
from helpers.hin.network import Network
from helpers.hin.topics import SAMPLE, Topics, fit_topics
from helpers.similarity.weighted import Background, Profiles, half_path
from helpers.stream.retrieval import remember
from helpers.stream.store import Store
from helpers.text.keywords import keyword_matrix
from helpers.text.tokenizer import tokenize

REFIT = 50_000  # instances after which the topics are fitted anew, at the latest


def profiles(store: Store, network: Network, model: DefaultMethod, fresh: int, seen: int) -> list[Profiles]:
    """The instances under the event level and the story level, weighed by all that the stream has seen so far."""
    frequency = {}
    for path in sorted({"K", *filter(network.has, model.event.paths + model.story.paths)}):
        uncounted = None if path == "K" else half_path(network, path)[:fresh]  # retrieval has counted the keywords
        frequency[path] = remember(store, path, network.nodes[path[len(path) // 2]]["name"].tolist(), uncounted)[0]
    sums = store.get("vector sums", [0.0, 0.0])
    measures = [
        level.measure(network, Background(seen, frequency, fresh, np.array(total)))
        for level, total in zip((model.event, model.story), sums, strict=True)
    ]
    store.put("vector sums", [np.asarray(measure.vector_sum).tolist() for measure in measures])
    return [measure.profiles() for measure in measures]


def stored_topics(store: Store) -> Topics | None:
    if not (stored := store.get_arrays("topics")):
        return None
    shape = len(stored["parents"]), len(stored["words"])
    counts = csr_array((stored["counts"], stored["indices"], stored["indptr"]), shape)
    return Topics(stored["words"].astype(object), counts, stored["parents"])


def current_topics(store: Store, texts: pd.Series, seen: int, seed: int) -> Topics | None:
    """The topic tree, fitted anew to a slice's texts and the latest others whenever the stream has grown by half."""
    if seen < store.get("next topics", 0):
        return stored_topics(store)
    sql = "SELECT text FROM instances JOIN posts USING (seq) ORDER BY instances.instance DESC LIMIT ?"
    earlier = [text for (text,) in store.rows(sql, max(SAMPLE - len(texts), 0))]
    keywords, words = keyword_matrix(tokenize([*earlier, *texts.tolist()]))
    if topics := fit_topics(keywords, words["name"].to_numpy(object), seed=seed):
        counts = {"counts": topics.counts.data, "indices": topics.counts.indices, "indptr": topics.counts.indptr}
        store.put_arrays("topics", words=topics.words.astype(str), parents=topics.parents, **counts)
        store.put("next topics", seen + min(seen // 2, REFIT))
    return topics
