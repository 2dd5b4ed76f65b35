"""A run as files: saved after each row, and read back whole."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from compbench.attribution.breakdowns import by_author
from compbench.attribution.results import Design, Probe, Row, Run
from compbench.attribution.tables import Condition, Entry, RankTable, signature, tabulate
from compbench.errors import CompbenchError
from compbench.storage.folder import RECORD, ResultFolder, read_record
from compbench.storage.tables import csv_lines, matrix_csv, read_matrix, read_table, table_csv

_DESIGN_KEY = ("units", "probe_size", "reference_size", "seed")
PROBE_COLUMNS = ("probe", "document", "author", "offset", "length", *_DESIGN_KEY, "key")
_ROW_FIELDS = [field.name for field in fields(Row) if field.name not in ("design", "scores")]


def save_run(run: Run, folder: ResultFolder, finished: bool) -> None:
    """Bring the folder up to date. Each score matrix is written once, and run.json last."""
    tables = tabulate(run)
    designs = _designs(run)
    saved = {_key(row.design) for row in run.rows if _scores_name([row]) in folder.written}
    if "probes.csv" not in folder.written or designs.keys() - saved:
        folder.write("probes.csv", csv_lines([PROBE_COLUMNS, *probe_lines(run)]))
    for row in run.rows:
        if row.status == "ok" and (name := _scores_name([row])) not in folder.written:
            folder.write(name, _scores_csv([row]))
    if finished:
        for entry in (entry for table in tables for entry, _ in table.scored if len(entry.rows) > 1):
            folder.write(_scores_name(entry.rows), _scores_csv(entry.rows))
        if authors := author_records(tables):
            folder.write("authors.csv", table_csv(authors))
    folder.write("ranks.csv", table_csv(rank_records(tables, finished)))
    numbers = {key: number for number, key in enumerate(designs)}
    record = {
        "settings": run.settings,
        "corpus": run.corpus,
        "versions": run.versions,
        "baseline": run.baseline,
        "notes": run.notes,
        "signatures": [signature(run, table) for table in tables],
        "rows": [_row_record(row, numbers[_key(row.design)]) for row in run.rows],
        "designs": [_design_record(design) for design in designs.values()],
    }
    folder.record(record, finished)


def load_run(path: str | os.PathLike[str]) -> Run:
    folder, record = Path(path), read_record(path)
    if record["kind"] != "run":
        raise CompbenchError(f"{folder} holds the results of `{record['kind']}`, not of `run`.")
    if not record["finished"] and not record.get("rows"):
        raise CompbenchError(f"The run in {folder} stopped before its first row. Repeat its command.")
    try:
        probes = _read_probes(folder / "probes.csv")
        designs = [_read_design(saved, probes) for saved in record["designs"]]
        rows = [_read_row(folder, saved, designs[saved["design"]]) for saved in record["rows"]]
        about = {
            key: record[key] for key in ("settings", "corpus", "versions", "baseline", "notes", "finished")
        }
        return Run(**about, rows=rows)
    except CompbenchError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise CompbenchError(f"{RECORD} or probes.csv in {folder} is damaged ({error!r}).") from error


def rank_records(tables: Sequence[RankTable], finished: bool = True) -> list[dict[str, Any]]:
    """The rows of ranks.csv."""
    return [_rank_record(table, entry, finished) for table in tables for entry in table.entries]


def author_records(tables: Sequence[RankTable]) -> list[dict[str, Any]]:
    """The rows of authors.csv."""
    return [
        {"method": entry.row.method, "measure": entry.row.measure, **table.condition._asdict(), **vars(line)}
        for table in tables
        for entry, summary in table.scored
        for line in by_author(summary)
    ]


def probe_lines(run: Run) -> Iterator[tuple[object, ...]]:
    """The rows of probes.csv."""
    for key, design in _designs(run).items():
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
        "scores": _scores_name(entry.rows) if has_matrix else None,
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
        "verdict": "baseline" if entry is table.baseline else comparison and comparison.verdict,
        "seen": entry.mean("seen"),
        "cpu_seconds": entry.total("cpu_seconds"),
        "bits_per_symbol": entry.mean("bits_per_symbol"),
        "stand_in": row.stand_in,
        "spec": row.spec,
        "version": row.version,
        "reason": row.reason,
    }


def _key(design: Design) -> tuple[object, ...]:
    return tuple(getattr(design, name) for name in _DESIGN_KEY)


def _designs(run: Run) -> dict[tuple[object, ...], Design]:
    return {_key(row.design): row.design for row in run.rows}


def _scores_name(rows: Sequence[Row]) -> str:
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


def _scores_csv(rows: Sequence[Row]) -> Iterator[bytes]:
    """The rows' matrices, one under another. A candidate that one seed lacks is NaN there."""
    candidates = list(dict.fromkeys(name for row in rows for name in row.design.candidates))
    columns = {name: number for number, name in enumerate(candidates)}
    for number, row in enumerate(rows):
        scores = np.full((len(row.design.probes), len(candidates)), np.nan)
        scores[:, [columns[name] for name in row.design.candidates]] = row.scores
        lines = matrix_csv("probe", [probe.id for probe in row.design.probes], candidates, scores)
        yield from islice(lines, bool(number), None)


def _row_record(row: Row, design: int) -> dict[str, Any]:
    scores = _scores_name([row]) if row.status == "ok" else None
    return {**{name: getattr(row, name) for name in _ROW_FIELDS}, "design": design, "scores": scores}


def _design_record(design: Design) -> dict[str, Any]:
    return {
        **dict(zip(_DESIGN_KEY, _key(design), strict=True)),
        "probes": len(design.probes),
        # As text, since JSON would give each of many thousand sizes a line.
        "document_sizes": {
            name: " ".join(map(str, sizes))
            for name, sizes in zip(design.candidates, design.document_sizes, strict=True)
        },
    }


def _read_probes(path: Path) -> dict[tuple[str, ...], list[Probe]]:
    probes: dict[tuple[str, ...], list[Probe]] = {}
    for line in read_table(path):
        numbers = int(line["offset"]), int(line["length"]), int(line["key"], 16)
        probe = Probe(line["probe"], line["document"], line["author"], *numbers)
        probes.setdefault(tuple(line[name] for name in _DESIGN_KEY), []).append(probe)
    return probes


def _read_design(saved: dict[str, Any], probes: dict[tuple[str, ...], list[Probe]]) -> Design:
    own = probes.get(tuple("" if saved[name] is None else str(saved[name]) for name in _DESIGN_KEY), [])
    if len(own) != saved["probes"]:
        raise ValueError(f"{len(own)} probes are listed, of {saved['probes']}")
    if strangers := {probe.author for probe in own} - saved["document_sizes"].keys():
        raise ValueError(f"{min(strangers)} is not a candidate")
    return Design(
        **{name: saved[name] for name in _DESIGN_KEY},
        candidates=tuple(saved["document_sizes"]),
        probes=tuple(own),
        document_sizes=tuple(tuple(map(int, sizes.split())) for sizes in saved["document_sizes"].values()),
    )


def _read_row(folder: Path, saved: dict[str, Any], design: Design) -> Row:
    scores = None
    if saved["status"] == "ok":
        file = folder / saved["scores"]
        probes, candidates, scores = read_matrix(file)
        if probes != [probe.id for probe in design.probes] or tuple(candidates) != design.candidates:
            raise CompbenchError(f"{file} is damaged: its probes or candidates are not those of the run.")
    return Row(design=design, scores=scores, **{name: saved[name] for name in _ROW_FIELDS})
