import pytest

from helpers.datasets import simulate
from helpers.gcn.problem import pair_problems


@pytest.fixture(scope="session")
def problem():
    return pair_problems(*simulate(250, seed=1)[:2])[0]
