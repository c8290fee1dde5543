"""What each event and story is about, when it happened, and how much it looks like news."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from helpers.core.arrays import firsts, offsets, owners
from helpers.core.instants import unix_seconds
from helpers.events.describe.copied import copied_columns
from helpers.events.describe.groups import Groups, keyword_profiles
from helpers.events.instances import Instances
from helpers.events.timing import peaks
from helpers.similarity.top import top_columns

__all__ = ["keyword_profiles", "summarise"]

KEYWORDS, ENTITIES = 10, 6
TITLE_LENGTH = 120


def summarise(posts: pd.DataFrame, instances: Instances, groups: Groups) -> pd.DataFrame:
    """A row for each group, in order of label. See docs/results.md for the columns and the score."""
    labels, network, times = groups.of_post, instances.network, posts["time"].array
    first, last = firsts(labels), len(labels) - 1 - firsts(labels[::-1])
    densest, _, _, width, onset = peaks(labels, unix_seconds(posts["time"]))
    size, distinct = np.bincount(labels), np.diff(groups.members.indptr)

    known = "user" in posts and posts["user"].notna().any()
    authors = pd.array(posts["user"].groupby(labels).nunique() if known else [None] * len(size), "Int64")

    # A text counts for less the more it resembles the others, so a template filled in 500 times counts as a few.
    likeness = np.clip(((groups.sums**2).sum(axis=1) - distinct) / np.maximum(distinct * (distinct - 1.0), 1), 0, 1)
    voices = np.minimum(distinct, 1) + np.maximum(distinct - 1, 0) * (1 - likeness) ** 2
    if known:
        voices = np.minimum(voices, authors.to_numpy() + np.bincount(labels, posts["user"].isna()))
    # A few posts fall close together by chance, so they cannot show a tight burst.
    burstiness = 0.25 + np.log(np.maximum(0.5 / np.maximum(width, 0.5**size), 1))
    begging = groups.members @ instances.soliciting / np.maximum(distinct, 1)
    score = (voices + np.log(size) * (distinct > 0)) * burstiness * np.maximum(1 - 2 * begging, 0)

    central, worded = first.copy(), distinct > 0
    ranked = csr_array((groups.centrality(), groups.members.indices, groups.members.indptr), groups.members.shape)
    central[worded] = instances.rows[top_columns(ranked, 1).indices]
    return pd.DataFrame(
        {
            "start": times.take(first),
            "peak": times.take(densest),
            "end": times.take(last),
            "posts": size,
            "keywords": _typical(groups.members, network.relations["IK"], network.nodes["K"], KEYWORDS, " "),
            "title": titles(posts["text"].array.take(central)),
            "entities": _typical(groups.members, network.relations["IE"], network.nodes["E"], ENTITIES, "; "),
            "distinct_posts": np.maximum(distinct, 1),
            "authors": authors,
            "score": score.round(2),
            "first_post_id": posts["id"].array.take(first),
            "onset": times.take(onset),
            "kind": pd.array(np.select([begging >= 0.5, distinct == 0], ["spam", "chatter"], "news"), "str"),
            "source_post_id": posts["id"].array.take(onset),
            **copied_columns(posts, instances, groups),
        }
    )


def titles(texts: pd.api.extensions.ExtensionArray) -> pd.Series:
    """Texts on one line, without a retweet's prefix or links, and cut between words."""
    whole = pa.array(texts)
    plain = pc.replace_substring_regex(whole, r"^(?:RT @\S+ +)+|https?:[!-~]*…?", "")
    plain = pc.utf8_trim(pc.binary_join(pc.utf8_split_whitespace(plain).cast(pa.list_(pa.string())), " "), " -:|")
    shown = pd.Series(plain, dtype="str").mask(lambda title: title == "", pd.Series(texts))
    long = shown.str.len() > TITLE_LENGTH
    shown[long] = shown[long].str.slice(0, TITLE_LENGTH).str.replace(r" \S{0,20}$", "", regex=True) + "…"
    return shown


def _typical(members: csr_array, counts: csr_array, nodes: pd.DataFrame, most: int, separator: str) -> pd.Series:
    """The labels of the nodes that are common in each group and rarer outside it."""
    inside = members @ counts
    share = inside.data / np.diff(members.indptr)[owners(inside.indptr)]
    overall = counts.sum(axis=0)[inside.indices] / max(counts.shape[0], 1)
    inside.data = share * np.log1p(share / overall)
    inside.data *= np.where(nodes["label"].str.len() > 1, 1, 0.3)[inside.indices]  # one character tells little
    return joined_labels(top_columns(inside, most), nodes, separator)


def joined_labels(chosen: csr_array, nodes: pd.DataFrame, separator: str) -> pd.Series:
    """For each row, the labels of its columns as one text."""
    labels = pa.array(nodes["label"].tolist(), pa.string()).take(chosen.indices)
    lists = pa.LargeListArray.from_arrays(offsets(np.diff(chosen.indptr)), labels)
    return pd.Series(pc.binary_join(lists, separator), dtype="str")
