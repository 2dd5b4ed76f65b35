"""Counts the bits of a bzip2 block without writing them, making each choice as libbz2's encoder does."""

import numpy as np

from .bzip_tables import huffman_bits
from .jit import Array, inlined, kernel, leading_zeros, symbols, trailing_zeros
from .rotations import Rotations

# The block's mark, checksum and origin, and the fields that count its byte ranges, tables and selectors.
_HEADER_BITS = 48 + 32 + 1 + 24 + 16 + 3 + 15
_LONGEST_RUN = 255
_ONES, _HIGHS, _EIGHT = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080), np.uint64(8)


class OpenBlock:
    """A reference that lies in one block, ready for any ending."""

    def __init__(self, reference: bytes, capacity: int) -> None:
        # The last run may go on in the probe.
        body = reference.rstrip(reference[-1:])
        self._run, runs = reference[len(body) :], shorten_runs(symbols(body), capacity)[0]
        self._room, self._rotations = capacity - len(runs), Rotations(runs.tobytes())
        self._used = np.bincount(runs, minlength=256) > 0

    def bits(self, probe: bytes) -> int | None:
        """Of the block with this probe at its end. None if that must be left to the library."""
        ending, _ = shorten_runs(symbols(self._run + probe), self._room)
        if len(ending) >= self._room or (column := self._rotations.transform(ending)) is None:
            return None
        used = self._used.copy()
        used[ending] = True
        alphabet = np.flatnonzero(used).astype(np.uint8)
        ranges = int(used.reshape(16, 16).any(axis=1).sum())
        recent = np.zeros(256, np.uint8)
        recent[: len(alphabet)] = alphabet
        ranks, coded = np.empty(len(column) + 1, np.uint16), np.empty(len(column) + 4, np.uint16)
        # The first rank that no symbol has marks the end.
        ranks[-1] = len(alphabet)
        _move_to_front(column, recent.view("<u8"), ranks)
        coded = coded[: _code_zeros(ranks, np.empty(len(ranks), np.int32), coded)]
        return _HEADER_BITS + 16 * ranges + huffman_bits(coded, len(alphabet) + 2)


@kernel
def shorten_runs(data: Array, capacity: int) -> tuple[Array, int]:
    """A run of four or more becomes four and a count, until a block is full. Also how much was read."""
    shortened, size, read = np.empty(len(data) + len(data) // 4 + 1, np.uint8), 0, 0
    while read < len(data) and size < capacity:
        run = 1
        while run < _LONGEST_RUN and read + run < len(data) and data[read + run] == data[read]:
            run += 1
        for offset in range(min(run, 4)):
            shortened[size + offset] = data[read]
        if run >= 4:
            shortened[size + 4] = run - 4
        size, read = size + min(run, 4) + (run >= 4), read + run
    return shortened[:size], read


@inlined
def _place_in(word: np.uint64, symbol: np.uint64) -> np.uint64:
    """Its lowest set bit is the top bit of the first byte that equals the symbol. Zero if none does."""
    differences = word ^ symbol * _ONES
    return (differences - _ONES) & ~differences & _HIGHS


@inlined
def _pushed(word: np.uint64, incoming: np.uint64, place: np.uint64) -> np.uint64:
    """The word with a byte pushed in at its front, which moves the others as far as the place."""
    moved = place ^ (place - np.uint64(1))
    return word & ~moved | (word << _EIGHT | incoming) & moved


@kernel
def _move_to_front(column: Array, words: Array, ranks: Array) -> None:
    """Each symbol's rank among the recent ones.

    Their list is searched and shifted eight bytes at a time, and its first eight stay in a register.
    """
    front = words[0]
    for i in range(len(column)):
        symbol = np.uint64(column[i])
        place, leaving, word = _place_in(front, symbol), front >> np.uint64(56), 0
        front = _pushed(front, symbol, place)
        while not place:
            word += 1
            held = words[word]
            place = _place_in(held, symbol)
            words[word], leaving = _pushed(held, leaving, place), held >> np.uint64(56)
        ranks[i] = 8 * word + np.int64(trailing_zeros(place) >> np.uint64(3))


@kernel
def _code_zeros(ranks: Array, places: Array, coded: Array) -> int:
    """A run of zeros becomes the digits of its length, and any other rank rises by one. Returns the count.

    There is no branch on a rank, since none could be predicted.
    """
    count = np.uint64(0)
    for i in range(len(ranks)):
        places[count] = i
        count += np.uint64(ranks[i] != 0)
    size, previous = 0, -1
    for at in places[:count]:
        gap, previous = at - previous, at
        digits = 63 - leading_zeros(gap)
        for digit in range(3):
            coded[np.uint64(size + digit)] = gap >> digit & 1
        for digit in range(3, digits):
            coded[size + digit] = gap >> digit & 1
        coded[np.uint64(size + digits)] = ranks[np.uint32(at)] + 1
        size += digits + 1
    return size
