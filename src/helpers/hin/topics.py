"""Topic nodes from hierarchical LDA: a tree of topics, each with its most probable keywords."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import adjacency

TOP_WORDS = 30
DEPTH = 3
SAMPLE = 5000  # posts that the sampler sees; all posts are then placed in its tree
_SWEEPS = 60
_PRIORS = {"alpha": 10.0, "eta": 0.01, "gamma": 1.0}


@dataclass(frozen=True, eq=False)
class Topics:
    """A fitted tree. Topic 0 is the root."""

    words: np.ndarray  # the keywords that it knows
    counts: csr_array  # topics x words: how often each word was drawn from each topic
    parents: np.ndarray  # -1 for the root

    def top_words(self) -> pd.DataFrame:
        """`topic` and `word`, each topic's most probable first."""
        drawn = self.counts.tocoo()
        table = pd.DataFrame({"topic": drawn.row, "word": self.words[drawn.col], "count": drawn.data})
        return (
            table.sort_values(["topic", "count", "word"], ascending=[True, False, True])
            .groupby("topic")
            .head(TOP_WORDS)
        )

    def assign(self, keywords: csr_array, names: np.ndarray) -> csr_array:
        """Posts x topics: the topics on each post's most likely branch, without the root that all of them share."""
        branches = [np.setdiff1d(np.arange(1, len(self.parents)), self.parents)]
        for _ in range(DEPTH - 1):
            branches.append(self.parents[branches[-1]])
        smoothed = self.counts.toarray() + _PRIORS["eta"]
        probability = (smoothed / smoothed.sum(axis=1, keepdims=True)).astype(np.float32)
        log_likelihood = np.ascontiguousarray(np.log(sum(probability[level] for level in branches)).T)

        column = pd.Index(self.words).get_indexer(names)
        known = np.flatnonzero(column >= 0)
        words = keywords @ adjacency(known, column[known], (len(names), len(self.words)))
        posts = np.flatnonzero(np.diff(words.indptr))
        blocks = np.array_split(posts, len(posts) // 10_000 + 1)
        best = np.concatenate([(words[block] @ log_likelihood).argmax(axis=1) for block in blocks])
        topics = np.concatenate([level[best] for level in branches[:-1]])
        return adjacency(np.tile(posts, DEPTH - 1), topics, (keywords.shape[0], len(self.parents)))


def fit_topics(keywords: csr_array, names: np.ndarray, *, seed: int = 0) -> Topics | None:
    """Run tomotopy's sampler on a posts x keywords matrix; None when no two posts share a keyword."""
    import tomotopy

    sample = keywords[np.sort(np.random.default_rng(seed).permutation(keywords.shape[0])[:SAMPLE])]
    shared = np.flatnonzero(sample.sum(axis=0) >= 2)
    if not len(shared):
        return None
    sample, names = sample[:, shared], names[shared]
    model = tomotopy.HLDAModel(depth=DEPTH, seed=seed, **_PRIORS)
    for words in np.split(names[sample.indices], sample.indptr[1:-1]):
        if len(words):
            model.add_doc(words.tolist())
    model.train(_SWEEPS, workers=1)  # more workers would make the result differ from run to run

    live = [topic for topic in range(model.k) if model.is_live_topic(topic)]
    drawn = np.array([model.get_topic_word_dist(topic, normalize=False) for topic in live]) - _PRIORS["eta"]
    parents = pd.Index(live).get_indexer([model.parent_topic(topic) if topic else -1 for topic in live])
    return Topics(np.array(list(model.used_vocabs), object), csr_array(drawn.round().astype(np.float32)), parents)
