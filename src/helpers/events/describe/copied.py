"""The posts that were copied or retweeted most, and who wrote them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import offsets, places_in_group, renumber
from helpers.events.describe.groups import Groups
from helpers.events.describe.keywords import as_strings, joined
from helpers.events.instances import Instances

MOST_COPIED = 3
SEPARATOR = "; "
_RETWEETED = r"^RT @(?P<name>\w+(?:[.@-]\w+)*)"


def most_copied(posts: pd.DataFrame, instances: Instances, labels: np.ndarray) -> pd.DataFrame:
    """Each group's most copied posts, most first: `group`, the post's `row`, its `author`, and its number of `copies`.

    `labels` gives each post's group. A post is the earliest with its text. If that is itself a retweet, the author
    is the one whom it names.
    """
    return _most_copied(posts, Groups.of(instances, renumber(labels))).assign(group=lambda found: labels[found["row"]])


def copied_columns(posts: pd.DataFrame, groups: Groups) -> dict[str, pd.Series]:
    """`most_copied` as three columns with a row for each group."""
    copied = _most_copied(posts, groups)
    indptr = offsets(np.bincount(copied["group"], minlength=len(groups)))
    values = {"ids": posts["id"].iloc[copied["row"]], "authors": copied["author"], "counts": copied["copies"]}
    return {
        f"most_copied_{name}": joined(as_strings(column.astype("str")), indptr, SEPARATOR)
        for name, column in values.items()
    }


def _most_copied(posts: pd.DataFrame, groups: Groups) -> pd.DataFrame:
    instance = groups.instances.of_post
    texts = np.where(instance >= 0, instance, len(instance) + np.arange(len(instance)))
    copies = np.bincount(renumber(groups.of_post * 2 * len(texts) + texts)) - 1  # in the order of the voices
    rows, copies = groups.rows[copies > 0], copies[copies > 0]
    labels = groups.of_post[rows]
    places = places_in_group(labels, copies)
    chosen = np.flatnonzero(places < MOST_COPIED)
    chosen = chosen[np.lexsort((places[chosen], labels[chosen]))]
    rows = rows[chosen]
    named = pc.extract_regex(pa.array(posts["text"].array.take(rows)), _RETWEETED)
    authors = pd.Series(pc.struct_field(named, "name"), dtype="str")
    if "user" in posts:
        authors = authors.fillna(pd.Series(posts["user"].array.take(rows), dtype="str"))
    return pd.DataFrame({"group": labels[chosen], "row": rows, "author": authors.fillna(""), "copies": copies[chosen]})
