"""Detection on a live stream (Peng et al., §4): sources -> intake -> slices, all through one store."""
