"""Pair classification: PP-GCN and the matchers (Peng et al., Table I and Figs. 6 to 9)."""
