"""The keywords and entities of each group: those that are common in it and rarer outside it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from helpers.core.arrays import offsets, owners
from helpers.core.compiled import compiled
from helpers.events.describe.groups import Groups
from helpers.similarity.top import top_columns

KEYWORDS, ENTITIES = 10, 6
CANDIDATES = 14  # the best words, of which a later one is a keyword too if it completes an earlier one's name
EVERYWHERE = 0.6  # just under log(1 + 1), so a word that is no commoner in a group than outside it keeps little
ONE_CHARACTER = 0.3  # the factor on a label of one character, which tells little


class Subjects(NamedTuple):
    """What the groups are about: groups x nodes, with each group's most typical ones stored best first."""

    words: csr_array
    entities: csr_array

    @classmethod
    def of(cls, groups: Groups, weights: np.ndarray) -> "Subjects":
        """`weights` says how much each voice counts."""
        return cls(typical(groups, "K", weights, CANDIDATES), typical(groups, "E", weights, ENTITIES))


def name_groups(groups: Groups, subjects: Subjects) -> tuple[pd.Series, pd.Series]:
    """Each group's keywords and its entities, as text. The words of a name stand together and in their order."""
    nodes, (words, entities) = groups.instances.network.nodes, subjects
    parts = pc.split_pattern(as_strings(nodes["E"]["label"]), " ")
    spelt = pc.index_in(pc.utf8_lower(parts.flatten()), as_strings(nodes["K"]["label"])).fill_null(-1)
    arrays = (words.indptr, words.indices, entities.indptr, entities.indices, parts.offsets, spelt)
    counts, columns = _with_whole_names(*(np.asarray(array).astype(np.int64) for array in arrays), len(nodes["K"]))
    return (
        joined(as_strings(nodes["K"]["label"]).take(columns), offsets(counts), " "),
        joined_labels(entities, nodes["E"], "; "),
    )


def typical(groups: Groups, letter: str, weights: np.ndarray, most: int) -> csr_array:
    """Groups x the nodes of a type: the `most` typical of each group, best first."""
    network = groups.instances.network
    counts = network.relations[f"I{letter}"]
    overall = np.bincount(counts.indices, minlength=counts.shape[1]) / max(counts.shape[0], 1)
    factor = np.where(network.nodes[letter]["label"].str.len() > 1, 1, ONE_CHARACTER)
    inside = groups.pooled(counts, weights)
    share = inside.data / np.bincount(groups.of_voice, weights)[owners(inside.indptr)]
    inside.data = share * (np.log1p(share / overall[inside.indices]) - EVERYWHERE) * factor[inside.indices]
    np.maximum(inside.data, 1e-6 * share, out=inside.data)
    return top_columns(inside, most)


def joined_labels(chosen: csr_array, nodes: pd.DataFrame, separator: str) -> pd.Series:
    """For each row, the labels of its columns as one text."""
    return joined(as_strings(nodes["label"]).take(chosen.indices), offsets(np.diff(chosen.indptr)), separator)


def joined(texts: pa.Array, indptr: np.ndarray, separator: str) -> pd.Series:
    """The texts of each ragged row as one."""
    return pd.Series(pc.binary_join(pa.LargeListArray.from_arrays(indptr, texts), separator), dtype="str")


def as_strings(column: pd.Series) -> pa.Array:
    return pa.chunked_array(pa.array(column)).combine_chunks().cast(pa.string())


@compiled
def _with_whole_names(
    indptr: np.ndarray,
    words: np.ndarray,
    name_indptr: np.ndarray,
    names: np.ndarray,
    part_indptr: np.ndarray,
    parts: np.ndarray,
    vocabulary: int,
) -> tuple[np.ndarray, np.ndarray]:
    """How many keywords each group has, and those keywords, given its best words and its best names.

    Each word is followed, or led, by the rest of the best name that holds it and whose words are all still free.
    """
    counts, chosen, total = np.zeros(len(indptr) - 1, np.int64), np.empty(len(words), np.int64), 0
    free_in = np.full(vocabulary + 1, -1)  # the last stands for a part that is no keyword
    for group in range(len(counts)):
        free_in[words[indptr[group] : indptr[group + 1]]] = group
        for entry in range(indptr[group], indptr[group + 1]):
            if free_in[words[entry]] != group:
                continue
            phrase = words[entry : entry + 1]
            for name in names[name_indptr[group] : name_indptr[group + 1]]:
                spelt = parts[part_indptr[name] : part_indptr[name + 1]]
                holds, free = False, len(spelt) > 1
                for word in spelt:
                    holds, free = holds or word == words[entry], free and free_in[word] == group
                if holds and free:
                    phrase = spelt
                    break
            if counts[group] + len(phrase) > KEYWORDS:
                break
            for word in phrase:
                if free_in[word] == group:
                    chosen[total], free_in[word] = word, -1
                    counts[group], total = counts[group] + 1, total + 1
    return counts, chosen[:total]
