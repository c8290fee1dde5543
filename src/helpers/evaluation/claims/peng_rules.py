"""The rules that decide Peng et al.'s claims. Each function's docstring is shown to readers as its rule."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.stats import linregress

from helpers.core.significance import Estimate, difference, mean_of, paired_difference
from helpers.evaluation.claims.rules import LEAST_LEAD, MET, NOT_MET, OPEN, Check, lead_outcome, leads, written
from helpers.evaluation.clustering.published import STANDS_FOR, TABLES
from helpers.evaluation.timing.pairs import PHASES

MATCHERS = ("SVM", "ARC-I", "ARC-II", "DUET", "MV-LSTM", "C-DSSM", "DSSM", "SE-GCN")
PAPER_EPOCHS = 7000
PAPER_SLICE_POSTS = 48_900
_QUIET_LOAD = 0.25  # cores
_LEVELS = {"event": "Events", "evolution": "Stories", "story": "Stories"}


def _by(table: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each of the paper's two tasks. Those that we add decide nothing."""
    return ((_LEVELS[level], rows) for level, rows in table.groupby(column) if level in _LEVELS)


def _on_pairs(folds: pd.DataFrame, method: str, rivals: Iterable[str], score: str = "accuracy") -> Iterator[Check]:
    for level, rows in _by(folds, "task"):
        yield leads(f"{level}, {score}", rows, score, method, rivals)


def _on_clusters(folds: pd.DataFrame, method: str, table: str) -> Iterator[Check]:
    """The rivals at a level are the methods for which the paper's table has a figure there."""
    for (level, rows), column in zip(_by(folds, "level"), range(2), strict=True):
        ours = {STANDS_FOR.get(name, name): name for name in rows["method"].unique()}
        rivals = [ours[name] for name, figures in TABLES[table].items() if figures[column] is not None]
        for score in ("NMI", "AMI"):
            yield leads(f"{level}, {score}", rows, score, method, rivals)


