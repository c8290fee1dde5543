"""Which happening has just broken out: the event that carries the rising words of a flagged slice."""

import pandas as pd

from helpers.stream.describe import outputs_of
from helpers.stream.settings import Setup
from helpers.stream.store.alerts import Alert, add_alert, alerted_events
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import quotes_erased_post
from helpers.stream.store.results import labelled_posts, slice_span, slice_table
from helpers.stream.store.words import holders

LEAST_STRENGTH = 1.25  # a heartbeat must pass its threshold by this factor, as the barely flagged are mostly chance
RISING_WORDS = 5  # of a slice, the best
NEARLY = 0.5  # beside spam, a word tells of a happening if it has this share of the best one's score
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
    *before, now = slice_table(store, number - 1, number).to_dict("records")
    if not now["flagged"] or not now["keywords"] or now["heartbeat"] < LEAST_STRENGTH * now["threshold"]:
        return None
    if any(slice_["flagged"] and now["keywords"][0][0] in dict(slice_["keywords"][:RISING_WORDS]) for slice_ in before):
        return None  # the happening of the slice before is still growing, perhaps in a thread that is not yet folded
    _, first, last = slice_span(store, number)
    context, events = labelled_posts(store, first - CONTEXT_POSTS, last), None
    scores = pd.Series(dict(now["keywords"]))
    holds = pd.DataFrame({word: context["seq"].isin(holders(store, word, first, last)) for word in scores.index})
    while len(scores) and scores.iloc[0] >= NEARLY * now["keywords"][0][1]:
        rise = holds.iloc[:, :RISING_WORDS].astype(float) @ scores.iloc[:RISING_WORDS]
        event = int(rise.groupby(context["event"]).sum().idxmax())
        carriers = context[(context["event"] == event) & (rise > 0)]
        if len(carriers) < FEWEST_POSTS or event in alerted_events(store):
            break
        events = outputs_of(setup, context).tables.events.set_index("event", drop=False) if events is None else events
        if events["kind"][event] != "spam":
            return _alert(events.loc[event], carriers["time"].min(), now)
        spam = context["event"].isin(events.index[events["kind"] == "spam"])
        scores = scores[holds[spam].sum() < holds[~spam].sum()]
        holds = holds[scores.index].mul(~spam, axis=0)
    return None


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
