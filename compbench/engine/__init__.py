"""What do these (reference, probe) pairs cost?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compbench.engine.coordinator import Engine

__all__ = ["Engine"]


def __getattr__(name: str) -> Any:
    # Workers import this package too, and each fork costs more once NumPy is loaded.
    if name == "Engine":
        return import_module("compbench.engine.coordinator").Engine
    raise AttributeError(name)
