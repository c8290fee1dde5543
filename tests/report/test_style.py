import pytest

from helpers.baselines import topics
from helpers.baselines.detection.catalogue import BASELINES
from helpers.evaluation.claims.peng_rules import MATCHERS
from helpers.evaluation.clustering.published import TABLES
from helpers.report.style import colour


@pytest.mark.parametrize(
    "methods",
    [
        ["default", "WDHG", *topics.BASELINES],
        ["default", "H-DBSCAN", "time alone", "all singletons", *BASELINES],
        ["keyword path", "all singletons", *TABLES["IV"]],
        ["PP-GCN", "PA-GCN", "PP-EW-GCN", "PP-SE-GCN", "KIES alone", *MATCHERS],
        ["centrality", "growth", "product"],
    ],
)
def test_methods_that_are_compared_differ_in_colour(methods):
    assert len({colour(method) for method in methods}) == len(methods)
