"""Folding, onsets, kinds and titles, on invented streams."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector, InputError
from helpers.events.catalogue import shipped_model
from helpers.events.default.happenings import Courses, Happenings
from helpers.events.describe.tables import tabulate
from helpers.events.describe.threads import thread_table
from helpers.events.instances import find_instances
from helpers.events.timing import peaks
from helpers.posts import read_posts
from helpers.text.titles import titles

START = pd.Timestamp("2024-03-14", tz="UTC")
FILLER = [f"{a}{b}{c}n" for a in ("bo", "ka", "lu", "mi", "te", "zo") for b in "dgkprstv" for c in "aeiou"]
GOAL = ["Okafor scores a header for Elmford", "Okafor volley puts them ahead", "captain Okafor nets the opener"]


def table(rows, **columns):
    seconds, texts = zip(*rows, strict=True)
    times = START + pd.to_timedelta(seconds, unit="s")
    return read_posts(
        pd.DataFrame({"id": [f"p{n}" for n in range(len(rows))], "time": times, "text": texts, **columns})
    )


def talk(random, count, span=7200):
    return [(time, " ".join(random.choice(FILLER, 5))) for time in random.uniform(0, span, count)]


def burst(random, onset, wordings, each=90):
    lags = random.exponential(40, (len(wordings), each))
    return [
        (onset + lag, f"{text} {' '.join(random.choice(FILLER, 2))}")
        for text, own in zip(wordings, lags, strict=True)
        for lag in own
    ]


def described(rows, events, **columns):
    """The tables for these labels. The rows come in order of time."""
    posts, events = table(rows, **columns), np.asarray(events)
    return tabulate(posts, find_instances(posts, relations={"IE"}), events, events, keep_ids=True)


@pytest.mark.parametrize("scale", [1, 3000])
def test_wordings_of_one_moment_are_one_event_at_any_time_scale(scale):
    random = np.random.default_rng(0)
    rows = talk(random, 3000) + burst(random, 2000, GOAL) + burst(random, 5000, GOAL)
    rows += [*burst(random, 2000, ["Power cut closes Velmora airport"]), (300, "I bet Okafor scores a header")]
    posts = table([(time * scale, text) for time, text in rows])
    detector = EventDetector(event_horizon="300d", language="en")
    result = detector.detect(posts)
    goals = result.events.head(2).sort_values("onset")
    assert goals["keywords"].str.contains("okafor").all() and (goals["threads"] >= 3).all()
    assert goals["posts"].between(265, 330).all() and (goals["kind"] == "news").all()
    assert ((goals["onset"] - START).dt.total_seconds() / scale).tolist() == pytest.approx([2000, 5000], abs=10)
    assert "airport" in result.events["keywords"].iloc[2]
    assert len(thread_table(result.posts, result.instances, [1])) == result.events["threads"].iloc[0]
    unfolded = replace(detector, model=replace(shipped_model(), fold=None)).detect(posts).events
    assert unfolded.head(7)["keywords"].str.contains("okafor").sum() == 6


@pytest.mark.parametrize(("delay", "events"), [(0, 1), (15, 2)])
def test_a_flood_that_begins_while_another_is_under_way_is_the_next_happening(delay, events):
    random = np.random.default_rng(0)
    rows = talk(random, 9000) + burst(random, 2000, ["Elmford Rovers captain Brandt sent off, red card"], each=900)
    rows += burst(random, 2000 + delay, ["Okafor scores a header against Elmford Rovers"], each=300)
    posts = EventDetector(language="en").detect(table(rows)).posts
    assert len({posts["event"][posts["text"].str.contains(name)].mode()[0] for name in ("Brandt", "Okafor")}) == events


def test_the_cosine_of_courses_is_that_of_their_histograms():
    random = np.random.default_rng(0)
    times = np.sort(random.normal(0, 1, 600))
    threads = np.clip((times + random.normal(0, 0.5, 600) + 2).astype(int), 0, 3)
    courses = Courses.of(threads, times, peaks(threads, times), np.arange(4))
    grid = np.linspace(-0.2, 1.2, 100_000)[:, None, None]
    density = (((grid >= courses.start) & (grid < courses.stop)) * courses.height).sum(axis=2)
    density /= np.linalg.norm(density, axis=0)
    left, right = np.triu_indices(4)
    assert courses.cosine(left, right) == pytest.approx((density.T @ density)[left, right], abs=1e-3)


def test_the_first_posts_of_a_word_that_breaks_out_are_joined():
    texts = [f"a{n} b{n}" + " explosion" * (n >= 1000 and n % 5 == 0) + " weather" * (n % 7 == 0) for n in range(3000)]
    network = find_instances(table(list(enumerate(texts))), relations={"IE"}).network
    labels = Happenings().find_happenings(network, np.arange(3000), horizon=60)
    assert np.flatnonzero(np.bincount(labels)[labels] > 1).tolist() == list(range(1000, 1250, 5))
    assert Happenings().find_happenings(network, np.arange(3000), horizon=1).max() == 2999


@pytest.mark.parametrize("field", [{"timing": 2}, {"words": 0}, {"flood": "many"}, {"sudden": float("nan")}])
def test_the_fold_refuses_bad_numbers(field):
    with pytest.raises(InputError, match=next(iter(field))):
        Happenings(**field)


def test_title_and_source_come_from_the_burst_and_are_not_abusive():
    texts = ["Maybe Amara Okafor resigns as mayor", "what", "Amara Okafor resigns as mayor of Elmford, the bitch"]
    texts += [
        "RT @ana: Amara Okafor resigns as mayor http://t.co/x",
        *(f"omg Okafor resigns {word}" for word in FILLER[:9]),
    ]
    (event,) = described(list(zip([0, *range(5000, 5012)], texts, strict=True)), [0] * 13).events.itertuples()
    assert (event.title, event.source_post_id, event.first_post_id) == ("Amara Okafor resigns as mayor", "p2", "p0")
    assert event.onset == START + pd.Timedelta(seconds=5000) and "amara okafor" in event.keywords


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("@ana @bo.example Dam breaks (via @cy) www.example.org/x", "Dam breaks"),
        ("Dam breaks. #flood #help", "Dam breaks."),
        ("#flood #help #elm #dam Dam breaks at #Elm", "#flood Dam breaks at #Elm"),
        ("Write to help@example.org", "Write to help@example.org"),
        ("http://t.co/x", "http://t.co/x"),
    ],
)
def test_titles_are_cleaned(text, title):
    assert titles(pd.array([text], "str")).tolist() == [title]


def test_the_most_copied_posts_are_named_with_their_authors():
    texts = ["Dam breaks", "RT @cy: Road is shut", "Bridge holds", *["RT @cy: Road is shut"] * 2, "RT @ana: Dam breaks"]
    rows, users = list(enumerate(texts)), ["ana", "bo", "di", "ed", "flo", "gus"]
    (event,) = described(rows, [0] * 6, user=users).events.itertuples()
    assert (event.most_copied_ids, event.most_copied_authors, event.most_copied_counts) == ("p1; p0", "cy; ana", "2; 1")
    parted = described(rows, [0, 0, 0, 0, 0, 1], user=users).events.set_index("event")
    assert parted.loc[1, "title"] == "Dam breaks" and set(parted.loc[1, "keywords"].split()) == {"dam", "breaks"}


def test_kinds_go_by_style_and_behaviour_and_set_the_rank():
    random = np.random.default_rng(0)
    fill = lambda: " ".join(random.choice(FILLER, 3))  # noqa: E731
    groups = [
        ("news", 20, lambda n: f"Police evacuate 40 homes near {fill()}", None),
        ("chatter", 60, lambda n: f"I love my {fill()} so much lol", None),
        ("spam", 150, lambda n: f"Zentrocoin is going to the moon this week and early holders win {fill()}", None),
        ("spam", 150, lambda n: f"code{n} Zentrocoin doubles in 2 days, officials say", None),
        ("spam", 60, lambda n: f"Closed report at {n} {fill()} street", "bot"),
    ]
    rows = [(time, text, f"u{n}", len(groups)) for n, (time, text) in enumerate(talk(random, 2000))]
    for label, (kind, size, text, user) in enumerate(groups):
        times = random.uniform(0, 7200, size) if kind == "chatter" else random.normal(1000 * label + 500, 30, size)
        rows += [(time, text(n), user or f"v{n}", label) for n, time in enumerate(times)]
    times, texts, users, labels = zip(*sorted(rows), strict=True)
    events = described(list(zip(times, texts, strict=True)), labels, user=users).events
    assert events.set_index("event")["kind"][list(range(5))].tolist() == [kind for kind, *_ in groups]
    assert events["kind"].map(["news", "chatter", "spam"].index).is_monotonic_increasing
    assert events["score"].is_monotonic_decreasing
