"""Entity linking in the paper's steps: candidates by name, then Word Mover's Distance to their descriptions."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.hin.knowledge import KnowledgeBase
from helpers.progress import progress
from helpers.text.keywords import keyword_matrix
from helpers.text.movers import movers_distance
from helpers.text.names import plain_names
from helpers.text.tokens import tokenize
from helpers.text.vectors import unit_rows, word_vectors

MOST_CANDIDATES = 5


@lru_cache(maxsize=1)
def name_index(knowledge: KnowledgeBase) -> pd.DataFrame:
    """`name` and `row` in `knowledge.entities`: each name's candidates, the best connected first."""
    ids = pd.Index(knowledge.entities["id"])
    rows = np.r_[np.arange(len(ids)), ids.get_indexer(knowledge.aliases["id"])]
    names = plain_names(pd.concat([knowledge.entities["name"], knowledge.aliases["alias"]]))
    ends = ids.get_indexer(pd.concat([knowledge.relations["head"], knowledge.relations["tail"]]))
    degree = np.bincount(ends[ends >= 0], minlength=len(ids))
    index = pd.DataFrame({"name": names, "row": rows})[rows >= 0].drop_duplicates()
    index = index.iloc[np.argsort(-degree[index["row"]], kind="stable")]
    return index[index["name"] != ""].groupby("name").head(MOST_CANDIDATES)


def link_entities(found: pd.DataFrame, keywords: csr_array, labels: np.ndarray, knowledge: KnowledgeBase) -> np.ndarray:
    """For each name found, the row of its entity in the knowledge base, or -1.

    A name's context is the keywords of its post: a row of `keywords`, whose columns are spelt as in `labels`.
    """
    pairs = found[["post", "name"]].reset_index(drop=True).reset_index(names="found").merge(name_index(knowledge))
    ambiguous = pairs["found"].duplicated(keep=False).to_numpy()
    distance = np.zeros(len(pairs))
    if ambiguous.any():
        rows, candidate = np.unique(pairs["row"][ambiguous], return_inverse=True)
        described, words = keyword_matrix(tokenize(knowledge.entities["description"].iloc[rows]))
        vectors = unit_rows(word_vectors([*labels, *words["label"]]))
        descriptions = [vectors[len(labels) + ids] for ids in np.split(described.indices, described.indptr[1:-1])]
        starts, columns = keywords.indptr.tolist(), keywords.indices
        posts = progress(pairs["post"][ambiguous].tolist(), "Linking entities")
        distance[ambiguous] = [
            movers_distance(vectors[columns[starts[post] : starts[post + 1]]], descriptions[entity])
            if len(descriptions[entity]) and starts[post] < starts[post + 1]
            else np.inf
            for post, entity in zip(posts, candidate.tolist(), strict=True)
        ]
    best = pairs.iloc[np.argsort(distance, kind="stable")].drop_duplicates("found")
    linked = np.full(len(found), -1)
    linked[best["found"]] = best["row"]
    return linked
