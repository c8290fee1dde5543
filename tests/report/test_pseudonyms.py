import time

import pandas as pd
import pytest

from helpers import EventDetector, TrendDetector
from helpers.posts import load_posts

# What must not be found in the page, in any letter case.
SECRETS = ["zorblat", "quixby", "vandermolen", "wrenna", "kestrel", "欧阳小明", "90817263", "t.co", "did:plc", "4321"]
POSTS = [
    ("zorblat_99", "Dam breaks near Elm, says @Quixby https://t.co/abc"),
    ("quixby", "RT @zorblat_99: Dam breaks near Elm, says @Quixby https://t.co/abc"),
    ("Wrenna Vandermolen", "Elm dam breaks, thanks zorblat_99 and #quixby, see x.com/quixby/status/9081726300"),
    ("欧阳小明", "@Wrenna Vandermolen the Elm dam breaks, mail kestrel@example.org or u/kestrel7"),
    ("flood", "感谢欧阳小明报道地震 @欧阳小明：救援队抵达 @quixbyさんも"),
    (None, "Elm dam: post 9081726301 by @kestrel.bsky.social at://did:plc:abc/app.bsky.feed.post/1"),
    *((f"witness{n}", f"The flood reached street {n} of Elm") for n in range(6)),
]


@pytest.fixture(scope="module")
def reading(tmp_path_factory):
    frame = pd.DataFrame(POSTS, columns=["user", "text"]).assign(
        id=[f"90817263{n:02}" for n in range(len(POSTS))],
        time=pd.date_range("2024-05-01", periods=len(POSTS), freq="min").astype(str),
        region="north",
        quoted="Flood",
        conversation="9081726355",
        followers=[f"4321{n}" for n in range(len(POSTS))],
    )
    frame.loc[len(frame)] = {"user": "quixby", "text": "@zorblat_99", "id": "9081726399", "time": "@quixby"}
    frame.to_csv(file := tmp_path_factory.mktemp("input") / "zorblat_tweets.csv", index=False)
    return load_posts(file, keep=["region", "followers", "quoted", "conversation"])


@pytest.fixture(scope="module")
def edited(reading):
    return EventDetector().detect(reading).rename(1, "What @quixby saw")


def found_secrets(page, data):
    text = (page[: page.index('id="data">')] + str(data)).lower()
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("subject", ["events", "trends"])
def test_nothing_in_the_page_undoes_a_pseudonym(reading, edited, data_of, subject):
    result = edited if subject == "events" else TrendDetector(slot="5min").detect(reading)
    plain, page = result.report(), result.report(pseudonyms=True)
    assert found_secrets(plain, data_of(plain)) == SECRETS
    assert found_secrets(page, data_of(page)) == []


def test_one_account_has_one_pseudonym_and_the_news_stays(edited, data_of):
    data = data_of(edited.report(pseudonyms=True))
    facets = {facet["name"]: [facet["values"][code] for code in facet["codes"]] for facet in data["facets"]}
    texts = [data["strings"][place] for place in data["posts"]["text"]]
    assert facets["user"][:6] == ["anon1", "anon2", "anon3", "anon4", "anon5", ""]
    assert texts[1] == "RT @anon1: Dam breaks near Elm, says @anon2 [link]"
    assert texts[2] == "Elm dam breaks, thanks [name] and #[name], see [link]"
    assert texts[3].startswith("@anon3 the Elm dam")
    assert texts[6] == "The flood reached street 0 of Elm"
    assert (set(facets["region"]), set(facets["followers"])) == ({"north"}, {"(other)"})
    assert set(facets["quoted"]) == {"anon5"}
    assert texts[4] == "感谢[name]报道地震 @anon4：救援队抵达 @anon2さんも"
    assert "What @anon2 saw" in data["strings"]
    assert "dam" in " ".join(data["strings"][place] for place in data["events"]["keywords"]).split()


def test_the_page_does_not_depend_on_the_names(detect, data_of):
    def page(first, second):
        texts = [f"Dam breaks, says @{second}", f"RT @{first}: Dam breaks, says @{second}"]
        return data_of(detect(texts, user=[first, second], id=[first * 2, second * 2]).report(pseudonyms=True))

    assert page("aaron", "zelda") == page("yusuf", "bella")


def test_odd_texts_take_time_in_step_with_their_length(detect):
    result = detect([part * 20_000 for part in ("a.", "a", "a-", "@a", "@a ", "a@", "1+")], user="a.a.b")
    start = time.process_time()
    result.report(pseudonyms=True)
    assert time.process_time() - start < 10
