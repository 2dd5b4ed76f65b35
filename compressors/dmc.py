"""Dynamic Markov coding."""

from compbench.plugin import GiB, MiB, Option

from .kernels.model import PredictingCompressor, Predictor


class Dmc(PredictingCompressor):
    """Predicts bit by bit, with a state machine that grows by cloning its busy states."""

    name = "dmc"

    memory = Option(100_000_000, 0, 2 * GiB, help="cloning stops when this is full")

    def model(self) -> Predictor:
        from .kernels.cloning import Cloning

        return Cloning(self.memory)

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + 3 * min(self.memory, 32 * length) + 16 * length
