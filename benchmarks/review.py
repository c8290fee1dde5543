"""The figures of docs/corrections.md and docs/validation.md: python benchmarks/review.py [PART...]

Public labels stand in for a judge's answers. The corpora are downloaded, or read from EVENTBOOK_MIRROR.
"""

import sys

import numpy as np
import pandas as pd

from helpers import EventDetector
from helpers.datasets import load_event_days, load_trec
from helpers.events.scores import cluster_scores

SHEETS = 40  # drawn with different seeds, for each figure


def corpora() -> dict[str, tuple[pd.DataFrame, str]]:
    """Test data, on which neither the intervals nor the tuning were designed, and each one's column of labels."""
    return {
        "TREC, test topics": (load_trec("events", "test"), "event"),
        "Events2012, day 8": (load_event_days("events2012", "test").query("day == 8"), "story"),
        "Events2018, day 7": (load_event_days("events2018", "test").query("day == 7"), "story"),
    }


def answered(questions: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    return questions.assign(same=truth[questions["id_a"]].to_numpy() == truth[questions["id_b"]].to_numpy())


def pairs_in(*labels: np.ndarray) -> int:
    sizes = pd.DataFrame(dict(enumerate(labels))).value_counts()
    return int((sizes * (sizes - 1) // 2).sum())


def coverage() -> list[dict]:
    """How often the intervals of a sheet of 200 hold the true figure."""
    rows = []
    for name, (posts, level) in corpora().items():
        result, truth = EventDetector().detect(posts), posts.set_index("id")[level]
        distinct = result.posts.iloc[result.instances.rows]
        true, found = truth[distinct["id"]].to_numpy(), distinct[level].to_numpy()
        sheets = (result.sample(level=level, seed=seed) for seed in range(SHEETS))
        validations = [sheet.validate(answered(sheet.questions, truth)) for sheet in sheets]
        for measure, whole in (("precision", found), ("recall", true)):
            exact = pairs_in(true, found) / pairs_in(whole)
            estimates = np.array([getattr(validation, measure) for validation in validations])
            covered = np.count_nonzero((estimates[:, 1] <= exact) & (exact <= estimates[:, 2]))
            medians = dict(zip(("estimate", "low", "high"), np.median(estimates, axis=0), strict=True))
            rows.append({"corpus": name, "measure": measure, "true": exact, **medians, "covered": covered})
    return rows


def tuning() -> list[dict]:
    """The events' AMI before and after 30 answers, from the default detail and from a poor one."""
    rows = []
    for name, (posts, level) in corpora().items():
        truth = posts.set_index("id")[level]
        for start in (1, 0.35, 2.8) if level == "event" else (1,):
            result = EventDetector(detail=start).detect(posts)
            sheets = (result.tuning_questions(seed=seed) for seed in range(SHEETS // 2))
            tuned = [result.tuned(sheet, answered(sheet.questions, truth)) for sheet in sheets]
            tried = [EventDetector(detail=detail).detect(posts) for detail in tuned[0].tuning.candidates["detail"]]
            (before,), after, candidates = (
                [cluster_scores(truth[one.posts["id"]], one.posts["event"])["AMI"] for one in results]
                for results in ([result], tuned, tried)
            )
            scores = {"before": before, "after": np.mean(after), "worst": min(after), "best candidate": max(candidates)}
            rows.append({"corpus": name, "start": start, **scores})
    return rows


def numbers() -> list[dict]:
    """Of the 20 leading events, how many keep their numbers when a day of posts is added."""
    rows = []
    for name in ("events2012", "events2018"):
        posts = load_event_days(name, "development")
        first, second = (EventDetector().detect(part) for part in (posts[posts["day"] < posts["day"].max()], posts))
        for how, result in (("alone", second), ("with --previous", second.continue_from(first))):
            now = result.posts.set_index("id")["event"]
            kept = sum(now[first.posts_of(event)["id"]].mode()[0] == event for event in first.events["event"][:20])
            rows.append({"corpus": name, "run": how, "kept": kept})
    return rows


if __name__ == "__main__":
    parts = {part.__name__: part for part in (coverage, tuning, numbers)}
    for name in sys.argv[1:] or parts:
        print(pd.DataFrame(parts[name]()).round(3).to_string(index=False), end="\n\n", flush=True)
