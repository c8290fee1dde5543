"""What is lost without a type of element, or without a relation of the knowledge base."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from helpers.gcn.graph import build_graph
from helpers.gcn.problem import Problem
from helpers.gcn.thresholds import Clustering, best_threshold
from helpers.hin.schema import PAPER_PATHS, relations_of


def _without(*parts: str) -> list[str]:
    """The paths that touch none of these node types and relations."""
    return [path for path in PAPER_PATHS if not {*path, *relations_of([path])} & {*parts}]


ABLATIONS = {
    "all paths": _without(),
    "no keywords": _without("K"),
    "no entities": _without("E"),
    "no topics": _without("T"),
    "no users": _without("U"),
    "no synonyms": _without("KK"),
    "no entity relations": _without("EE"),
    "no descriptions": _without("KE"),
    "no knowledge-base relation": _without("KK", "EE", "KE"),
}


def with_paths(problem: Problem, paths: Sequence[str], *, neighbours: int = 10) -> Problem:
    """The same task and Doc2Vec features, on a graph built from these paths."""
    graph = build_graph(problem.network, paths=paths, neighbours=neighbours, features=problem.graph.features)
    return replace(problem, graph=graph)


def clustering_scores(
    development: Sequence[Clustering], test: Clustering, weights: Mapping[str, float]
) -> dict[str, float]:
    """H-DBSCAN's test scores with these weights, at the threshold that suits them on the development samples."""
    threshold, _ = best_threshold(development, weights)
    return {"threshold": threshold, **test.sweep(weights, np.array([threshold])).iloc[0]}
