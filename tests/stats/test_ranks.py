import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.stats.ranks import closest, macro_f1, rank

NAMES = ["Ann", "Bob", "Cyd", "Dee"]


def test_ranks_count_the_closer_candidates():
    scores = np.array([[1.0, 2, 3, 4], [4, 3, 2, 1], [np.nan, 5, np.inf, -1], [2, 2, 1, 9]])
    found = rank(scores, np.array([0, 1, 1, 3]), 0, range(4), NAMES)
    assert found.ranks.tolist() == [0, 2, 1, 3]
    assert found.closest.tolist() == [0, 3, 3, 2]
    assert not found.tied.any()


def test_a_constant_method_scores_at_chance_and_every_tie_is_counted():
    found = rank(np.ones((4000, 4)), np.zeros(4000, int), 0, range(4000), NAMES)
    assert np.bincount(found.ranks) / 4000 == pytest.approx([0.25] * 4, abs=0.03)
    assert found.tied.all()


@given(st.lists(st.integers(0, 2), min_size=4, max_size=4), st.integers(-(2**70), 2**70), st.integers(0, 99))
def test_candidates_fall_in_one_order_whoever_wrote_the_probe(scores, key, seed):
    found = rank(np.array([scores] * 4, float), np.arange(4), seed, [key] * 4, NAMES)
    assert sorted(found.ranks) == [0, 1, 2, 3]
    assert set(found.closest) == {found.ranks.argmin()}
    assert sorted(scores) == [scores[candidate] for candidate in found.ranks.argsort()]


def test_ties_follow_the_seed_and_not_the_order_of_probes_or_candidates():
    scores, keys = np.random.default_rng(0).integers(0, 2, (1500, 4)).astype(float), list(range(1500))
    forward = closest(scores, 1, keys, NAMES)
    assert (3 - closest(scores[::-1, ::-1], 1, keys[::-1], NAMES[::-1])[::-1] == forward).all()
    assert (closest(scores, 2, keys, NAMES) != forward).any()


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    from sklearn.metrics import f1_score

    truth, answers = np.array(pairs).T
    assert macro_f1(truth, answers) == pytest.approx(
        f1_score(truth, answers, labels=np.unique(truth), average="macro")
    )
