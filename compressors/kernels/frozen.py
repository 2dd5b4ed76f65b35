"""A frozen Kneser-Ney n-gram model, for many references at once.

Every gram of the batch is numbered once. A reference is then an array of counts, which documents join and
leave exactly, and a probe is a list of gram numbers to look up in it.
"""

import itertools

import numpy as np

from .batch import Batch
from .jit import SPREAD, Array, in_bytes, kernel, multiply, prefetch, symbols

#: Grams are numbered this many at a time, so that the table can grow in between.
PIECE = 1 << 15


def frozen_costs(batch: Batch[bytes], order: int, discount: float) -> Array:
    """The cost of each pair, in bytes."""
    grams = _Grams(batch.texts, order)
    reference, lengths = _Reference(grams, discount), np.diff(grams.bounds)
    # Numbers follow first appearance and probes come first, so their grams open each length's range.
    in_probes = grams.at[: grams.bounds[batch.probes]]
    every = grams.up_to(int(in_probes.max(initial=0)) + bool(len(in_probes)))

    costs = np.empty(batch.pairs)
    for changes, probes, pairs in batch.steps():
        for text, copies in changes.items():
            reference.add(text, copies)
        needed = every
        if 2 * (order + 1) * lengths[probes].sum() < len(every):
            needed = grams.with_endings(np.concatenate([grams.of(probe) for probe in probes]))
        _price(probes, grams.at, grams.bounds, reference.probabilities(needed), costs[pairs])
    return costs


def frozen_symbol_costs(reference: bytes, probe: bytes, order: int, discount: float) -> Array:
    """The cost of each symbol of the probe, in bytes."""
    grams = _Grams([probe, reference], order)
    counted = _Reference(grams, discount)
    counted.add(1, 1)
    probabilities = counted.probabilities(grams.with_endings(grams.of(0)))
    return np.asarray(-np.log2(probabilities[grams.of(0)], dtype=float) / 8)


class _Reference:
    """The counts of some of the texts."""

    def __init__(self, grams: "_Grams", discount: float) -> None:
        self._grams, self._discount = grams, discount
        size = len(grams.links)
        # For each gram, its count. For each context, the sum of those, and how many are not zero.
        self._state = grams.links, np.zeros(size, np.int32), np.zeros((size, 2), np.int32)
        self._probabilities = np.full(size + 1, 1 / 256, np.float32)

    def add(self, text: int, copies: int) -> None:
        _count(self._grams.of(text), copies, *self._state)

    def probabilities(self, needed: Array) -> Array:
        """By gram number. Only those needed are up to date."""
        _estimate(needed, *self._state, self._discount, self._probabilities)
        return self._probabilities


class _Grams:
    """The grams of some texts, numbered: the longest first, then their endings, length by length."""

    def __init__(self, texts: list[bytes], order: int) -> None:
        self.bounds = np.cumsum([0, *map(len, texts)])
        #: For each symbol of each text, the longest gram that ends with it.
        self.at = np.empty(self.bounds[-1], np.uint32)
        keys = self._number_longest(texts, order)
        links, self._starts = [], [0]
        for length in range(order, -1, -1):
            start = self._starts[-1]
            self._starts.append(start + len(keys))
            _, contexts = _numbered(keys >> np.uint64(8))
            keys, endings = _numbered(keys & np.uint64(256**length - 1))
            links.append(np.column_stack([contexts + start, endings + self._starts[-1]]))
        #: For each gram: its context, and its ending (the gram less its first symbol), if it has one.
        self.links = np.concatenate(links)

    def _number_longest(self, texts: list[bytes], order: int) -> Array:
        numbering, mask = _Numbering(), np.uint64(256 ** (order + 1) - 1)
        for text, offset in zip(texts, self.bounds, strict=False):
            # Eight bytes as one number, at every offset. A text is read as if NULs came before it.
            windows = np.ndarray(len(text), ">u8", symbols(bytes(7) + text + bytes(1)), strides=(1,))
            for start in range(0, len(text), PIECE):
                numbering.add(windows[start : start + PIECE] & mask, self.at[offset + start :])
        return numbering.keys()

    def of(self, text: int) -> Array:
        return self.at[self.bounds[text] : self.bounds[text + 1]]

    def with_endings(self, longest: Array) -> Array:
        """These grams and all their endings, the shortest first."""
        found = [longest]
        for _ in self._starts[2:]:
            found.append(self.links[found[-1], 1])
        return np.concatenate(found[::-1])

    def up_to(self, end: int) -> Array:
        """The longest grams numbered below `end` and their endings, each once, the shortest first."""
        found = []
        for start, following in itertools.pairwise(self._starts):
            found.append(np.arange(start, end, dtype=np.uint32))
            end = int(self.links[start:end, 1].max()) + 1 if end > start else following
        return np.concatenate(found[::-1])


class _Numbering:
    """Numbers 64-bit keys in order of first appearance."""

    def __init__(self) -> None:
        self._slots, self._keys, self._size = np.zeros(0, np.uint32), np.zeros(0, np.uint64), 0

    def add(self, keys: Array, numbers: Array) -> None:
        """Write each key's number into `numbers`."""
        if self._size + len(keys) > len(self._keys):
            held, room = self.keys(), 2 << (self._size + len(keys)).bit_length()
            self._slots, self._keys, self._size = np.zeros(2 * room, np.uint32), np.empty(room, np.uint64), 0
            self.add(held, np.empty(len(held), np.uint32))
        shift = np.uint64(65 - len(self._slots).bit_length())
        self._size = _number(keys, self._slots, shift, self._keys, self._size, numbers)

    def keys(self) -> Array:
        return self._keys[: self._size]


def _numbered(keys: Array) -> tuple[Array, Array]:
    """The distinct keys, and the place of each key among them."""
    numbering, numbers = _Numbering(), np.empty(len(keys), np.uint32)
    for start in range(0, len(keys), PIECE):
        numbering.add(keys[start : start + PIECE], numbers[start:])
    return numbering.keys(), numbers


@kernel
def _number(keys: Array, slots: Array, shift: np.uint64, known: Array, size: int, numbers: Array) -> int:
    """A slot holds 1 + the number of a key in `known`, or 0."""
    for i in range(len(keys)):
        if i + 16 < len(keys):
            prefetch(slots, keys[i + 16] * SPREAD >> shift)
        slot = keys[i] * SPREAD >> shift
        while slots[slot] and known[slots[slot] - 1] != keys[i]:
            slot = np.uint64((np.int64(slot) + 1) & (len(slots) - 1))
        if not slots[slot]:
            known[size] = keys[i]
            size += 1
            slots[slot] = size
        numbers[i] = slots[slot] - 1
    return size


@kernel
def _count(grams: Array, copies: int, links: Array, counts: Array, followers: Array) -> None:
    """Add or subtract a text. A shorter gram counts the distinct longer ones that end with it."""
    for gram in grams:
        change = copies
        while change and gram < len(counts):
            before = counts[gram]
            counts[gram] += change
            followers[links[gram, 0], 0] += change
            change = (before == 0) - (before + change == 0)
            followers[links[gram, 0], 1] += change
            gram = links[gram, 1]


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
