"""Unix `compress`, in process."""

from compbench.plugin import Compressor


class Lzw(Compressor):
    """LZW with codes of up to 16 bits, as in `compress`."""

    name = "lzw"
    requires = ("ncompress",)

    def compress(self, data: bytes) -> bytes:
        import ncompress

        return bytes(ncompress.compress(data))

    def decompress(self, data: bytes) -> bytes:
        import ncompress

        return bytes(ncompress.decompress(data))
