"""The standard library's compressors."""

import bz2
import lzma
import platform
import zlib
from typing import Any, Self

from compbench.plugin import Compressor, Encoder, GiB, KiB, MiB, Option, Stream

from ._bzip_stream import BzipStream, block_capacity

# bzip2 and liblzma have no version of their own in Python, so the interpreter's stands for theirs.
_PYTHON = f"Python {platform.python_version()}"


class _Deflater(Encoder):
    PIECE = MiB

    def __init__(self, state: Any) -> None:
        super().__init__(state.compress, state.flush)
        self._state = state

    def copy(self) -> Self:
        twin = type(self)(self._state.copy())
        twin.written = self.written
        return twin


class Zlib(Compressor):
    """Deflate: LZ77 and Huffman codes, as in gzip and zip."""

    name = "zlib"
    groups = ("library",)
    window = 32 * KiB
    level = Option(9, 1, 9)

    def compress(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level)

    def decompress(self, data: bytes) -> bytes:
        return zlib.decompress(data)

    def stream(self) -> Stream:
        return _Deflater(zlib.compressobj(self.level))

    def version(self) -> str:
        return f"zlib {zlib.ZLIB_RUNTIME_VERSION}"


class Bz2(Compressor):
    """Burrows-Wheeler transform and Huffman codes, in independent blocks."""

    name = "bz2"
    groups = ("library",)
    # It needs no fork, and its kernels would slow those of the others.
    fork_safe = False
    level = Option(9, 1, 9, help="the block size, in 100 kB")

    def compress(self, data: bytes) -> bytes:
        return bz2.compress(data, self.level)

    def decompress(self, data: bytes) -> bytes:
        return bz2.decompress(data)

    def stream(self) -> Stream:
        return BzipStream(self.level)

    @property
    def window(self) -> int:
        return block_capacity(self.level)

    def seen(self, reference_length: int) -> int:
        """Only what follows the last full block."""
        return reference_length % self.window

    def backlog(self, reference_length: int) -> int:
        """The open block is coded again for each probe, but not sorted again."""
        return self.seen(reference_length) // 4

    def version(self) -> str:
        return f"bz2 of {_PYTHON}"


class Lzma(Compressor):
    """LZ77 with a range coder, as in xz and 7-Zip; raw LZMA2, with no container."""

    name = "lzma"
    groups = ("library",)
    level = Option(6, 0, 9)
    dictionary = Option(64 * MiB, 4 * KiB, GiB, help="the window")
    finder = Option("bt2", choices=("bt2", "bt3", "bt4", "hc3", "hc4"), help="the match finder")

    @property
    def _filters(self) -> list[dict[str, int]]:
        finder = getattr(lzma, f"MF_{self.finder.upper()}")
        return [{"id": lzma.FILTER_LZMA2, "preset": self.level, "dict_size": self.dictionary, "mf": finder}]

    def compress(self, data: bytes) -> bytes:
        return lzma.compress(data, lzma.FORMAT_RAW, filters=self._filters)

    def decompress(self, data: bytes) -> bytes:
        return lzma.decompress(data, lzma.FORMAT_RAW, filters=self._filters)

    def stream(self) -> Stream:
        state = lzma.LZMACompressor(lzma.FORMAT_RAW, filters=self._filters)
        return Encoder(state.compress, state.flush)

    def stream_for(self, length: int) -> Stream:
        from .native.heap import LONGEST_INPUT
        from .native.lzma import LIBRARY, lzma_stream

        # bt2 finds the same matches in any dictionary that holds the input. The others hash by its size.
        dictionary = min(self.dictionary, length + 4 * KiB) if self.finder == "bt2" else self.dictionary
        if LIBRARY and dictionary <= LONGEST_INPUT:
            return lzma_stream(self.level, dictionary, self._filters[0]["mf"])
        return self.stream()

    @property
    def window(self) -> int:
        return self.dictionary

    def backlog(self, reference_length: int) -> int:
        return min(reference_length, 4 * KiB)

    def version(self) -> str:
        return f"lzma of {_PYTHON}"
