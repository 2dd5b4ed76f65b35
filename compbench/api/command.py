"""What the commands share: their keywords, their engine, and how they end."""

import inspect
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from html import escape
from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

import compbench
from compbench.api.settings import MethodSettings, Settings
from compbench.casework.saved_model import SavedModel
from compbench.corpus import Reading
from compbench.corpus.public import WORK, is_public
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.flags import Flag, ReadingOptions, flag_of
from compbench.methods.context import Context
from compbench.plugin.options import parse_count
from compbench.plugin.registry import Registry
from compbench.reports.html import render, render_table
from compbench.reports.page import Page, cell_value
from compbench.results.result import Result, frame
from compbench.storage.fits import Fits
from compbench.storage.folder import REPORT, ResultFolder
from compbench.units import check_units
from compbench.units.tagging import checked_language

if TYPE_CHECKING:
    import pandas as pd

Arguments = ParamSpec("Arguments")
Asked = TypeVar("Asked", bound=Settings)
Made = TypeVar("Made")
Found = TypeVar("Found", bound=Result | None)


def command(
    kind: Callable[Arguments, Asked],
) -> Callable[[Callable[[Asked], Made]], Callable[Arguments, Made]]:
    """Gives a function of a settings class that class's fields as its arguments, for editors and `help`."""
    signature, flags = inspect.signature(kind), kind.flags()  # type: ignore[attr-defined]
    places = [name for name, each in signature.parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]

    def decorate(function: Callable[[Asked], Made]) -> Callable[Arguments, Made]:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Made:
            if len(arguments) > len(places) and flags[places[-1]].repeats:
                arguments = (*arguments[: len(places) - 1], list(arguments[len(places) - 1 :]))
            given = signature.bind(*arguments, **keywords).arguments
            settings = kind(**_implied(given, flags) | given)  # type: ignore[call-arg]
            object.__setattr__(settings, "given", frozenset(given))
            return function(settings)

        shown = [signature.parameters[name] for name in (*flags, "say", "on_progress")]
        call.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [each.replace(annotation=each.empty) for each in shown]
        )
        lines = [f"{name}: {flag.help}" for name, flag in flags.items()]
        lines.append("say: Called with what the command line prints; `say=print` shows it.")
        lines.append("on_progress: Called with the task, the share that is done, and the seconds left.")
        call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        return call

    return decorate


def _implied(given: dict[str, Any], flags: dict[str, Flag]) -> dict[str, Any]:
    """A public corpus knows which of its texts are volumes of one work, and those stay on one side."""
    learned_from = given.get("corpus", given.get("background") if "verifier" in flags else given.get("known"))
    return {"group_by": WORK} if "group_by" in flags and is_public(learned_from) else {}


def reading_of(settings: Settings, units: str = "raw") -> Reading:
    options = {each.name: getattr(settings, each.name) for each in fields(ReadingOptions)}
    return Reading(**options, as_stored=check_units(units) == "bytes")


def size_of(settings: Settings, name: str, least: int = 1, most: float = float("inf")) -> int:
    """An option such as `5000` or `64k`."""
    if not least <= (size := parse_count(str(getattr(settings, name)))) <= most:
        allowed = f"from {least:,} to {most:,}" if isinstance(most, int) else f"{least:,} or more"
        raise CompbenchError(f"{flag_of(name)} must be {allowed}, not {size:,}.")
    return size


@contextmanager
def working(
    settings: MethodSettings, registry: Registry, saved: SavedModel | None = None
) -> Iterator[Context]:
    language = checked_language(settings.language)
    engine = Engine(settings.jobs, not settings.no_cache, settings.scheduler, settings.timeout)
    fits = Fits(None if settings.no_cache else engine.cache, saved.file if saved else None)
    with Context(engine, getattr(settings, "seed", 0), language, registry, fits).entered() as context:
        yield context


def told(settings: Settings, *sentences: str) -> list[str]:
    """Says them, and returns them to be kept as notes."""
    for sentence in sentences:
        settings.say(sentence)
    return list(sentences)


def about(
    settings: Settings, corpus: dict[str, Any] | None = None, versions: dict[str, str] | None = None
) -> dict[str, Any]:
    """What every result records. `versions` are those of its methods."""
    libraries = {name: metadata.version(name) for name in ("numpy", "numba", "scipy", "scikit-learn")}
    own = {"compbench": compbench.__version__, "python": platform.python_version()}
    return {
        **settings.saved(),
        "corpus": corpus or {},
        "versions": own | libraries | (versions or {}),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Report(Generic[Found]):
    """A result with its page and its folder. The result's attributes, such as its frames, show through."""

    result: Found
    page: Page
    path: Path

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """By title, with figures unrounded."""
        return {
            table.title: frame([list(map(cell_value, row)) for row in table.rows], columns=table.header)
            for table in self.page.tables
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "result":
            raise AttributeError(name)
        return getattr(self.result, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self.result)]

    def __repr__(self) -> str:
        return f"<Report in {self.path}: {self.page.answer}>"

    def _repr_html_(self) -> str:
        sentences = "".join(
            f"<p>{escape(sentence)}</p>" for sentence in (self.page.answer, *self.page.warnings)
        )
        body = sentences + "".join(map(render_table, self.page.opening_tables))
        # The classes keep a notebook from typesetting what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def reports_of(result: Result) -> Any:
    return import_module(f"compbench.reports.{result.kind.replace('-', '_')}")


def finish(result: Found, folder: ResultFolder, say: Callable[[Any], None]) -> Report[Found]:
    """Print a complete result, and save it with its report."""
    assert result is not None
    result.finished = True
    page: Page = reports_of(result).page_of(result)
    try:
        for item in reports_of(result).printed(result, page):
            say(item)
    finally:
        # A closed pipe must not cost the folder, nor a full disk the printed tables.
        folder.write(REPORT, render(page))
        result.save(folder)
    say(folder.summary())
    return Report(result, page, folder.path)
