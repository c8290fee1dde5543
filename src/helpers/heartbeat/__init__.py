"""Trending keywords: the heartbeat graph of Saeed et al., and the default that improves on it. See docs/trends.md."""
