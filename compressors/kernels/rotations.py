"""The Burrows-Wheeler transform of a fixed text and any ending, with the fixed text sorted only once.

Most rotations that start in the fixed text differ before it ends, so their order is settled. Each of the
others is ranked among those by backward search, as in an FM-index, and merged in.
"""

import numpy as np

from .jit import Array, inlined, kernel, symbols

# A sort key holds a rank and a position of 20 bits each, which is enough for bzip2's largest block.
_BITS = 20
_POSITION = (1 << _BITS) - 1
# Comparisons may take this many steps for each symbol. Only long repeats need more.
_PATIENCE = 8


class Rotations:
    def __init__(self, text: bytes) -> None:
        tail = 16
        while tail < len(text) and text.find(text[-tail:]) < len(text) - tail:
            tail *= 2
        self._text = symbols(text)
        #: The rotations that start before this are settled, since the tail occurs nowhere else.
        self.settled = max(len(text) - tail, 0)
        order = _sorted_rotations(self._text)
        order = order[order < self.settled]
        rank = np.empty(self.settled, np.int32)
        rank[order] = np.arange(self.settled)
        self._first = int(rank[0]) if self.settled else 0
        self._last_column = self._text[order - 1]
        # For each symbol, the rising ranks of what follows it. The last start leads to no settled rotation.
        leading = order[order < self.settled - 1]
        self._followers = rank[leading + 1]
        self._starts = np.searchsorted(self._text[leading], np.arange(257))

    def transform(self, ending: Array) -> Array | None:
        """The last column of the sorted rotations. None if long repeats make this way slow."""
        text = np.concatenate([self._text, ending])
        twice, keys = np.concatenate([text, text]), np.empty(len(text) - self.settled, np.int64)
        if not self.settled or not _rank(twice, self._first, self._followers, self._starts, keys):
            return None
        keys.sort()
        if not _break_ties(twice, keys):
            return None
        self._last_column[self._first] = text[-1]
        return _merge(text, self._last_column, keys)


def _sorted_rotations(text: Array) -> Array:
    """By prefix doubling: rotations ranked by their first n symbols give the ranks by 2n."""
    positions, rank, reach = np.arange(len(text)), np.zeros(len(text), np.int64), 2
    rank += text.astype(np.int64) << 8 | np.roll(text, -1)
    while True:
        keys = (rank << _BITS | np.roll(rank, -reach)) << _BITS | positions
        keys.sort()
        order, reach = keys & _POSITION, 2 * reach
        keys >>= _BITS
        rank[order] = np.cumsum(np.diff(keys, prepend=keys[:1]) != 0)
        if reach >= len(text) or rank[order[-1]] == len(text) - 1:
            return order


@inlined
def _mismatch(twice: Array, one: int, other: int) -> int:
    """After how many symbols two rotations differ. The text's length if they never do."""
    offset = 0
    while 2 * offset < len(twice) and twice[one + offset] == twice[other + offset]:
        offset += 1
    return offset


@kernel
def _rank(twice: Array, first: int, followers: Array, starts: Array, keys: Array) -> bool:
    """Each new rotation's key: how many settled ones precede it, its first two symbols, and its start."""
    length = len(twice) // 2
    settled, rank, steps = length - len(keys), first, _PATIENCE * length
    for start in range(length - 1, settled - 1, -1):
        symbol = twice[start]
        low, count = starts[symbol], starts[symbol + 1] - starts[symbol]
        while count > 1:
            half = count >> 1
            low += half * (followers[np.uint64(low + half - 1)] < rank)
            count -= half
        rank = low + (count == 1 and followers[low] < rank)
        # The last settled rotation is not among the followers, and is compared in the text.
        offset = _mismatch(twice, settled - 1, start)
        if offset == length or (steps := steps - offset) < 0:
            return False
        rank += twice[settled - 1 + offset] < twice[start + offset]
        keys[start - settled] = (rank << 16 | np.int64(symbol) << 8 | twice[start + 1]) << _BITS | start
    return True


@kernel
def _break_ties(twice: Array, keys: Array) -> bool:
    """Order the rotations whose keys agree but for the start, by binary insertion."""
    length = len(twice) // 2
    steps, first = _PATIENCE * length, 0
    for i in range(1, len(keys)):
        key = keys[i]
        first = first if key >> _BITS == keys[first] >> _BITS else i
        low, high, start = first, i, key & _POSITION
        while low < high:
            middle = (low + high) >> 1
            other = keys[middle] & _POSITION
            offset = _mismatch(twice, other, start)
            if offset == length or (steps := steps - offset) < 0:
                return False
            if twice[other + offset] < twice[start + offset]:
                low = middle + 1
            else:
                high = middle
        for place in range(i, low, -1):
            keys[place] = keys[place - 1]
        keys[low], steps = key, steps - (i - low) // 8
    return True


@kernel
def _merge(text: Array, settled: Array, keys: Array) -> Array:
    column, taken = np.empty(len(text), np.uint8), 0
    for added in range(len(keys) + 1):
        rank = keys[added] >> _BITS + 16 if added < len(keys) else len(settled)
        for i in range(taken, rank):
            column[np.uint64(i + added)] = settled[np.uint64(i)]
        if added < len(keys):
            column[rank + added], taken = text[(keys[added] & _POSITION) - 1], rank
    return column
