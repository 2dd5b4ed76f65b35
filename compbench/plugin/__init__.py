"""The public interface for compressor plugins."""

from compbench.errors import Unavailable
from compbench.plugin.interface import Compressor, Data, Encoder, Stream
from compbench.plugin.options import GiB, KiB, MiB, Option

__all__ = ["Compressor", "Data", "Encoder", "GiB", "KiB", "MiB", "Option", "Stream", "Unavailable"]
