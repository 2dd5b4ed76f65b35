"""An adaptive context model that blends all its orders, with Kneser-Ney counts.

A tree would make each symbol wait for a chain of cache misses. Here every gram has a slot in one hash table,
at a place that follows from the text alone. So a run of symbols is read one gram length at a time: slots are
fetched ahead, each gets one addition, and all the arithmetic is in loops that the compiler vectorises.

A slot is two words. The first is the gram's 64-bit hash, which stands for it. The second is its tally, zero
in an empty slot: its count and, for its role as a context, the total and the kinds of what has followed it.
"""

import copy
from collections.abc import Sequence

import numpy as np

from compbench.errors import MethodFailed

from .jit import SPREAD, Array, inlined, joined, kernel, prefetch, symbols, total_cost

TOTAL_SHIFT, KINDS_SHIFT = 27, 54
COUNT_MASK = MOST_SYMBOLS = (1 << TOTAL_SHIFT) - 1
MULTIPLIER = SPREAD.astype(np.int64)
#: Symbols read at once, and how many slots ahead are being fetched.
RUN, AHEAD = 1024, 32
#: Symbols read between checks that the table has room.
PIECE = 1 << 13


class Blending:
    def __init__(self, order: int, discount: float) -> None:
        self._order, self._discount = order, discount
        self._table, self._used, self._length = np.zeros(2 * 16, np.int64), 0, 0
        # A text is read as if NULs came before it.
        self._history = bytes(order + 1)

    def learn(self, data: bytes) -> None:
        # A guess at the grams to come saves most of the regrowth.
        self._make_room(int(len(data) ** 0.75 * self._order**2) - self._used)
        for start in range(0, len(data), PIECE):
            text = self._advance(data[start : start + PIECE])
            self._used += _learn(self._table, text, self._order)

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        """A journal undoes each probe, but for one so long that copying the table is cheaper."""
        limit = max(4 * PIECE, len(self._table) // 4 // (self._order + 1))
        short = [probe if len(probe) <= limit else b"" for probe in probes]
        longest = max(map(len, short), default=0)
        self._make_room_to_read(longest)
        text, bounds = joined([self._history + probe for probe in short])
        costs, scratch = np.empty(len(probes)), (self._journal(longest), np.empty(longest))
        _price_each(self._table, text, bounds, self._order, self._discount, *scratch, costs)
        return [
            total_cost(self.probabilities(probe)) if len(probe) > limit else cost
            for probe, cost in zip(probes, costs.tolist(), strict=True)
        ]

    def probabilities(self, probe: bytes) -> Array:
        twin, journal, probabilities = copy.deepcopy(self), self._journal(PIECE), np.empty(len(probe))
        for start in range(0, len(probe), PIECE):
            text = twin._advance(probe[start : start + PIECE])
            written = _read(twin._table, text, self._order, self._discount, journal, probabilities[start:])
            twin._used += written - int(np.count_nonzero(journal[1, :written]))
        return probabilities

    def _journal(self, length: int) -> Array:
        """Room for each slot that a text of this length visits, and the tally found there."""
        return np.empty((2, (self._order + 2) * (length + length // RUN + 1)), np.int64)

    def _advance(self, piece: bytes) -> Array:
        """Get ready to keep a piece, and return it behind its context."""
        self._make_room_to_read(len(piece))
        self._length += len(piece)
        text = self._history + piece
        self._history = text[len(piece) :]
        return symbols(text)

    def _make_room_to_read(self, length: int) -> None:
        if self._length + length > MOST_SYMBOLS:
            raise MethodFailed(f"ppm reads at most {MOST_SYMBOLS:,} symbols; cap them with --reference-size")
        self._make_room((self._order + 2) * (length + 1))

    def _make_room(self, grams: int) -> None:
        # A sparse table has few collisions, each a mispredicted branch. A vast one is kept fuller.
        slots = max(min(3 * self._used, 2 * self._used + (1 << 19)), 5 * (self._used + grams) // 4)
        if 2 * slots > len(self._table):
            old, self._table = self._table, np.zeros(2 << slots.bit_length(), np.int64)
            _rehash(old, self._table)


@inlined
def _shift(table: Array) -> np.uint64:
    """How far to shift a hash down to an index."""
    return np.uint64(64 - int(np.log2(len(table)) + 0.5))


@inlined
def _slot(table: Array, key: int, shift: np.uint64) -> np.uint64:
    """The index of the key's tally, or else of the empty one where it belongs."""
    slot = np.uint64(key) >> shift | np.uint64(1)
    # One branch for both tests: whether a gram is new cannot be predicted, but a collision is rare.
    while min(np.uint64(table[slot]), np.uint64(table[slot - np.uint64(1)] ^ key)):
        slot = (slot + np.uint64(2)) & np.uint64(len(table) - 1)
    return slot


@kernel
def _rehash(old: Array, table: Array) -> None:
    shift = _shift(table)
    for i in range(0, len(old), 2):
        if old[i + 1]:
            slot = _slot(table, old[i], shift)
            table[slot - np.uint64(1)], table[slot] = old[i], old[i + 1]


@kernel
def _add(table: Array, keys: Array, amounts: Array, slots: Array, tallies: Array) -> None:
    """Add each amount to its key's tally, and record the slot and the tally as it was."""
    shift = _shift(table)
    for i in range(min(AHEAD, len(amounts))):
        prefetch(table, np.uint64(keys[i]) >> shift)
    for i in range(len(amounts)):
        prefetch(table, np.uint64(keys[i + AHEAD]) >> shift)
        key = keys[i]
        slot = _slot(table, key, shift)
        tally = table[slot]
        table[slot - np.uint64(1)], table[slot] = key, tally + amounts[i]
        slots[i], tallies[i] = slot, tally


@inlined
def _hash_prefixes(text: Array, prefixes: Array, powers: Array) -> None:
    """The gram from `a` to `b` has the hash `prefixes[b] - prefixes[a] * powers[b - a]`."""
    prefixes[0], powers[0] = 0, 1
    for i in range(len(text)):
        prefixes[i + 1] = (prefixes[i] + text[i] + 1) * MULTIPLIER
    for i in range(len(powers) - 1):
        powers[i + 1] = powers[i] * MULTIPLIER


@kernel
def _learn(table: Array, text: Array, order: int) -> int:
    """Count all but the first `order + 1` symbols, and return the number of new slots."""
    work = np.empty((7, RUN + AHEAD + order), np.int64)
    prefixes, places, keys, amounts, slots, tallies = work[0], work[1], work[2], work[3], work[4], work[5]
    powers, used = work[6, : order + 2], 0
    for start in range(1, len(text) - order, RUN):
        run = text[start : start + order + RUN]
        _hash_prefixes(run, prefixes, powers)
        count = len(run) - order
        for i in range(count):
            places[i] = order + i
        for length in range(order, -1, -1):
            for i in range(count):
                end, begin = np.uint64(places[i] + 1), np.uint64(places[i] - length)
                keys[i], amounts[i] = prefixes[end] - prefixes[begin] * powers[length + 1], 1
            _add(table, keys, amounts[:count], slots, tallies)
            # Only the symbols that were new in this context go on to the shorter one.
            onward = 0
            for i in range(count):
                end, begin = np.uint64(places[i]), np.uint64(places[i] - length)
                new = int(tallies[i] & COUNT_MASK == 0)
                keys[i] = prefixes[end] - prefixes[begin] * powers[length]
                amounts[i] = (1 << TOTAL_SHIFT) + (new << KINDS_SHIFT)
                places[np.uint64(onward)] = places[i]
                onward += new
                used += tallies[i] == 0
            _add(table, keys, amounts[:count], slots, tallies)
            for i in range(count):
                used += tallies[i] == 0
            count = onward
    return used


@kernel
def _read(
    table: Array, text: Array, order: int, discount: float, journal: Array, probabilities: Array
) -> int:
    """As `_learn`, but predict each symbol too. Returns how much of the journal it filled.

    The gram that ends with one symbol is a context of the next, so one visit serves both roles.
    """
    work, weights = np.empty((5, RUN + AHEAD + order + 2), np.int64), np.empty(RUN)
    prefixes, keys, amounts, steps, powers = work[0], work[1], work[2], work[3], work[4, : order + 2]
    written = 0
    for start in range(0, len(text) - order - 1, RUN):
        run = text[start : start + order + 1 + RUN]
        _hash_prefixes(run, prefixes, powers)
        count, blend = len(run) - order - 1, probabilities[start:]
        for i in range(count):
            blend[i], weights[i], steps[i + 1], amounts[i + 1] = 0.0, 1.0, 1, 1
        amounts[0] = steps[0] = 0
        for length in range(order + 1, -1, -1):
            ends, begins, power = prefixes[order + 1 :], prefixes[order + 1 - length :], powers[length]
            for i in range(count + 1):
                keys[i] = ends[i] - begins[i] * power
            tallies = journal[1, written:]
            _add(table, keys, amounts[: count + 1], journal[0, written:], tallies)
            if length <= order:
                _blend(journal[1, written - count : written], tallies, discount, weights, blend)
            written += count + 1
            # A symbol steps down to the next shorter gram only if it was new to this one.
            for i in range(count):
                amounts[i] = steps[i + 1] << TOTAL_SHIFT
            amounts[count] = 0
            for i in range(count + 1):
                steps[i] &= tallies[i] & COUNT_MASK == 0
            for i in range(count):
                amounts[i] += steps[i + 1] << KINDS_SHIFT
            for i in range(count + 1):
                amounts[i] += steps[i]
        for i in range(count):
            blend[i] += weights[i] / 256
    return written


@inlined
def _blend(grams: Array, contexts: Array, discount: float, weights: Array, blend: Array) -> None:
    """Add one order's share to each symbol's probability, and leave the weight that it passes on."""
    for i in range(len(grams)):
        seen = np.float64(np.int32(grams[i] & COUNT_MASK))
        total = np.float64(np.int32(contexts[i] >> TOTAL_SHIFT & COUNT_MASK))
        kinds = np.float64(np.int32(contexts[i] >> KINDS_SHIFT))
        share = weights[i] / max(total, 1.0)
        blend[i] += share * max(seen - discount, 0.0)
        weights[i] = share * (discount * kinds if total else 1.0)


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
    slots, tallies = journal[0], journal[1]
    for probe in range(len(costs)):
        symbols = text[bounds[probe] : bounds[probe + 1]]
        written = _read(table, symbols, order, discount, journal, probabilities)
        costs[probe] = total_cost(probabilities[: len(symbols) - order - 1])
        for step in range(written):
            i = np.uint64(written - 1 - step)
            table[np.uint64(slots[i])] = tallies[i]
