"""Formats that are written a block at a time, with matches reaching back across blocks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from compbench.plugin import Compressor, KiB, MiB, Option, Stream

if TYPE_CHECKING:
    from .native.heap import Heap


class Writer(NamedTuple):
    #: Compresses one whole block, and returns its output.
    block: Callable[[bytes], bytes]
    #: Compresses what is left, and ends the frame.
    end: Callable[[bytes], bytes]


class Blocks(Stream):
    def __init__(self, writer: Writer, size: int) -> None:
        self._writer, self._size = writer, size
        self._pending = b""
        self._written = 0

    def blocks(self, data: bytes) -> bytes:
        """The whole blocks that this data completes."""
        data = self._pending + data
        whole = len(data) - len(data) % self._size
        self._pending = data[whole:]
        return b"".join(
            self._writer.block(data[start : start + self._size]) for start in range(0, whole, self._size)
        )

    def end(self) -> bytes:
        return self._writer.end(self._pending)

    def feed(self, data: bytes) -> None:
        self._written += len(self.blocks(data))

    def finish(self) -> int:
        return self._written + len(self.end())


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

    def writer_in(self, heap: "Heap", length: int) -> Writer | None:
        """One of the same sizes, with a small state that lies in this heap. None if there can be none."""
        return None

    def compress(self, data: bytes) -> bytes:
        frame = Blocks(self.writer(len(data)), self.block)
        return frame.blocks(data) + frame.end()

    def stream(self) -> Stream:
        return Blocks(self.writer(None), self.block)

    def stream_for(self, length: int) -> Stream:
        from .native.heap import LONGEST_INPUT, Heap, Rewinding

        if length <= LONGEST_INPUT and (writer := self.writer_in(heap := Heap(), length)):
            return Rewinding(Blocks(writer, self.block), heap)
        return Blocks(self.writer(length), self.block)

    def backlog(self, reference_length: int) -> int:
        return reference_length % self.block
