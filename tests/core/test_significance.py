import numpy as np
import pytest
from scipy.stats import ttest_ind, ttest_rel

from helpers.core.significance import difference, mean_of, paired_difference


@pytest.mark.parametrize("seed", range(20))
def test_a_paired_difference_is_students_paired_test(seed):
    rng = np.random.default_rng(seed)
    second = rng.normal(size=rng.integers(2, 12))
    first = second + rng.normal(rng.normal(), size=len(second))
    gap, expected = paired_difference(first, second), ttest_rel(first, second)
    assert (gap.value - gap.margin(0.9), gap.value + gap.margin(0.9)) == pytest.approx(
        expected.confidence_interval(0.9)
    )
    assert gap.side() == np.sign(expected.statistic) * (expected.pvalue < 0.05)


@pytest.mark.parametrize("seed", range(5))
def test_a_difference_of_separate_observations_is_welchs_test(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(size=4), rng.normal(1, 3, size=9)
    gap, expected = difference(mean_of(first), mean_of(second)), ttest_ind(first, second, equal_var=False)
    assert (gap.value - gap.margin(), gap.value + gap.margin()) == pytest.approx(expected.confidence_interval())


@pytest.mark.parametrize("values", [[], [5.0], [5.0, np.nan, 5.1], [0.0, 0.0]])
def test_too_little_evidence_takes_no_side(values):
    assert mean_of(values).side() == 0
