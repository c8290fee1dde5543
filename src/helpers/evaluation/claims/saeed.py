"""The empirical claims of Saeed et al. (2019). Each test's docstring is printed as its rule."""

from collections.abc import Iterator

import pandas as pd

from helpers.evaluation.claims.rules import Check, Claim, Estimate, above, estimates, exceeds, leads, mean_of
from helpers.evaluation.topics.published import K_PRECISION_AT_2

BASELINES = tuple(K_PRECISION_AT_2.index.drop("WDHG"))
TIMED = ("Doc-p", "SFPM", "BNgram", "SVD-KMeans", "Exemplar")  # the paper leaves the other four out of Fig. 9


def _at(curves: pd.DataFrame, score: str, k: int, *, by: str = "method") -> dict[str, Estimate]:
    rows = curves[curves["K"] == k]
    spread = (rows[f"{score} high"] - rows[f"{score} low"]) / (2 * 1.96)  # from a 95% interval
    return estimates(rows.assign(spread=spread), score, "spread", by=by)


def _times(means: pd.DataFrame, windows: pd.DataFrame) -> dict[str, Estimate]:
    """Only WDHG's windows are saved, and all methods meet the same ones: each gets WDHG's relative error."""
    own = mean_of(windows.loc[windows["method"] == "WDHG", "seconds"])
    return estimates(means.assign(spread=means["milliseconds"] * own.spread / own.value), "milliseconds", "spread")


def event_shows(graphs: pd.DataFrame, heartbeat: pd.DataFrame) -> Iterator[Check]:
    """At the event, aggregated centrality rises by more than twice the deviation (±) of its steps over the stream.
    This is one example: the true topic with the largest rise."""
    before, at = graphs["AC"].iloc[:2]
    step = Estimate(0, heartbeat["centrality"].diff().std())
    text = f"Centrality goes from {before:.1f} to {at:.1f}; a usual step is ± {step.spread:.1f}"
    yield exceeds(text, Estimate(at - before), step)


def centrality_is_best(curves: pd.DataFrame) -> Iterator[Check]:
    """Centrality leads both others in T-Recall@10. ± is the deviation over resamples of the true slots."""
    yield leads("T-Recall@10", _at(curves, "T-Recall", 10, by="score"), "centrality", ["growth", "product"])


def best_recall(curves: pd.DataFrame) -> Iterator[Check]:
    """WDHG leads each of the nine in T-Recall@20, with K counting keywords. ± is the deviation over resamples of the
    true slots. The World Cup's true topics are model-labelled."""
    yield leads("T-Recall@20", _at(curves, "T-Recall", 20), "WDHG", BASELINES)


def best_precision(curves: pd.DataFrame) -> Iterator[Check]:
    """WDHG leads each of the nine in K-Precision@2, with K counting keywords. ± is the deviation over resamples of the
    true slots."""
    yield leads("K-Precision@2", _at(curves, "K-Precision", 2), "WDHG", BASELINES)


def window_is_quick(windows: pd.DataFrame) -> Iterator[Check]:
    """The slowest window takes less CPU time than the minute that it lasts. ± is the error over windows."""
    seconds = windows.loc[windows["method"] == "WDHG", "seconds"]
    yield Check(f"{mean_of(1000 * seconds)} ms a window; {1000 * seconds.max():.1f} ms at worst", seconds.max() < 60)


def fastest(means: pd.DataFrame, windows: pd.DataFrame) -> Iterator[Check]:
    """Each of the five takes longer by more than the noise. ± is WDHG's relative error over windows, applied to all.
    The baselines are our implementations."""
    times = _times(means, windows)
    own, rival = times["WDHG"], min(TIMED, key=lambda name: times[name].value)
    yield Check(f"Milliseconds: WDHG {own}, {rival} {times[rival]}", all(above(times[name], own) for name in TIMED))


def bngram_is_slowest(means: pd.DataFrame, windows: pd.DataFrame) -> Iterator[Check]:
    """BNgram takes longer than the other four by more than the noise. ± is WDHG's relative error over windows, applied
    to all. The baselines are our implementations."""
    yield leads("Milliseconds", _times(means, windows), "BNgram", TIMED, least=0)


CLAIMS = (
    Claim(
        where="Fig. 5",
        says="The heartbeat graph changes sharply at an event",
        published="Three graphs around a goal",
        notebook="30_heartbeat",
        tables=("graph_scores", "heartbeat"),
        test=event_shows,
    ),
    Claim(
        where="Fig. 6",
        says="Aggregated centrality finds more than the growth factor or their product",
        published="Curves on three benchmarks",
        notebook="31_heartbeat_settings",
        tables=("scores",),
        test=centrality_is_best,
    ),
    Claim(
        where="Fig. 7",
        says="At a large K, WDHG recalls more topics than nine baselines",
        published="FA Cup: 1.0 at K = 20; ahead beyond K = 50 and K = 2 on the two elections",
        notebook="32_topic_baselines",
        tables=("curves_keywords",),
        test=best_recall,
    ),
    Claim(
        where="Table 2",
        says="WDHG's first two keywords are more precise than nine baselines'",
        published="FA Cup: 0.545, Doc-p 0.337; Super Tuesday: 0.750, BNgram 0.628; US Election: 0.423, BNgram 0.405",
        notebook="32_topic_baselines",
        tables=("curves_keywords",),
        test=best_precision,
    ),
    Claim(
        where="Table 2",
        says="The same on the FA Cup, of which only the 13 true minutes are public",
        published="0.545, Doc-p 0.337, on the whole stream",
        notebook="32_topic_baselines",
        tables=("facup_keywords",),
        quick_tables=(),
        test=best_precision,
    ),
    Claim(
        where="Figs. 6, 7, Table 2",
        says="The scores themselves, on the FA Cup, Super Tuesday and the US Election",
        published="K-Precision@2: 0.545, 0.750 and 0.423",
        notebook="32_topic_baselines",
        untested="The whole streams are not public. The notebook scores one if you hold it.",
        private=True,
    ),
    Claim(
        where="Fig. 8",
        says="WDHG handles a window well within its length",
        published="0.46 s on the FA Cup; 7.2 s and 9.5 s on the elections",
        notebook="34_topic_times",
        tables=("windows",),
        test=window_is_quick,
    ),
    Claim(
        where="Fig. 9",
        says="WDHG is faster than the five baselines that were timed",
        published="FA Cup: 0.46 s, Exemplar 0.88 s",
        notebook="34_topic_times",
        tables=("means", "windows"),
        test=fastest,
    ),
    Claim(
        where="Fig. 9",
        says="BNgram is the slowest of them",
        published="FA Cup: 266 s",
        notebook="34_topic_times",
        tables=("means", "windows"),
        test=bngram_is_slowest,
    ),
)
