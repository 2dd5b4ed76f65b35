"""A bzip2 stream whose state is plain data, since its blocks are independent."""

import bz2
import copy
from collections.abc import Callable, Sequence
from typing import Self

from compbench.plugin import Stream

_END_MARK = 0x177245385090
_START_BITS, _END_BITS = 32, 48 + 32
# Sorting a reference ourselves pays from this many probes, and from this many symbols that it spares.
_FEWEST_PROBES, _FEWEST_SYMBOLS = 5, 600_000


def block_capacity(level: int) -> int:
    return 100_000 * level - 19


class BzipStream(Stream):
    def __init__(self, level: int) -> None:
        self._level, self._capacity = level, block_capacity(level)
        #: The bits of the stream's two ends and of its full blocks, and the input after those.
        self._bits, self._open = _START_BITS + _END_BITS, b""

    def feed(self, data: bytes) -> None:
        self._open += data
        # Shortening runs adds a quarter at worst.
        while 5 * len(self._open) >= 4 * self._capacity:
            from .kernels.bzip import shorten_runs
            from .kernels.jit import symbols

            if (read := shorten_runs(symbols(self._open), self._capacity)[1]) == len(self._open):
                break
            self._bits += self._library_bits(self._open[:read])
            self._open = self._open[read:]

    def finish(self) -> int:
        return self._size(self._library_bits(self._open))

    def copy(self) -> Self:
        return copy.copy(self)

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        alone = self._library_bits(self._open)
        counted = self._counter(len(probes), alone)
        bits = (counted(probe) or self._library_bits(self._open + probe) for probe in probes)
        return [self._size(each) - self._size(alone) for each in bits]

    def _counter(self, probes: int, alone: int) -> Callable[[bytes], int | None]:
        """Gives the open block's bits with a probe at its end, where that is quicker than the library."""
        if probes >= _FEWEST_PROBES and probes * len(self._open) >= _FEWEST_SYMBOLS:
            from .kernels.bzip import OpenBlock

            # Another encoder than libbz2 may choose other tables.
            if (block := OpenBlock(self._open, self._capacity)).bits(b"") == alone:
                return lambda probe: block.bits(probe) if 2 * len(probe) <= len(self._open) else None
        return lambda _: None

    def _size(self, open_bits: int) -> int:
        return -(-(self._bits + open_bits) // 8)

    def _library_bits(self, data: bytes) -> int:
        """Of the blocks alone. The end mark shows how much of the last byte is padding."""
        packed = bz2.compress(data, self._level)
        end = int.from_bytes(packed[-11:])
        padding = next(bits for bits in range(8) if end >> bits + 32 & (1 << 48) - 1 == _END_MARK)
        return 8 * len(packed) - padding - _START_BITS - _END_BITS
