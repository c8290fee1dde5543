"""Which slice a post is placed in."""

import numpy as np
import pytest

from helpers.stream.clock import SliceClock

SECONDS, NOW = 60.0, 10**9


def starts_of(times, cuts=()):
    """The start of each post's slice, and whether it was late, if the posts are read in parts that end at `cuts`."""
    clock, starts, late = SliceClock(), [], []
    for stop in [*cuts, len(times)]:
        current = clock.start
        placed = clock.place(times[len(starts) : stop], SECONDS, NOW, final=stop == len(times))
        opens = dict(placed.opens)
        starts += [current := opens.get(position, current) for position in range(len(placed.late))]
        late += placed.late
    return np.array(starts), np.array(late)


@pytest.mark.parametrize("seed", range(5))
def test_posts_in_order_get_their_own_slices_however_they_are_read(seed):
    random = np.random.default_rng(seed)
    times = np.cumsum(random.exponential(random.choice([0.2, 5, 200]), 1000))
    starts, late = starts_of(times, np.unique(random.integers(1, 1000, 100)))
    assert (starts == times // SECONDS * SECONDS).all() and not late.any()


@pytest.mark.parametrize("ahead", [SECONDS, 3600, 5 * NOW, -NOW])
@pytest.mark.parametrize("together", [1, 25])
def test_no_small_share_of_posts_moves_the_clock(ahead, together):
    times, random = np.arange(6000) / 5, np.random.default_rng(0)
    stray = np.repeat(np.arange(len(times) // together) % 20 == 15, together)
    dated = times + stray * ahead
    starts, late = starts_of(dated)
    assert (starts == times // SECONDS * SECONDS)[~stray].mean() > 0.97 and late[~stray].mean() < 0.03
    assert (starts_of(dated, np.unique(random.integers(1, len(times), 300)))[0] == starts).all()


def test_a_first_post_from_the_future_does_not_set_the_clock():
    assert starts_of(np.r_[5 * NOW, np.arange(100.0)])[0].max() == 60


def test_a_clock_that_was_wrong_is_set_back_even_if_a_few_posts_agree_with_it():
    times = np.r_[np.full(30, 10_000.0), np.where(np.arange(600) % 50, 0, 10_000)]
    starts, late = starts_of(times)
    assert starts[-1] == 0 and 200 <= late.sum() < 230
