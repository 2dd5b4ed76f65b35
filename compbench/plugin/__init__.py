"""The public interface for plugins: compressors, attributors and verifiers."""

from compbench.errors import Unavailable
from compbench.plugin.interface import Compressor, Data, Encoder, Stream
from compbench.plugin.methods import (
    Attributor,
    Background,
    Calibrator,
    Fitted,
    HeldOut,
    Pair,
    PairScorer,
    References,
    TrainingScores,
    Verifier,
    Writing,
)
from compbench.plugin.options import GiB, KiB, MiB, Option

__all__ = [
    "Attributor",
    "Background",
    "Calibrator",
    "Compressor",
    "Data",
    "Encoder",
    "Fitted",
    "GiB",
    "HeldOut",
    "KiB",
    "MiB",
    "Option",
    "Pair",
    "PairScorer",
    "References",
    "Stream",
    "TrainingScores",
    "Unavailable",
    "Verifier",
    "Writing",
]
