"""An adaptive context model that blends all its orders, with Kneser-Ney counts.

A tree would make each symbol wait for a chain of cache misses. Here every gram has a slot in one hash table,
at a place that follows from the text alone, so a run of symbols is read one order at a time: fetch all its
slots at once, then update them in a loop without branches.

A slot is two words. The first is the gram's 64-bit hash, which stands for it. The second packs its count,
and, for its role as a context, the total and the number of kinds of what has followed it.
"""

import copy
from collections.abc import Sequence

import numpy as np

from compbench.errors import MethodFailed

from .jit import (
    SPREAD,
    Array,
    inlined,
    joined,
    kernel,
    prefetch,
    symbols,
    total_cost,
)

TOTAL_SHIFT, KINDS_SHIFT = 27, 54
COUNT_MASK = MOST_SYMBOLS = (1 << TOTAL_SHIFT) - 1
#: Symbols read at once: few enough for their slots to stay in the nearest caches.
RUN = 256
#: Symbols read between checks that the table has room.
PIECE = 1 << 14
MULTIPLIER = SPREAD.astype(np.int64)


class Blending:
    def __init__(self, order: int, discount: float) -> None:
        self._order, self._discount = order, discount
        self._table, self._used, self._length = np.zeros(2 * 16, np.int64), 0, 0
        # A text is read as if NULs came before it.
        self._history = bytes(order)

    def learn(self, data: bytes) -> None:
        # Prose has about as many distinct grams as symbols, or fewer; guessing saves most of the regrowth.
        self._make_room(min(len(data), 1 << 20) * self._order // 8)
        for start in range(0, len(data), PIECE):
            text = self._advance(data[start : start + PIECE])
            self._used += _learn(self._table, text, self._order)

    def costs(self, probes: Sequence[bytes]) -> Sequence[float]:
        limit = max(4 * PIECE, len(self._table) // 8 // (self._order + 1))
        short = [probe if len(probe) <= limit else b"" for probe in probes]
        longest = max(map(len, short), default=0)
        self._make_room(longest)
        text, bounds = joined([self._history + probe for probe in short])
        costs = np.empty(len(probes))
        _price_each(self._table, text, bounds, self._order, self._discount, *self._scratch(longest), costs)
        for index, probe in enumerate(probes):
            if len(probe) > limit:
                costs[index] = total_cost(self.probabilities(probe))
        return [*map(float, costs)]

    def probabilities(self, probe: bytes) -> Array:
        """Read on a copy, which for a long probe is cheaper than a journal."""
        twin, probabilities = copy.deepcopy(self), np.empty(len(probe))
        journal, _ = self._scratch(min(len(probe), PIECE))
        for start in range(0, len(probe), PIECE):
            text = twin._advance(probe[start : start + PIECE])
            twin._used += _read(
                twin._table, text, self._order, self._discount, journal, probabilities[start:]
            )[0]
        return probabilities

    def _scratch(self, length: int) -> tuple[Array, Array]:
        """A journal and room for probabilities, for a text of this length."""
        return np.empty(2 * (self._order + 2) * (length + length // RUN + 1), np.int64), np.empty(length)

    def _advance(self, piece: bytes) -> Array:
        """Get ready to keep a piece, and return it behind its context."""
        self._make_room(len(piece))
        self._length += len(piece)
        text = self._history + piece
        self._history = text[len(piece) :]
        return symbols(text)

    def _make_room(self, length: int) -> None:
        if self._length + length > MOST_SYMBOLS:
            raise MethodFailed(f"ppm reads at most {MOST_SYMBOLS:,} symbols; cap them with --reference-size")
        at_worst = self._used + (self._order + 2) * (length + 1)
        slots = max(2 * self._used, 5 * at_worst // 4)
        if 2 * slots > len(self._table):
            old, self._table = self._table, np.zeros(2 << slots.bit_length(), np.int64)
            _rehash(old, self._table)


@inlined
def _shift(table: Array) -> np.uint64:
    """How far to shift a hash down to an index."""
    return np.uint64(64 - int(np.log2(len(table)) + 0.5))


@inlined
def _home(key: int, shift: np.uint64) -> np.uint64:
    return np.uint64(key) >> shift & ~np.uint64(1)


@inlined
def _slot(table: Array, key: int, shift: np.uint64) -> np.uint64:
    """Where the key is, or else the empty slot where it belongs."""
    slot = _home(key, shift)
    # One branch for both tests: whether a gram is new cannot be predicted, but a collision is rare.
    while min(np.uint64(table[slot]), np.uint64(table[slot] ^ key)):
        slot = (slot + np.uint64(2)) & np.uint64(len(table) - 1)
    return slot


@kernel
def _rehash(old: Array, table: Array) -> None:
    shift = _shift(table)
    for i in range(0, len(old), 2):
        if old[i]:
            slot = _slot(table, old[i], shift)
            table[slot], table[slot + np.uint64(1)] = old[i], old[i + 1]


@inlined
def _hash_prefixes(text: Array, prefixes: Array) -> None:
    prefixes[0] = 0
    for i in range(len(text)):
        prefixes[i + 1] = (prefixes[i] + text[i] + 1) * MULTIPLIER


@kernel
def _find(table: Array, shift: np.uint64, prefixes: Array, ends: Array, length: int, found: Array) -> int:
    """Find or make the slots of the grams of one length that end at `ends`, and return how many are new.

    `found` gets two words for each: where its counts are, and what they were.
    """
    power = 1
    for _ in range(length):
        power *= MULTIPLIER
    for i in range(len(ends)):
        # The 1 keeps the empty gram from looking like an empty slot.
        found[2 * i] = prefixes[ends[i]] - prefixes[np.uint64(ends[i] - length)] * power + 1
        prefetch(table, _home(found[2 * i], shift))
    new = 0
    for i in range(len(ends)):
        key = found[2 * i]
        slot = _slot(table, key, shift)
        new += table[slot] == 0
        table[slot] = key
        found[2 * i], found[2 * i + 1] = slot + np.uint64(1), table[slot + np.uint64(1)]
    return new


@inlined
def _count(table: Array, gram: np.uint64, context: np.uint64, step: int) -> int:
    """Add `step`, 0 or 1, to a gram. Returns the step for the next order down: 1 if the gram was new."""
    new = step & (table[gram] & COUNT_MASK == 0)
    table[gram] += step
    table[context] += (step << TOTAL_SHIFT) + (new << KINDS_SHIFT)
    return int(new)


@kernel
def _learn(table: Array, text: Array, order: int) -> int:
    """Count all but the first `order` symbols, and return the number of new slots."""
    prefixes, ends = np.empty(order + RUN + 1, np.int64), np.empty(RUN, np.uint32)
    grams, contexts = np.empty(2 * RUN, np.int64), np.empty(2 * RUN, np.int64)
    shift, used = _shift(table), 0
    for start in range(0, len(text) - order, RUN):
        run = text[start : start + order + RUN]
        _hash_prefixes(run, prefixes)
        left = len(run) - order
        for i in range(left):
            ends[i] = order + i
        for length in range(order, -1, -1):
            used += _find(table, shift, prefixes[1:], ends[:left], length + 1, grams)
            used += _find(table, shift, prefixes, ends[:left], length, contexts)
            # Only the symbols that were new in this context go on to the shorter one.
            counted, left = left, 0
            for i in range(counted):
                ends[left] = ends[i]
                left += _count(table, np.uint64(grams[2 * i]), np.uint64(contexts[2 * i]), 1)
    return used


@kernel
def _read(
    table: Array, text: Array, order: int, discount: float, journal: Array, probabilities: Array
) -> tuple[int, int]:
    """As `_learn`, but also predict each symbol. Returns the new slots and the words of journal written."""
    prefixes, ends = np.empty(order + RUN + 1, np.int64), np.empty(RUN + 1, np.uint32)
    weights, steps = np.empty(RUN), np.empty(RUN, np.int64)
    for i in range(RUN + 1):
        ends[i] = order + i
    shift, used, written = _shift(table), 0, 0
    for start in range(0, len(text) - order, RUN):
        run = text[start : start + order + RUN]
        _hash_prefixes(run, prefixes)
        count, blend = len(run) - order, probabilities[start:]
        for i in range(count):
            blend[i], weights[i], steps[i] = 0.0, 1.0, 1
        grams = journal[written:]
        used += _find(table, shift, prefixes, ends[1 : count + 1], order + 1, grams)
        written += 2 * count
        for length in range(order, -1, -1):
            contexts = journal[written:]
            used += _find(table, shift, prefixes, ends[: count + 1], length, contexts)
            written += 2 * (count + 1)
            for i in range(count):
                gram, context = np.uint64(grams[2 * i]), np.uint64(contexts[2 * i])
                seen, total = table[gram] & COUNT_MASK, table[context] >> TOTAL_SHIFT & COUNT_MASK
                share = weights[i] / max(total, 1)
                blend[i] += share * (seen - discount * min(seen, 1))
                # An unseen context passes all its weight on.
                weights[i] = share * (discount * (table[context] >> KINDS_SHIFT) + (1 - min(total, 1)))
                steps[i] = _count(table, gram, context, steps[i])
            # One symbol's context at this order is the previous symbol's gram at the next.
            grams = contexts[2:]
        for i in range(count):
            blend[i] += weights[i] / 256
    return used, written


@kernel
def _price_each(
    table: Array,
    text: Array,
    bounds: Array,
    order: int,
    discount: float,
    journal: Array,
    probabilities: Array,
    costs: Array,
) -> None:
    """Read each probe, and undo what it changed."""
    for probe in range(len(costs)):
        symbols = text[bounds[probe] : bounds[probe + 1]]
        _, written = _read(table, symbols, order, discount, journal, probabilities)
        costs[probe] = total_cost(probabilities[: len(symbols) - order])
        for i in range(written - 2, -1, -2):
            counts, before = np.uint64(journal[i]), journal[i + 1]
            table[counts] = before
            table[counts - np.uint64(1)] *= before != 0
