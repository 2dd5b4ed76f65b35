"""Figures and names as every report words them."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from compbench.evaluation.breakdowns import length_pull
from compbench.evaluation.rows import Row
from compbench.evaluation.tables import Condition, RankTable
from compbench.flags import flag_of
from compbench.results.run import RunResult
from compbench.stats.inference import Estimate, can_differ
from compbench.storage.text import duration, printable

RANK_NAMES = ("0", "1", "2", "3", "4", "5+")


def command_line(command: str, settings: Mapping[str, Any], arguments: Sequence[str]) -> str:
    """What saved settings amount to. An argument that came as a Python object shows as its name."""
    given = (settings[name] if isinstance(settings[name], list) else [settings[name]] for name in arguments)
    words = [
        "compbench",
        command,
        *(str(one or name.upper()) for name, own in zip(arguments, given, strict=True) for one in own),
    ]
    return printable(
        shlex.join(words + flags({name: settings[name] for name in settings if name not in arguments}))
    )


def flags(settings: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in settings.items():
        values = [
            str(one) for one in (value if isinstance(value, list | tuple) else [value]) if one is not None
        ]
        if value is True:
            words.append(flag_of(name))
        elif name in ("plugin", "include"):
            words += [word for one in values for word in (flag_of(name), one)]
        elif values and value is not False:
            words += [flag_of(name), ",".join(values)]
    return words


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("s") else "s")


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def percent_range(estimate: Estimate) -> str:
    return f"{estimate.low * 100:.0f}–{estimate.high * 100:.0f}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}" if difference else "0.0"


def p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def share_seen(seen: float | None) -> str:
    """Empty for a method that saw everything, and never rounded to all or nothing."""
    if seen is None or seen > 1 - 1e-9:
        return ""
    return "<1%" if seen < 0.01 else f"{min(seen, 0.99):.0%}"


def method_name(run: RunResult, row: Row) -> str:
    """The method, its measure unless that is the leading or its only one, and a star for a stand-in."""
    measure = "plain" if row.measure == "conditional" else row.measure
    bare = row.measure in (run.leading, "score")
    return row.method + ("*" if row.stand_in else "") + ("" if bare else f" {measure}")


def condition_name(condition: Condition) -> str:
    probes = f"probes of {condition.probe_size:,}" if condition.probe_size else "whole texts"
    references = f", references up to {condition.reference_size:,}" if condition.reference_size else ""
    return f"{condition.units}, {probes}{references}"


def table_title(run: RunResult, table: RankTable) -> str:
    title = f"{run.corpus.get('name')}: {condition_name(table.condition)}"
    if run.leading != "conditional":
        title += ", plain C(A|B)" if table.leading == "conditional" else f", {table.leading}"
    if not table.scored:
        return title
    summary = table.scored[0][1]
    seeds = f" over {len(table.seeds)} seeds" if len(table.seeds) > 1 else ""
    return f"{title} ({counted(summary.n, 'probe')}{seeds}, {counted(len(summary.candidates), 'candidate')})"


def table_notes(run: RunResult, table: RankTable) -> list[str]:
    """What stands under a rank table in every format."""
    rows = [entry.row for entry in table.entries]
    notes = list(_legend(run, table)) if table.scored else []
    if stand_ins := dict.fromkeys(_stand_in(row) for row in rows if row.stand_in):
        notes.append(f"* A stand-in for a program that cannot be had: {', '.join(stand_ins)}.")
    absent = (
        f"{row.method}{'*' * row.stand_in} {row.status}: {row.reason}"
        for row in rows
        if row.status in ("failed", "unavailable")
    )
    if skipped := {
        row.method: row for row in sorted(rows, key=lambda row: row.estimate or 0) if row.status == "skipped"
    }:
        times = ", ".join(f"{name} ({duration(row.estimate)})" for name, row in skipped.items())
        notes.append(f"Skipped for time: {times}. {next(iter(skipped.values())).reason.partition('. ')[2]}")
    return [*notes, *dict.fromkeys(absent), f"Signature: {run.signature(table)}"]


def length_sentence(table: RankTable) -> str:
    """What uneven references do to plain C(A|B). Empty where they are even."""
    if not (pull := length_pull(table)):
        return ""
    whose = f"the longest reference, {pull.candidates[0]}'s, which is"
    if len(pull.candidates) > 1:
        whose = f"the {len(pull.candidates)} longest references, which are"
    spread = f"References run from {pull.shortest:,} to {pull.longest:,} symbols"
    share = f"{pull.method} gives {pull.got:.0%} of the probes to {whose} right for {pull.wrote:.0%}"
    if table.plain:
        return f"{spread}, so the figures are calibrated for that. By plain C(A|B), {share}."
    return (
        f"{spread}, so length may decide this ranking: {share}. "
        "--reference-size evens them, and --measures calibrated corrects for it."
    )


def _legend(run: RunResult, table: RankTable) -> Iterator[str]:
    summary = table.scored[0][1]
    clusters = counted(summary.clusters.count, summary.clusters.kind.replace("author", run.label))
    yield f"0 to 5+: probes by the true {run.label}'s rank, where 0 is right. M: the mean rank."
    yield f"Accuracy by chance is {summary.chance:.1%}. The 95% intervals resample {clusters}."
    if table.plain:
        yield f"Plain: the accuracy of C(A|B) as it is. {length_sentence(table)}".strip()
    if table.baseline and (tests := sum(bool(entry.comparison) for entry in table.entries)):
        yield f"Δ: points over {table.baseline.row.method}. Verdict: a paired test, Holm-corrected."
        if not can_differ(summary.clusters, tests):
            yield f"With only {clusters}, the test cannot show a difference, however large."


def _stand_in(row: Row) -> str:
    return f"{row.spec.partition(':')[0]} for {row.method}" if row.spec else row.method
