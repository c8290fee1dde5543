"""The table of matchers: a new one is a file and a line here, or a `Method` made in a notebook."""

from helpers.baselines.matching.arc_i import ArcI
from helpers.baselines.matching.arc_ii import ArcII
from helpers.baselines.matching.cdssm import CDSSM
from helpers.baselines.matching.dssm import DSSM
from helpers.baselines.matching.duet import Duet
from helpers.baselines.matching.mv_lstm import MVLSTM
from helpers.baselines.matching.se_gcn import PPSEGCN, SEGCN
from helpers.baselines.matching.svm import fit_svm
from helpers.core.baseline import Baseline
from helpers.gcn.methods import neural
from helpers.gcn.training import Schedule

NETWORKS = {
    "ARC-I": ArcI,
    "ARC-II": ArcII,
    "DUET": Duet,
    "MV-LSTM": MVLSTM,
    "C-DSSM": CDSSM,
    "DSSM": DSSM,
    "SE-GCN": SEGCN,
    "PP-SE-GCN": PPSEGCN,
}


def matchers(schedule: Schedule) -> list[Baseline]:
    """Peng et al.'s eight baselines, and PP-SE-GCN."""
    networks = [neural(name, build, schedule, rebuilt=True) for name, build in NETWORKS.items()]
    return [Baseline("SVM", fit_svm, {"setting": (1.0, 0.1)}, seeded=True), *networks]
