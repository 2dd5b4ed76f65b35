"""The conformance check: is a compressor deterministic, lossless, and the same on every path?"""

import random
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from compbench.engine.pace import invented_text
from compbench.engine.pricing import Job, can_snapshot, describe, price
from compbench.engine.worker import Shipped, beat, loaded
from compbench.errors import MethodFailed
from compbench.plugin.interface import Compressor, Data, checked, offers


class Finding(NamedTuple):
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str = ""


class Samples(NamedTuple):
    references: list[Data]
    probes: list[Data]


def samples(compressor: Compressor, longest: int) -> Samples:
    """Prose of several lengths, a run of one symbol, noise, and a symbol that no reference has."""
    noise = "".join(random.Random(0).choices([chr(code) for code in range(256)], k=min(700, longest)))
    prose = invented_text(longest, seed=1)
    references = ["", "a", prose[: longest // 50], prose]
    probes = [
        "e",
        "z" * 300,
        noise,
        invented_text(max(50, longest // 40), seed=2),
        prose[: longest // 100] + "Q",
    ]
    if compressor.wants_text:
        return Samples(references, [*probes, "ёж и 字"])
    return Samples(*([text.encode("latin-1") for text in texts] for texts in (references, probes)))


def conformance_task(_: Sequence[Data], shipped: Shipped, longest: int) -> list[Finding]:
    compressor = loaded(shipped)
    given, findings = samples(compressor, longest), []
    for name, check in _CHECKS.items():
        beat()
        try:
            check(compressor, given)
            findings.append(Finding(name, "passed"))
        except NotImplementedError as skip:
            findings.append(Finding(name, "skipped", str(skip)))
        except Exception as error:
            findings.append(Finding(name, "failed", describe(error)))
    return findings


def fresh_costs_task(_: Sequence[Data], shipped: Shipped, longest: int) -> list[float]:
    """Costs to compare between two processes."""
    compressor = loaded(shipped)
    references, probes = samples(compressor, longest)
    return [compressor.cost(references[2], probe) for probe in probes]


def _agree(compressor: Compressor, what: str, got: float, expected: float) -> None:
    beat()
    if not abs(got - expected) <= compressor.tolerance:
        raise MethodFailed(f"{what} gave {got}, and the plain formula {expected}")


def _has_sizes(compressor: Compressor) -> bool:
    return any(offers(compressor, method) for method in ("compress", "size", "stream"))


def _plain(compressor: Compressor, reference: Data, probe: Data) -> float:
    if _has_sizes(compressor):
        return compressor.size(reference + probe) - compressor.size(reference)
    return compressor.cost(reference, probe)


def _sensible(compressor: Compressor, given: Samples) -> None:
    measure = (
        compressor.size if _has_sizes(compressor) else lambda text: compressor.cost(given.references[2], text)
    )
    sizes = [checked(measure(text)) for text in (*given.references[1:], *given.probes)]
    if len(set(sizes)) == 1:
        raise MethodFailed(f"it returns {sizes[0]} for every input")
    if offers(compressor, "compress") and offers(compressor, "size"):
        for probe in given.probes:
            _agree(compressor, "size", compressor.size(probe), len(compressor.compress(probe)))


def _deterministic(compressor: Compressor, given: Samples) -> None:
    reference = given.references[2]
    first = [_plain(compressor, reference, probe) for probe in given.probes]
    for probe, expected in reversed(list(zip(given.probes, first, strict=True))):
        _agree(compressor, "a second call", _plain(compressor, reference, probe), expected)


def _round_trip(compressor: Compressor, given: Samples) -> None:
    if not offers(compressor, "decompress"):
        raise NotImplementedError("it does not decompress")
    for text in (*given.probes, given.references[-1]):
        beat()
        if compressor.decompress(compressor.compress(text)) != text:
            raise MethodFailed(f"an input of {len(text)} symbols came back changed")


def _path(method: str, jobs_for: Callable[[int, range], list[Job]]) -> Callable[[Compressor, Samples], None]:
    """A check of one of the engine's paths. Each reference is offered whole, and as two documents."""

    def check(compressor: Compressor, given: Samples) -> None:
        if not offers(compressor, method) or (method == "stream" and not can_snapshot(compressor)):
            raise NotImplementedError(f"it has no {method} that can be used here")
        for reference in given.references:
            cut = len(reference) // 3
            texts = [reference, reference[:cut], reference[cut:], *given.probes]
            expected = [_plain(compressor, reference, probe) for probe in given.probes]
            probes = range(3, len(texts))
            for job in jobs_for(len(reference), probes):
                for probe, cost in zip(job.probes, price(compressor, texts, [job]), strict=True):
                    _agree(compressor, f"{method} after {len(reference)} symbols", cost, expected[probe - 3])

    return check


def _cost(compressor: Compressor, given: Samples) -> None:
    if not (offers(compressor, "cost") and _has_sizes(compressor)):
        raise NotImplementedError("it does not define both cost and size")
    for probe in given.probes:
        reference = given.references[2]
        _agree(compressor, "cost", compressor.cost(reference, probe), _plain(compressor, reference, probe))


def _shading(compressor: Compressor, given: Samples) -> None:
    if not offers(compressor, "symbol_costs"):
        raise NotImplementedError("it has no symbol_costs")
    for probe in given.probes:
        if (count := len(compressor.symbol_costs(given.references[2], probe))) != len(probe):
            raise MethodFailed(f"symbol_costs gave {count} costs for {len(probe)} symbols")


_CHECKS: dict[str, Callable[[Compressor, Samples], None]] = {
    "sensible sizes": _sensible,
    "deterministic": _deterministic,
    "round trip": _round_trip,
    "cost": _cost,
    "prime": _path("prime", lambda _, probes: [Job((0,), probes)]),
    "stream": _path("stream", lambda _, probes: [Job((0,), probes, True), Job((1, 2), probes[::-1], True)]),
    # A batch may count each document apart, so it meets whole references only.
    "batch": _path("batch", lambda _, probes: [Job((0,), probes), Job((0,), probes[-1:])]),
    "symbol costs": _shading,
}
