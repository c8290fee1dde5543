"""Seeded streams of invented posts, with true labels and a knowledge base."""

from helpers.datasets.simulator.feed import simulate
from helpers.datasets.simulator.live import simulate_live
from helpers.datasets.simulator.stream import Simulation

__all__ = ["Simulation", "simulate", "simulate_live"]
