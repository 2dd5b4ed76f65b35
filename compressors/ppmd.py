"""Dmitry Shkarin's PPMd, through pyppmd."""

import math
from typing import Any

from compbench.plugin import Compressor, Encoder, GiB, KiB, MiB, Option, Stream


class Ppmd(Compressor):
    """Prediction by partial matching, variant I (as in WinZip) or H (as in 7-Zip and RAR)."""

    name = "ppmd"
    groups = ("library",)
    requires = ("pyppmd",)
    order = Option(6, 2, 16)
    memory = Option(
        GiB, 2 * KiB, 2 * GiB, help="the model restarts when this is full; only what is used is held"
    )
    variant = Option("I", choices=("H", "I"))

    def _encoder(self) -> Any:
        import pyppmd

        return (pyppmd.Ppmd8Encoder if self.variant == "I" else pyppmd.Ppmd7Encoder)(self.order, self.memory)

    def compress(self, data: bytes) -> bytes:
        encoder = self._encoder()
        return bytes(encoder.encode(data) + encoder.flush(endmark=True))

    def decompress(self, data: bytes) -> bytes:
        import pyppmd

        if self.variant == "I":
            restored: Any = pyppmd.decompress(data, max_order=self.order, mem_size=self.memory)
            return bytes(restored)
        # Variant H's decoder must be told how much to give at most. It stops at the end mark.
        decoder = pyppmd.Ppmd7Decoder(self.order, self.memory)
        pieces = [decoder.decode(data, MiB)]
        while len(pieces[-1]) == MiB and not decoder.eof:
            pieces.append(decoder.decode(b"", MiB))
        return b"".join(pieces)

    def stream(self) -> Stream:
        encoder = self._encoder()
        return Encoder(encoder.encode, lambda: encoder.flush(endmark=True))

    @property
    def window(self) -> float | None:
        return math.inf if self.memory >= GiB else None

    def memory_needed(self, length: int) -> int:
        return 64 * MiB + min(self.memory, 4 * self.order * length)
