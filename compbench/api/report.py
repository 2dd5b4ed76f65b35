"""`compbench report`: rebuild and export reports from saved results, without compressing."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name

from rich.console import RenderableType

from compbench.api.result import Report, RunResult
from compbench.attribution.results import Run
from compbench.attribution.run_folder import load_run, save_run
from compbench.errors import CompbenchError
from compbench.reports import exports
from compbench.reports.charts import Chart
from compbench.reports.html import render
from compbench.reports.page import Page
from compbench.reports.run_page import run_page
from compbench.reports.standings_page import standings_page
from compbench.reports.terminal import rank_tables, rich_table
from compbench.storage.folder import RECORD, REPORT, ResultFolder, read_record

Say = Callable[[RenderableType], None]
Location = str | os.PathLike[str]

#: For each kind of result but `run`, the function that makes its page from its folder.
PAGES: dict[str, str] = {
    "verify": "compbench.reports.verification_case:verify_page",
    "run-verify": "compbench.reports.verification:run_verify_page",
    "attribute": "compbench.reports.attribution:attribution_page",
    "inspect": "compbench.reports.inspection:inspection_page",
    "audit": "compbench.reports.audit:audit_page",
    "distances": "compbench.reports.distances:distances_page",
}

_DOCUMENTS: dict[str, tuple[str, Callable[[Page], str | bytes]]] = {
    "html": (REPORT, render),
    "markdown": ("report.md", exports.markdown),
    "latex": ("report.tex", exports.latex),
    "json": ("report.json", exports.json_text),
}
_FIGURES = ("svg", "pdf", "png")
_SHORT_NAMES = {"md": "markdown", "tex": "latex"}


def report(
    *runs: Location | RunResult | Sequence[Location | RunResult],
    format: str | Sequence[str] = "html",
    out: Location | None = None,
    say: Say = lambda item: None,
) -> RunResult | Report:
    """Report on one result folder, or rank methods across several runs.

    `format` names any of html, markdown, latex, json, svg, pdf and png. The files go to `out`; by default
    to the result's own folder, or to a new one if there are several.
    """
    formats = _formats(format)
    sources = _sources(runs)
    folder = _destination(sources, out)
    run = load_run(sources[0]) if len(sources) == 1 and read_record(sources[0])["kind"] == "run" else None
    page = run_page(run) if run else _page(sources)
    written = [folder.write(name, content) for name, content in _files(page, formats)]
    if folder.kind == "report":
        folder.record({"settings": {"runs": [str(source.resolve()) for source in sources]}})
    for item in [*(rank_tables(run) if run else map(rich_table, page.opening_tables)), "", page.answer]:
        say(item)
    for warning in page.warnings:
        say(f"Warning: {warning}")
    for file in written:
        say(f"Wrote {file}")
    if folder.earlier:
        say(f"The report that was there before is now in {folder.earlier}.")
    return RunResult(run, sources[0]) if run else Report(page, folder.path)


def finish_run(run: Run, folder: ResultFolder, say: Say) -> RunResult:
    """Print a complete run's tables, and save it with its report."""
    page = run_page(run)
    try:
        for table in rank_tables(run):
            say(table)
    finally:
        # A closed pipe must not cost the folder, nor a full disk the printed tables.
        folder.write(REPORT, render(page))
        save_run(run, folder, finished=True)
    for sentence in ("", page.answer, folder.summary()):
        say(sentence)
    return RunResult(run, folder.path)


def _formats(asked: str | Sequence[str]) -> list[str]:
    words = (asked if isinstance(asked, str) else ",".join(asked)).lower().split(",")
    formats = list(dict.fromkeys(_SHORT_NAMES.get(word.strip(), word.strip()) for word in words))
    known = [*_DOCUMENTS, *_FIGURES]
    if unknown := [name for name in formats if name not in known]:
        raise CompbenchError(f"Unknown format {unknown[0]!r}. Choose from {', '.join(known)}.")
    return formats


def _sources(runs: Sequence[Location | RunResult | Sequence[Location | RunResult]]) -> list[Path]:
    """The result folders, each once. A folder that holds only a report stands for those it was made from."""
    sources: dict[Path, Path] = {}
    for run in runs:
        if not isinstance(run, str | os.PathLike | RunResult):
            found = _sources(run)
        else:
            path = run.path if isinstance(run, RunResult) else Path(run).expanduser()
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


def _page(sources: Sequence[Path]) -> Page:
    if len(sources) > 1:
        return standings_page([load_run(source) for source in sources])
    record = read_record(folder := sources[0])
    if not record["finished"]:
        raise CompbenchError(f"The `{record['kind']}` in {folder} did not finish. Repeat its command.")
    if record["kind"] not in PAGES:
        raise CompbenchError(f"{folder} holds results of a kind that has no report: {record['kind']!r}.")
    try:
        page: Page = resolve_name(PAGES[record["kind"]])(folder)
    except KeyError as error:
        raise CompbenchError(f"The results in {folder} are damaged: {error} is missing.") from error
    return page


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
