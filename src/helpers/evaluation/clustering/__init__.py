"""Methods that group posts, against true events and stories (Peng et al., Tables III to VI)."""

from helpers.evaluation.clustering.comparison import compare

__all__ = ["compare"]
