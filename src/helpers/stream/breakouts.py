"""Which happening has just broken out: the event that has gained the rising words of a flagged slice."""

import pandas as pd

from helpers.stream.describe import outputs_of
from helpers.stream.settings import Setup
from helpers.stream.store.alerts import Alert, add_alert, alerted
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import quotes_erased_post
from helpers.stream.store.results import labelled_posts, slice_span, slice_table
from helpers.stream.store.words import holders

LEAST_STRENGTH = 2.5  # a heartbeat must pass its threshold by this factor: a weak alert would hide what follows it
RISING_WORDS = 5  # of a slice, the best
LEADING_WORDS, ECHO_SLICES = 3, 5  # a slice echoes an alert of so many slices before that had most of its leading words
NEARLY = 0.5  # beside spam, a word tells of a happening if it has this share of the best one's score
LEAST_GAIN = 0.05  # an event must have gained this share of the slice's use of the rising words
FEWEST_POSTS = 3  # of an event in the slice, that hold a rising word
CONTEXT_POSTS = 2000  # before the slice, among which the event is described


def raise_alerts(store: StreamStore, setup: Setup) -> None:
    """Store the alert of the last slice that is done, if it has one and has not been examined."""
    done = store.get("done", 0)
    while done > store.get("examined", 0):
        alert = _breakout(store, setup, done)
        with store.transaction():
            if alert and quotes_erased_post(store, alert):  # one that was erased just now
                continue
            if alert:
                add_alert(store, alert)
            store.put("examined", done)


def _breakout(store: StreamStore, setup: Setup, number: int) -> Alert | None:
    *earlier, now = slice_table(store, number - ECHO_SLICES, number).to_dict("records")
    if not now["flagged"] or not now["keywords"] or now["heartbeat"] < LEAST_STRENGTH * now["threshold"]:
        return None
    alerted_events, alerted_slices = alerted(store)
    told = [dict(one["keywords"][:RISING_WORDS]) for one in earlier if one["slice"] in alerted_slices]
    scores = pd.Series(dict(now["keywords"]))
    if _echoes(scores, told):
        return None
    _, first, last = slice_span(store, number)
    context, events = labelled_posts(store, first - CONTEXT_POSTS, last), None
    holds = pd.DataFrame(
        {word: context["seq"].isin(holders(store, word, first - CONTEXT_POSTS, last)) for word in scores.index}
    )
    while len(scores) and scores.iloc[0] >= NEARLY * now["keywords"][0][1] and not _echoes(scores, told):
        use = holds.iloc[:, :RISING_WORDS].astype(float) @ scores.iloc[:RISING_WORDS]
        if (carriers := _gainer(context.assign(use=use)[use > 0], number, alerted_events)) is None:
            break
        events = outputs_of(setup, context).tables.events.set_index("event", drop=False) if events is None else events
        if (event := events.loc[carriers["event"].iloc[0]])["kind"] != "spam":
            return _alert(event, carriers["time"].min(), now)
        spam = context["event"].isin(events.index[events["kind"] == "spam"])
        scores = scores[holds[spam].sum() < holds[~spam].sum()]
        holds = holds[scores.index].mul(~spam, axis=0)
    return None


def _echoes(scores: pd.Series, told: list[dict[str, float]]) -> bool:
    """Whether these rising words are those of an alert just before. Its happening's new threads are not folded yet."""
    leading = set(scores.index[:LEADING_WORDS])
    return any(2 * len(leading & words.keys()) > len(leading) for words in told)


def _gainer(posts: pd.DataFrame, number: int, alerted_events: set[int]) -> pd.DataFrame | None:
    """The slice's posts of the event whose `use` of the rising words has grown most since the slice before.

    The use alone would pick an advert that has named the scorer all along.
    """
    new = posts[posts["slice"] == number]
    now, before = (rows.groupby("event")["use"] for rows in (new, posts[posts["slice"] == number - 1]))
    gain = now.sum().sub(before.sum(), fill_value=0)[now.size().index[now.size() >= FEWEST_POSTS]]
    gain = gain[(gain >= LEAST_GAIN * new["use"].sum()) & ~gain.index.isin(alerted_events)]
    return new[new["event"] == gain.idxmax()] if len(gain) else None


def _alert(event: pd.Series, time: pd.Timestamp, slice_: dict) -> Alert:
    return {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "event": int(event["event"]),
        "story": int(event["story"]),
        "title": event["title"],
        "keywords": event["keywords"].split(),
        "posts": int(event["posts"]),
        "strength": round(slice_["heartbeat"] / slice_["threshold"], 2) if slice_["threshold"] > 0 else 1.0,
        "kind": event["kind"],
        "post_id": event["source_post_id"],
        "slice": slice_["slice"],
    }
