"""`compbench distances`: the distance between every two documents, which need no labels."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from compbench.api.progress import OnProgress, Progress
from compbench.api.report import Say
from compbench.api.result import Report, frame
from compbench.api.saving import finish
from compbench.attribution.baselines import BASELINES, Baseline
from compbench.attribution.material import Preparation
from compbench.attribution.trials import Span
from compbench.corpus import Reading, read_texts
from compbench.diagnostics.distances import (
    FORMULAS,
    MOST_DOCUMENTS,
    average_linkage,
    compression_distances,
    delta_distances,
)
from compbench.diagnostics.window import measure_window
from compbench.engine import Engine
from compbench.engine.pairs import Pairs
from compbench.errors import CompbenchError
from compbench.plugin.interface import Compressor, Data
from compbench.plugin.options import parse_count
from compbench.plugin.registry import PluginFiles, Registry, Wanted
from compbench.plugin.specs import look_up, parse_specs
from compbench.reports.distances import MATRIX, TREE, distances_page, newick
from compbench.reports.terminal import rich_table
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import matrix_csv, read_matrix
from compbench.units import check_units

if TYPE_CHECKING:
    import pandas as pd

#: Beyond this ratio of lengths, a compression distance tells of length as much as of style.
_UNEVEN = 4
_PRINTED_ROWS = 40


@dataclass(frozen=True, eq=False, repr=False)
class DistancesResult(Report):
    newick: str

    @cached_property
    def matrix(self) -> pd.DataFrame:
        rows, columns, values = read_matrix(self.path / MATRIX)
        return frame(values, index=rows, columns=columns).rename_axis("document")


def distances(
    corpus: Any,
    *,
    compressor: Wanted | None = None,
    measure: str = "ncd",
    size: int | str | None = None,
    units: str = "letters",
    language: str | None = None,
    include: Sequence[str] = (),
    encoding: str | None = None,
    labels: str | os.PathLike[str] | None = None,
    author_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    plugin: PluginFiles = None,
    jobs: int | None = None,
    scheduler: Any = None,
    no_cache: bool = False,
    timeout: float = 60.0,
    out: str | os.PathLike[str] | None = None,
    say: Say = lambda item: None,
    on_progress: OnProgress | None = None,
) -> DistancesResult:
    """The matrix of `ncd`, `cbc` or `delta[:option=value...]`, and its tree.

    `compressor` defaults to the plugin file's, or else to ppmd. `size` keeps the start of each document.
    """
    reading = Reading(
        include, encoding, labels, author_column, text_column, title_column, check_units(units) == "bytes"
    )
    method = _method(compressor, measure, Registry(plugin))
    longest = None if size is None else parse_count(str(size))
    if longest is not None and longest < 1:
        raise CompbenchError(f"--size must be 1 or more, not {size}.")
    folder = ResultFolder(out, "distances")
    texts = read_texts(corpus, reading)
    for sentence in (texts.description, *texts.notes):
        say(sentence)
    if not 2 <= len(texts.documents) <= MOST_DOCUMENTS:
        raise CompbenchError(
            f"Distances need from 2 to {MOST_DOCUMENTS:,} documents, not {len(texts.documents):,}."
        )
    # Each document is a candidate of its own.
    candidates = [replace(document, author=document.id) for document in texts.documents]
    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        material, notes = Preparation(units, language, keep_duplicates=True).material(candidates, [], engine)
        symbols = [text[:longest] for text in material.symbols]
        warnings = [] if isinstance(method, Baseline) else list(_warnings(engine, method, symbols))
        for sentence in (*notes, *(f"Warning: {warning}" for warning in warnings)):
            say(sentence)
        if isinstance(method, Baseline):
            matrix = delta_distances(engine, method, symbols)
        else:
            data = material.data((Span(i, 0, len(text)) for i, text in enumerate(symbols)), method.wants_text)
            _track(engine, method, data, on_progress)
            matrix = compression_distances(engine, method, data, measure)
    names = [document.id for document in material.documents]
    authors = {document.id: document.author for document in texts.documents}
    linkage = average_linkage(matrix)
    tree = newick(names, linkage)
    folder.write(MATRIX, matrix_csv("document", names, names, matrix))
    folder.write(TREE, tree)
    record = {
        "settings": {
            "method": method.spec,
            "measure": measure.partition(":")[0],
            "units": units,
            "size": longest,
        },
        "versions": {} if isinstance(method, Baseline) else {method.name: method.version()},
        "authors": [authors[name] for name in names],
        "linkage": linkage.tolist(),
        "notes": [*texts.notes, *notes],
        "warnings": warnings,
    }
    page = finish(folder, texts, record, distances_page)
    tables = [rich_table(table) for table in page.opening_tables if len(table.rows) <= _PRINTED_ROWS]
    for item in (*tables, "", page.answer, folder.summary()):
        say(item)
    return DistancesResult(page, folder.path, tree)


def _method(compressor: Wanted | None, measure: str, registry: Registry) -> Compressor | Baseline:
    specs = parse_specs(measure)
    if len(specs) != 1:
        raise CompbenchError(f"Name one measure here; {measure!r} names {len(specs)}.")
    if look_up(specs[0].name, {**FORMULAS, "delta": None}, "measure") is None:
        if compressor is not None:
            raise CompbenchError("Delta counts words and uses no compressor. Leave out --compressor.")
        return BASELINES["delta"](**specs[0].options)
    if measure not in FORMULAS:
        raise CompbenchError(f"{specs[0].name} takes no options.")
    if isinstance(compressor, str) and compressor.partition(":")[0] == "delta":
        raise CompbenchError(f"Delta is no compressor. Give it as --measure {compressor}.")
    return registry.one(compressor or ",".join(registry.given) or "ppmd")


def _track(engine: Engine, compressor: Compressor, data: list[Data], on_progress: OnProgress | None) -> None:
    each = np.arange(len(data))
    work, workers = engine.estimate(compressor, Pairs([(text,) for text in data], data, each, each[:, None]))
    progress = Progress(work, work / workers, on_progress)
    progress.begin(compressor.name, work)
    engine.on_progress = progress.advance


def _warnings(engine: Engine, compressor: Compressor, symbols: list[str]) -> Iterator[str]:
    shortest, longest = min(map(len, symbols)), max(map(len, symbols))
    window = compressor.window or measure_window(engine, compressor, longest)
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
