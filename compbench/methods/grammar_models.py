"""Kneser-Ney models of sentences, of any order and vocabulary, and LambdaG's ratios between them.

The estimate is that of the compressor `ngram`, whose grams must fit in eight bytes. Here a gram is a node of
a trie, since each model is small and is used once.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from compbench.methods.verifiers.sides import Array
from compbench_compressors.kernels.jit import SPREAD, inlined, kernel

#: The token that ends every sentence. Others are numbered from 1.
END = 0

# A node's key is its parent's place and its last token. It has a count as a gram and, as a context, the sum
# of its children's counts and their number.
_NODE = np.dtype([("key", np.uint64), ("count", np.int32), ("total", np.int32), ("kinds", np.int32)], True)


class Sentences(NamedTuple):
    """Numbered tokens, with END after each sentence, and the offsets between which each sentence lies."""

    tokens: Array
    bounds: Array

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> Self:
        tokens = np.fromiter(chain.from_iterable((*sentence, END) for sentence in sentences), np.int32)
        return cls(tokens, np.concatenate([[0], np.flatnonzero(tokens == END) + 1]))

    @property
    def size(self) -> int:
        return len(self.bounds) - 1


def log_probabilities(
    questioned: Sentences, source: Sentences, samples: Array, order: int, discount: float
) -> Array:
    """Each questioned token's natural log probability, averaged over a model for each row of `samples`.

    A row lists the sentences of `source` that its model learns. `order` is the length of the longest gram.
    """
    grams = order * int(np.diff(source.bounds)[samples].sum(axis=1).max())
    # After the hash table come the contexts that open a sentence, the empty one first.
    nodes = np.empty((1 << (3 * grams // 2).bit_length()) + order, _NODE)
    probabilities, total = np.empty(len(questioned.tokens)), np.zeros(len(questioned.tokens))
    for sample in samples:
        nodes.view(np.uint8).fill(0)
        _learn(*source, sample, order, nodes)
        _predict(*questioned, order, discount, nodes, probabilities)
        total += np.log(probabilities)
    return total / len(samples)


def log_ratios(
    known: Sentences,
    questioned: Sentences,
    reference: Sentences,
    allowed: Array,
    seed: int,
    order: int = 10,
    discount: float = 0.75,
    rounds: int = 30,
) -> Array:
    """LambdaG for each questioned token, in natural logarithms, against the `allowed` reference sentences."""
    chance, size = np.random.default_rng(seed), min(known.size, len(allowed))
    # A model that has read more is better at any text, so a short reference shortens the known side too.
    own = chance.choice(known.size, (1, size), replace=False)
    others = np.array([chance.choice(allowed, size, replace=False) for _ in range(rounds)])
    return np.asarray(
        log_probabilities(questioned, known, own, order, discount)
        - log_probabilities(questioned, reference, others, order, discount)
    )


@inlined  # type: ignore[untyped-decorator]
def _place(nodes: Array, slots: int, parent: int, token: int) -> tuple[np.uint64, np.uint64]:
    """Where a node is or would be, and its key."""
    key = np.uint64(parent + 1) << np.uint64(32) | np.uint64(token)
    last = np.uint64(slots - 1)
    place = key * SPREAD >> np.uint64(36) & last
    while nodes[place]["key"] != key and nodes[place]["key"]:
        place = (place + np.uint64(1)) & last
    return place, key


@kernel  # type: ignore[untyped-decorator]
def _learn(tokens: Array, bounds: Array, sample: Array, order: int, nodes: Array) -> None:
    """The longest grams count their occurrences, and a shorter one the distinct grams that end with it."""
    slots, contexts = len(nodes) - order, np.empty(order + 1, np.int64)
    for sentence in sample:
        for length in range(order):
            contexts[length] = slots + length
        for token in tokens[bounds[sentence] : bounds[sentence + 1]]:
            counted = 1
            for length in range(order - 1, -1, -1):
                place, key = _place(nodes, slots, contexts[length], token)
                gram, context = nodes[place], nodes[contexts[length]]
                new = gram["count"] == 0
                gram["key"] = key
                gram["count"] += counted
                context["total"] += counted
                context["kinds"] += new
                counted, contexts[length + 1] = new, place


@kernel  # type: ignore[untyped-decorator]
def _predict(
    tokens: Array, bounds: Array, order: int, discount: float, nodes: Array, probabilities: Array
) -> None:
    slots, contexts = len(nodes) - order, np.empty(order + 1, np.int64)
    # One more token stands for all that the model never met.
    uniform = 1 / (nodes[slots]["kinds"] + 1)
    for sentence in range(len(bounds) - 1):
        for length in range(order):
            contexts[length] = slots + length
        met = order
        for at in range(bounds[sentence], bounds[sentence + 1]):
            probability, parent, longest = uniform, slots, 0
            for length in range(met):
                place, _ = _place(nodes, slots, parent, tokens[at])
                count, context = nodes[place]["count"], nodes[parent]
                kept = max(count - discount, 0)
                probability = (kept + discount * context["kinds"] * probability) / context["total"]
                longest += count > 0
                parent, contexts[length + 1] = contexts[length + 1], place
            probabilities[at], met = probability, min(longest + 1, order)
