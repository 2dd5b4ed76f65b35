"""Where `cm` keeps its counts.

A symbol is eight binary decisions. A context has a slot for each half of a symbol, with a tally for each of
the half's 15 decisions: the zeros and the ones that it has seen, and which came last. Slots are handed out in
the order in which contexts appear, and an index finds them by hash. No result depends on the size of either,
so both start small and grow.
"""

import numpy as np

from .jit import Array, inlined, kernel, prefetch

#: A slot's 16-bit tallies, and the same in 64-bit words. The spare first tally marks a slot as saved.
SLOT, WORDS = 16, 4
#: Each count has a spare bit above it, which shows an overflow.
MOST_COUNT, ONES_SHIFT, LAST_SHIFT = 63, 7, 14
BOTH_COUNTS = 1 + (1 << ONES_SHIFT)
#: An entry of the index is a context's hash above the number of its slot.
SLOT_BITS = 28
#: A slot, and its share of the index.
SLOT_BYTES = 48
#: How many slots ahead are being fetched.
AHEAD = 24


class Slots:
    def __init__(self, memory: int) -> None:
        self._limit = max(1, min(memory // SLOT_BYTES, 1 << SLOT_BITS))
        self._index, self.tallies, self._used = np.zeros(2, np.int64), np.zeros(SLOT, np.uint16), 1
        #: From `begin` to `undo`: the slots that were in use, and each `find`'s new entries and saved slots.
        self._kept, self._journal = 0, list[tuple[Array, Array]]()

    def find(self, keys: Array) -> Array:
        """Each key's slot, or 0 for a new key that finds the memory full."""
        self._make_room(keys.size)
        slots, added = np.empty((2, keys.size), np.uint32)
        new = _find(self._index, _shift(self._index), keys.ravel(), self._used, self._limit, slots, added)
        self._used += new
        if self._kept:
            saved = np.empty((len(slots), WORDS + 1), np.int64)
            count = _save(self.tallies.view(np.int64), slots, self._kept, saved)
            self._journal.append((added[:new], saved[:count]))
        return slots.reshape(keys.shape)

    def begin(self, keys: int) -> None:
        """Get ready to find so many keys, and then to `undo` what was done to their slots."""
        # The journal names places in the index, which growing would move.
        self._make_room(keys)
        self._kept = self._used

    def undo(self) -> None:
        for added, saved in self._journal:
            self._index[added] = 0
            _restore(self.tallies.view(np.int64), saved)
        self.tallies[SLOT * self._kept : SLOT * self._used] = 0
        self._used, self._kept, self._journal = self._kept, 0, []

    def _make_room(self, keys: int) -> None:
        slots = min(self._used + keys, self._limit)
        if SLOT * slots > len(self.tallies):
            old, self.tallies = self.tallies, np.zeros(SLOT * min(2 * slots, self._limit), np.uint16)
            self.tallies[: SLOT * self._used] = old[: SLOT * self._used]
        if 3 * slots > 2 * len(self._index):
            entries, self._index = self._index, np.zeros(1 << (3 * slots // 2).bit_length(), np.int64)
            _reindex(entries, self._index, _shift(self._index))


@inlined
def counted(tally: int, bit: int, amount: int) -> int:
    """The tally after a bit. When a count overflows, both lose a quarter."""
    tally = (tally & (1 << LAST_SHIFT) - 1) + (amount << bit * ONES_SHIFT)
    if tally & BOTH_COUNTS * (MOST_COUNT + 1):
        tally -= tally >> 2 & BOTH_COUNTS * (MOST_COUNT >> 1)
    return tally | bit << LAST_SHIFT


def _shift(index: Array) -> np.uint64:
    """How far to shift a hash down to a place in the index."""
    return np.uint64(65 - len(index).bit_length())


@inlined
def _place(index: Array, key: int, shift: np.uint64) -> np.uint64:
    """Where the key's entry is, or else the empty one where it belongs."""
    place = np.uint64(key) >> shift
    # One branch for both tests: whether a context is new cannot be predicted, but a collision is rare.
    while min(np.uint64(index[place]), np.uint64(index[place] ^ key) >> np.uint64(SLOT_BITS)):
        place = (place + np.uint64(1)) & np.uint64(len(index) - 1)
    return place


@kernel
def _find(
    index: Array, shift: np.uint64, keys: Array, used: int, limit: int, slots: Array, added: Array
) -> int:
    """Fill in `slots`, put the new entries' places in `added`, and return how many those are."""
    count = 0
    for i in range(len(keys)):
        prefetch(index, np.uint64(keys[min(i + AHEAD, len(keys) - 1)]) >> shift)
        place = _place(index, keys[i], shift)
        entry = index[place]
        new = (entry == 0) & (used + count < limit)
        entry |= -np.int64(new) & (keys[i] >> SLOT_BITS << SLOT_BITS | used + count)
        index[place], slots[i], added[count] = entry, entry & (1 << SLOT_BITS) - 1, place
        count += new
    return count


@kernel
def _reindex(old: Array, index: Array, shift: np.uint64) -> None:
    for entry in old:
        if entry:
            index[_place(index, entry, shift)] = entry


@kernel
def _save(words: Array, slots: Array, kept: int, saved: Array) -> int:
    """Copy each slot below `kept` with its number, unless it is marked as saved. Returns how many."""
    count = 0
    for i in range(len(slots)):
        prefetch(words, WORDS * slots[min(i + AHEAD, len(slots) - 1)])
        for word in range(WORDS):
            saved[count, word] = words[np.uint64(WORDS * slots[i] + word)]
        saved[count, WORDS] = slots[i]
        words[np.uint64(WORDS * slots[i])] |= 1
        count += ~saved[count, 0] & (slots[i] < kept)
    return count


@kernel
def _restore(words: Array, saved: Array) -> None:
    for i in range(len(saved)):
        prefetch(words, WORDS * saved[min(i + AHEAD, len(saved) - 1), WORDS])
        for word in range(WORDS):
            words[np.uint64(WORDS * saved[i, WORDS] + word)] = saved[i, word]
