"""Whether the leading events of a match are its major happenings, each once, with the right onset and title."""

import re

import numpy as np
import pandas as pd

MINUTE = pd.Timedelta(minutes=1)
EARLIEST, LATEST = -1 * MINUTE, 4 * MINUTE  # an event's peak, from the start of the happening's minute
ONSET_TOLERANCE = 2 * MINUTE
LEADING, READ = 10, 20  # a happening should be among so many events, and have no duplicate among so many
_KINDS = {"goal": "scored", "sending-off": "red", "half time": "halftime", "full time": "fulltime"}
_VAGUE = {"card", "time"}
_SHORT_FORMS = {"halftime": "ht", "fulltime": "ft"}


def major_happenings(truth: pd.DataFrame) -> pd.DataFrame:
    """A match's goals, sendings-off, half time and full time: `minute`, `what`, `who`, and the `words` that tell it."""
    topics = topic_happenings(truth)
    what = [next((kind for kind, word in _KINDS.items() if word in words), None) for words in topics["words"]]
    words = [words - _VAGUE | {_SHORT_FORMS[word] for word in words & _SHORT_FORMS.keys()} for words in topics["words"]]
    return topics.assign(what=what, words=words).dropna(subset="what", ignore_index=True)


def topic_happenings(truth: pd.DataFrame) -> pd.DataFrame:
    """Every true topic as a happening, which any of its mandatory words tells."""
    words = [{word for term in terms for word in term} for terms in truth["mandatory"]]
    return pd.DataFrame({"minute": truth["slot"], "what": "topic", "who": truth["mandatory"].str[0], "words": words})


def judge_happenings(events: pd.DataFrame, happenings: pd.DataFrame) -> pd.DataFrame:
    """For each happening: its own event's `rank`, `duplicates`, `onset_error` in seconds, and `names_scorer`.

    `events` is best first, with `peak`, `onset`, `keywords` and `title`. An event tells a happening if it peaks near
    its minute and its keywords or title hold one of its words. It tells only the one whose minute ends nearest.
    The best such event is the
    happening's own, and any other among the top 20 is a duplicate.
    """
    told: dict[int, list[int]] = {}
    delays = np.column_stack([events["peak"] - minute for minute in happenings["minute"]])
    near = (delays >= EARLIEST) & (delays <= LATEST)
    for row in np.flatnonzero(near.any(axis=1)).tolist():
        words = _words(f"{events['keywords'].iloc[row]} {events['title'].iloc[row]}")
        candidates = [
            number for number in np.flatnonzero(near[row]).tolist() if words & happenings["words"].iloc[number]
        ]
        if candidates:
            told.setdefault(min(candidates, key=lambda number: abs(delays[row, number] - MINUTE)), []).append(row)

    judged = []
    for number, (minute, what, who, _) in enumerate(happenings.itertuples(index=False)):
        verdict = {"minute": minute, "what": what, "who": who[0], "duplicates": 0, "names_scorer": False}
        if rows := told.get(number):
            own = events.iloc[rows[0]]
            verdict |= {
                "rank": rows[0] + 1,
                "duplicates": sum(row < READ for row in rows[1:]),
                "onset_error": (own["onset"] - minute).total_seconds(),
                "names_scorer": what == "goal" and bool(_words(own["title"]) & set(who)),
            }
        judged.append(verdict)
    columns = ["minute", "what", "who", "rank", "duplicates", "onset_error", "names_scorer"]
    return pd.DataFrame(judged, columns=columns).astype({"rank": "Int64"})


def timeline_scores(judged: pd.DataFrame) -> dict[str, int]:
    """The counts over the rows of `judge_happenings`, of one match or of several."""
    return {
        "happenings": len(judged),
        "in the top 10": int((judged["rank"] <= LEADING).sum()),
        "duplicates in the top 20": int(judged["duplicates"].sum()),
        "onset within 2 minutes": int((judged["onset_error"].abs() <= ONSET_TOLERANCE.total_seconds()).sum()),
        "goals": int((judged["what"] == "goal").sum()),
        "titles that name the scorer": int(judged["names_scorer"].sum()),
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
