"""Whether the leading events of a crisis are about it, by the public labels of CrisisLex T6."""

import pandas as pd

from helpers.datasets import corpus_files
from helpers.datasets.table import as_posts, tweet_time
from helpers.events.result import Detection

FIRST, READ = 3, 20


def t6_crises() -> dict[str, pd.DataFrame]:
    """Each of the six files as a posts table, in which an off-topic post has no `story`."""
    crises = {}
    for file in corpus_files("crisislex", containing="/CrisisLexT6/"):
        rows = pd.read_csv(file, dtype="str", keep_default_na=False, lineterminator="\n")
        ids, name = rows.iloc[:, 0].str.strip("'"), file.parent.name
        story = pd.Series(name, rows.index).mask(rows.iloc[:, -1].str.strip() == "off-topic")
        texts = rows.iloc[:, 1].str.replace("\r", " ")
        crises[name] = as_posts(pd.DataFrame({"id": ids, "time": tweet_time(ids), "text": texts, "story": story}))
    return crises


def judge_crisis(result: Detection, posts: pd.DataFrame) -> dict[str, object]:
    """How the top 20 events of a result fare. `posts` is its input, with the labels.

    An event is on topic unless most of its posts are labelled off-topic. The *opening* is the earliest of the best
    three on-topic events.
    """
    leading = result.events.head(READ).reset_index(drop=True)
    off_share = posts["story"].isna().groupby(result.posts["event"].to_numpy()).mean()
    on_topic = leading[leading["event"].map(off_share) <= 0.5]
    opening = on_topic["onset"].head(FIRST).idxmin()
    return {
        "first on-topic rank": on_topic.index[0] + 1,
        "off-topic in the top 20": len(leading) - len(on_topic),
        "opening's rank": opening + 1,
        "opening's onset": leading.at[opening, "onset"],
        "opening's keywords": " ".join(leading.at[opening, "keywords"].split()[:5]),
    }
