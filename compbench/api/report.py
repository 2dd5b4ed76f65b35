"""`compbench report`: rebuild and export reports from saved results, without compressing."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from compbench.api.command import Report, reports_of
from compbench.api.settings import Say
from compbench.errors import CompbenchError
from compbench.flags import Location
from compbench.reports import exports
from compbench.reports.charts import Chart
from compbench.reports.html import render
from compbench.reports.page import Page
from compbench.reports.standings import standings_page
from compbench.reports.terminal import closing
from compbench.results.result import Result
from compbench.results.run import RunResult
from compbench.storage.folder import RECORD, REPORT, ResultFolder, read_record

Source = Location | Report[Any]

_DOCUMENTS: dict[str, tuple[str, Callable[[Page], str | bytes]]] = {
    "html": (REPORT, render),
    "markdown": ("report.md", exports.markdown),
    "latex": ("report.tex", exports.latex),
    "json": ("report.json", exports.json_text),
}
_FIGURES = ("svg", "pdf", "png")
_SHORT_NAMES = {"md": "markdown", "tex": "latex"}


def report(
    *runs: Source | Sequence[Source],
    format: str | Sequence[str] = "html",
    out: Location | None = None,
    say: Say = lambda item: None,
) -> Report[Any]:
    """Report on one result folder, or rank methods across several runs.

    `format` names any of html, markdown, latex, json, svg, pdf and png. The files go to `out`; by default
    to the result's own folder, or to a new one if there are several.
    """
    formats = _formats(format)
    sources = _sources(runs)
    folder = _destination(sources, out)
    result = Result.load(sources[0]) if len(sources) == 1 else None
    page = (
        reports_of(result).page_of(result) if result else standings_page(list(map(RunResult.load, sources)))
    )
    if set(formats) <= set(_FIGURES) and not any(isinstance(block, Chart) for block in page.blocks):
        raise CompbenchError(
            "This report has no figure to write. Its tables come as html, markdown, latex or json."
        )
    written = [folder.write(name, content) for name, content in _files(page, formats)]
    if folder.kind == "report":
        folder.record({"settings": {"runs": [str(source.resolve()) for source in sources]}})
    warnings = (f"Warning: {warning}" for warning in page.warnings)
    for item in reports_of(result).printed(result, page) if result else [*closing(page), *warnings]:
        say(item)
    for file in written:
        say(f"Wrote {file}")
    if folder.earlier:
        say(f"The report that was there before is now in {folder.earlier}.")
    return Report(result, page, sources[0] if isinstance(result, RunResult) else folder.path)


def _formats(asked: str | Sequence[str]) -> list[str]:
    words = (asked if isinstance(asked, str) else ",".join(asked)).lower().split(",")
    formats = list(dict.fromkeys(_SHORT_NAMES.get(word.strip(), word.strip()) for word in words))
    known = [*_DOCUMENTS, *_FIGURES]
    if unknown := [name for name in formats if name not in known]:
        raise CompbenchError(f"Unknown format {unknown[0]!r}. Choose from {', '.join(known)}.")
    return formats


def _sources(runs: Sequence[Source | Sequence[Source]]) -> list[Path]:
    """The result folders, each once. A folder that holds only a report stands for those it was made from."""
    sources: dict[Path, Path] = {}
    for run in runs:
        if not isinstance(run, str | os.PathLike | Report):
            found = _sources(run)
        else:
            path = run.path if isinstance(run, Report) else Path(run).expanduser()
            path = path.parent if path.name in (RECORD, REPORT) and path.is_file() else path
            record = read_record(path)
            found = [Path(saved) for saved in _reported_runs(record)] or [path]
        sources |= {path.resolve(): path for path in found}
    if not sources:
        raise CompbenchError("Name at least one folder of results.")
    return list(sources.values())


def _reported_runs(record: dict[str, object]) -> list[str]:
    settings = record.get("settings")
    return settings.get("runs", []) if record["kind"] == "report" and isinstance(settings, dict) else []


def _destination(sources: Sequence[Path], out: Location | None) -> ResultFolder:
    resolved = [str(source.resolve()) for source in sources]
    if len(sources) == 1 and (out is None or str(Path(out).expanduser().resolve()) == resolved[0]):
        return ResultFolder.reopen(sources[0])
    folder = ResultFolder(out, "report")
    if not (folder.path / RECORD).exists():
        return folder
    record = read_record(folder.path)
    if record["kind"] != "report":
        raise CompbenchError(
            f"{out} holds the results of `{record['kind']}`. Choose another folder with --out."
        )
    # More formats of the same report join those already there.
    return ResultFolder.reopen(folder.path) if _reported_runs(record) == resolved else folder


def _files(page: Page, formats: Sequence[str]) -> Iterator[tuple[str, str | bytes]]:
    for name in formats:
        if name in _DOCUMENTS:
            file, export = _DOCUMENTS[name]
            yield file, export(page)
            continue
        from compbench.reports.figures import figure

        for number, chart in enumerate((block for block in page.blocks if isinstance(block, Chart)), 1):
            title = re.sub("[^a-z0-9]+", "-", chart.title.lower())[:60].strip("-")
            yield f"figures/{number:02}-{title}.{name}", figure(chart, name)
