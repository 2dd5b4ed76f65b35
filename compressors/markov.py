"""The Markov chains of Kukushkina, Polikarpov and Khmelev (2001): the baseline of every table."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from compbench.plugin import MiB, Option

from .kernels.model import KernelCompressor

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Markov(KernelCompressor):
    """Minus the log-likelihood of the probe's transitions, in nats. The paper has `smoothing=0`."""

    name = "markov"
    baseline = True
    wants_text = True
    cache_costs = False

    order = Option(1, 0, 16, help="symbols of context; 0 counts single symbols")
    smoothing = Option(0.5, 0, 1000, help="added to every count; at 0 an unseen transition is free")

    def cost(self, reference: str, probe: str) -> float:
        if self.order == 0:
            # The paper counts single symbols as the starts of transitions.
            reference, probe = reference[:-1], probe[:-1]
        counts = self._transitions(reference)
        totals: Counter[str] = Counter()
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        added = self.smoothing * len({*reference, *probe})
        return math.fsum(
            times * math.log((totals[gram[:-1]] + added) / (counts[gram] + self.smoothing))
            for gram, times in self._transitions(probe).items()
            if counts[gram] or self.smoothing
        )

    def _transitions(self, text: str) -> Counter[str]:
        return Counter(text[start : start + self.order + 1] for start in range(len(text) - self.order))

    def batch(
        self,
        references: Sequence[Sequence[str]],
        probes: Sequence[str],
        reference_of: NDArray[np.int32],
        probe_of: NDArray[np.int32],
    ) -> NDArray[np.float64]:
        from .kernels.batch import Batch
        from .kernels.chains import chain_costs

        return chain_costs(Batch(references, probes, reference_of, probe_of), self.order, self.smoothing)

    def memory_needed(self, length: int) -> int:
        return 128 * MiB + 16 * (self.order + 1) * length
