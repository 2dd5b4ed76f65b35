"""Adaptive context models."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compbench.plugin import MiB, Option
from compbench_compressors.kernels.model import ModelCompressor

if TYPE_CHECKING:
    from compbench_compressors.kernels.blending import Blending


class Ppm(ModelCompressor):
    """Prediction by partial matching, with Kneser-Ney blending or classic escapes."""

    name = "ppm"

    order = Option(5, 0, 16, help="symbols of context")
    discount = Option(0.85, 0.1, 1, help="in blending, what each count gives up to the next shorter context")

    def model(self) -> Blending:
        from compbench_compressors.kernels.blending import Blending

        return Blending(self.order, self.discount)

    def symbol_costs(self, reference: bytes, probe: bytes) -> list[float]:
        model = self.model()
        model.learn(reference)
        costs: list[float] = model.symbol_costs(probe).tolist()
        return costs

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + 2 * self.order**2 * length
