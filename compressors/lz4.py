"""LZ4's high-compression mode, in a frame of linked blocks."""

import copy
from typing import Self

from compbench.plugin import Compressor, KiB, Option, Stream

_WINDOW = 64 * KiB
# The frame format's magic number, flags for linked blocks of up to 64 kB, and their checksum.
_HEADER = bytes.fromhex("04224d18 4040c0")
_END = bytes(4)
_STORED = 1 << 31


def _block(data: bytes, history: bytes, level: int) -> bytes:
    from lz4.block import compress

    packed = compress(data, mode="high_compression", compression=level, store_size=False, dict=history)
    size, body = (len(packed), packed) if len(packed) < len(data) else (len(data) | _STORED, data)
    return size.to_bytes(4, "little") + bytes(body)


class _Frame(Stream):
    """A block depends only on the window before it, so a snapshot needs no fork."""

    def __init__(self, level: int, block: int) -> None:
        self._level, self._block = level, block
        self._history = self._pending = b""
        self._written = len(_HEADER)

    def blocks(self, data: bytes) -> bytes:
        """The whole blocks that this data completes."""
        data, start, output = self._history + self._pending + data, len(self._history), []
        while start + self._block <= len(data):
            history = data[max(0, start - _WINDOW) : start]
            output.append(_block(data[start : start + self._block], history, self._level))
            start += self._block
        self._history, self._pending = data[max(0, start - _WINDOW) : start], data[start:]
        return b"".join(output)

    def end(self) -> bytes:
        return (_block(self._pending, self._history, self._level) if self._pending else b"") + _END

    def feed(self, data: bytes) -> None:
        self._written += len(self.blocks(data))

    def finish(self) -> int:
        return self._written + len(self.end())

    def copy(self) -> Self:
        return copy.copy(self)


class Lz4(Compressor):
    """LZ77 with no entropy coding."""

    name = "lz4"
    groups = ("library",)
    requires = ("lz4",)
    window = _WINDOW
    level = Option(9, 1, 12)
    block = Option(16 * KiB, KiB, 64 * KiB, help="how often a block ends")

    def compress(self, data: bytes) -> bytes:
        frame = self.stream()
        return _HEADER + frame.blocks(data) + frame.end()

    def decompress(self, data: bytes) -> bytes:
        from lz4.frame import decompress

        return bytes(decompress(data))

    def stream(self) -> _Frame:
        return _Frame(self.level, self.block)

    def backlog(self, reference_length: int) -> int:
        return reference_length % self.block
