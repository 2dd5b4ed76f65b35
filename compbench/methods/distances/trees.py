"""Trees of documents, and the majority-rule consensus of several."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.methods.distances import Matrix

LINKAGES = ("average", "ward")


class Fork(NamedTuple):
    """An inner node. As in SciPy, the leaves are numbered first, and a tree's root is its last fork."""

    children: Sequence[int]
    #: The distance at which the children join or, in a consensus, the share of the trees that join them.
    value: float


def linkage_of(distances: Matrix, method: str, precedence: NDArray[np.intp]) -> Matrix:
    """In SciPy's form. Ties go by the documents' order in `precedence`."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    merges: Matrix = linkage(squareform(distances[np.ix_(precedence, precedence)], checks=False), method)
    nodes = np.r_[precedence, len(distances) + np.arange(len(merges))]
    merges[:, :2] = nodes[merges[:, :2].astype(int)]
    return merges


def forks_of(linkage: Sequence[Sequence[float]]) -> list[Fork]:
    return [Fork((int(first), int(second)), distance) for first, second, distance, _ in linkage]


def leaf_order(forks: Sequence[Fork]) -> list[int]:
    """The leaves from top to bottom."""
    leaves = leaf_count(forks)
    order, pending = [], [leaves + len(forks) - 1]
    while pending:
        if (node := pending.pop()) < leaves:
            order.append(node)
        else:
            pending += reversed(forks[node - leaves].children)
    return order


def leaf_count(forks: Sequence[Fork]) -> int:
    return sum(len(fork.children) - 1 for fork in forks) + 1


def clades(forks: Sequence[Fork], bits: Sequence[int]) -> list[int]:
    """For each fork, the leaves under it, as a number in which each leaf has the given bit."""
    nodes = [1 << bit for bit in bits]
    for fork in forks:
        nodes.append(sum(nodes[child] for child in fork.children))
    return nodes[len(bits) :]


def majority_consensus(trees: Sequence[Sequence[Fork]], order: Sequence[int]) -> list[Fork]:
    """The clades that more than half of the rooted trees have. A fork's children follow the given order."""
    bits = np.argsort(order).tolist()
    votes = Counter(clade for tree in trees for clade in clades(tree, bits))
    majority = [clade for clade, count in votes.items() if 2 * count > len(trees)]
    # The nodes that have no parent yet, with their leaves, under the lowest bit of these.
    orphans = {1 << bit: (leaf, 1 << bit) for bit, leaf in enumerate(order)}
    forks: list[Fork] = []
    for clade in sorted(majority, key=lambda clade: (clade.bit_count(), clade)):
        children, rest = [], clade
        while rest:
            child, leaves = orphans.pop(rest & -rest)
            children.append(child)
            rest ^= leaves
        orphans[clade & -clade] = len(order) + len(forks), clade
        forks.append(Fork(children, votes[clade] / len(trees)))
    return forks
