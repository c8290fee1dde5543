"""The empirical claims of Peng et al. (2021), §5. Each test's docstring is printed as its rule."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.stats import linregress

from helpers.evaluation.claims.rules import (
    LEAST_LEAD,
    Check,
    Claim,
    Estimate,
    estimates,
    exceeds,
    leads,
    mean_of,
    noise,
)
from helpers.evaluation.clustering.published import TABLES
from helpers.evaluation.timing.pairs import PHASES

MATCHERS = ("SVM", "ARC-I", "ARC-II", "DUET", "MV-LSTM", "C-DSSM", "DSSM", "SE-GCN")
_LEVELS = {"event": "Events", "evolution": "Stories", "story": "Stories"}


def _by(table: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((_LEVELS[level], rows) for level, rows in table.groupby(column))


def _on_pairs(table: pd.DataFrame, method: str, rivals: Iterable[str], score: str = "accuracy") -> Iterator[Check]:
    for level, rows in _by(table, "task"):
        yield leads(f"{level}, {score}", estimates(rows, score, f"{score} SD"), method, rivals)


def _on_clusters(table: pd.DataFrame, method: str) -> Iterator[Check]:
    for level, rows in _by(table, "level"):
        rivals = rows.dropna(subset="paper's NMI")["method"]
        for score in ("NMI", "AMI"):
            yield leads(f"{level}, {score}", estimates(rows, score, f"{score} sd"), method, rivals)


def _half_days(rows: pd.DataFrame, values: pd.Series) -> Estimate:
    """Neighbouring slices share posts, so the error is taken over means of 12 hours."""
    return mean_of(values.groupby(rows["hours"] // 12).mean())


def beats_matchers(table: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads each of the eight, in accuracy and in F1 on balanced pairs. ± is the deviation over seeds."""
    for score in ("accuracy", "F1"):
        yield from _on_pairs(table, "PP-GCN", MATCHERS, score)


