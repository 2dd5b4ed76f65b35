"""A frozen n-gram model: the quickest way to price many probes against many candidates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from compbench.plugin import MiB, Option

from .kernels.model import KernelCompressor

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Ngram(KernelCompressor):
    """A Kneser-Ney n-gram model of the reference, which learns nothing from the probe."""

    name = "ngram"
    cache_costs = False

    order = Option(5, 0, 7, help="symbols of context")
    discount = Option(0.85, 0.1, 1, help="what each count gives up to the next shorter context")

    def load(self) -> None:
        from .kernels import frozen  # noqa: F401

    def cost(self, reference: bytes, probe: bytes) -> float:
        return sum(self.symbol_costs(reference, probe))

    def symbol_costs(self, reference: bytes, probe: bytes) -> list[float]:
        from .kernels.frozen import frozen_symbol_costs

        costs: list[float] = frozen_symbol_costs(reference, probe, self.order, self.discount).tolist()
        return costs

    def symbol_batch(
        self, references: Sequence[Sequence[bytes]], probes: Sequence[Sequence[bytes]]
    ) -> list[NDArray[np.float32]]:
        from .kernels.frozen import frozen_symbol_batch

        return frozen_symbol_batch(references, probes, self.order, self.discount)

    def batch(
        self,
        references: Sequence[Sequence[bytes]],
        probes: Sequence[bytes],
        reference_of: NDArray[np.int32],
        probe_of: NDArray[np.int32],
    ) -> NDArray[np.float64]:
        from .kernels.batch import Batch
        from .kernels.frozen import frozen_costs

        return frozen_costs(Batch(references, probes, reference_of, probe_of), self.order, self.discount)

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + (8 + (1 << self.order) // 2) * length
