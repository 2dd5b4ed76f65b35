"""What a stored fit depends on."""

from functools import cache
from pathlib import Path

import compbench
from compbench.cache import key_of
from compbench.methods.context import current
from compbench.plugin import Attributor, Compressor, Verifier
from compbench.plugin.registry import COMPRESSORS


def fit_key(method: Attributor | Verifier, *about: str | bytes) -> str | None:
    """None for a plugin, whose fit may depend on anything."""
    if not type(method).__module__.startswith("compbench.methods."):
        return None
    context = current()
    uses = getattr(method, "uses", None)
    compressor = (
        context.registry.choose(uses, COMPRESSORS).require() if uses else getattr(method, "compressor", None)
    )
    implementation = context.engine.key(compressor) if isinstance(compressor, Compressor) else ""
    settings = method.spec, getattr(method, "measure", ""), context.seed, context.language
    taggers = method.taggers() if hasattr(method, "taggers") else ""
    return key_of(own_source(), implementation, taggers, repr(settings), *about)


@cache
def own_source() -> str:
    """Methods are code too, and nothing that they stored may outlive a change to it."""
    root = Path(compbench.__file__).parent
    packages = "casework", "corpus", "data", "evaluation", "features", "methods", "plugin", "stats", "units"
    files = sorted(
        file for name in packages for file in (root / name).rglob("*") if file.suffix in (".py", ".txt")
    )
    return key_of(*(file.read_bytes() for file in files))
