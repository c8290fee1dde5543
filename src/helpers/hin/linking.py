"""Entity linking in the paper's steps: candidates by name, then Word Mover's Distance to their descriptions."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import gather_rows, membership
from helpers.core.parallel import map_blocks
from helpers.hin.knowledge import KnowledgeBase
from helpers.text.keywords import keyword_matrix
from helpers.text.movers import movers_distances
from helpers.text.names import plain_names
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.tokenizer import tokenize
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


def link_entities(
    found: pd.DataFrame,
    keywords: csr_array,
    labels: np.ndarray,
    knowledge: KnowledgeBase,
    rules: TextRules = DEFAULT_RULES,
) -> np.ndarray:
    """For each name found, the row of its entity in the knowledge base, or -1.

    A name's context is the keywords of its post: a row of `keywords`, whose columns are spelt as in `labels`.
    """
    pairs = found[["post", "name"]].reset_index(drop=True).reset_index(names="found").merge(name_index(knowledge))
    ambiguous = pairs["found"].duplicated(keep=False).to_numpy()
    post, distance = pairs["post"].to_numpy(), np.full(len(pairs), np.inf)
    open_pairs = np.flatnonzero(ambiguous & (np.diff(keywords.indptr)[post] > 0))
    if len(open_pairs):
        rows, candidate = np.unique(pairs["row"].to_numpy()[open_pairs], return_inverse=True)
        described, words = keyword_matrix(tokenize(knowledge.entities["description"].iloc[rows], rules))
        vectors = unit_rows(word_vectors([*labels, *words["label"]]))
        by_entity = membership(candidate)
        entities = np.flatnonzero(np.diff(described.indptr)).tolist()
        chosen = [open_pairs[_row(by_entity, entity)] for entity in entities]
        blocks = [(len(labels) + _row(described, e), post[mine]) for e, mine in zip(entities, chosen, strict=True)]
        measured = map_blocks(_distances, (keywords, vectors), blocks, "Linking entities", threads=False)
        for mine, distances in zip(chosen, measured, strict=True):
            distance[mine] = distances
    best = pairs.iloc[np.argsort(distance, kind="stable")].drop_duplicates("found")
    linked = np.full(len(found), -1)
    linked[best["found"]] = best["row"]
    return linked


def _distances(shared: tuple[csr_array, np.ndarray], block: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """From the words of an entity's description to each of some posts."""
    (keywords, vectors), (description, posts) = shared, block
    starts, at = gather_rows(keywords.indptr, posts)
    used, word = np.unique(keywords.indices[at], return_inverse=True)
    return np.asarray(movers_distances((vectors[used] @ vectors[description].T)[word], starts.tolist()))


def _row(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
