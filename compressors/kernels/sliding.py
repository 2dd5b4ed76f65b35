"""LZSS and LZARI, after Okumura: greedy matches in a 4 kB window, in plain bits or arithmetic-coded."""

from collections.abc import Sequence

import numpy as np

from .jit import Array, in_bytes, kernel, multiply, symbols

WINDOW, SHORTEST = 4096, 3
HASHES = 1 << 13
#: LZARI halves its counts when their sum reaches this.
MOST_COUNTED = 2**15 - 1


class Sliding:
    """Keeps the window, and the last symbols, whose matches more input could still lengthen."""

    longest: int

    def __init__(self) -> None:
        self._reach = WINDOW - self.longest
        self._text, self._start = b"", 0

    def price(self, codes: Array, distances: Array, *, keep: bool) -> float:
        """The bytes that some tokens take, and with `keep` their effect on later ones."""
        raise NotImplementedError

    def tokens(self, data: bytes, unread: int = 0) -> tuple[Array, Array, int]:
        """Parse what is held and `data`, up to the token that starts in the last `unread` symbols.

        A token's code is a literal byte, or 256 and up for a match's length; only a match has a distance.
        Also returns where the parse stopped.
        """
        text = symbols(self._text + data)
        codes, distances = np.empty((2, len(text)), np.uint16)
        latest = np.full(HASHES + WINDOW, -WINDOW, np.int64)
        bounds = self._start, len(text) - unread
        count, end = _parse(text, *bounds, self.longest, self._reach, latest, codes, distances)
        return codes[:count], distances[:count], end

    def learn(self, data: bytes) -> None:
        codes, distances, end = self.tokens(data, self.longest)
        self.price(codes, distances, keep=True)
        self._start = min(end, self._reach)
        self._text = (self._text + data)[end - self._start :]

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        held, *sizes = (self.price(*self.tokens(probe)[:2], keep=False) for probe in [b"", *probes])
        return [size - held for size in sizes]


class PlainBits(Sliding):
    longest = 18

    def price(self, codes: Array, distances: Array, *, keep: bool) -> float:
        # A flag bit, then a byte for a literal or two for a match.
        return (9 * len(codes) + 8 * int(np.count_nonzero(distances))) / 8


class Arithmetic(Sliding):
    longest = 60

    def __init__(self) -> None:
        super().__init__()
        self._counts = np.ones(256 + self.longest - SHORTEST + 1, np.int64)
        weights = 10000 // (np.arange(1, WINDOW + 1) + 200)
        # A literal has the distance 0, which costs nothing.
        self._distances = np.concatenate([[1], weights / weights.sum()])

    def price(self, codes: Array, distances: Array, *, keep: bool) -> float:
        counts = self._counts if keep else self._counts.copy()
        return _arithmetic(codes, distances, counts, int(counts.sum()), self._distances)


@kernel
def _parse(
    text: Array,
    start: int,
    stop: int,
    longest: int,
    reach: int,
    latest: Array,
    codes: Array,
    distances: Array,
) -> tuple[int, int]:
    """`latest` holds the last place of each hash, and then for each place the one before with its hash."""
    count, following = 0, start
    for at in range(stop):
        length, distance, earlier = SHORTEST - 1, 0, -WINDOW
        room = min(longest, len(text) - at)
        if room >= SHORTEST:
            bucket = np.uint64((text[at] * 1021 + text[at + 1] * 47 + text[at + 2]) & (HASHES - 1))
            earlier = latest[np.uint64(HASHES + at % WINDOW)] = latest[bucket]
            latest[bucket] = at
        if at < following:
            continue
        while at - earlier <= reach and length < room:
            shared = 0
            while shared < room and text[np.uint64(earlier + shared)] == text[np.uint64(at + shared)]:
                shared += 1
            if shared > length:
                length, distance = shared, at - earlier
            earlier = latest[np.uint64(HASHES + earlier % WINDOW)]
        codes[count], distances[count] = 256 + length - SHORTEST if distance else text[at], distance
        count += 1
        following += length if distance else 1
    return count, following


@kernel
def _arithmetic(codes: Array, distances: Array, counts: Array, total: int, by_distance: Array) -> float:
    product, cost = 1.0, 0.0
    for i in range(len(codes)):
        product, cost = multiply(product, cost, counts[codes[i]] / total * by_distance[distances[i]])
        if total >= MOST_COUNTED:
            total = 0
            for code in range(len(counts)):
                counts[code] = (counts[code] + 1) // 2
                total += counts[code]
        counts[codes[i]] += 1
        total += 1
    return cost + in_bytes(product)
