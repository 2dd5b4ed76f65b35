"""Figures and names as every report words them."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from compbench.attribution.results import Row, Run
from compbench.attribution.tables import Condition, Entry, RankTable, signature
from compbench.stats.inference import Estimate, can_differ

RANK_NAMES = ("0", "1", "2", "3", "4", "5+")
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text).replace("\n", " ")


def command_line(command: str, settings: Mapping[str, Any], arguments: Sequence[str]) -> str:
    """What saved settings amount to. An argument that came as a Python object shows as its name."""
    words = ["compbench", command, *(str(settings[name] or name.upper()) for name in arguments)]
    for name, value in settings.items():
        option = "--" + name.replace("_", "-")
        values = [
            str(one) for one in (value if isinstance(value, list | tuple) else [value]) if one is not None
        ]
        if value is True:
            words.append(option)
        elif name in ("plugin", "include"):
            words += [word for one in values for word in (option, one)]
        elif values and value is not False and name not in arguments:
            words += [option, ",".join(values)]
    return printable(shlex.join(words))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def percent_range(estimate: Estimate) -> str:
    return f"{estimate.low * 100:.0f}–{estimate.high * 100:.0f}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}" if difference else "0.0"


def p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 100:
        return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f}s"
    return f"{seconds / 60:.0f}m" if seconds < 6000 else f"{seconds / 3600:.1f}h"


def share_seen(seen: float | None) -> str:
    """Empty for a method that saw everything, and never rounded to all or nothing."""
    if seen is None or seen > 1 - 1e-9:
        return ""
    return "<1%" if seen < 0.01 else f"{min(seen, 0.99):.0%}"


def method_name(run: Run, row: Row) -> str:
    """The method, its measure if the run has other measures than the usual one, and a star for a stand-in."""
    plain = row.measure in ("conditional", "") or (
        row.baseline and all(other.measure == row.measure for other in run.rows if other.method == row.method)
    )
    return row.method + ("*" if row.stand_in else "") + ("" if plain else f" {row.measure}")


def condition_name(condition: Condition) -> str:
    probes = f"probes of {condition.probe_size:,}" if condition.probe_size else "whole texts"
    references = f", references up to {condition.reference_size:,}" if condition.reference_size else ""
    return f"{condition.units}, {probes}{references}"


def table_title(run: Run, table: RankTable) -> str:
    title = f"{run.corpus.get('name')}: {condition_name(table.condition)}"
    if not table.scored:
        return title
    summary = table.scored[0][1]
    seeds = f" over {len(table.seeds)} seeds" if len(table.seeds) > 1 else ""
    return f"{title} ({counted(summary.n, 'probe')}{seeds}, {counted(len(summary.candidates), 'candidate')})"


def table_notes(run: Run, table: RankTable) -> list[str]:
    """What stands under a rank table in every format."""
    rows = [entry.row for entry in table.entries]
    notes = list(_legend(table)) if table.scored else []
    if stand_ins := dict.fromkeys(_stand_in(row) for row in rows if row.stand_in):
        notes.append(f"* A stand-in for a program that cannot be had: {', '.join(stand_ins)}.")
    absent = (
        f"{row.method}{'*' * row.stand_in} {row.status}: {row.reason}" for row in rows if row.status != "ok"
    )
    return [*notes, *dict.fromkeys(absent), f"Signature: {signature(run, table)}"]


def verdict_text(table: RankTable, entry: Entry) -> str:
    if entry is table.baseline:
        return "baseline"
    return entry.comparison.verdict if entry.comparison else ""


def _legend(table: RankTable) -> Iterator[str]:
    summary = table.scored[0][1]
    clusters = counted(summary.clusters.count, summary.clusters.kind)
    yield "0 to 5+: probes by the true author's rank, where 0 is right. M: the mean rank."
    yield f"Accuracy by chance is {summary.chance:.1%}. The 95% intervals resample {clusters}."
    if table.baseline and (tests := sum(bool(entry.comparison) for entry in table.entries)):
        yield f"Δ: points over {table.baseline.row.method}. Verdict: a paired test, Holm-corrected."
        if not can_differ(summary.clusters, tests):
            yield f"With only {clusters}, the test cannot show a difference, however large."


def _stand_in(row: Row) -> str:
    return f"{row.spec.partition(':')[0]} for {row.method}" if row.spec else row.method
