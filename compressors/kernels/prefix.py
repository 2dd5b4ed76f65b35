"""Static Huffman coding, whose size follows from the counts of the symbols alone."""

from collections.abc import Sequence

import numpy as np

from .jit import Array, kernel, symbols

#: The header gives each symbol that occurs, and the length of its code.
HEADER_BITS = 16


class PrefixCode:
    def __init__(self) -> None:
        self._counts = np.zeros(256, np.int64)

    def learn(self, data: bytes) -> None:
        _count(symbols(data), self._counts)

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        held, *sizes = map(self._size_with, [b"", *probes])
        return [size - held for size in sizes]

    def _size_with(self, probe: bytes) -> float:
        counts = self._counts.copy()
        _count(symbols(probe), counts)
        weights = np.sort(counts[counts > 0])
        # A lone symbol still takes a bit.
        bits = _merged_weight(weights) if len(weights) > 1 else int(weights.sum())
        return (HEADER_BITS * len(weights) + bits) / 8


@kernel
def _count(text: Array, counts: Array) -> None:
    for symbol in text:
        counts[symbol] += 1


@kernel
def _merged_weight(weights: Array) -> int:
    """Merge the two lightest of the sorted weights until one is left. A merge adds a bit to its symbols."""
    bits = 0
    for lightest in range(len(weights) - 1):
        merged, place = weights[lightest] + weights[lightest + 1], lightest + 1
        while place + 1 < len(weights) and weights[place + 1] < merged:
            weights[place] = weights[place + 1]
            place += 1
        weights[place] = merged
        bits += merged
    return bits
