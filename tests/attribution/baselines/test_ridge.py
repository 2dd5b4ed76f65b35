import numpy as np
import pytest
from scipy.sparse import csr_array

from compbench.attribution.baselines.codes import Code, Rows
from compbench.attribution.baselines.fusion import learn_weights
from compbench.attribution.baselines.ridge import CONSTANT, PENALTY, Ridge
from compbench.attribution.baselines.views import style_weights
from compbench.attribution.calibration import calibrate

GROUPS = np.repeat(np.arange(9), 10)
LABELS = GROUPS // 3


def unit_rows(seed):
    """Some columns are common and some rare, so that both ways of multiplying are used."""
    chance = np.random.default_rng(seed)
    rows = chance.random((90, 200)) * (chance.random((90, 200)) < np.geomspace(1, 0.005, 200))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def plain_ridge(rows, labels, scale):
    """In the primal, with a constant column: the centred outputs as a function, and their size."""

    def extended(rows):
        return np.column_stack([np.sqrt(scale) * rows, np.full(len(rows), np.sqrt(CONSTANT))])

    known, targets = extended(rows), np.eye(3)[labels]
    weights = np.linalg.solve(known.T @ known + PENALTY * np.eye(known.shape[1]), known.T @ targets)
    size = (targets * (targets - known @ weights)).sum(axis=0) / PENALTY
    return lambda new: extended(new) @ weights - weights[-1] / weights[-1].sum(), size


@pytest.mark.parametrize("own_rows", [True, False])
def test_leaving_a_group_out_equals_fitting_without_it(own_rows):
    known = unit_rows(0)
    asked = known if own_rows else unit_rows(1)
    views = [csr_array(known)]
    ridge, scale = Ridge(views, [1], LABELS), 1 / known.var(axis=0).sum()
    whole, size = plain_ridge(known, LABELS, scale)
    (table,), intercepts = ridge.coefficients()
    assert asked @ table + intercepts == pytest.approx(whole(asked), abs=2e-3)

    outputs = ridge.left_out(GROUPS, views if own_rows else [csr_array(asked)], GROUPS)
    for group in range(9):
        own = np.equal(GROUPS, group)
        refitted, smaller = plain_ridge(known[~own], LABELS[~own], scale)
        assert outputs[own] == pytest.approx(refitted(asked[own]) * np.sqrt(size / smaller), abs=2e-3)


def test_code_lengths_follow_the_plain_formula():
    known, probes = unit_rows(0)[:, :60], unit_rows(1)[:, :60]
    counts = known.reshape(3, 30, -1).sum(axis=1)
    smoothed = counts + counts.mean(axis=0)
    bits = -np.log2(smoothed / smoothed.sum(axis=1, keepdims=True)).T
    of_known, of_probes = (rows @ bits / rows.sum(axis=1, keepdims=True) for rows in (known, probes))
    expected = calibrate(of_known, LABELS[:, None] != np.arange(3)).apply(of_probes)
    rows = Rows(csr_array(known), LABELS, GROUPS)
    assert Code(rows, rows).scores(csr_array(probes)) == pytest.approx(expected, abs=1e-3)


def test_weights_follow_the_evidence_only_when_there_is_much():
    labels = np.arange(2000) % 4
    parts = np.random.default_rng(0).normal(size=(2000, 4, 3))
    parts[np.arange(2000), labels, :2] -= 1.5
    prior = np.array([1, 0.1, 0.1])
    _, useful, useless = learn_weights(parts, labels, np.arange(2000), prior)
    assert useful > 0.6 and useless < 0.08
    assert learn_weights(parts, labels, labels, prior) == pytest.approx(prior, abs=0.03)


def test_bursts_and_one_document_s_words_weigh_less():
    counts = np.zeros((90, 3), np.float32)
    counts[::10, 0] = 1
    counts[::10, 1] = 6
    counts[:9, 2] = 1
    scattered, bursts, local = style_weights(csr_array(counts), GROUPS)
    assert max(bursts, local) < scattered / 2
