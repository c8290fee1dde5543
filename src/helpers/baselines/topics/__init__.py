"""The nine baselines of Saeed et al. (§3.4), and two plain ones.

Each is a function from a `Window` to ranked topics. All read the paper's preprocessing, in which duplicates
are removed and a word counts once in a post. To add one, write its file and a line of `BASELINES`.
"""

from helpers.baselines.topics.base import HISTORY, RankedTopics, TopicFinder, Window
from helpers.baselines.topics.bngram import bngram
from helpers.baselines.topics.doc_pivot import doc_pivot
from helpers.baselines.topics.exemplar import exemplar
from helpers.baselines.topics.frequency import frequency, frequency_difference
from helpers.baselines.topics.graph_pivot import graph_pivot
from helpers.baselines.topics.lda import lda
from helpers.baselines.topics.sfpm import sfpm
from helpers.baselines.topics.snmf import snmf_kl, snmf_original
from helpers.baselines.topics.svd_kmeans import svd_kmeans

_ANCHORS = {"topics": (2, 4, 8), "anchor_share": (0.02, 0.08)}
_FINDERS = (
    TopicFinder("LDA", lda, {"topics": (3, 8, 20), "alpha": (0.1, 1.0)}, seeded=True),
    TopicFinder("Doc-p", doc_pivot, {"threshold": (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)}, rebuilt=True),
    TopicFinder("GFeat-p", graph_pivot, {"terms": (20, 60), "epsilon": (0.4, 0.55, 0.7)}, rebuilt=True),
    TopicFinder("SFPM", sfpm, {"terms": (20, 60), "b": (3, 5, 8)}, rebuilt=True),
    TopicFinder("BNgram", bngram, {"history": (2, 10), "lengths": ((1, 2, 3), (2, 3), (3,))}, rebuilt=True),
    TopicFinder("SVD-KMeans", svd_kmeans, {"topics": (3, 8, 20), "dimensions": (10, 30)}, seeded=True, rebuilt=True),
    TopicFinder("SNMF-Orig", snmf_original, _ANCHORS, rebuilt=True),
    TopicFinder("SNMF-KL", snmf_kl, _ANCHORS, rebuilt=True),
    TopicFinder("Exemplar", exemplar, {"epsilon": (0.01, 0.1, 0.3), "sample": (200, 1000)}, seeded=True, rebuilt=True),
    TopicFinder("frequency", frequency, one_list=True),
    TopicFinder("frequency difference", frequency_difference, one_list=True),
)
BASELINES = {finder.name: finder for finder in _FINDERS}
REBUILT = [finder.name for finder in _FINDERS if finder.rebuilt]

__all__ = ["BASELINES", "HISTORY", "REBUILT", "RankedTopics", "TopicFinder", "Window"]
