"""The posts that were copied or retweeted most, and who wrote them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import offsets, places_in_group
from helpers.events.describe.groups import Groups
from helpers.events.instances import Instances

MOST_COPIED = 3
SEPARATOR = "; "
_RETWEETED = r"^RT @(?P<name>\w+(?:[.@-]\w+)*)"


def most_copied(posts: pd.DataFrame, instances: Instances, labels: np.ndarray) -> pd.DataFrame:
    """Each group's most copied posts, most first: `group`, the post's `row`, its `author`, and its number of `copies`.

    `labels` gives each post's group. A post is the earliest with its text. If that is itself a retweet, the author
    is the one whom it names.
    """
    copies = np.bincount(instances.of_post[instances.of_post >= 0], minlength=len(instances.rows)) - 1
    rows, copies = instances.rows[copies > 0], copies[copies > 0]
    places = places_in_group(labels[rows], copies)
    order = np.lexsort((places, labels[rows]))
    order = order[places[order] < MOST_COPIED]
    rows = rows[order]
    author = pc.struct_field(pc.extract_regex(pa.array(posts["text"].array.take(rows)), _RETWEETED), "name")
    authors = pd.Series(author, dtype="str")
    if "user" in posts:
        authors = authors.fillna(pd.Series(posts["user"].array.take(rows), dtype="str"))
    return pd.DataFrame({"group": labels[rows], "row": rows, "author": authors.fillna(""), "copies": copies[order]})


def copied_columns(posts: pd.DataFrame, instances: Instances, groups: Groups) -> dict[str, pd.Series]:
    """`most_copied` as three columns with a row for each group."""
    copied = most_copied(posts, instances, groups.of_post)
    indptr = offsets(np.bincount(copied["group"], minlength=groups.members.shape[0]))
    ids = posts["id"].iloc[copied["row"]]

    def joined(values: pd.Series) -> pd.Series:
        lists = pa.LargeListArray.from_arrays(indptr, pa.array(values.astype(str).tolist(), pa.string()))
        return pd.Series(pc.binary_join(lists, SEPARATOR), dtype="str")

    return {
        "most_copied_ids": joined(ids),
        "most_copied_authors": joined(copied["author"]),
        "most_copied_counts": joined(copied["copies"]),
    }
