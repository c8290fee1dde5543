"""Metrics, splits and experiments."""
