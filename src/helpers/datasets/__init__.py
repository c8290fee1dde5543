"""The public corpora and the simulated streams, each as a posts table. See docs/data.md."""

from helpers.core.errors import MissingCorpus
from helpers.datasets.crisislex import load_crisislex
from helpers.datasets.event_days import load_event_days
from helpers.datasets.files import corpus_files, corpus_hash, on_disk
from helpers.datasets.football import MATCHES, distinct_worldcup, load_facup, load_worldcup
from helpers.datasets.public_knowledge import load_knowledge
from helpers.datasets.simulator import Simulation, simulate, simulate_live
from helpers.datasets.topics import load_truth, parse_terms
from helpers.datasets.trec import load_trec
from helpers.datasets.weibo import load_weibo
from helpers.datasets.wikinews import load_wikinews

__all__ = [
    "MATCHES",
    "MissingCorpus",
    "Simulation",
    "corpus_files",
    "corpus_hash",
    "distinct_worldcup",
    "load_crisislex",
    "load_event_days",
    "load_facup",
    "load_knowledge",
    "load_trec",
    "load_truth",
    "load_weibo",
    "load_wikinews",
    "load_worldcup",
    "on_disk",
    "parse_terms",
    "simulate",
    "simulate_live",
]
