"""The empirical claims of Saeed et al. (2019). Each test's docstring is shown to readers as its rule."""

from collections.abc import Iterator

import pandas as pd

from helpers.core.significance import mean_of
from helpers.evaluation.claims.rules import Check, Claim, lead_outcome, leads, written
from helpers.evaluation.topics.published import K_PRECISION_AT_2

BASELINES = tuple(K_PRECISION_AT_2.index.drop("WDHG"))
TIMED = ("Doc-p", "SFPM", "BNgram", "SVD-KMeans", "Exemplar")  # the paper leaves the other four out of Fig. 9


def event_shows(rises: pd.DataFrame) -> Iterator[Check]:
    """At over half of the true slots, aggregated centrality rises by more than twice the deviation of its steps over
    the stream. The paper shows one example. The error is over the true slots."""
    sharp = rises["rise"] > 2
    share = mean_of(sharp)
    text = f"It does at {sharp.sum()} of {len(sharp)} true slots, a share of {written(share)}"
    yield Check(f"{text}; the mean rise is {rises['rise'].mean():.1f} deviations", share.side(0.5))


def centrality_is_best(folds: pd.DataFrame) -> Iterator[Check]:
    """Centrality leads both others in T-Recall@10."""
    yield leads("T-Recall@10", folds, "T-Recall@10", "centrality", ["growth", "product"], by="score")


def best_recall(folds: pd.DataFrame) -> Iterator[Check]:
    """WDHG leads each of the nine in T-Recall@20, with K counting keywords. The World Cup's true topics are
    model-labelled."""
    yield leads("T-Recall@20", folds, "T-Recall@20", "WDHG", BASELINES)


def best_precision(folds: pd.DataFrame) -> Iterator[Check]:
    """WDHG leads each of the nine in K-Precision@2, with K counting keywords."""
    yield leads("K-Precision@2", folds, "K-Precision@2", "WDHG", BASELINES)


def fastest(times: pd.DataFrame) -> Iterator[Check]:
    """Each of the five takes more CPU time than WDHG, paired by window. The baselines are our implementations."""
    milliseconds = 1000 * times.pivot(index=["stream", "slot"], columns="method", values="seconds")
    gaps = {name: mean_of(milliseconds[name] - milliseconds["WDHG"]) for name in TIMED}
    outcomes = {name: lead_outcome(gap, rivals=len(TIMED), least=0) for name, gap in gaps.items()}
    rival = min(TIMED, key=lambda name: (outcomes[name], gaps[name].value))
    text = f"WDHG takes {milliseconds['WDHG'].mean():.1f} ms, and {rival} {written(gaps[rival])} more"
    yield Check(text, outcomes[rival])


CLAIMS = (
    Claim(
        where="Fig. 5",
        says="The heartbeat graph changes sharply at an event",
        published="Three graphs around a goal",
        notebook="31_heartbeat_settings",
        tables=("true_rises",),
        test=event_shows,
    ),
    Claim(
        where="Fig. 6",
        says="Aggregated centrality finds more than the growth factor or their product",
        published="Curves on three benchmarks",
        notebook="31_heartbeat_settings",
        figure="scores",
        tables=("scores_folds",),
        test=centrality_is_best,
    ),
    Claim(
        where="Fig. 7",
        says="At a large K, WDHG recalls more topics than nine baselines",
        published="FA Cup: 1.0 at K = 20; ahead beyond K = 50 and K = 2 on the two elections",
        notebook="32_topic_baselines",
        figure="curves_keywords",
        tables=("curves_folds",),
        test=best_recall,
    ),
    Claim(
        where="Table 2",
        says="WDHG's first two keywords are more precise than nine baselines'",
        published="FA Cup: 0.545, Doc-p 0.337; Super Tuesday: 0.750, BNgram 0.628; US Election: 0.423, BNgram 0.405",
        notebook="32_topic_baselines",
        figure="curves_keywords",
        tables=("curves_folds",),
        test=best_precision,
    ),
    Claim(
        where="Table 2",
        says="The same on the FA Cup, of which only the 13 true minutes are public",
        published="0.545, Doc-p 0.337, on the whole stream",
        notebook="32_topic_baselines",
        figure="facup_keywords",
        untested="WDHG subtracts the minute before a true minute, and that minute is not public.",
    ),
    Claim(
        where="Figs. 6, 7, Table 2",
        says="The scores themselves, on the FA Cup, Super Tuesday and the US Election",
        published="K-Precision@2: 0.545, 0.750 and 0.423",
        notebook="32_topic_baselines",
        untested="The whole streams are not public. The notebook scores one if you hold it.",
    ),
    Claim(
        where="Fig. 8",
        says="WDHG handles a window well within its length",
        published="0.46 s on the FA Cup; 7.2 s and 9.5 s on the elections",
        notebook="34_topic_times",
        figure="windows",
        untested="The times are for the authors' program and streams. Ours is too far under a minute for this to fail.",
    ),
    Claim(
        where="Fig. 9",
        says="WDHG is faster than the five baselines that were timed",
        published="FA Cup: 0.46 s, Exemplar 0.88 s",
        notebook="34_topic_times",
        figure="means",
        tables=("times",),
        test=fastest,
    ),
    Claim(
        where="Fig. 9",
        says="BNgram is the slowest of them",
        published="FA Cup: 266 s",
        notebook="34_topic_times",
        figure="means",
        untested="The paper times another program, with a named-entity recogniser that our BNgram does without.",
    ),
)
