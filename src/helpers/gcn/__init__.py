"""Learning the weights of meta-paths with a pairwise graph convolutional network (Peng et al., §3)."""

from helpers.core.extras import extra

extra("torch", "workbook")
