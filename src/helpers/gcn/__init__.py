"""Learning the weights of meta-paths with a pairwise graph convolutional network (Peng et al., §3)."""
