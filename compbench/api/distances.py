"""`compbench distances`: how documents group, which needs no labels."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from compbench.api.command import Report, about, command, finish, reading_of, size_of, told, working
from compbench.api.progress import Progress
from compbench.api.settings import Names, OnProgress
from compbench.api.settings.distances import DistancesSettings
from compbench.corpus import read_collection
from compbench.data.preparation import Preparation
from compbench.errors import CompbenchError
from compbench.methods.context import current
from compbench.methods.distances import MOST_DOCUMENTS, Matrix
from compbench.methods.distances.compression import (
    FEWEST_TO_CENTRE,
    CbcDistance,
    CompressionDistance,
    NcdDistance,
    RelativeDistance,
)
from compbench.methods.distances.delta import DeltaDistance
from compbench.methods.distances.maps import links
from compbench.methods.distances.samples import Sampling
from compbench.methods.distances.sweep import CompressorSweep, DeltaSweep, Setting, sweeps
from compbench.methods.distances.trees import LINKAGES, forks_of, leaf_order, linkage_of, majority_consensus
from compbench.plugin import Compressor
from compbench.plugin.registry import COMPRESSORS, Registry
from compbench.plugin.specs import MAX_SWEEP, look_up, parse_specs
from compbench.results.distances import DistancesResult, edges_of
from compbench.results.newick import dendrogram, tip_labels

Measure = CompressionDistance | DeltaDistance

_MEASURES: dict[str, type[Measure]] = {
    each.name: each for each in (RelativeDistance, NcdDistance, CbcDistance, DeltaDistance)
}
_DRAWS = 20
#: Centring leaves nothing of fewer documents' distances.
_FEWEST_RELATIVE = 4


@command(DistancesSettings)
def distances(asked: DistancesSettings) -> Report[DistancesResult]:
    """Show how documents group: their distances, a tree or a consensus of trees, a map and a network."""
    registry, folder = Registry(asked.plugin), DistancesResult.folder(asked.out)
    look_up(asked.linkage, dict.fromkeys(LINKAGES), "linkage")
    # The default measure waits for the corpus, but a mistake in the options need not.
    settings = _settings(asked, asked.measure or "relative", registry)
    first, sampling = _size(asked, "size"), _sampling(asked, len(settings))
    texts = read_collection(asked.corpus, reading_of(asked, asked.units))
    notes = told(asked, texts.description, *texts.notes)
    if not 2 <= len(texts.documents) <= MOST_DOCUMENTS:
        raise CompbenchError(
            f"Distances need from 2 to {MOST_DOCUMENTS:,} documents, not {len(texts.documents):,}."
        )
    with working(asked, registry) as context:
        # Each document is a candidate of its own.
        candidates = [replace(document, author=document.id) for document in texts.documents]
        corpus, prepared = Preparation(asked.units, asked.language, True).corpus(candidates, context.engine)
        notes += told(asked, *prepared)
        corpus = replace(corpus, symbols=[text[:first] for text in corpus.symbols])
        names = [document.id for document in corpus.documents]
        if not asked.measure and len(names) < FEWEST_TO_CENTRE:
            settings = _settings(asked, "ncd", registry)
        if len(names) < _FEWEST_RELATIVE and any(isinstance(each, RelativeDistance) for each, _ in settings):
            raise CompbenchError(f"relative needs {_FEWEST_RELATIVE} documents or more. Use --measure ncd.")
        parts = sweeps(settings, corpus, sampling, fitted=asked.size is None and asked.sample is None)
        warnings = [warning for part in parts for warning in part.warnings]
        told(asked, *(f"Warning: {warning}" for warning in warnings))

        # Documents come in their authors' order, which must break no tie.
        precedence = np.argsort([document.digest for document in corpus.documents], kind="stable")
        mean, linkages = np.zeros((len(names), len(names))), []
        weights: Counter[tuple[int, int]] = Counter()
        for matrix in _matrices(parts, asked.on_progress):
            mean += matrix
            linkages.append(linkage_of(matrix, asked.linkage, precedence).tolist())
            weights += links(matrix, precedence)
    mean /= len(linkages)
    late = [warning for part in parts for warning in part.warnings if warning not in warnings]
    told(asked, *(f"Warning: {warning}" for warning in late))

    linkage = linkage_of(mean, asked.linkage, precedence).tolist() if asked.consensus else linkages[0]
    trees, tips = list(map(forks_of, linkages)) if asked.consensus else [], tip_labels(names)
    authors = {document.id: document.author for document in texts.documents}
    versions = {compressor.name: compressor.version() for _, compressor in settings if compressor}
    result = DistancesResult(
        names,
        mean,
        edges_of(weights),
        [dendrogram(tips, tree) for tree in trees],
        **about(_resolved(asked, settings, first, sampling), texts.summary, versions),
        notes=notes,
        warnings=list(dict.fromkeys([*warnings, *late])),
        methods=[{"setting": each, "sample": part.sample} for part in parts for each in part.settings],
        authors=[authors[name] for name in names],
        label_name=texts.label_name,
        linkage=linkage,
        consensus=majority_consensus(trees, leaf_order(forks_of(linkage))) if trees else [],
    )
    return finish(result, folder, asked.say)


def _settings(asked: DistancesSettings, wanted: Names, registry: Registry) -> list[Setting]:
    """Each measure with each of its compressors."""
    made = (look_up(spec.name, _MEASURES, "measure")(**spec.options) for spec in parse_specs(wanted or ""))
    measures = {measure.spec: measure for measure in made}.values()
    if not measures:
        raise CompbenchError(f"Name a measure: {', '.join(_MEASURES)}.")
    if asked.compressor is not None and all(isinstance(measure, DeltaDistance) for measure in measures):
        raise CompbenchError("Delta counts words and uses no compressor. Leave out --compressor.")
    if isinstance(asked.compressor, str) and asked.compressor.partition(":")[0] == "delta":
        raise CompbenchError(f"Delta is no compressor. Give it as --measure {asked.compressor}.")
    chosen: dict[str, list[Compressor]] = {}
    settings: list[Setting] = []
    for measure in measures:
        if isinstance(measure, DeltaDistance):
            settings.append((measure, None))
            continue
        given = asked.compressor or registry.given()
        if (key := "" if given else measure.compressor) not in chosen:
            choices = registry.select(given or key, COMPRESSORS)
            chosen[key] = [choice.require() for choice in choices if choice.plugin or choice.by_name]
        if not chosen[key]:
            raise CompbenchError(f"{asked.compressor!r} names no compressor that is available.")
        settings += [(measure, compressor) for compressor in chosen[key]]
    if len(settings) > 1 and not asked.consensus:
        noun = "measure" if len(measures) > 1 else "compressor"
        raise CompbenchError(f"Name one {noun} here, or add --consensus to combine these {len(settings)}.")
    return settings


def _sampling(asked: DistancesSettings, settings: int) -> Sampling:
    if asked.draws and not asked.consensus:
        raise CompbenchError("--draws counts the samples of a consensus. Add --consensus.")
    draws = size_of(asked, "draws") if asked.draws else _DRAWS if asked.consensus and settings == 1 else 0
    sampling = Sampling(_size(asked, "sample") or math.inf, draws, asked.seed)
    if (trees := settings * sampling.rounds) > MAX_SWEEP:
        raise CompbenchError(f"That is a consensus of {trees:,} trees, and the limit is {MAX_SWEEP:,}.")
    return sampling


def _size(asked: DistancesSettings, name: str) -> int | None:
    return None if getattr(asked, name) in (None, "all") else size_of(asked, name)


def _resolved(
    asked: DistancesSettings, settings: Sequence[Setting], first: int | None, sampling: Sampling
) -> DistancesSettings:
    """The options with the defaults that were taken, for run.json."""
    measures = ",".join(dict.fromkeys(measure.spec for measure, _ in settings))
    compressors = asked.compressor and ",".join(dict.fromkeys(each.spec for _, each in settings if each))
    return replace(
        asked,
        measure=measures,
        compressor=compressors,
        size=first or asked.size,
        draws=sampling.draws or None,
    )


def _matrices(
    parts: Sequence[CompressorSweep | DeltaSweep], on_progress: OnProgress | None
) -> Iterator[Matrix]:
    estimates = [part.estimate() if on_progress else (0, 1) for part in parts]
    progress = Progress(
        sum(work for work, _ in estimates), sum(work / workers for work, workers in estimates), on_progress
    )
    current().engine.on_progress = progress.advance
    for part, (work, _) in zip(parts, estimates, strict=True):
        progress.begin(part.name, work)
        for matrix in part.matrices():
            yield matrix
            # The engine reports a compressor's work as it goes.
            if isinstance(part, DeltaSweep):
                progress.advance(work / len(part.settings) / part.sampling.rounds)
