"""The report of `audit`."""

import math
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from compbench.diagnostics.audit import PIECE, Audit
from compbench.reports.charts import Axis, Bars, Plot, Series
from compbench.reports.page import Block, Cell, Number, Page, Section, Table, number
from compbench.reports.terminal import closing
from compbench.reports.wording import counted, listed
from compbench.results.audit import AuditResult
from compbench.storage.text import printable

_ROUND_TRIPS = {True: "yes", False: "NO", None: ""}
#: A measured window below this share of the declared one is worth a warning.
_FAR_SHORT = 0.5
_LEGEND = (
    "window: symbols back that a repeat still helps. header: bytes for no input.",
    "self: NCD of a text with itself. asym.: change in size when two texts swap.",
    "mono.: how often more input leaves the output no smaller. bits: per symbol.",
    "M/s: million symbols a second. trip: decompresses to the input, if it can.",
)


def audit_line(audit: Audit, reach: int) -> str:
    """What to print as a compressor finishes."""
    if audit.status != "ok" or audit.window is None:
        return printable(f"{audit.method:<14} {audit.status}: {audit.reason}")
    bits = f", {audit.bits_per_symbol:.2f} bits a symbol" if audit.bits_per_symbol else ""
    return printable(f"{audit.method:<14} window {_window(audit.window, reach).text:>7}{bits}")


def printed(result: AuditResult, page: Page) -> list[RenderableType]:
    return ["", *closing(page), *page.warnings]


def page_of(result: AuditResult) -> Page:
    settings, name, samples, audits = result.settings, result.corpus["name"], result.samples, result.audits
    reach = settings["reach"]
    measured = [audit for audit in audits if audit.window is not None]
    table = Table(
        "Compressors",
        ["method", "window", "header", "self", "asym.", "mono.", "bits", "M/s", "trip"],
        [_cells(audit, reach) for audit in measured],
        _LEGEND,
    )
    method = (
        f"Bits, speed and round trip are measured on {sum(samples):,} symbols ({settings['units']}) from "
        f"{counted(len(samples), 'document')} of {name}; self-distance, asymmetry and monotonicity on "
        f"the first {PIECE:,} of each. Windows are sought in invented text, up to {reach:,} symbols."
    )
    versions = Table("Versions", ["method", "version"], [(audit.method, audit.version) for audit in measured])
    return Page(
        f"Compressor audit on {name}",
        _answer(measured, reach),
        [
            Section("Measurements", [table, *_charts(measured)] if measured else []),
            Section("Method", [method, versions]),
        ],
        list(_warnings(audits)),
    )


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
    audits = [audit for audit in audits if audit.bits_per_symbol]
    if not audits:
        return
    speeds, bits = (
        [getattr(audit, name) for audit in audits] for name in ("symbols_per_second", "bits_per_symbol")
    )
    points = Series("", speeds, bits, line=False, labels=[audit.method for audit in audits])
    yield Plot(
        "Compression against speed", Axis("symbols a second", log=True), Axis("bits per symbol"), [points]
    )
    if rows := sorted(
        (audit.self_distance, audit.method) for audit in audits if audit.self_distance is not None
    ):
        distances, names = zip(*rows, strict=True)
        yield Bars(
            "Self-distance", Axis("NCD of a text with itself", 0), names, [("self-distance", distances)]
        )


def _answer(audits: Sequence[Audit], reach: int) -> str:
    if not audits:
        return "No compressor could be measured."
    limited = sorted(
        (audit.window, audit.method) for audit in audits if audit.window and audit.window < math.inf
    )
    if limited:
        window, method = limited[0]
        answer = (
            f"{len(limited)} of {counted(len(audits), 'compressor')} cannot use a repeat {reach:,} symbols "
            f"back; the shortest window is {method}'s, about {_window(window, reach).text}."
        )
    else:
        answer = f"No compressor shows a window shorter than {reach:,} symbols."
    if sizes := [(audit.bits_per_symbol, audit.method) for audit in audits if audit.bits_per_symbol]:
        answer += f" {min(sizes)[1]} compresses best, to {min(sizes)[0]:.2f} bits a symbol."
    return answer


def _warnings(audits: Sequence[Audit]) -> Iterator[str]:
    for audit in audits:
        if audit.status == "failed":
            yield f"{audit.method} failed: {audit.reason}"
        if audit.window and audit.window < _FAR_SHORT * (audit.declared_window or 0):
            declared = "no limit" if audit.declared_window == math.inf else f"{audit.declared_window:,.0f}"
            yield f"{audit.method} has a window of {audit.window:,.0f} symbols, and declares {declared}."
    if absent := [audit.method for audit in audits if audit.status == "unavailable"]:
        yield f"Unavailable here: {listed(absent)}. `compbench list` says how to install them."
