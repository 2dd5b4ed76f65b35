import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.stats.calibration import logistic_calibrator, probability
from compbench.stats.metrics import auc, confusion, metrics, reliability


def test_a_hand_worked_case_with_abstentions():
    same = [1, 1, 1, 1, 0, 0, 0, 0]
    answers = [0.9, 0.8, 0.5, 0.2, 0.6, 0.5, 0.3, 0.1]
    assert confusion(same, answers) == (2, 1, 2, 1, 2)
    pan = {
        "auc": (4 + 4 + 2.5 + 1) / 16,
        "c_at_1": (4 + 2 * 4 / 8) / 8,
        "f1": 2 / 3,
        "f05u": 2.5 / (2.5 + 0.25 * (1 + 2) + 1),
        "brier": 1 - (0.01 + 0.04 + 0.25 + 0.64 + 0.36 + 0.25 + 0.09 + 0.01) / 8,
    }
    assert metrics(same, answers) == pytest.approx(
        {
            "accuracy": 0.5,
            **pan,
            "overall": sum(pan.values()) / 5,
            "auc_x_c_at_1": 11.5 / 16 * 0.625,
            "cllr": -(math.log2(0.9 * 0.8 * 0.5 * 0.2) + math.log2(0.4 * 0.5 * 0.7 * 0.9)) / 8,
        }
    )


def test_answering_nothing():
    found = metrics([1, 0, 0], [0.5] * 3)
    assert [found[name] for name in ("accuracy", "c_at_1", "f1", "f05u")] == [0, 0, 0, 0]
    assert [found[name] for name in ("auc", "brier", "cllr")] == [0.5, 0.75, 1]


def test_certainty_right_and_wrong():
    assert metrics([1, 0], [1, 0])["overall"] == 1
    assert metrics([1, 0], [1, 0])["cllr"] == 0
    assert metrics([1, 0], [0, 0])["cllr"] == math.inf


def test_one_kind_of_problem_has_no_auc():
    found = metrics([1, 1], [0.9, 0.1])
    assert found["accuracy"] == 0.5
    assert math.isnan(found["auc"]) and math.isnan(found["cllr"])


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=12)] * 2)
def test_auc_is_the_share_of_pairs_in_order(positives, negatives):
    wins = [(one > other) + (one == other) / 2 for one in positives for other in negatives]
    same = [True] * len(positives) + [False] * len(negatives)
    assert auc(same, np.array(positives + negatives) / 5) == pytest.approx(np.mean(wins))


def test_reliability_groups_like_answers():
    given, found = reliability([0, 0, 0, 1, 1, 1, 1, 0], [0.2] * 4 + [0.9] * 4)
    assert (list(given), list(found)) == (pytest.approx([0.2, 0.9]), [0.25, 0.75])


def test_calibration_finds_the_true_ratio_whatever_the_prior():
    # Between N(1, 1) and N(-1, 1), the log likelihood ratio at x is 2x.
    same = np.arange(20_000) % 5 == 0
    scores = np.random.default_rng(0).normal(np.where(same, 1, -1))[:, None]
    assert logistic_calibrator(scores, same, 4000)(np.array([[-1.0], [0], [1]])) == pytest.approx(
        [-2, 0, 2], abs=0.12
    )


def test_calibration_drops_a_useless_column_and_never_reverses_one():
    same = np.arange(4000) % 2 == 0
    scores = np.random.default_rng(0).normal(np.outer(np.where(same, 1, -1), [1, 0, -0.3]))
    read = logistic_calibrator(scores, same, 2000, (1, 1, 1))
    useful, useless, backwards = read(np.eye(3)) - read(np.zeros((1, 3)))
    assert useful > 1.7 and 0 < useless < 0.15 and 0 < backwards < 0.05


def test_odds_stay_within_the_support():
    assert probability(np.array([-1e9, 0, 1e9]), np.array(19)) == pytest.approx([0.05, 0.5, 0.95])
