"""Small invented files in several languages and shapes, through both detectors."""

from pathlib import Path

import pytest

from helpers import EventDetector, TrendDetector
from helpers.text.tokenizer import tokenize

CASES = Path(__file__).parent / "cases"
THREE = [0] * 4 + [1] * 4 + [2] * 4


def groups(labels):
    return labels.factorize()[0].tolist()


@pytest.mark.parametrize(
    ("file", "meant", "stopped"),
    [
        ("lang_de.csv", "hafen streik", "die der und"),
        ("lang_fr.csv", "incendie entrepôt", "l'incendie l'entrepôt c'est pour"),
        ("lang_hi.csv", "आग हड़ताल", "में है की के"),
        ("lang_ja.csv", "ストライキ オストレビク", "いていません からストライキです きます"),
        ("lang_ru.csv", "пожар забастовка", "из за на"),
        ("rtweet.csv", "fire strike", "0001f525 0001f62e"),
        ("tweepy_bytes.csv", "fire strike", "x80 xe2 b'fire"),
    ],
)
def test_three_events_with_clean_keywords(file, meant, stopped):
    found = EventDetector().detect(CASES / file)
    assert groups(found.posts["event"]) == groups(found.posts["story"]) == THREE
    trending = TrendDetector(slot="3h").detect(CASES / file).keywords["keyword"]
    for words in (set(" ".join(found.events["keywords"]).split()), set(trending)):
        assert words >= set(meant.split()) and not words & set(stopped.split())


def test_links_without_their_scheme_join_no_posts():
    bare, full = (
        EventDetector().detect(CASES / f"{name}_links.json") for name in ("bluesky_bare", "control_bluesky_http")
    )
    assert groups(bare.posts["event"]) == groups(bare.posts["story"]) == [*THREE, 3, 4, 5, 6, 7, 8]
    assert bare.events["keywords"].tolist() == full.events["keywords"].tolist()
    assert not {"com", "dailyexample", "world", "article"} & set(tokenize(bare.posts["text"]).words.tolist())
