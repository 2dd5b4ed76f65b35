from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from compbench.stats.inference import Clusters, can_differ, cluster, holm, mean_interval, paired_test, verdict


def equal_clusters(count, size=1):
    return Clusters("author", np.repeat(np.arange(count), size))


def test_authors_are_the_clusters_only_when_there_are_enough():
    authors, documents = [f"a{n // 2}" for n in range(20)], [f"d{n}" for n in range(20)]
    many, few = cluster(authors, documents), cluster(authors[:18], documents[:18])
    assert (many.kind, many.count, few.kind, few.count) == ("author", 10, "document", 18)


@pytest.mark.parametrize(("right", "n"), [(71, 82), (2, 3), (5, 40)])
def test_independent_probes_give_the_beta_quantiles(right, n):
    found = mean_interval(np.arange(n) < right, equal_clusters(n), 0, 1)
    assert found.value == right / n
    assert found.low == pytest.approx(stats.beta.ppf(0.025, right, n - right + 0.5), abs=0.015)
    assert found.high == pytest.approx(stats.beta.ppf(0.975, right + 0.5, n - right), abs=0.015)


@pytest.mark.parametrize("count", [1, 3, 34])
def test_perfect_and_hopeless_scores_keep_a_width(count):
    clusters = equal_clusters(count, 5)
    perfect, hopeless = (mean_interval(np.full(count * 5, value), clusters, 0, 1) for value in (1, 0))
    assert (perfect.high, hopeless.low) == (1, 0)
    assert perfect.low < 0.95 and hopeless.high > 0.05


def test_copies_of_a_probe_add_no_certainty():
    right = np.arange(20) < 14
    once = mean_interval(right, equal_clusters(20), 0, 1)
    copied = mean_interval(np.repeat(right, 50), equal_clusters(20, 50), 0, 1)
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high))
    assert paired_test(np.repeat(right * 2 - 1, 50), equal_clusters(20, 50)) == pytest.approx(
        paired_test(right * 2 - 1, equal_clusters(20))
    )


@pytest.mark.parametrize(
    ("count", "size", "shape"), [(3, 1, (2, 1)), (4, 20, (2, 1)), (12, 10, (0.8, 0.4)), (30, 4, (4, 0.1))]
)
def test_coverage_and_false_positives_by_simulation(count, size, shape):
    random, clusters = np.random.default_rng(0), equal_clusters(count, size)
    covered, false = [], []
    for _ in range(150):
        first, second = random.random((2, count * size)) < random.beta(*shape, (2, count))[:, clusters.index]
        found = mean_interval(first, clusters, 0, 1)
        covered.append(found.low <= shape[0] / sum(shape) <= found.high)
        false.append(paired_test(first.astype(int) - second, clusters) < 0.05)
    assert np.mean(covered) >= 0.93
    assert np.mean(false) <= 0.07


@given(st.lists(st.integers(-6, 6), min_size=1, max_size=8))
def test_the_paired_test_counts_every_way_to_flip_the_signs(totals):
    flipped = [
        abs(np.dot(signs, totals)) >= abs(sum(totals)) for signs in product((1, -1), repeat=len(totals))
    ]
    assert paired_test(totals, equal_clusters(len(totals))) == pytest.approx(np.mean(flipped))


@pytest.mark.parametrize(("wins", "losses"), [(5, 3), (20, 4), (1100, 1000)])
def test_independent_probes_give_mcnemars_test(wins, losses):
    differences = [1] * wins + [-1] * losses + [0] * 9
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert paired_test(differences, equal_clusters(len(differences))) == pytest.approx(expected)


def test_identical_methods_give_one():
    assert paired_test(np.zeros(40), equal_clusters(10, 4)) == 1


def test_holm_and_verdicts():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([]) == []
    assert [verdict(0.1, 0.01), verdict(-0.1, 0.01), verdict(0.3, 0.05)] == ["better", "worse", "no evidence"]
    assert [can_differ(equal_clusters(n), tests) for n, tests in ((5, 1), (6, 1), (6, 2))] == [
        False,
        True,
        False,
    ]