def tenths(epochs: pd.Series) -> pd.Series:
    """The tenth of the training, from 1 to 10, in which each epoch lies."""
    return (-(-10 * epochs // epochs.max())).rename("tenth")


def _best_and_last(curves: pd.DataFrame, method: str) -> tuple[pd.Series, pd.Series]:
    """A method's test accuracy by fold: in the tenth of its training that is best on development, and in the last."""
    rows = curves[curves["method"] == method]
    means = rows.filter(regex="^development$|^fold ").dropna(axis=1).groupby(tenths(rows["epoch"])).mean()
    best = means.pop("development").idxmax()
    return means.loc[best], means.iloc[-1]


def _half_days(rows: pd.DataFrame, values: pd.Series) -> Estimate:
    """Neighbouring slices share posts, so the error is taken over means of 12 hours."""
    return mean_of(values.groupby(rows["hours"] // 12).mean())


def _papers_slices(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a streaming table that the paper's method gave."""
    return table.set_index("method").loc[["paper"]].reset_index()


def beats_matchers(folds: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads each of the eight, in accuracy and in F1 on balanced pairs. All train far shorter than the paper's
    7,000 epochs."""
    for score in ("accuracy", "F1"):
        yield from _on_pairs(folds, "PP-GCN", MATCHERS, score)


def learned_weights_help(folds: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads PP-EW-GCN in pair accuracy."""
    return _on_pairs(folds, "PP-GCN", ["PP-EW-GCN"])


def popularity_helps_se_gcn(folds: pd.DataFrame) -> Iterator[Check]:
    """PP-SE-GCN leads SE-GCN in pair accuracy."""
    return _on_pairs(folds, "PP-SE-GCN", ["SE-GCN"])


def popularity_beats_angle(folds: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads PA-GCN in pair accuracy. Both train far shorter than the paper's 7,000 epochs."""
    return _on_pairs(folds, "PP-GCN", ["PA-GCN"])


def popularity_wins_in_the_end(curves: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads PA-GCN in pair accuracy, each in the tenth of its training that is best on the development pairs.
    One seed. Training that is shorter than the paper's 7,000 epochs cannot refute this."""
    for level, rows in _by(curves, "task"):
        (popularity, _), (angle, _) = (_best_and_last(rows, method) for method in ("PP-GCN", "PA-GCN"))
        gap, epochs = paired_difference(popularity, angle), rows["epoch"].max()
        text = f"PP-GCN {popularity.mean():.3f}, PA-GCN {angle.mean():.3f}, lead {written(gap)}"
        outcome = max(lead_outcome(gap), NOT_MET if epochs >= PAPER_EPOCHS else OPEN)
        yield Check(f"{level}, {epochs:,} epochs: {text}", outcome)


def angle_overfits(curves: pd.DataFrame) -> Iterator[Check]:
    """From the tenth of its training that is best on the development pairs to the last, PA-GCN's test accuracy falls
    further than PP-GCN's. It is refuted if the interval lies under 0.01 after the paper's 7,000 epochs. One seed."""
    for level, rows in _by(curves, "task"):
        angle, popularity = (np.subtract(*_best_and_last(rows, method)) for method in ("PA-GCN", "PP-GCN"))
        gap, epochs = paired_difference(angle, popularity), rows["epoch"].max()
        refuted = epochs >= PAPER_EPOCHS and gap.side(LEAST_LEAD) == NOT_MET
        text = f"PA-GCN falls by {angle.mean():.3f}, PP-GCN by {popularity.mean():.3f}, difference {written(gap)}"
        yield Check(f"{level}, {epochs:,} epochs: {text}", NOT_MET if refuted else max(lead_outcome(gap), OPEN))


def pairs_are_apart(ranked: pd.DataFrame) -> Iterator[Check]:
    """The middle half of the pairs of one class lies wholly above the middle half of the pairs of two."""
    same, different = ranked.columns[1:3]
    (low, high), (bottom, top) = (ranked[kind].quantile([0.25, 0.75]) for kind in (same, different))
    text = f"Quartiles: {same} {low:.3f} to {high:.3f}, {different} {bottom:.3f} to {top:.3f}"
    yield Check(text, MET if low > top else NOT_MET)


def pair_threshold_clusters(sweeps: pd.DataFrame) -> Iterator[Check]:
    """At the threshold with the best pair accuracy, H-DBSCAN's AMI is within 0.05 of its best. One sweep."""
    for level, rows in _by(sweeps, "task"):
        chosen, best = (rows.loc[rows[score].idxmax()] for score in ("pair accuracy", "AMI"))
        text = (
            f"AMI {chosen['AMI']:.3f} at {chosen['threshold']:.2f}, best {best['AMI']:.3f} at {best['threshold']:.2f}"
        )
        yield Check(f"{level}: {text}", MET if best["AMI"] - chosen["AMI"] <= 0.05 else NOT_MET)


def grows_superlinearly(times: pd.DataFrame) -> Iterator[Check]:
    """The slope of log CPU time on log posts is above 1. The error is that of the fit."""
    fit, last = linregress(np.log(times["posts"]), np.log(times["CPU total"])), times.iloc[-1]
    power = Estimate(fit.slope, fit.stderr, len(times) - 2)
    yield Check(f"{last['CPU total']:.1f} s for {last['posts']:,.0f} posts, power {written(power)}", power.side(1))


def disambiguation_is_longest(times: pd.DataFrame) -> Iterator[Check]:
    """Its share of the network's time, the adjacency aside, leads each other phase's, paired by number of posts."""
    phases = times[[phase for phase in PHASES if phase != "adjacency matrix"]]
    shares = phases.div(phases.sum(axis=1), axis=0).rename_axis(index="fold", columns="method").stack()
    yield leads("Share", shares.reset_index(name="share").assign(seed=0), "share", "entity disambiguation", phases)


def threads_help(times: pd.DataFrame) -> Iterator[Check]:
    """At the largest size, one thread takes longer than all that this machine has. The error is over repeats. The times
    include finding the neighbours by KIES, which the paper does beforehand. It is inconclusive if other processes
    kept over a quarter of a core busy."""
    for level, rows in _by(times[times["posts"] == times["posts"].max()], "level"):
        most = rows["threads"].max()
        one, many = (mean_of(rows["seconds"][rows["threads"] == threads]) for threads in (1, most))
        text = f"{level}, seconds: {written(one)} on one thread, {written(many)} on {most}"
        if (load := rows["other load"].mean()) > _QUIET_LOAD:
            yield Check(f"{text}, while other processes took {load:.1f} cores", OPEN)
        else:
            yield Check(text, difference(one, many).side())


def steady_with_size(table: pd.DataFrame) -> Iterator[Check]:
    """The highest NMI less the lowest is under 0.02: the paper's own range, rounded up. The error is over random
    samples, of which the whole set is the only one of its size. Our sizes begin at the paper's smallest and end far
    below its largest."""
    for level, rows in _by(table[table["method"] == "H-DBSCAN"], "level"):
        high, low = rows.loc[rows["NMI"].idxmax()], rows.loc[rows["NMI"].idxmin()]
        errors = [
            Estimate(0, row["NMI sd"] / row["seeds"] ** 0.5, row["seeds"] - 1)
            for row in (high, low)
            if row["seeds"] > 1
        ]
        gap = Estimate(high["NMI"] - low["NMI"], 0 if errors else np.nan).widened(*errors)
        ends = ", ".join(f"{row['NMI']:.3f} on {row['posts']:,.0f} posts" for row in (high, low))
        yield Check(f"{level}, NMI: {ends}, range {written(gap)}", -gap.side(0.02))


def kies_is_best(folds: pd.DataFrame) -> Iterator[Check]:
    """KIES leads each of the six, in NMI and in AMI. For stories it compares pooled events. WMD is the relaxed one."""
    return _on_clusters(folds, "KIES", "IV")


def density_beats_k_means(dbscan: pd.DataFrame, k_means: pd.DataFrame) -> Iterator[Check]:
    """DBSCAN leads K-means in NMI and in AMI, paired by measure. K-means is told the true number of groups."""
    both = dbscan.merge(k_means, on=["level", "method"], suffixes=("", " K-means"))
    for level, rows in _by(both[both["method"].replace(STANDS_FOR).isin(list(TABLES["V"]))], "level"):
        for score in ("NMI", "AMI"):
            gap = paired_difference(rows[score], rows[f"{score} K-means"])
            yield Check(f"{level}, {score}: DBSCAN less K-means is {written(gap)}", lead_outcome(gap))


def h_dbscan_is_best(folds: pd.DataFrame) -> Iterator[Check]:
    """H-DBSCAN leads each method that the paper scores at that level, in NMI and in AMI. Its thresholds are tuned as
    their settings are."""
    return _on_clusters(folds, "H-DBSCAN", "VI")


def retrieval_is_short(costs: pd.DataFrame) -> Iterator[Check]:
    """Retrieval takes under a tenth of a slice's CPU time; the paper's share is about a twentieth. The error is over
    half days."""
    rows = _papers_slices(costs)
    share = _half_days(rows, rows["retrieval"] / rows["whole slice"])
    yield Check(f"Retrieval's share of a slice's time is {written(share)}", -share.side(0.1))


def keeps_up(costs: pd.DataFrame) -> Iterator[Check]:
    """The slowest slice takes less CPU time than a slice lasts. Keeping up with fewer than the paper's 48,900 posts a
    slice is inconclusive."""
    rows = _papers_slices(costs)
    worst, length, posts = rows["whole slice"].max(), 3600 * rows["hours"].diff().min(), rows["posts"].mean()
    outcome = NOT_MET if worst >= length else MET if posts >= PAPER_SLICE_POSTS else OPEN
    yield Check(f"{posts:,.0f} posts in {length / 60:.0f} min; {worst:.1f} s at worst", outcome)


def evolution_is_quicker(costs: pd.DataFrame) -> Iterator[Check]:
    """Detection takes more CPU time than evolution, paired by slice. The error is over half days."""
    rows = _papers_slices(costs)
    gap = _half_days(rows, 1000 * (rows["detection"] - rows["evolution"]))
    yield Check(f"Detection less evolution is {written(gap)} ms a slice", gap.side())


def stream_stays_good(scores: pd.DataFrame) -> Iterator[Check]:
    """Mean NMI leads both 0.88, the paper's lowest, and leaving every post alone, paired by slice. The error is over
    half days."""
    for level, rows in _by(_papers_slices(scores), "level"):
        for rival, bound in {"the paper's lowest": 0.88, "all singletons": rows["NMI of singletons"]}.items():
            gap = _half_days(rows, rows["NMI"] - bound)
            yield Check(f"{level}, NMI {rows['NMI'].mean():.3f}: lead over {rival} {written(gap)}", lead_outcome(gap))
