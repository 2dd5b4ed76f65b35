"""`compbench list`: every compressor, with its version, options and window, or how to install it."""

from __future__ import annotations

import builtins
import inspect
import math
from typing import TYPE_CHECKING, NamedTuple

from compbench.plugin.options import show_value
from compbench.plugin.registry import PluginFiles, Registry
from compbench.plugin.specs import Spec

if TYPE_CHECKING:
    import pandas as pd


class Listing(NamedTuple):
    name: str
    status: str
    groups: str = ""
    version: str = ""
    window: str = ""
    options: str = ""
    about: str = ""
    reason: str = ""


def list(*, plugin: PluginFiles = None) -> pd.DataFrame:
    """A row for each registered compressor, whether or not it can run here."""
    import pandas as pd

    return pd.DataFrame(listings(plugin))


def listings(plugin: PluginFiles = None) -> builtins.list[Listing]:
    registry = Registry(plugin)
    return [_listing(registry, name) for name in registry.entries]


def _listing(registry: Registry, name: str) -> Listing:
    choice = registry.choose(Spec(name, {}))
    if (compressor := choice.compressor) is None:
        return Listing(name, "unavailable", reason=choice.reason)
    options = (
        f"{key}={show_value(option.default)} ({option.allowed})"
        for key, option in compressor.declared_options().items()
    )
    about = inspect.cleandoc(type(compressor).__doc__ or "").partition("\n\n")[0].replace("\n", " ")
    groups = ["baseline"] if compressor.baseline else compressor.groups
    return Listing(
        name, "ok", ", ".join(groups), choice.version, _window(compressor.window), ", ".join(options), about
    )


def _window(window: float | None) -> str:
    if window is None or window == math.inf:
        return "measured when run" if window is None else "unlimited"
    return show_value(window) if window % 1024 == 0 else f"{window:,.0f}"
