"""Brotli."""

from typing import TYPE_CHECKING

from compbench.plugin import KiB, MiB, Option

from ._blocks import BlockCompressor, Writer

if TYPE_CHECKING:
    from .native.heap import Heap

# The header is of one length for every window from 2^18 to 2^24.
_WINDOW_LOG, _LEAST_WINDOW_LOG = 24, 18


class Brotli(BlockCompressor):
    """LZ77 with context-modelled Huffman codes and a built-in dictionary."""

    name = "brotli"
    requires = ("brotli",)
    # The largest that the format allows.
    window = 16 * MiB - 16
    level = Option(10, 2, 11)

    def _parameters(self, window_log: int) -> dict[str, int]:
        return {"quality": self.level, "lgwin": window_log, "lgblock": 16}

    def writer(self, length: int | None) -> Writer:
        import brotli

        state = brotli.Compressor(**self._parameters(_WINDOW_LOG))
        return Writer(
            block=lambda data: state.process(data) + state.flush(),
            end=lambda data: state.process(data) + state.finish(),
        )

    def writer_in(self, heap: "Heap", length: int) -> Writer | None:
        from .native.brotli import LIBRARY, brotli_writer

        # From level 10, any window that holds the whole input gives the same sizes. Below, it picks the hash.
        # It must also be four blocks long, or Brotli would end a block of its own accord.
        reach = max(length + KiB, 4 * min(length, self.block))
        window_log = min(_WINDOW_LOG, max(_LEAST_WINDOW_LOG, reach.bit_length()))
        return brotli_writer(heap, self._parameters(window_log)) if LIBRARY and self.level >= 10 else None

    def decompress(self, data: bytes) -> bytes:
        import brotli

        return bytes(brotli.decompress(data))
