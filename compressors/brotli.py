"""Brotli."""

from compbench.plugin import MiB, Option

from ._blocks import BlockCompressor, Writer


class Brotli(BlockCompressor):
    """LZ77 with context-modelled Huffman codes and a built-in dictionary."""

    name = "brotli"
    requires = ("brotli",)
    # The largest that the format allows.
    window = 16 * MiB - 16
    level = Option(10, 2, 11)

    def writer(self, length: int | None) -> Writer:
        import brotli

        state = brotli.Compressor(quality=self.level, lgwin=24, lgblock=16)
        return Writer(
            block=lambda data: state.process(data) + state.flush(),
            end=lambda data: state.process(data) + state.finish(),
        )

    def decompress(self, data: bytes) -> bytes:
        import brotli

        return bytes(brotli.decompress(data))
