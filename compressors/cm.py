"""Context mixing."""

from compbench.plugin import GiB, MiB, Option

from .kernels.model import PredictingCompressor, Predictor


class Cm(PredictingCompressor):
    """Predicts bit by bit, mixing several orders, word models and a match model, as lpaq does."""

    name = "cm"

    memory = Option(GiB, 0, 8 * GiB, help="no new context is counted once this is full")

    def model(self) -> Predictor:
        from .kernels.mixing import Mixing

        return Mixing(self.memory)

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + 2 * min(self.memory, 200 * length) + 16 * length
