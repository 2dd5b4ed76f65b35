"""Measures a compressor."""

from compbench.diagnostics.window import measure_window

__all__ = ["measure_window"]
