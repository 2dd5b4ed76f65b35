"""The lines of a run's CSV files and of its record, and the way back from them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from compbench.errors import CompbenchError
from compbench.evaluation.breakdowns import by_author
from compbench.evaluation.rows import OPEN_SET_COLUMNS, Design, Probe, Row
from compbench.evaluation.tables import Condition, Entry, RankTable
from compbench.storage.tables import matrix_csv, read_matrix, read_table

if TYPE_CHECKING:
    pass

_DESIGN_KEY = ("units", "probe_size", "reference_size", "seed")
PROBE_COLUMNS = ("probe", "document", "author", "offset", "length", *_DESIGN_KEY, "key")
_ROW_FIELDS = [field.name for field in fields(Row) if field.name not in ("design", "scores")]


def rank_records(tables: Sequence[RankTable], finished: bool = True) -> list[dict[str, Any]]:
    """The rows of ranks.csv."""
    parts = ((part, part is table) for table in tables for part in (table, table.plain) if part)
    return [
        _rank_record(part, entry, finished) | {"leads": leads}
        for part, leads in parts
        for entry in part.entries
    ]


def author_records(tables: Sequence[RankTable]) -> list[dict[str, Any]]:
    """The rows of authors.csv."""
    return [
        {"method": entry.row.method, "measure": entry.row.measure, **table.condition._asdict(), **vars(line)}
        for table in (part for table in tables for part in (table, table.plain) if part)
        for entry, summary in table.scored
        for line in by_author(summary)
    ]


def probe_lines(rows: Sequence[Row]) -> Iterator[tuple[object, ...]]:
    """The rows of probes.csv."""
    for key, design in designs_of(rows).items():
        for probe in design.probes:
            yield probe.id, probe.document, probe.author, probe.offset, probe.length, *key, hex(probe.key)


def _rank_record(table: RankTable, entry: Entry, finished: bool) -> dict[str, Any]:
    row, summary, comparison = entry.row, entry.summary, entry.comparison
    # Until the run ends, there is no pooled matrix to point at.
    has_matrix = summary and (finished or len(entry.rows) == 1)
    return {
        "method": row.method,
        "units": table.condition.units,
        "measure": row.measure,
        "status": row.status,
        "n": summary and summary.n,
        **{
            name: summary and summary.counts[rank]
            for rank, name in enumerate(("r0", "r1", "r2", "r3", "r4", "r5plus"))
        },
        "accuracy": summary and summary.accuracy.value,
        "mean_rank": summary and summary.mean_rank.value,
        "accuracy_low": summary and summary.accuracy.low,
        "accuracy_high": summary and summary.accuracy.high,
        "p_value": comparison and comparison.p_value,
        "seconds": entry.total("seconds"),
        "scores": scores_name(entry.rows) if has_matrix else None,
        "probe_size": table.condition.probe_size,
        "reference_size": table.condition.reference_size,
        "repeats": len(entry.rows),
        "mean_rank_low": summary and summary.mean_rank.low,
        "mean_rank_high": summary and summary.mean_rank.high,
        "macro_f1": summary and summary.macro_f1,
        "top3": summary and summary.top(3),
        "top5": summary and summary.top(5),
        "mean_reciprocal_rank": summary and summary.reciprocal_rank,
        "chance": summary and summary.chance,
        "ties": summary and summary.ties,
        "difference": comparison and comparison.difference,
        "p_uncorrected": comparison and comparison.p_uncorrected,
        "verdict": table.verdict(entry) or None,
        "seen": entry.mean("seen"),
        "cpu_seconds": entry.total("cpu_seconds"),
        "bits_per_symbol": entry.mean("bits_per_symbol"),
        "stand_in": row.stand_in,
        "spec": row.spec,
        "version": row.version,
        "reason": row.reason,
        "estimated_seconds": row.estimate,
        **{name: row.open_set and row.open_set[name] for name in OPEN_SET_COLUMNS},
    }


def design_key(design: Design) -> tuple[object, ...]:
    return tuple(getattr(design, name) for name in _DESIGN_KEY)


def designs_of(rows: Sequence[Row]) -> dict[tuple[object, ...], Design]:
    return {design_key(row.design): row.design for row in rows}


def scores_name(rows: Sequence[Row]) -> str:
    """A name that is safe on any file system and differs for each row, or for each pool of rows."""
    row = rows[0]
    units, probe_size, reference_size = Condition.of(row.design)
    sizes = [f"{name}{size}" for name, size in (("probe", probe_size), ("reference", reference_size)) if size]
    seed = f"seed{row.design.seed}" if len(rows) == 1 else "seeds"
    return f"scores/{'.'.join([*map(_slug, (row.method, units, row.measure)), *sizes, seed])}.csv"


def _slug(text: str) -> str:
    plain = re.sub("[^a-z0-9_]+", "-", text.lower()).strip("-")[:48]
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:8]
    return plain if plain == text else f"{plain}_{digest}"


def scores_csv(rows: Sequence[Row]) -> Iterator[bytes]:
    """The rows' matrices, one under another. A candidate that one seed lacks is NaN there."""
    candidates = list(dict.fromkeys(name for row in rows for name in row.design.candidates))
    columns = {name: number for number, name in enumerate(candidates)}
    for number, row in enumerate(rows):
        scores = np.full((len(row.design.probes), len(candidates)), np.nan)
        scores[:, [columns[name] for name in row.design.candidates]] = row.scores
        lines = matrix_csv("probe", [probe.id for probe in row.design.probes], candidates, scores)
        yield from islice(lines, bool(number), None)


