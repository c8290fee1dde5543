"""The default method."""

import io
import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import InputError, TrendDetector
from helpers.datasets import simulate_live
from helpers.heartbeat.mentions import read_mentions
from helpers.heartbeat.surprise import Tracker, TrackerSettings
from helpers.text.rules import TextRules
from helpers.text.style import telling
from helpers.text.tokenizer import tokenize

ENGLISH = TextRules.of("en", None)
WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]
CHAT = [f"{a} {b} game" for a in WORDS for b in WORDS if a < b]


def plain_default(slots, s):
    """Each slot's heartbeat and scores by the equations of docs/trends.md, for posts of plain words."""

    def worth(x):
        return x if x <= 1 else 2 * math.sqrt(x) - 1

    def surprise(d, n, b, size):
        p = (d + b) / (n + size)
        return sum(x * math.log(x / (p * m)) for x, m in ((d, n), (b, size)) if x) if d / n > b / size else 0

    def faded(counts):
        return Counter({key: fade * value for key, value in counts.items()})

    fade, size, traffic, age, last_n = 0.5 ** (1 / s.half_life), 0, 0, 0, 0
    calm = True
    copies, usual_d, usual_c, last_d, last_c = (Counter() for _ in range(5))
    for posts in slots:
        new, d, c = Counter(map(tuple, posts)), Counter(), Counter()
        weight = {key: (worth(copies[key] + m) - worth(copies[key])) / m for key, m in new.items()}
        copies, n = faded(copies) + new, sum(weight[tuple(post)] for post in posts)
        for post in posts:
            for k, word in enumerate(post, 1):
                d[word] += weight[tuple(post)]
                c[word] += weight[tuple(post)] * k**-s.position
        heartbeat, rise = 0, dict.fromkeys(c, 0)
        for word in c if size else ():
            heartbeat = max(
                heartbeat, surprise(d[word], n, max(usual_d[word], last_d[word] / max(last_n, n) * size), size)
            )
            if calm and size > 2 * last_n and d[word] * last_n > last_d[word] * n:
                earlier = max(usual_d[word] - last_d[word], 0)
                heartbeat = max(heartbeat, surprise(d[word] + last_d[word], n + last_n, earlier, size - last_n))
            e = (
                max(usual_c[word] / size, s.carry * last_c[word] / last_n) * math.sqrt(n * min(n, traffic / age))
                + s.prior
            )
            rise[word] = (c[word] - e) * math.sqrt(math.log(c[word] / e)) if c[word] > e else 0
        scores = {}
        told = {key: weight[key] * telling(tokenize([" ".join(key)], ENGLISH))[0] for key in new}
        for word in c:
            company = sum(weight[tuple(p)] * rise[other] for p in posts if word in p for other in p if other != word)
            informative = (
                sum(told[tuple(p)] for p in posts if word in p) / d[word] / (sum(told[tuple(p)] for p in posts) / n)
            )
            cohesion = 1 + s.cohesion * company / d[word] / (max(rise.values()) or 1)
            scores[word] = rise[word] * cohesion * informative**s.informative + c[word] / n / 1000
        yield heartbeat, scores
        calm = heartbeat < s.floor
        share = min(1, (traffic + n) / (age + 1) / n)
        usual_d, usual_c = (
            faded(old) + Counter({w: share * x for w, x in now.items()}) for old, now in ((usual_d, d), (usual_c, c))
        )
        size, traffic, age, last_n, last_d, last_c = (
            fade * size + share * n,
            fade * traffic + n,
            fade * age + 1,
            n,
            d,
            c,
        )


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, unique=True), min_size=1, max_size=9), max_size=6)
)
def test_equals_the_equations(slots):
    tracker = Tracker()
    for posts, (heartbeat, scores) in zip(slots, plain_default(slots, tracker.settings), strict=True):
        beat = tracker.advance(read_mentions([" ".join(post) for post in posts], ENGLISH))
        assert beat.heartbeat == pytest.approx(heartbeat, abs=1e-8)
        assert dict(zip(beat.ranking.words, beat.ranking.scores, strict=True)) == pytest.approx(scores)


def after_chat(texts):
    tracker = Tracker()
    for _ in range(10):
        tracker.advance(read_mentions(CHAT))
    return tracker.advance(read_mentions([*CHAT, *texts]))


def ranked(texts):
    return after_chat(texts).ranking.words.tolist()


def test_news_outranks_a_storm_of_retweets():
    news = [f"flood near {a} {b}" for a in WORDS[:3] for b in WORDS[3:]]
    assert ranked(news + ["RT @shop: voucher for you"] * 60)[0] == "flood"


@pytest.mark.parametrize("lead", ["2-1", "ft", "#tagged"])
def test_numbers_and_labels_give_way(lead):
    assert ranked([f"{lead} flood {word}" for word in WORDS])[0] == "flood"
    assert ranked([f"storm flood {word}" for word in WORDS])[0] == "storm"


