"""Trending keywords against true topics (Saeed et al., §3)."""
