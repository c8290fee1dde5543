import pandas as pd
import pytest

from helpers.baselines.corpus import Corpus


@pytest.fixture
def corpus_of():
    """Makes a corpus of rows (hour, text) or (hour, text, user)."""

    def make(*rows):
        posts = pd.DataFrame(rows, columns=["time", "text", "user"][: len(rows[0])])
        return Corpus(posts.assign(time=pd.Timestamp("2024-05-01", tz="UTC") + pd.to_timedelta(posts["time"], "h")))

    return make
