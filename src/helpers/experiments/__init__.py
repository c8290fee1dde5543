"""Named experiments: the detectors with any setting changed, or a grid of settings. See docs/experiments.md."""

from helpers.experiments.results import Experiment, compare, finished, load_experiment
from helpers.experiments.runner import run_experiment

__all__ = ["Experiment", "compare", "finished", "load_experiment", "run_experiment"]
