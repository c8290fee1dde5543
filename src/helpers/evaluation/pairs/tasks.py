"""The classification tasks of Table I and Fig. 6 on the public corpora."""

from helpers.datasets import load_knowledge, load_trec
from helpers.evaluation.clustering.data import PAPER_POSTS, broad_events
from helpers.events.labelled import Labelled
from helpers.gcn.problem import Problem, event_problem, evolution_problem

CORPORA = {"event": "Events2012", "evolution": "TREC"}
DATA = "events: 10,000 posts of Events2012; evolution: TREC"


def public_problem(task: str, *, seed: int = 0) -> Problem:
    """The task "event" on 10,000 posts of Events2012's test days, or "evolution" on all of TREC's clusters.

    Each is split anew, and every method learns from its training part alone.
    """
    if task == "event":
        posts, problem = broad_events("test", PAPER_POSTS), event_problem
    else:
        posts, problem = load_trec("events"), evolution_problem
    return problem(Labelled.of(posts, knowledge=load_knowledge(), seed=seed), seed=seed)
