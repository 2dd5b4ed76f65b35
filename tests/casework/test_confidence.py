import numpy as np
import pytest

from compbench.casework.confidence import Confidence
from compbench.plugin import HeldOut


def draw(count, candidates, advantage, seed):
    random = np.random.default_rng(seed)
    labels, scores = np.arange(count) % candidates, random.normal(size=(count, candidates))
    scores[np.arange(count), labels] -= advantage
    return HeldOut(scores * 37, labels, np.arange(count))


def test_probabilities_match_the_known_posterior():
    # With unit normal noise and an advantage of d, Bayes' rule gives softmax(-d * score).
    fresh = draw(200, 8, 2.0, 1).scores
    exact = np.exp(-2.0 * fresh / 37)
    learned = Confidence(draw(4000, 8, 2.0, 0)).probabilities(fresh)
    assert learned == pytest.approx(exact / exact.sum(axis=1, keepdims=True), abs=0.04)


def test_a_few_perfect_documents_do_not_give_certainty():
    held_out = draw(6, 2, 50.0, 0)
    assert Confidence(held_out).probabilities(held_out.scores).max() == pytest.approx(7 / 8, abs=0.03)


def test_meaningless_scores_name_nobody():
    assert not Confidence(draw(300, 5, 0.0, 0)).sure(draw(300, 5, 0.0, 1).scores).any()


def test_absence_is_noticed_with_few_false_alarms():
    confidence = Confidence(draw(1000, 10, 5.0, 0))
    assert confidence.absent(draw(1000, 10, 5.0, 1).scores).mean() < 0.07
    assert confidence.absent(draw(1000, 10, 0.0, 2).scores).mean() > 0.8


def test_a_stray_book_does_not_flatten_every_probability():
    scores, labels, texts = vars(draw(400, 8, 6.0, 0)).values()
    scores[:8] = draw(8, 8, -40.0, 1).scores
    assert Confidence(HeldOut(scores, labels, texts)).probabilities(scores[8:]).max(axis=1).mean() > 0.95
