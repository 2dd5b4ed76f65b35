"""Formats that are written a block at a time, with matches reaching back across blocks."""

from collections.abc import Callable
from typing import NamedTuple

from compbench.plugin import Compressor, KiB, MiB, Option, Stream


class Writer(NamedTuple):
    #: Compresses one whole block, and returns its output.
    block: Callable[[bytes], bytes]
    #: Compresses what is left, and ends the frame.
    end: Callable[[bytes], bytes]
    header: bytes = b""


class _Blocks(Stream):
    def __init__(self, writer: Writer, size: int) -> None:
        self._writer, self._size = writer, size
        self._pending = b""
        self._output = [writer.header]
        self._written = len(writer.header)

    def feed(self, data: bytes) -> None:
        data = self._pending + data
        whole = len(data) - len(data) % self._size
        for start in range(0, whole, self._size):
            self._keep(self._writer.block(data[start : start + self._size]))
        self._pending = data[whole:]

    def finish(self) -> int:
        self._keep(self._writer.end(self._pending))
        return self._written

    def output(self) -> bytes:
        return b"".join(self._output)

    def _keep(self, output: bytes) -> None:
        self._output.append(output)
        self._written += len(output)


class BlockCompressor(Compressor):
    """Ends blocks at fixed offsets, so that a size never depends on how the input was split.

    A snapshot repeats the work of one block at most. Each block has its own entropy codes, so small blocks
    add noise: a probe pays for one more set of codes after some references than after others.
    """

    groups = ("library",)
    block = Option(32 * KiB, KiB, 16 * MiB, help="how often a block ends")

    def writer(self, length: int | None) -> Writer:
        """A new frame for at most this many bytes."""
        raise NotImplementedError

    def compress(self, data: bytes) -> bytes:
        stream = self.stream_for(len(data))
        stream.feed(data)
        stream.finish()
        return stream.output()

    def stream(self) -> Stream:
        return _Blocks(self.writer(None), self.block)

    def stream_for(self, length: int) -> _Blocks:
        return _Blocks(self.writer(length), self.block)

    def backlog(self, reference_length: int) -> int:
        return reference_length % self.block
