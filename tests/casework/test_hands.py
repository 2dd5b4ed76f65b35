import numpy as np
import pytest

from compbench.casework.hands import find_hands


def windows(hands, seed, lead=3.0):
    """Four steps a window, with unit noise in a window's scores."""
    steps = np.random.default_rng(seed).normal(scale=2, size=(len(hands), 5))
    steps[np.arange(len(hands)), hands] -= lead
    return np.lib.stride_tricks.sliding_window_view(steps, 4, axis=0).mean(axis=-1)


def test_noise_makes_no_second_hand():
    assert sum(len(find_hands(windows([2] * 300, seed), 4)) == 1 for seed in range(40)) >= 36
    assert len(set(windows([2] * 300, 0).argmin(axis=1))) > 1


@pytest.mark.parametrize("lengths", [(100, 16, 100), (60, 60, 0), (0, 20, 90)])
def test_another_hand_is_found_where_it_is(lengths):
    truth = np.repeat([1, 3, 1], lengths)
    found = find_hands(windows(truth, 1, lead=5), 4)
    assert [hand for *_, hand in found] == [hand for hand, n in zip([1, 3, 1], lengths, strict=True) if n]
    # A window's middle is two steps on from its start.
    assert [start + 1.5 for start, *_ in found[1:]] == pytest.approx(
        np.flatnonzero(np.diff(truth)) + 1, abs=2
    )


def test_one_window_is_one_hand():
    assert find_hands(np.array([[2.0, 1.0]]), 1) == [(0, 1, 1)]
