"""The empirical claims of Peng et al. (2021), §5."""

import pandas as pd

from helpers.evaluation.claims import peng_rules as rules
from helpers.evaluation.claims.rules import Claim
from helpers.evaluation.clustering.published import TABLES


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
        figure="table1_matching",
        tables=("table1_folds",),
        test=rules.beats_matchers,
    ),
    Claim(
        where="Table I",
        says="Learned meta-path weights beat equal ones",
        published="Events: 0.924 against 0.704; Stories: 0.958 against 0.729",
        notebook="20_training",
        figure="fig6_training",
        tables=("gcn_folds",),
        test=rules.learned_weights_help,
    ),
    Claim(
        where="Table I",
        says="The popularity head improves SE-GCN too",
        published="Events: 0.762 against 0.730; Stories: 0.774 against 0.748",
        notebook="40_matching",
        figure="table1_matching",
        tables=("table1_folds",),
        test=rules.popularity_helps_se_gcn,
    ),
    Claim(
        where="Table I, Fig. 6",
        says="The popularity head beats the angle head",
        published="Events: 0.924 against 0.867; Stories: 0.958 against 0.889",
        notebook="20_training",
        figure="fig6_training",
        tables=("gcn_folds",),
        test=rules.popularity_beats_angle,
    ),
    Claim(
        where="Fig. 6",
        says="The angle head overfits more than the popularity head",
        published="Curves over 7,000 epochs",
        notebook="20_training",
        figure="fig6_training",
        tables=("fig6_training",),
        test=rules.angle_overfits,
    ),
    Claim(
        where="Fig. 7",
        says="KIES is higher for posts of one event than of two",
        published="Curves of 14,000 pairs",
        notebook="22_thresholds",
        figure="fig7_posts",
        tables=("fig7_posts",),
        test=rules.pairs_are_apart,
    ),
    Claim(
        where="Fig. 8",
        says="KIES is higher for events of one story than of two",
        published="Curves of 14,000 pairs",
        notebook="22_thresholds",
        figure="fig8_events",
        tables=("fig8_events",),
        test=rules.pairs_are_apart,
    ),
    Claim(
        where="Fig. 9",
        says="The threshold that best parts pairs is the one to cluster with",
        published="Events: threshold 0.31; Stories: threshold 0.20",
        notebook="22_thresholds",
        figure="fig9_thresholds",
        tables=("fig9_thresholds",),
        test=rules.pair_threshold_clusters,
    ),
    Claim(
        where="Table II",
        says="Building the network and its adjacency grows faster than the posts",
        published="29.3 min for 100,000 posts on three servers; power 1.2",
        notebook="23_construction",
        figure="construction",
        tables=("table2_construction",),
        test=rules.grows_superlinearly,
    ),
    Claim(
        where="Table II",
        says="Entity disambiguation is the network's longest phase",
        published="8.0 min for 100,000 posts, and 2.8 min for the next",
        notebook="23_construction",
        figure="construction",
        tables=("table2_construction",),
        test=rules.disambiguation_is_longest,
    ),
    Claim(
        where="Figs. 10, 11",
        says="H-DBSCAN is faster on many cores than on one",
        published="3.5 to 6.1 times, on 64 cores",
        notebook="60_timing",
        figure="threads",
        tables=("threads",),
        test=rules.threads_help,
    ),
    Claim(
        where="Table III",
        says="H-DBSCAN's NMI is steady as the posts grow in number",
        published="Events: 0.934 to 0.948; Stories: 0.935 to 0.952; 10,000 to 100,000 posts",
        notebook="43_number_of_posts",
        figure="table_3_scores",
        tables=("table_3",),
        quick_tables=("table_3_simulated",),
        test=rules.steady_with_size,
    ),
    Claim(
        where="Table IV",
        says="Under DBSCAN, KIES beats six other similarities",
        published=_best_two("IV", "KIES"),
        notebook="42_similarity_baselines",
        figure="table_4_scores",
        tables=("table_4_folds",),
        test=rules.kies_is_best,
    ),
    Claim(
        where="Table V",
        says="Under K-means, KIES beats six other similarities",
        published=_best_two("V", "KIES"),
        notebook="42_similarity_baselines",
        figure="table_5_scores",
        tables=("table_5_folds",),
        test=rules.kies_is_best,
    ),
    Claim(
        where="Tables IV, V",
        says="DBSCAN beats K-means on the same similarity",
        published="Events, mean NMI: 0.807 against 0.741; Stories: 0.801 against 0.721",
        notebook="42_similarity_baselines",
        tables=("table_4", "table_5"),
        test=rules.density_beats_k_means,
    ),
    Claim(
        where="Table VI",
        says="H-DBSCAN beats nine detection and evolution methods",
        published=_best_two("VI", "H-DBSCAN"),
        notebook="41_detection_baselines",
        figure="table_6_scores",
        tables=("table_6_folds",),
        test=rules.h_dbscan_is_best,
    ),
    Claim(
        where="Tables I, III to VI",
        says="The scores themselves, on labelled Weibo posts",
        published="Accuracy 0.92 to 0.96; NMI 0.93 to 0.95",
        notebook="11_detection",
        untested="The posts and their labels are private, and a score on other posts is not comparable.",
    ),
    Claim(
        where="Table VII",
        says="Retrieving related posts takes a small part of a slice's work",
        published="IEI: 106 s for 50,000; EIMIE: 118 s; a slice takes up to 33 min",
        notebook="51_streaming",
        figure="figure_12",
        tables=("figure_12",),
        test=rules.retrieval_is_short,
    ),
    Claim(
        where="Fig. 12",
        says="The method keeps up with a stream",
        published="48,900 posts in 30 min; 33 min at worst",
        notebook="51_streaming",
        figure="figure_12",
        tables=("figure_12",),
        test=rules.keeps_up,
    ),
    Claim(
        where="Fig. 12",
        says="On a stream, evolution takes less time than detection",
        published="28.8 min against 33.2 min at worst",
        notebook="51_streaming",
        figure="figure_12",
        tables=("figure_12",),
        test=rules.evolution_is_quicker,
    ),
    Claim(
        where="Fig. 13",
        says="NMI stays high on a stream",
        published="Events: 0.923 (0.880 to 0.954); Stories: 0.928 (0.883 to 0.967)",
        notebook="51_streaming",
        figure="figure_13",
        tables=("figure_13",),
        test=rules.stream_stays_good,
    ),
    Claim(
        where="Table VIII",
        says="The fire of Notre-Dame is found as one story of three events",
        published="The fire, its end, the rebuilding",
        notebook="13_case_study",
        untested="Those posts are private. The notebook follows another story, with the default detector.",
    ),
)
