"""Zstandard, over B + A and with B as a prepared dictionary."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from compbench.plugin import Compressor, KiB, MiB, Option

from ._blocks import BlockCompressor, Writer

if TYPE_CHECKING:
    from .native.heap import Heap

# At 27, zstd would turn on a second, long-distance match finder.
_WINDOW_LOG, _LEAST_WINDOW_LOG = 26, 17
_HASH_LOG = 18
_LEAST_TREE_LOG = 16


def _parameters(level: int, length: int | None, window_log: int = _WINDOW_LOG) -> Any:
    """Pinned, since zstd would otherwise choose them by the input's length."""
    import zstandard

    settings = {"window_log": window_log, "write_content_size": 0, "write_dict_id": 0}
    if zstandard.ZstdCompressionParameters.from_level(level).strategy >= zstandard.STRATEGY_BTLAZY2:
        # Any search tree that holds the whole input finds the same matches, and a small one forks faster.
        reach = window_log if length is None else min(window_log, (length + KiB).bit_length())
        settings |= {"hash_log": _HASH_LOG, "chain_log": max(_LEAST_TREE_LOG, reach + 1)}
    return zstandard.ZstdCompressionParameters.from_level(level, **settings)


class Zstd(BlockCompressor):
    """LZ77 with Huffman and finite-state entropy codes."""

    name = "zstd"
    requires = ("zstandard",)
    level = Option(19, 1, 22)

    def writer(self, length: int | None) -> Writer:
        import zstandard

        state = zstandard.ZstdCompressor(compression_params=_parameters(self.level, length)).compressobj()
        return Writer(
            block=lambda data: state.compress(data) + state.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK),
            end=lambda data: state.compress(data) + state.flush(),
        )

    def writer_in(self, heap: "Heap", length: int) -> Writer | None:
        from .native.zstd import LIBRARY, zstd_writer

        # Any window that holds the whole input gives the same sizes, down to that of zstd's own blocks.
        window_log = max(_LEAST_WINDOW_LOG, (length + KiB).bit_length())
        return zstd_writer(heap, _parameters(self.level, length, window_log)) if LIBRARY else None

    def decompress(self, data: bytes) -> bytes:
        import zstandard

        return zstandard.ZstdDecompressor().decompressobj().decompress(data)

    @property
    def window(self) -> int | None:
        # The lower levels' tables forget long before the window ends.
        return 2**_WINDOW_LOG if self.level >= 13 else None

    def memory_needed(self, length: int) -> int:
        return 64 * MiB + 40 * length


class ZstdDictionary(Compressor):
    """The size of A, with B as a prepared Zstandard dictionary. Quick, but not size(B + A) - size(B)."""

    name = "zstd-dict"
    requires = ("zstandard",)
    level = Option(19, 1, 22)

    def cost(self, reference: bytes, probe: bytes) -> float:
        return self.prime(reference)(probe)

    def prime(self, reference: bytes) -> Callable[[bytes], float]:
        import zstandard

        parameters = _parameters(self.level, max(len(reference), 128 * KiB))
        dictionary = None
        if reference:
            dictionary = zstandard.ZstdCompressionDict(reference, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
            dictionary.precompute_compress(compression_params=parameters)
        state = zstandard.ZstdCompressor(dict_data=dictionary, compression_params=parameters)
        return lambda probe: len(state.compress(probe))

    window = Zstd.window
    memory_needed = Zstd.memory_needed
