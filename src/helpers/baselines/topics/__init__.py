"""The nine baselines of Saeed et al. (§3.4), and two plain ones.

Each is a function from a `Window` and a seed to ranked topics. All read the paper's preprocessing, in which duplicates
are removed and a word counts once in a post. To add one, write its file and a line of `BASELINES`.
"""

from helpers.baselines.topics.base import HISTORY, Baseline, Topics, Window, grid
from helpers.baselines.topics.bngram import bngram
from helpers.baselines.topics.doc_pivot import doc_pivot
from helpers.baselines.topics.exemplar import exemplar
from helpers.baselines.topics.frequency import frequency, frequency_difference
from helpers.baselines.topics.graph_pivot import graph_pivot
from helpers.baselines.topics.lda import lda
from helpers.baselines.topics.sfpm import sfpm
from helpers.baselines.topics.snmf import snmf_kl, snmf_original
from helpers.baselines.topics.svd_kmeans import svd_kmeans

BASELINES = {
    "LDA": Baseline(lda, grid(topics=(3, 8, 20), alpha=(0.1, 1.0))),
    "Doc-p": Baseline(doc_pivot, grid(threshold=(0.2, 0.3, 0.4, 0.5, 0.6, 0.7))),
    "GFeat-p": Baseline(graph_pivot, grid(terms=(20, 60), epsilon=(0.4, 0.55, 0.7))),
    "SFPM": Baseline(sfpm, grid(terms=(20, 60), b=(3, 5, 8))),
    "BNgram": Baseline(bngram, grid(history=(2, 10), lengths=((1, 2, 3), (2, 3), (3,)))),
    "SVD-KMeans": Baseline(svd_kmeans, grid(topics=(3, 8, 20), dimensions=(10, 30))),
    "SNMF-Orig": Baseline(snmf_original, grid(topics=(2, 4, 8), anchor_share=(0.02, 0.08))),
    "SNMF-KL": Baseline(snmf_kl, grid(topics=(2, 4, 8), anchor_share=(0.02, 0.08))),
    "Exemplar": Baseline(exemplar, grid(epsilon=(0.01, 0.1, 0.3), sample=(200, 1000))),
    "frequency": Baseline(frequency, one_list=True),
    "frequency difference": Baseline(frequency_difference, one_list=True),
}

__all__ = ["BASELINES", "HISTORY", "Baseline", "Topics", "Window", "grid"]
