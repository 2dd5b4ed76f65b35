"""`compbench distances`: the distance between every two documents, which need no labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from compbench.api.command import Report, about, command, finish, reading_of, size_of, told, working
from compbench.api.progress import Progress
from compbench.api.settings import OnProgress
from compbench.api.settings.distances import DistancesSettings
from compbench.corpus import read_collection
from compbench.data.preparation import Preparation
from compbench.data.spans import Span
from compbench.engine import Engine
from compbench.engine.pairs import Pairs
from compbench.errors import CompbenchError, MethodFailed
from compbench.methods.distances import (
    FORMULAS,
    MOST_DOCUMENTS,
    average_linkage,
    compression_distances,
    delta_distances,
)
from compbench.methods.window import window_of
from compbench.plugin import Attributor, Compressor, Data
from compbench.plugin.registry import ATTRIBUTORS, COMPRESSORS, Registry, Wanted
from compbench.plugin.specs import look_up, parse_specs
from compbench.results.distances import DistancesResult

#: Beyond this ratio of lengths, a compression distance tells of length as much as of style.
_UNEVEN = 4


@command(DistancesSettings)
def distances(asked: DistancesSettings) -> Report[DistancesResult]:
    """Give the distance between every two documents, as a matrix, a tree and a heat map."""
    registry, longest = Registry(asked.plugin), None if asked.size is None else size_of(asked, "size")
    method, folder = _method(asked.compressor, asked.measure, registry), DistancesResult.folder(asked.out)
    texts = read_collection(asked.corpus, reading_of(asked, asked.units))
    notes = told(asked, texts.description, *texts.notes)
    if not 2 <= len(texts.documents) <= MOST_DOCUMENTS:
        raise CompbenchError(
            f"Distances need from 2 to {MOST_DOCUMENTS:,} documents, not {len(texts.documents):,}."
        )
    # Each document is a candidate of its own.
    candidates = [replace(document, author=document.id) for document in texts.documents]
    with working(asked, registry) as context:
        corpus, prepared = Preparation(asked.units, asked.language, True).corpus(candidates, context.engine)
        symbols = [text[:longest] for text in corpus.symbols]
        warnings = [] if isinstance(method, Attributor) else list(_warnings(method, symbols))
        told(asked, *prepared, *(f"Warning: {warning}" for warning in warnings))
        if isinstance(method, Attributor):
            matrix = delta_distances(method, symbols)
        else:
            data = corpus.data((Span(i, 0, len(text)) for i, text in enumerate(symbols)), method.wants_text)
            _track(context.engine, method, data, asked.on_progress)
            try:
                matrix = compression_distances(method, data, asked.measure)
            except MethodFailed as error:
                raise MethodFailed(f"{method.name} failed: {error}") from error
    names, authors = (
        [each.id for each in corpus.documents],
        {each.id: each.author for each in texts.documents},
    )
    result = DistancesResult(
        names,
        matrix,
        **about(replace(asked, size=longest), texts.summary, {method.name: method.version()}),
        notes=[*notes, *prepared],
        warnings=warnings,
        method=method.spec,
        authors=[authors[name] for name in names],
        linkage=average_linkage(matrix).tolist(),
    )
    return finish(result, folder, asked.say)


def _method(compressor: Wanted | None, measure: str, registry: Registry) -> Compressor | Attributor:
    specs = parse_specs(measure)
    if len(specs) != 1:
        raise CompbenchError(f"Name one measure here; {measure!r} names {len(specs)}.")
    if look_up(specs[0].name, {**FORMULAS, "delta": None}, "measure") is None:
        if compressor is not None:
            raise CompbenchError("Delta counts words and uses no compressor. Leave out --compressor.")
        return registry.one(measure, ATTRIBUTORS)
    if measure not in FORMULAS:
        raise CompbenchError(f"{specs[0].name} takes no options.")
    if isinstance(compressor, str) and compressor.partition(":")[0] == "delta":
        raise CompbenchError(f"Delta is no compressor. Give it as --measure {compressor}.")
    return registry.one(compressor or registry.given() or "ppmd", COMPRESSORS)


def _track(engine: Engine, compressor: Compressor, data: list[Data], on_progress: OnProgress | None) -> None:
    each = np.arange(len(data))
    work, workers = engine.estimate(compressor, Pairs([(text,) for text in data], data, each, each[:, None]))
    progress = Progress(work, work / workers, on_progress)
    progress.begin(compressor.name, work)
    engine.on_progress = progress.advance


def _warnings(compressor: Compressor, symbols: list[str]) -> Iterator[str]:
    shortest, longest = min(map(len, symbols)), max(map(len, symbols))
    window = window_of(compressor, longest)
    if longest > window:
        yield (
            f"{compressor.name} sees only {window:,.0f} symbols back, and documents run to {longest:,}, so "
            f"distances will crowd near 1. Use --size {int(window) // 2}, or a compressor such as ppmd."
        )
    if longest > _UNEVEN * shortest:
        yield (
            f"Documents run from {shortest:,} to {longest:,} symbols, so distances will follow length "
            "as well as style. --size N takes the first N symbols of each."
        )
