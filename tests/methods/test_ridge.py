import numpy as np
import pytest
from scipy.sparse import csr_array

from compbench.methods.attributors.ridge import CONSTANT, PENALTY, Ridge
from compbench.methods.attributors.views import style_weights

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

    outputs = ridge.left_out(GROUPS, ridge.tested(views if own_rows else [csr_array(asked)]), GROUPS)
    for group in range(9):
        own = np.equal(GROUPS, group)
        refitted, smaller = plain_ridge(known[~own], LABELS[~own], scale)
        assert outputs[own] == pytest.approx(refitted(asked[own]) * np.sqrt(size / smaller), abs=2e-3)


def test_bursts_and_one_document_s_words_weigh_less():
    counts = np.zeros((90, 3), np.float32)
    counts[::10, 0] = 1
    counts[::10, 1] = 6
    counts[:9, 2] = 1
    scattered, bursts, local = style_weights(csr_array(counts), GROUPS)
    assert max(bursts, local) < scattered / 2
