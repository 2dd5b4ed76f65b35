"""`compbench list`: every plugin of a kind, with its version, options and window, or how to install it."""

from __future__ import annotations

import builtins
import inspect
import math
from typing import TYPE_CHECKING, NamedTuple

from compbench.plugin import Compressor
from compbench.plugin.files import Plugin
from compbench.plugin.options import show_value
from compbench.plugin.registry import ATTRIBUTORS, COMPRESSORS, VERIFIERS, Choice, Kind, PluginFiles, Registry
from compbench.plugin.specs import Spec, look_up

if TYPE_CHECKING:
    import pandas as pd


KINDS: dict[str, Kind[Plugin]] = {kind.noun: kind for kind in (COMPRESSORS, ATTRIBUTORS, VERIFIERS)}


class Listing(NamedTuple):
    name: str
    status: str
    groups: str = ""
    version: str = ""
    window: str = ""
    options: str = ""
    about: str = ""
    reason: str = ""


def list(*, plugin: PluginFiles = None, kind: str = "compressor") -> pd.DataFrame:
    """A row for each registered compressor, attributor or verifier, whether or not it can run here."""
    import pandas as pd

    return pd.DataFrame(listings(plugin, kind))


def listings(plugin: PluginFiles, kind: str) -> builtins.list[Listing]:
    registry, wanted = Registry(plugin), look_up(kind.removesuffix("s"), KINDS, "kind")
    return [_listing(registry.choose(Spec(name, {}), wanted)) for name in registry.entries(wanted)]


def _listing(choice: Choice[Plugin]) -> Listing:
    if (plugin := choice.plugin) is None:
        return Listing(choice.label, "unavailable", reason=choice.reason)
    options = (
        f"{key}={show_value(option.default)} ({option.allowed})"
        for key, option in plugin.declared_options().items()
    )
    about = inspect.cleandoc(type(plugin).__doc__ or "").partition("\n\n")[0].replace("\n", " ")
    listing = Listing(choice.label, "ok", version=choice.version, options=", ".join(options), about=about)
    if not isinstance(plugin, Compressor):
        return listing
    return listing._replace(
        groups="baseline" if plugin.baseline else ", ".join(plugin.groups), window=_window(plugin.window)
    )


def _window(window: float | None) -> str:
    if window is None or window == math.inf:
        return "measured when run" if window is None else "unlimited"
    return show_value(window) if window % 1024 == 0 else f"{window:,.0f}"
