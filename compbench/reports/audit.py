"""The report of `audit`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from compbench.diagnostics.audit import PIECE, Audit
from compbench.reports.charts import Axis, Bars, Plot, Series
from compbench.reports.page import Block, Cell, Number, Page, Section, Table, number
from compbench.reports.wording import counted, listed, printable
from compbench.storage.folder import read_record
from compbench.storage.tables import read_table

_TEXTS = ("method", "status", "reason", "version")
_ROUND_TRIPS = {True: "yes", False: "NO", None: ""}
#: A measured window below this share of the declared one is worth a warning.
_FAR_SHORT = 0.5
_LEGEND = (
    "window: how many symbols back a repeat still helps. header: bytes for the empty input.",
    "self: NCD of a text with itself, ideally 0. asym.: the change in size when two texts swap places.",
    "mono.: how often a few more symbols leave the output no smaller. bits: per symbol.",
    "M/s: millions of symbols a second. trip: whether the texts decompress; empty if it cannot tell.",
)


def audit_line(audit: Audit, reach: int) -> str:
    """What to print as a compressor finishes."""
    if audit.status != "ok" or audit.window is None:
        return printable(f"{audit.method:<14} {audit.status}: {audit.reason}")
    window = _window(audit.window, reach).text
    return printable(f"{audit.method:<14} window {window:>7}, {audit.bits_per_symbol:.2f} bits a symbol")


def audit_page(folder: Path) -> Page:
    record = read_record(folder)
    settings, name, samples = record["settings"], record["corpus"]["name"], record["samples"]
    audits = [_audit(row) for row in read_table(folder / "audit.csv")]
    measured = [audit for audit in audits if audit.window is not None]
    table = Table(
        "Compressors",
        ["method", "window", "header", "self", "asym.", "mono.", "bits", "M/s", "trip"],
        [_cells(audit, settings["reach"]) for audit in measured],
        _LEGEND,
    )
    method = (
        f"Bits, speed and round trip are measured on {sum(samples):,} symbols ({settings['units']}) from "
        f"{counted(len(samples), 'document')} of {name}; self-distance, asymmetry and monotonicity on the first "
        f"{PIECE:,} of each. Windows are sought in invented text, up to {settings['reach']:,} symbols."
    )
    versions = Table("Versions", ["method", "version"], [(audit.method, audit.version) for audit in measured])
    return Page(
        f"Compressor audit on {name}",
        _answer(measured, settings["reach"]),
        [
            Section("Measurements", [table, *_charts(measured)] if measured else []),
            Section("Method", [method, versions]),
        ],
        list(_warnings(audits)),
    )


def _audit(row: Mapping[str, str]) -> Audit:
    values: dict[str, Any] = {name: row[name] for name in _TEXTS}
    values["round_trip"] = {"True": True, "False": False}.get(row["round_trip"])
    figures = (field.name for field in fields(Audit) if field.name not in values)
    return Audit(**values, **{name: float(row[name]) if row[name] else None for name in figures})


def _window(window: float, reach: int) -> Number:
    """Three digits, since the search stops at 1%."""
    length = min(window, reach)
    text = (
        f"{length / 1e6:.3g}M"
        if length >= 999_500
        else f"{length / 1e3:.3g}k"
        if length >= 1000
        else f"{length:.0f}"
    )
    return Number(length, f">{text}" if window == math.inf else text)


def _cells(audit: Audit, reach: int) -> list[Cell]:
    return [
        audit.method,
        _window(audit.window or 0, reach),
        number(audit.header, ".0f"),
        number(audit.self_distance, ".3f"),
        number(audit.asymmetry, ".2%"),
        number(audit.monotonicity, ".0%"),
        number(audit.bits_per_symbol),
        number((audit.symbols_per_second or 0) / 1e6),
        _ROUND_TRIPS[audit.round_trip],
    ]


def _charts(audits: Sequence[Audit]) -> Iterator[Block]:
    speeds = [audit.symbols_per_second or math.nan for audit in audits]
    bits = [audit.bits_per_symbol or 0.0 for audit in audits]
    points = Series("", speeds, bits, line=False, labels=[audit.method for audit in audits])
    yield Plot(
        "Compression against speed", Axis("symbols a second", log=True), Axis("bits per symbol"), [points]
    )
    if rows := sorted(
        (audit.self_distance, audit.method) for audit in audits if audit.self_distance is not None
    ):
        distances, names = zip(*rows, strict=True)
        yield Bars("Self-distance", Axis("NCD of a text with itself", 0), names, [("", distances)])


def _answer(audits: Sequence[Audit], reach: int) -> str:
    if not audits:
        return "No compressor could be measured."
    limited = sorted(
        (audit.window, audit.method) for audit in audits if audit.window and audit.window < math.inf
    )
    if limited:
        window, method = limited[0]
        answer = (
            f"{len(limited)} of {counted(len(audits), 'compressor')} cannot use a repeat {reach:,} symbols back; "
            f"the shortest window is {method}'s, about {_window(window, reach).text}."
        )
    else:
        answer = f"No compressor shows a window shorter than {reach:,} symbols."
    # A model that does not learn from the text itself has no ratio to speak of.
    if sizes := [(audit.bits_per_symbol, audit.method) for audit in audits if audit.bits_per_symbol]:
        answer += f" {min(sizes)[1]} compresses best, to {min(sizes)[0]:.2f} bits a symbol."
    return answer


def _warnings(audits: Sequence[Audit]) -> Iterator[str]:
    for audit in audits:
        if audit.status == "failed":
            yield f"{audit.method} failed: {audit.reason}"
        if audit.window and audit.window < _FAR_SHORT * (audit.declared_window or 0):
            declared = "no limit" if audit.declared_window == math.inf else f"{audit.declared_window:,.0f}"
            yield f"{audit.method} declares a window of {declared}, and a repeat helps only {audit.window:,.0f} back."
    if absent := [audit.method for audit in audits if audit.status == "unavailable"]:
        yield f"Unavailable here: {listed(absent)}. `compbench list` says how to install them."