def row_record(row: Row, design: int) -> dict[str, Any]:
    scores = scores_name([row]) if row.status == "ok" else None
    return {**{name: getattr(row, name) for name in _ROW_FIELDS}, "design": design, "scores": scores}


def design_record(design: Design) -> dict[str, Any]:
    return {
        **dict(zip(_DESIGN_KEY, design_key(design), strict=True)),
        "probes": len(design.probes),
        "reference_lengths": " ".join(f"{least}-{most}" for least, most in design.reference_lengths),
        # As text, since JSON would give each of many thousand sizes a line.
        "document_sizes": {
            name: " ".join(map(str, sizes))
            for name, sizes in zip(design.candidates, design.document_sizes, strict=True)
        },
    }


def read_probes(path: Path) -> dict[tuple[str, ...], list[Probe]]:
    probes: dict[tuple[str, ...], list[Probe]] = {}
    for line in read_table(path):
        numbers = int(line["offset"]), int(line["length"]), int(line["key"], 16)
        probe = Probe(line["probe"], line["document"], line["author"], *numbers)
        probes.setdefault(tuple(line[name] for name in _DESIGN_KEY), []).append(probe)
    return probes


def read_design(saved: dict[str, Any], probes: dict[tuple[str, ...], list[Probe]]) -> Design:
    own = probes.get(tuple("" if saved[name] is None else str(saved[name]) for name in _DESIGN_KEY), [])
    if len(own) != saved["probes"]:
        raise ValueError(f"probes.csv lists {len(own)} probes, of {saved['probes']}")
    if strangers := {probe.author for probe in own} - saved["document_sizes"].keys():
        raise ValueError(f"{min(strangers)} is not a candidate")
    ranges = (each.split("-") for each in saved.get("reference_lengths", "").split())
    return Design(
        **{name: saved[name] for name in _DESIGN_KEY},
        candidates=tuple(saved["document_sizes"]),
        probes=tuple(own),
        document_sizes=tuple(tuple(map(int, sizes.split())) for sizes in saved["document_sizes"].values()),
        reference_lengths=tuple((int(least), int(most)) for least, most in ranges),
    )


def read_row(folder: Path, saved: dict[str, Any], design: Design) -> Row:
    scores = None
    if saved["status"] == "ok":
        file = folder / saved["scores"]
        probes, candidates, scores = read_matrix(file)
        if probes != [probe.id for probe in design.probes] or tuple(candidates) != design.candidates:
            raise CompbenchError(f"{file} is damaged: its probes or candidates are not those of the run.")
    return Row(design=design, scores=scores, **{name: saved[name] for name in _ROW_FIELDS if name in saved})
