"""The public name of the comparison of similarity measures, beside `helpers.evaluation.clustering.compare`."""

from helpers.evaluation.clustering.measures import compare_measures

__all__ = ["compare_measures"]