def learned_weights_help(table: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads PP-EW-GCN in pair accuracy. ± is the deviation over seeds."""
    return _on_pairs(table, "PP-GCN", ["PP-EW-GCN"])


def popularity_helps_se_gcn(table: pd.DataFrame) -> Iterator[Check]:
    """PP-SE-GCN leads SE-GCN in pair accuracy. ± is the deviation over seeds."""
    return _on_pairs(table, "PP-SE-GCN", ["SE-GCN"])


def popularity_beats_angle(table: pd.DataFrame) -> Iterator[Check]:
    """PP-GCN leads PA-GCN in pair accuracy. ± is the deviation over seeds."""
    return _on_pairs(table, "PP-GCN", ["PA-GCN"])


def angle_overfits(curves: pd.DataFrame) -> Iterator[Check]:
    """From its best epoch to its last, PA-GCN's test accuracy falls further than PP-GCN's. ± is the deviation over
    seeds. Our training is far shorter than the paper's, so later overfitting would not show."""
    for level, rows in _by(curves.sort_values("epoch"), "task"):
        runs = rows.groupby(["method", "seed"])["accuracy"]
        falls = (runs.max() - runs.last()).groupby("method").agg(["mean", "std"]).reset_index()
        label = f"{level}, fall by epoch {rows['epoch'].max()}"
        yield leads(label, estimates(falls, "mean", "std"), "PA-GCN", ["PP-GCN"])


def pairs_are_apart(ranked: pd.DataFrame) -> Iterator[Check]:
    """The middle half of the pairs of one class lies wholly above the middle half of the pairs of two."""
    same, different = ranked.columns[1:3]
    (low, high), (bottom, top) = (ranked[kind].quantile([0.25, 0.75]) for kind in (same, different))
    yield Check(f"Quartiles: {same} {low:.3f} to {high:.3f}, {different} {bottom:.3f} to {top:.3f}", low > top)


def pair_threshold_clusters(sweeps: pd.DataFrame) -> Iterator[Check]:
    """At the threshold with the best pair accuracy, H-DBSCAN's AMI is within 0.05 of its best. One sweep."""
    for level, rows in _by(sweeps, "task"):
        chosen, best = (rows.loc[rows[score].idxmax()] for score in ("pair accuracy", "AMI"))
        text = (
            f"AMI {chosen['AMI']:.3f} at {chosen['threshold']:.2f}, best {best['AMI']:.3f} at {best['threshold']:.2f}"
        )
        yield Check(f"{level}: {text}", best["AMI"] - chosen["AMI"] <= 0.05)


def grows_superlinearly(times: pd.DataFrame) -> Iterator[Check]:
    """The slope of log CPU time on log posts is above 1 by more than the noise. ± is the fit's standard error."""
    fit, last = linregress(np.log(times["posts"]), np.log(times["CPU total"])), times.iloc[-1]
    power = Estimate(fit.slope, fit.stderr)
    yield exceeds(f"{last['CPU total']:.1f} s for {last['posts']:,.0f} posts, power {power}", power, Estimate(1))


def disambiguation_is_longest(times: pd.DataFrame) -> Iterator[Check]:
    """Its share of the network's time, the adjacency aside, leads each other phase's. ± is the error over sizes."""
    phases = times[[phase for phase in PHASES if phase != "adjacency matrix"]]
    shares = {phase: mean_of(phases[phase] / phases.sum(axis=1)) for phase in phases}
    yield leads("Share", shares, "entity disambiguation", shares)


def threads_help(times: pd.DataFrame) -> Iterator[Check]:
    """At the largest size, one thread takes longer than all that this machine has. ± is the error over repeats."""
    for level, rows in _by(times[times["posts"] == times["posts"].max()], "level"):
        most = rows["threads"].max()
        one, many = (mean_of(rows["seconds"][rows["threads"] == threads]) for threads in (1, most))
        yield exceeds(f"{level}, seconds: {one} on one thread, {many} on {most}", one, many)


def steady_with_size(table: pd.DataFrame) -> Iterator[Check]:
    """The highest NMI less the lowest, plus the noise, is at most 0.02: the paper's own range, rounded up. ± is the
    deviation over samples. Public labels end far below the paper's sizes."""
    for level, rows in _by(table[table["method"] == "H-DBSCAN"], "level"):
        scores = estimates(rows.reindex(columns=["posts", "NMI", "NMI sd"]), "NMI", "NMI sd", by="posts")
        (many, low), *_, (few, high) = sorted(scores.items(), key=lambda item: item[1].value)
        text = f"{level}, NMI: {high} on {few:,.0f} posts, {low} on {many:,.0f}"
        yield Check(text, high.value - low.value + noise(high, low) <= 0.02)


def kies_is_best(table: pd.DataFrame) -> Iterator[Check]:
    """KIES leads each of the six, in NMI and in AMI. ± is the deviation over seeds."""
    return _on_clusters(table, "KIES")


def density_beats_k_means(dbscan: pd.DataFrame, k_means: pd.DataFrame) -> Iterator[Check]:
    """DBSCAN's mean lead over the seven measures is beyond the noise, in NMI and in AMI. ± is its standard error.
    K-means is told the true number of groups."""
    both = dbscan.merge(k_means, on=["level", "method"], suffixes=("", " K-means"))
    for level, rows in _by(both[both["method"].isin(list(TABLES["V"]))], "level"):
        for score in ("NMI", "AMI"):
            gap = mean_of(rows[score] - rows[f"{score} K-means"])
            yield exceeds(f"{level}, {score}: DBSCAN less K-means is {gap}", gap, Estimate(0), least=LEAST_LEAD)


def h_dbscan_is_best(table: pd.DataFrame) -> Iterator[Check]:
    """H-DBSCAN leads each method that the paper scores at that level, in NMI and in AMI. ± is the deviation over
    seeds."""
    return _on_clusters(table, "H-DBSCAN")


def retrieval_is_short(times: pd.DataFrame) -> Iterator[Check]:
    """Scaled to 50,000 retrieved posts, CPU time plus the noise is under 180 s, a tenth of a slice. ± is the error
    over sizes."""
    for path, rows in times.groupby("meta-path", sort=False):
        seconds = mean_of(50_000 * rows["CPU seconds"] / rows["retrieved posts"])
        yield exceeds(f"{path}: {seconds} s for 50,000", Estimate(180), seconds)


def keeps_up(costs: pd.DataFrame) -> Iterator[Check]:
    """The slowest slice takes less CPU time than a slice lasts. This says nothing of the paper's heavier load."""
    rows = costs[costs["method"] == "paper"]
    worst, length = rows["whole slice"].max(), 3600 * rows["hours"].diff().min()
    load = f"{rows['posts'].mean():,.0f} posts in {length / 60:.0f} min"
    yield Check(f"{_half_days(rows, rows['whole slice'])} s for {load}; {worst:.1f} s at worst", worst < length)


def evolution_is_quicker(costs: pd.DataFrame) -> Iterator[Check]:
    """Detection's CPU time less evolution's is above 0 by more than the noise. ± is the error over half days."""
    rows = costs[costs["method"] == "paper"]
    gap = _half_days(rows, 1000 * (rows["detection"] - rows["evolution"]))
    yield exceeds(f"Detection less evolution is {gap} ms a slice", gap, Estimate(0))


def stream_stays_good(scores: pd.DataFrame) -> Iterator[Check]:
    """Mean NMI leads both 0.88, the paper's lowest, and leaving every post alone. ± is the error over half days."""
    for level, rows in _by(scores[scores["method"] == "paper"], "level"):
        means = {"H-DBSCAN": _half_days(rows, rows["NMI"]), "the paper's lowest": Estimate(0.88)}
        means["all singletons"] = _half_days(rows, rows["NMI of singletons"])
        yield leads(f"{level}, NMI", means, "H-DBSCAN", means)


def _best_two(table: str, method: str) -> str:
    """The published NMI of a method and of its best rival, at each level."""
    figures = pd.DataFrame(TABLES[table], index=["Events", "Stories"], dtype=float).T
    return "; ".join(
        f"{level}, NMI: {column[method]:.3f}, {column.drop(method).idxmax()} {column.drop(method).max():.3f}"
        for level, column in figures.items()
    )


CLAIMS = (
    Claim(
        where="Table I",
        says="PP-GCN classifies pairs better than eight text matchers",
        published="Events, accuracy: 0.924, SE-GCN 0.730; Stories: 0.958, SE-GCN 0.748",
        notebook="40_matching",
        tables=("table1_matching",),
        test=beats_matchers,
    ),
    Claim(
        where="Table I",
        says="Learned meta-path weights beat equal ones",
        published="Events: 0.924 against 0.704; Stories: 0.958 against 0.729",
        notebook="20_training",
        tables=("gcn_scores",),
        test=learned_weights_help,
    ),
    Claim(
        where="Table I",
        says="The popularity head improves SE-GCN too",
        published="Events: 0.762 against 0.730; Stories: 0.774 against 0.748",
        notebook="40_matching",
        tables=("table1_matching",),
        test=popularity_helps_se_gcn,
    ),
    Claim(
        where="Table I, Fig. 6",
        says="The popularity head beats the angle head",
        published="Events: 0.924 against 0.867; Stories: 0.958 against 0.889",
        notebook="20_training",
        tables=("gcn_scores",),
        test=popularity_beats_angle,
    ),
    Claim(
        where="Fig. 6",
        says="The angle head overfits more than the popularity head",
        published="Curves over 7,000 epochs",
        notebook="20_training",
        tables=("fig6_training",),
        test=angle_overfits,
    ),
    Claim(
        where="Fig. 7",
        says="KIES is higher for posts of one event than of two",
        published="Curves of 14,000 pairs",
        notebook="22_thresholds",
        tables=("fig7_posts",),
        test=pairs_are_apart,
    ),
    Claim(
        where="Fig. 8",
        says="KIES is higher for events of one story than of two",
        published="Curves of 14,000 pairs",
        notebook="22_thresholds",
        tables=("fig8_events",),
        test=pairs_are_apart,
    ),
    Claim(
        where="Fig. 9",
        says="The threshold that best parts pairs is the one to cluster with",
        published="Events: threshold 0.31; Stories: threshold 0.20",
        notebook="22_thresholds",
        tables=("fig9_thresholds",),
        test=pair_threshold_clusters,
    ),
    Claim(
        where="Table II",
        says="Building the network and its adjacency grows faster than the posts",
        published="29.3 min for 100,000 posts on three servers; power 1.2",
        notebook="23_construction",
        tables=("table2_construction",),
        test=grows_superlinearly,
    ),
    Claim(
        where="Table II",
        says="Entity disambiguation is the network's longest phase",
        published="8.0 min for 100,000 posts, and 2.8 min for the next",
        notebook="23_construction",
        tables=("table2_construction",),
        test=disambiguation_is_longest,
    ),
    Claim(
        where="Figs. 10, 11",
        says="H-DBSCAN is faster on many cores than on one",
        published="3.5 to 6.1 times, on 64 cores",
        notebook="60_timing",
        tables=("threads",),
        test=threads_help,
    ),
    Claim(
        where="Table III",
        says="H-DBSCAN's NMI is steady as the posts grow in number",
        published="Events: 0.934 to 0.948; Stories: 0.935 to 0.952; 10,000 to 100,000 posts",
        notebook="43_number_of_posts",
        tables=("table_3",),
        quick_tables=("table_3_simulated",),
        test=steady_with_size,
    ),
    Claim(
        where="Table IV",
        says="Under DBSCAN, KIES beats six other similarities",
        published=_best_two("IV", "KIES"),
        notebook="42_similarity_baselines",
        tables=("table_4",),
        test=kies_is_best,
    ),
    Claim(
        where="Table V",
        says="Under K-means, KIES beats six other similarities",
        published=_best_two("V", "KIES"),
        notebook="42_similarity_baselines",
        tables=("table_5",),
        test=kies_is_best,
    ),
    Claim(
        where="Tables IV, V",
        says="DBSCAN beats K-means on the same similarity",
        published="Events, mean NMI: 0.807 against 0.741; Stories: 0.801 against 0.721",
        notebook="42_similarity_baselines",
        tables=("table_4", "table_5"),
        test=density_beats_k_means,
    ),
    Claim(
        where="Table VI",
        says="H-DBSCAN beats nine detection and evolution methods",
        published=_best_two("VI", "H-DBSCAN"),
        notebook="41_detection_baselines",
        tables=("table_6",),
        test=h_dbscan_is_best,
    ),
    Claim(
        where="Tables I, III to VI",
        says="The scores themselves, on labelled Weibo posts",
        published="Accuracy 0.92 to 0.96; NMI 0.93 to 0.95",
        notebook="11_detection",
        untested="The posts and their labels are private, and a score on other posts is not comparable.",
        private=True,
    ),
    Claim(
        where="Table VII",
        says="Retrieving related posts takes a small part of a slice",
        published="IEI: 106 s for 50,000; EIMIE: 118 s; on 64 cores",
        notebook="50_retrieval",
        tables=("table_7",),
        test=retrieval_is_short,
    ),
    Claim(
        where="Fig. 12",
        says="The method keeps up with a stream (ours is much lighter)",
        published="48,900 posts in 30 min; 33 min at worst",
        notebook="51_streaming",
        tables=("figure_12",),
        test=keeps_up,
    ),
    Claim(
        where="Fig. 12",
        says="On a stream, evolution takes less time than detection",
        published="28.8 min against 33.2 min at worst",
        notebook="51_streaming",
        tables=("figure_12",),
        test=evolution_is_quicker,
    ),
    Claim(
        where="Fig. 13",
        says="NMI stays high on a stream",
        published="Events: 0.923 (0.880 to 0.954); Stories: 0.928 (0.883 to 0.967)",
        notebook="51_streaming",
        tables=("figure_13",),
        test=stream_stays_good,
    ),
    Claim(
        where="Table VIII",
        says="The fire of Notre-Dame is found as one story of three events",
        published="The fire, its end, the rebuilding",
        notebook="13_case_study",
        untested="Those posts are private. The notebook follows another story, with the default detector.",
        private=True,
    ),
)
