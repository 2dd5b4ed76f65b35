"""`compbench cost`, and the compressors themselves."""

from collections.abc import Iterable
from typing import Any

from compbench.corpus import Reading, read_collection, read_texts
from compbench.engine import Engine
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin import Compressor
from compbench.plugin.registry import COMPRESSORS, PluginFiles, Registry, Wanted
from compbench.units import Alphabet, check_units, prepare


def compressor(spec: Wanted, plugin: PluginFiles = None) -> Compressor:
    """The compressor that a spec names, ready to use. Its `size` is what all scores are built on."""
    chosen = Registry(plugin).one(spec, COMPRESSORS)
    chosen.load()
    return chosen


def cost(
    probe: Any,
    reference: Any,
    compressor: Wanted = "ppmd",
    *,
    units: str = "raw",
    plugin: PluginFiles = None,
    encoding: str | None = None,
    language: str | None = None,
    timeout: float = 60.0,
) -> float:
    """C(probe | reference) in bytes. Each of the two is a path, a text, or bytes to be taken as they are."""
    chosen = Registry(plugin).one(compressor, COMPRESSORS)
    return costs(probe, reference, chosen, units, None, encoding, language, timeout).popitem()[1]


def costs(
    probe: Any,
    reference: Any,
    compressors: Wanted | Iterable[Wanted] | None,
    units: str,
    plugin: PluginFiles,
    encoding: str | None,
    language: str | None,
    timeout: float,
) -> dict[str, float]:
    registry, as_stored = Registry(plugin), check_units(units) == "bytes"
    choices = registry.select(compressors or registry.given() or "library", COMPRESSORS)
    usable = {choice.label: choice.require() for choice in choices if choice.by_name or choice.plugin}
    if isinstance(probe, bytes) and isinstance(reference, bytes):
        symbols, as_stored = [probe.decode("latin-1"), reference.decode("latin-1")], True
    else:
        reading = Reading(encoding=encoding, as_stored=as_stored)
        probes, known = read_texts(probe, reading).documents, read_collection(reference, reading).documents
        if len(probes) != 1:
            raise CompbenchError(f"The probe must be one text, and there are {len(probes)}.")
        symbols = prepare([*probes, *known], units, known, language)
        if not (symbols[0] and any(symbols[1:])):
            raise CompbenchError(f"The units {units} leave nothing of one of the texts. Try --units raw.")
    alphabet, found = Alphabet(symbols[1:], as_stored=as_stored), {}
    with Engine(1, cache=False, timeout=timeout) as engine:
        for label, chosen in usable.items():
            first, *rest = (alphabet.data(text, chosen.wants_text) for text in symbols)
            try:
                found[label] = float(engine.matrix(chosen, [rest], [first])[0, 0])
            except MethodFailed as error:
                raise MethodFailed(f"{label} failed: {error}") from error
    return found
