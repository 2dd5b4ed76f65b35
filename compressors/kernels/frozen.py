"""A frozen Kneser-Ney n-gram model, for many references at once.

Every gram of the batch is numbered once. A reference is then an array of counts, which documents join and
leave exactly, and a probe is a list of gram numbers to look up in it.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from .abreast import Lanes
from .batch import Batch
from .grams import Grams
from .jit import Array, in_bytes, kernel, multiply, prefetch

# Fewer references than this are as quickly priced one by one.
_FEWEST_LANES = 3
# Beyond this many grams, a table of rows would take too much memory.
_MOST_ROWS = 1 << 22
# Clearing this many counts takes as long as subtracting one symbol.
_CLEARING_GAIN = 20


def frozen_costs(batch: Batch[bytes], order: int, discount: float) -> Array:
    """The cost of each pair, in bytes."""
    grams = Grams(batch.texts, order)
    reference, lengths = _Reference(grams, discount), np.diff(grams.bounds)
    # Numbers follow first appearance and probes come first, so their grams open each length's range.
    in_probes = grams.at[: grams.bounds[batch.probes]]
    rows = int(in_probes.max(initial=0)) + bool(len(in_probes))
    every, costs = grams.up_to(rows), np.empty(batch.pairs)
    lanes = Lanes(grams, rows, batch.probes)
    worth_lanes = batch.pairs >= _FEWEST_LANES * batch.probes and rows <= _MOST_ROWS
    for changes, probes, pairs in batch.steps():
        reference.change(changes)
        symbols, needed = lengths[probes].sum(), every
        if (order + 1) * symbols < len(every):
            needed = grams.with_endings(np.concatenate([grams.of(probe) for probe in probes]))
        probabilities = reference.probabilities(needed)
        if worth_lanes and needed is every and 2 * symbols >= len(in_probes):
            lanes.add(probabilities, probes, costs[pairs])
        else:
            _price(probes, grams.at, grams.bounds, probabilities, costs[pairs])
    lanes.price()
    return costs


def frozen_symbol_costs(reference: bytes, probe: bytes, order: int, discount: float) -> Array:
    """The cost of each symbol of the probe, in bytes."""
    grams = Grams([probe, reference], order)
    counted = _Reference(grams, discount)
    counted.change({1: 1})
    probabilities = counted.probabilities(grams.with_endings(grams.of(0)))
    return np.asarray(-np.log2(probabilities[grams.of(0)], dtype=float) / 8)


def frozen_symbol_batch(
    references: Sequence[Sequence[bytes]], probes: Sequence[Sequence[bytes]], order: int, discount: float
) -> list[Array]:
    """For each reference, the cost of each symbol of its own probes, in bytes."""
    every = list(chain.from_iterable(probes))
    reference_of = np.repeat(np.arange(len(probes), dtype=np.int32), [len(own) for own in probes])
    batch = Batch(references, every, reference_of, np.arange(len(every), dtype=np.int32))
    grams, costs = Grams(batch.texts, order), {}
    reference = _Reference(grams, discount)
    for changes, own, pairs in batch.steps():
        reference.change(changes)
        longest = np.concatenate([grams.of(probe) for probe in own])
        costs[pairs.start] = np.log2(reference.probabilities(grams.with_endings(longest))[longest]) / -8
    return [costs[start] for start in sorted(costs)]


class _Reference:
    """The counts of some of the texts."""

    def __init__(self, grams: Grams, discount: float) -> None:
        self._grams, self._discount = grams, discount
        size = len(grams.links)
        # For each gram, its count. For each context, the sum of those, and how many are not zero.
        self._state = grams.links, np.zeros(size, np.int32), np.zeros((size, 2), np.int32)
        self._probabilities = np.full(size + 1, 1 / 256, np.float32)
        self._held: dict[int, int] = {}

    def change(self, copies: dict[int, int]) -> None:
        """Add copies of texts, or subtract them."""
        grams, held = self._grams, self._held
        leaving = sum(len(grams.of(text)) for text in held) if len(copies) > len(held) else 0
        if leaving * _CLEARING_GAIN > len(grams.links) and all(
            copies.get(text) == -held[text] for text in held
        ):
            for counts in self._state[1:]:
                counts.fill(0)
            copies = {text: number for text, number in copies.items() if not held.pop(text, 0)}
        for text, number in copies.items():
            _count(grams.of(text), number, *self._state)
            if total := held.pop(text, 0) + number:
                held[text] = total

    def probabilities(self, needed: Array) -> Array:
        """By gram number. Only those needed are up to date."""
        _estimate(needed, *self._state, self._discount, self._probabilities)
        return self._probabilities


@kernel
def _count(grams: Array, copies: int, links: Array, counts: Array, followers: Array) -> None:
    """Add or subtract a text. A shorter gram counts the distinct longer ones that end with it.

    It goes length by length, and with no branch, so that many counts are fetched at once.
    """
    changed = grams.copy()
    while len(changed) and changed[0] < len(counts):
        size, sign = np.uint64(0), np.sign(copies)
        for i, gram in enumerate(changed):
            if i + 24 < len(changed):
                prefetch(links, 2 * np.int64(changed[i + 24]))
                prefetch(counts, np.int64(changed[i + 24]))
                prefetch(followers, 2 * np.int64(links[changed[i + 12], 0]))
            before, context = counts[gram], links[gram, 0]
            counts[gram] = before + copies
            crossed = (before == 0) | (before + copies == 0)
            followers[context, 0] += copies
            followers[context, 1] += sign * crossed
            changed[size] = links[gram, 1]
            size += np.uint64(crossed)
        changed, copies = changed[:size], sign


@kernel
def _estimate(
    grams: Array, links: Array, counts: Array, followers: Array, discount: float, probabilities: Array
) -> None:
    """Each gram's probability, from that of its ending, which must come before it."""
    for gram in grams:
        total, kinds = followers[links[gram, 0], 0], followers[links[gram, 0], 1]
        # Arithmetic in place of branches, which could not be predicted. An unseen context passes all on.
        kept = counts[gram] - discount * min(counts[gram], 1)
        passed = discount * kinds + (1 - min(total, 1))
        probabilities[gram] = (kept + passed * probabilities[links[gram, 1]]) / max(total, 1)


@kernel
def _price(probes: Array, grams: Array, bounds: Array, probabilities: Array, costs: Array) -> None:
    for i in range(len(probes)):
        product, cost = 1.0, 0.0
        for gram in grams[bounds[probes[i]] : bounds[probes[i] + 1]]:
            product, cost = multiply(product, cost, probabilities[gram])
        costs[i] = cost + in_bytes(product)
