"""Okumura's two coders with a sliding window of 4 kB."""

from .kernels.model import Model, ModelCompressor


class Lzss(ModelCompressor):
    """Literals of 9 bits, and matches of 17 bits for 3 to 18 symbols."""

    name = "lzss"

    def model(self) -> Model:
        from .kernels.sliding import PlainBits

        return PlainBits()

    @property
    def window(self) -> float:
        return 4096 - 18


class Lzari(ModelCompressor):
    """LZSS with matches of up to 60 symbols, and adaptive arithmetic coding."""

    name = "lzari"

    def model(self) -> Model:
        from .kernels.sliding import Arithmetic

        return Arithmetic()

    @property
    def window(self) -> float:
        return 4096 - 60
