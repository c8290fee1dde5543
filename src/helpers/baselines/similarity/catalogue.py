"""The similarity measures by name. A new one is a file and a line here, or just a `Measure` in a notebook."""

from helpers.baselines.similarity.ccg import CCG
from helpers.baselines.similarity.knowsim import knowsim_measure
from helpers.baselines.similarity.lda import LDA
from helpers.baselines.similarity.measure import Measure
from helpers.baselines.similarity.msda import MSDA
from helpers.baselines.similarity.paths import kies_measure
from helpers.baselines.similarity.tfidf import TFIDF
from helpers.baselines.similarity.wmd import WMD
from helpers.hin.knowledge import KnowledgeBase


def measures(knowledge: KnowledgeBase | None = None) -> dict[str, Measure]:
    """The rows of Tables IV and V. Only KnowSim and KIES read the knowledge base."""
    rows = (TFIDF, LDA, MSDA, CCG, WMD, knowsim_measure(knowledge), kies_measure(knowledge))
    return {measure.name: measure for measure in rows}
