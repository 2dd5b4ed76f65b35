"""Check by simulation how often the intervals hold the truth, and how often the test cries wolf.

python bench/calibration.py [TRIALS]
"""

import sys
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from compbench.stats.inference import LEVEL, Clusters, mean_interval, paired_test


class World(NamedTuple):
    """Each cluster's log-odds of a right answer are normal, with this mean and spread."""

    clusters: int
    probes: int
    mean: float
    spread: float
    uneven: bool = False


WORLDS = (
    World(3, 1, 1, 0),
    World(34, 1, 0.8, 0),
    World(34, 1, 4, 0),
    World(4, 20, 1, 1),
    World(10, 20, 1, 0),
    World(10, 20, 1, 1.5),
    World(10, 20, 4, 2),
    World(12, 10, 1, 2, uneven=True),
    World(34, 8, 1, 1.5, uneven=True),
    World(50, 50, 0.7, 1.2),
)
random = np.random.default_rng(0)


def draw_ranks(odds: NDArray[np.float64], candidates: int) -> NDArray[np.int64]:
    """Where a right answer is less likely, a wrong one also ranks the author lower."""
    behind = random.binomial(candidates - 2, expit(random.normal(-odds - 1.5)))
    return (random.random(len(odds)) > expit(odds)) * (1 + behind)


def simulate(world: World, trials: int) -> list[str]:
    candidates = max(world.clusters, 5)
    population = draw_ranks(random.normal(world.mean, world.spread, 1_000_000), candidates)
    accuracy, mean_rank, results = np.mean(population == 0), population.mean(), []
    for _ in range(trials):
        sizes = np.ceil(world.probes * random.lognormal(0, 0.9 * world.uneven, world.clusters)).astype(int)
        clusters = Clusters("author", np.repeat(np.arange(world.clusters), sizes))
        odds = random.normal(world.mean, world.spread, world.clusters)
        ranks = draw_ranks(odds[clusters.index], candidates)
        right = mean_interval(ranks == 0, clusters, 0, 1)
        rank = mean_interval(ranks, clusters, 0, (candidates - 1) / 2)
        # Two equally good methods, each with its own luck on each cluster.
        first, second = (
            draw_ranks(random.normal(odds, world.spread / 2)[clusters.index], candidates) == 0
            for _ in range(2)
        )
        results.append(
            (
                right.high - right.low,
                right.low <= accuracy <= right.high,
                rank.low <= mean_rank <= rank.high,
                paired_test(first.astype(int) - second, clusters) < LEVEL,
            )
        )
    width, *shares = np.mean(results, axis=0)
    size = f"{world.clusters} x {world.probes}{', uneven' * world.uneven}"
    return [
        size,
        f"{world.spread:g}",
        f"{accuracy:.0%}",
        f"{width:.0%}",
        *(f"{share:.1%}" for share in shares),
    ]


if __name__ == "__main__":
    print(
        "| Clusters x probes | Spread | Accuracy | Width | Accuracy covered | M covered | False positives |"
    )
    print("| --- |" + " ---: |" * 6)
    for world in WORLDS:
        print(f"| {' | '.join(simulate(world, int(sys.argv[1]) if sys.argv[1:] else 1000))} |")
