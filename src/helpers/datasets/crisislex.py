"""CrisisLex (Olteanu et al. 2014, 2015): tweets collected during disasters."""

import pandas as pd

from helpers.core.errors import check_choice
from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts, tweet_time

_OFF_TOPIC = ("off-topic", "Not related", "Not applicable")


def load_crisislex(collection: str = "T26", *, off_topic: bool = True) -> pd.DataFrame:
    """The tweets of collection "T26" or "T6", with the crisis as `story`.

    A tweet not judged to be about its crisis has no story, and is left out if `off_topic` is false. One collected
    for two crises appears once, under the first by name that it is about.
    """
    check_choice("CrisisLex collection", collection, ("T26", "T6"))
    crises = []
    for file in corpus_files("crisislex", containing=f"/CrisisLex{collection}/"):
        rows = pd.read_csv(file, dtype="str", keep_default_na=False, lineterminator="\n")
        ids, texts, judgements = rows.iloc[:, 0].str.strip("'"), rows.iloc[:, 1], rows.iloc[:, -1].str.strip()
        story = pd.Series(file.parent.name, index=rows.index).mask(judgements.isin(_OFF_TOPIC))
        crises.append(pd.DataFrame({"id": ids, "time": tweet_time(ids), "text": texts, "story": story}))
    posts = pd.concat(crises, ignore_index=True).sort_values("story", kind="stable")
    posts["text"] = posts["text"].str.replace("\r", " ")
    return as_posts(posts if off_topic else posts.dropna(subset="story"))
