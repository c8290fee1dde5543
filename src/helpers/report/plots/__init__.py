"""Figures. Each function returns its figure, and shows keywords but never a real post's text."""

from helpers.core.extras import extra

extra("matplotlib", "plots")