def test_the_words_of_reports_outrank_those_of_cries():
    cries = [f"yikes {word}!! I hope you are ok, so sad" for word in WORDS]
    words = ranked(cries + [f"Wildfire closes 3 roads near {word}, police say" for word in WORDS[:4]])
    assert words[0] == "wildfire"


def test_a_filled_in_template_is_no_moment():
    template = "Zentrocoin is going to the moon this week and its early holders are happy"
    assert not after_chat([f"{template} code{n}" for n in range(100)]).flagged
    assert after_chat([f"Zentrocoin falls, says {a} {b}" for a in WORDS for b in WORDS]).flagged


def test_a_name_takes_one_of_the_first_places():
    assert ranked([f"Amara Okafor resigns {word}" for word in WORDS])[:3] == ["okafor", "resigns", "amara"]


def test_a_keyword_is_its_commonest_spelling():
    words = ranked(["Floods ant", "#floods bee", "flooding cat", "@mayor floods dog"])
    assert words[0] == "floods" and not {"flood", "flooding", "mayor"} & set(words)


@pytest.fixture(scope="module")
def live():
    return simulate_live(5000, seed=3, span="30min", bursts=4)


def test_a_stream_taken_slot_by_slot_with_restarts_equals_the_file(live):
    trends, state = TrendDetector(slot="1min").fit_predict(live.posts), Tracker().to_bytes()
    lists = trends.keywords.groupby("window_start")["keyword"].agg(list)
    slices = live.posts.groupby(live.posts["time"].dt.floor("min"))["text"]
    for (start, texts), row in zip(slices, trends.heartbeat.itertuples(), strict=True):
        tracker = Tracker.from_bytes(state)
        beat, state = tracker.advance(read_mentions(texts)), tracker.to_bytes()
        assert beat[:3] == (pytest.approx(row.heartbeat), pytest.approx(row.threshold), row.flagged)
        assert beat.ranking.words.tolist() == lists[start]


def test_finds_simulated_bursts(live):
    trends = TrendDetector(top=8).fit_predict(live.posts)
    flagged = trends.keywords[trends.keywords["window_start"].isin(trends.moments["window_start"])]
    moments = flagged.groupby("window_start")["keyword"].agg(" ".join)
    found = [
        all(set(term) & set(moments.get(row.slot, "").split()) for term in row.mandatory)
        for row in live.truth.itertuples()
    ]
    assert sum(found) >= 3 and len(moments) <= 6


def test_a_word_that_grows_by_little_in_each_slot_is_flagged():
    tracker = Tracker()
    for _ in range(10):
        tracker.advance(read_mentions(CHAT))
    beats = [tracker.advance(read_mentions(CHAT + [f"blast {n}x{k}" for k in range(n)])) for n in (3, 6)]
    assert [beat.flagged for beat in beats] == [False, True]


def test_a_steady_stream_is_not_flagged():
    assert TrendDetector().fit_predict(simulate_live(8000, seed=1, span="1h", bursts=0).posts).moments.empty


def test_a_rush_of_the_usual_talk_is_not_flagged():
    assert not after_chat([f"{text} {n}" for n, text in enumerate(CHAT * 20)]).flagged


def test_memory_is_bounded_and_keeps_what_is_common():
    tracker = Tracker(TrackerSettings(memory=100))
    for slot in range(20):
        beat = tracker.advance(read_mentions([f"game word{slot}x{n}" for n in range(60)]))
        assert len(tracker.words.keys) <= 100 >= len(tracker.copies.keys)
    assert not beat.flagged and beat.ranking.words[0] != "game"


def test_a_slot_without_keywords_changes_nothing():
    tracker = Tracker()
    tracker.advance(read_mentions(CHAT))
    state = tracker.words.counts.tolist(), tracker.totals
    for texts in ([], ["", "!!!", "of the"]):
        assert not tracker.advance(read_mentions(pd.Series(texts, dtype="str"))).flagged
    assert (tracker.words.counts.tolist(), tracker.totals) == state


def test_refuses_another_format_and_bad_settings():
    np.savez(file := io.BytesIO(), 2)
    with pytest.raises(InputError, match="format 2"):
        Tracker.from_bytes(file.getvalue())
    with pytest.raises(InputError, match="retweet must be above 0"):
        TrackerSettings(retweet=0)


def test_a_spelling_that_is_two_words_in_two_languages_names_both():
    spanish = [f"Los equipos de la ciudad ganaron por fin y todos estamos muy felices {n}" for n in range(3)]
    mentions = read_mentions(["We think that they would have said ganaron if they had been there with us", *spanish])
    words = Tracker().advance(mentions).ranking.words.tolist()
    assert len(words) == len(mentions.word_keys) and words.count("ganaron") == 2
