"""The columns of events and stories: what each is about, when it happened, and how much it looks like news."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.instants import unix_seconds
from helpers.events.describe.copied import copied_columns
from helpers.events.describe.groups import Groups
from helpers.events.describe.keywords import Subjects, name_groups
from helpers.events.describe.kinds import KINDS, Evidence, kinds, likeness, merits
from helpers.events.describe.origins import later_uses
from helpers.events.describe.sources import leading_voices
from helpers.events.timing import peaks
from helpers.similarity.top import top_columns
from helpers.text.titles import UNINFORMATIVE, titles

COLUMNS = [
    *("start", "peak", "end", "posts", "keywords", "title", "entities", "distinct_posts", "authors", "score"),
    *(
        "first_post_id",
        "onset",
        "kind",
        "source_post_id",
        "most_copied_ids",
        "most_copied_authors",
        "most_copied_counts",
    ),
]
OWN_WORDS = 6  # the keywords by which a group can have set off later talk
EARLY, EARLY_POSTS = 0.3, 5  # a voice counts half once this share of the group, and so many more, have come before it
ASIDE = 0.1  # the weight of a voice that came before the burst, or that fills in a template


def summarise(posts: pd.DataFrame, groups: Groups) -> pd.DataFrame:
    """A row for each group, in order of label. docs/results.md explains the columns; `score` is still the merit."""
    times, rows = posts["time"].array, groups.rows
    peak = peaks(groups.of_voice, unix_seconds(posts["time"])[rows])
    place = np.empty(len(rows), np.int64)
    place[groups.members.indices] = np.arange(len(rows))
    since_onset = place - place[peak.onset][groups.of_voice]
    lateness = since_onset / (EARLY * groups.distinct + EARLY_POSTS)[groups.of_voice]
    early = np.where(since_onset < 0, ASIDE, 1 / (1 + lateness**2))
    templated = groups.of_instances(groups.instances.templated)
    telling = groups.of_instances(groups.instances.style.telling)
    early *= np.where(templated, ASIDE, 1)

    subjects = Subjects.of(groups, early * (telling + UNINFORMATIVE))
    columns = outline(posts, groups, subjects)
    anonymous = np.bincount(groups.of_post, posts["user"].isna()) if "user" in posts else groups.size
    evidence = Evidence(
        posts=groups.size,
        distinct=groups.distinct,
        authors=columns["authors"].to_numpy(float, na_value=0) + anonymous,
        possible_authors=anonymous.sum() + (posts["user"].nunique() if "user" in posts else 0),
        width=peak.crest,
        later_uses=later_uses(
            groups, top_columns(subjects.words, OWN_WORDS), np.searchsorted(groups.instances.rows, rows[peak.onset])
        ),
        telling=groups.mean(telling, early),
        reports=np.bincount(groups.of_voice, telling > 0.5),
        templated=groups.mean(templated, np.ones(len(rows))),
        likeness=likeness(groups),
    )
    title, source = leading_voices(groups, subjects, early, since_onset >= 0)
    columns |= {
        "peak": times.take(rows[peak.item]),
        "onset": times.take(rows[peak.onset]),
        "title": titles(posts["text"].array.take(rows[title])),
        "source_post_id": posts["id"].array.take(rows[source]),
        "kind": pd.array(KINDS, "str").take(kinds(evidence)),
        "score": merits(evidence),
    }
    return pd.DataFrame({name: columns[name] for name in COLUMNS})


def outline(posts: pd.DataFrame, groups: Groups, subjects: Subjects) -> dict[str, Any]:
    """The columns that do not depend on a group's burst."""
    labels, times = groups.of_post, posts["time"].array
    first, last = groups.rows[groups.members.indices[groups.members.indptr[:-1]]], np.zeros(len(groups), np.int64)
    np.maximum.at(last, labels, np.arange(len(labels)))
    known = "user" in posts and posts["user"].notna().any()
    keywords, entities = name_groups(groups, subjects)
    return {
        "start": times.take(first),
        "end": times.take(last),
        "posts": groups.size,
        "keywords": keywords,
        "entities": entities,
        "distinct_posts": groups.distinct,
        "authors": pd.array(posts["user"].groupby(labels).nunique() if known else [None] * len(groups), "Int64"),
        "first_post_id": posts["id"].array.take(first),
        **copied_columns(posts, groups),
    }
