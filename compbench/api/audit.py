"""`compbench audit`: measure each compressor."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from compbench.api.report import Say
from compbench.api.result import Report, frame
from compbench.api.saving import finish
from compbench.corpus import Reading, read_texts
from compbench.corpus.demo import demo_corpus
from compbench.diagnostics.audit import Audit, audit_compressor, samples_of
from compbench.diagnostics.window import NEAREST, REACH
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.options import parse_count
from compbench.plugin.registry import PluginFiles, Registry, Wanted
from compbench.reports.audit import audit_line, audit_page
from compbench.reports.terminal import rich_table
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv
from compbench.units import check_units

if TYPE_CHECKING:
    import pandas as pd

FARTHEST_REACH = 2**28


@dataclass(frozen=True, eq=False, repr=False)
class AuditResult(Report):
    audits: list[Audit]
    #: Whether a compressor failed, or one that was asked for by name is unavailable.
    failed: bool

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns of audit.csv."""
        return frame(self.audits)


def audit(
    corpus: Any = None,
    *,
    compressors: Wanted | Iterable[Wanted] | None = None,
    reach: int | str = REACH,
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
) -> AuditResult:
    """Each compressor's window, header, self-distance, asymmetry, monotonicity, ratio, speed and round trip.

    `compressors` defaults to those of the plugin files, or else to all. Windows are sought up to `reach`.
    """
    reading = Reading(
        include, encoding, labels, author_column, text_column, title_column, check_units(units) == "bytes"
    )
    reach = parse_count(str(reach))
    if not NEAREST < reach <= FARTHEST_REACH:
        raise CompbenchError(
            f"--reach must be above {NEAREST} and at most {FARTHEST_REACH:,}, not {reach:,}."
        )
    registry = Registry(plugin)
    if not (choices := registry.select(compressors or registry.given or "all")):
        raise CompbenchError("Name at least one compressor to audit.")
    folder = ResultFolder(out, "audit")
    texts = demo_corpus() if corpus is None else read_texts(corpus, reading)
    for sentence in (texts.description, *texts.notes):
        say(sentence)
    audits = []
    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        samples = samples_of(texts, units, language, engine)
        for choice in choices:
            audits.append(audit_compressor(choice, samples, reach, engine))
            folder.write("audit.csv", table_csv(map(vars, audits)))
            say(audit_line(audits[-1], reach))
    record = {
        "settings": {"compressors": [choice.label for choice in choices], "units": units, "reach": reach},
        "versions": {row.method: row.version for row in audits},
        "samples": [len(symbols) for symbols in samples.symbols],
    }
    page = finish(folder, texts, record, audit_page)
    for item in (
        "",
        *map(rich_table, page.opening_tables),
        "",
        page.answer,
        *page.warnings,
        folder.summary(),
    ):
        say(item)
    wanted = (
        choice.by_name or row.status == "failed"
        for choice, row in zip(choices, audits, strict=True)
        if row.status != "ok"
    )
    return AuditResult(page, folder.path, audits, failed=any(wanted))
