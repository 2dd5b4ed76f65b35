"""Adaptive context models."""

from compbench.plugin import MiB, Option

from .kernels.model import PredictingCompressor, Predictor


class Ppm(PredictingCompressor):
    """Prediction by partial matching, with Kneser-Ney blending or classic escapes."""

    name = "ppm"

    order = Option(4, 0, 16, help="symbols of context")
    escape = Option("blend", choices=("blend", "A", "C", "D"), help="blend all orders, or a classic method")
    discount = Option(0.85, 0.1, 1, help="in blending, what each count gives up to the next shorter context")

    def model(self) -> Predictor:
        from .kernels.blending import Blending
        from .kernels.escapes import Escapes

        if self.escape == "blend":
            return Blending(self.order, self.discount)
        return Escapes(self.order, self.escape)

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + 2 * self.order**2 * length


class Ha(PredictingCompressor):
    """An order-4 context model with escapes, as in the HA archiver."""

    name = "ha"

    def model(self) -> Predictor:
        from .kernels.escapes import Escapes

        return Escapes(4, "C")

    def memory_needed(self, length: int) -> int:
        return 256 * MiB + 32 * length
