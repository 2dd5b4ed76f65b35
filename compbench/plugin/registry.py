"""Finds compressors, and turns specs into them."""

import importlib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from types import ModuleType

from compbench.errors import CompbenchError, Unavailable
from compbench.plugin.blame import located
from compbench.plugin.files import classes_in_file, classes_in_module
from compbench.plugin.interface import Compressor, offers, settings_of
from compbench.plugin.specs import Spec, look_up, parse_specs

ENTRY_POINT_GROUP = "compbench.compressors"
GROUPS = ("all", "library", "external", "paper", "none")
_PAPER_FILE = "paper.toml"

Wanted = str | Compressor | type[Compressor]
PluginFiles = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


@dataclass(frozen=True)
class Entry:
    """A registered name: a class, or the reason why it did not load."""

    name: str
    source: str
    plugin: type[Compressor] | None = None
    reason: str = ""


@dataclass(frozen=True)
class Choice:
    """A selected compressor, or the reason why it cannot run here."""

    label: str
    compressor: Compressor | None
    version: str = ""
    reason: str = ""
    by_name: bool = True
    stand_in: bool = False

    def require(self) -> Compressor:
        if self.compressor is None:
            raise Unavailable(f"{self.label} is unavailable: {self.reason}")
        return self.compressor


class Registry:
    """The installed compressors, and those of the given plugin files."""

    def __init__(self, files: PluginFiles = None) -> None:
        paths = [files] if isinstance(files, str | os.PathLike) else files or []
        self.files = list(dict.fromkeys(Path(path).resolve() for path in paths))
        given = [entry for path in self.files for entry in _entries_in_plugin_file(path)]
        #: The names that the plugin files brought.
        self.given = [entry.name for entry in given]
        self.entries: dict[str, Entry] = {}
        for entry in [*(entry for entry in _installed() if Path(entry.source) not in self.files), *given]:
            if entry.name in self.entries or entry.name in GROUPS:
                other = self.entries[entry.name].source if entry.name in self.entries else "a group"
                raise CompbenchError(f"Duplicate compressor name {entry.name!r}: {entry.source} and {other}.")
            self.entries[entry.name] = entry

    def select(self, wanted: Wanted | Iterable[Wanted]) -> list[Choice]:
        """The compressors that specs and groups name, each label once."""
        chosen: dict[str, Choice] = {}
        for item in [wanted] if isinstance(wanted, str | Compressor | type) else wanted:
            if isinstance(item, str):
                choices = [choice for spec in parse_specs(item) for choice in self._expand(spec)]
            else:
                plugin = item() if isinstance(item, type) else item
                label = str(Spec(plugin.name, plugin.given_options))
                # Instances that differ in a plain attribute have one spec, and each needs its row.
                if (twin := chosen.get(label)) and twin.compressor:
                    label += f"#{len(chosen) + 1}" * (settings_of(twin.compressor) != settings_of(plugin))
                choices = [_try(label, plugin)]
            for choice in choices:
                if choice.by_name or choice.label not in chosen:
                    chosen[choice.label] = choice
        return list(chosen.values())

    def one(self, wanted: Wanted) -> Compressor:
        choices = self.select(wanted)
        if len(choices) != 1:
            raise CompbenchError(f"Name one compressor here; {wanted!r} names {len(choices)}.")
        return choices[0].require()

    def choose(self, spec: Spec) -> Choice:
        look_up(spec.name, dict.fromkeys([*self.entries, *GROUPS]), "compressor")
        entry = self.entries[spec.name]
        if entry.plugin is None:
            return Choice(str(spec), None, reason=entry.reason)
        return _try(str(spec), entry.plugin(**spec.options))

    def _expand(self, spec: Spec) -> list[Choice]:
        if spec.name not in GROUPS:
            return [self.choose(spec)]
        if spec.options:
            raise CompbenchError(f"{spec.name} is a group, and takes no options.")
        if spec.name == "paper":
            return list(self._paper())
        names = [
            name
            for name, entry in self.entries.items()
            if entry.plugin and not entry.plugin.baseline and spec.name in ("all", *entry.plugin.groups)
        ]
        members = [replace(self.choose(Spec(name, {})), by_name=False) for name in names]
        return [member for member in members if member.compressor or spec.name != "all"]

    def _paper(self) -> Iterator[Choice]:
        import compbench_compressors

        table = Path(compbench_compressors.__file__).with_name(_PAPER_FILE).read_text("utf-8")
        for program, row in tomllib.loads(table).items():
            choice = self.choose(parse_specs(row["spec"])[0])
            yield replace(choice, label=program, by_name=False, stand_in=row.get("stand_in", False))


def compressor(spec: Wanted, plugin: PluginFiles = None) -> Compressor:
    """The one compressor that a spec names, not yet loaded."""
    return Registry(plugin).one(spec)


def _try(label: str, plugin: Compressor) -> Choice:
    if not any(offers(plugin, method) for method in ("compress", "size", "stream", "cost")):
        return Choice(label, None, reason="it defines none of compress, size, stream and cost")
    try:
        return Choice(label, plugin, plugin.version())
    except Exception as error:
        return Choice(label, None, reason=_explain(error))


def _explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = error.name.partition(".")[0]
        return f"needs the module {error.name}: pip install {package}, or put your own beside the plugin"
    return str(error) if isinstance(error, CompbenchError) else located(error)


@cache
def _installed() -> list[Entry]:
    entries = []
    for point in sorted(metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            target = point.load()
        except Exception as error:
            entries.append(Entry(point.name, point.value, reason=_explain(error)))
            continue
        if isinstance(target, ModuleType):
            entries += _entries_in_module(target)
        else:
            entries.append(Entry(getattr(target, "name", point.name), point.value, target))
    return entries


def _entries_in_module(module: ModuleType) -> Iterator[Entry]:
    """A module's compressors and, for a package, those of every file in it."""
    yield from (Entry(plugin.name, module.__name__, plugin) for plugin in classes_in_module(module))
    for path in sorted(
        path for folder in getattr(module, "__path__", []) for path in Path(folder).glob("[!_.]*")
    ):
        if path.suffix == ".py":
            yield from _entries(path, partial(_import_classes, f"{module.__name__}.{path.stem}"))
        elif path.suffix == ".toml" and path.name != _PAPER_FILE:
            yield from _entries(path, partial(classes_in_file, path, path.read_bytes()))


def _import_classes(module: str) -> list[type[Compressor]]:
    return classes_in_module(importlib.import_module(module))


def _entries_in_plugin_file(path: Path) -> list[Entry]:
    if not path.is_file() or path.suffix.lower() not in (".py", ".toml"):
        raise CompbenchError(f"The plugin {path} is not a .py or .toml file that exists.")
    entries = _entries(path, partial(classes_in_file, path, path.read_bytes()))
    if not entries:
        raise CompbenchError(f"{path} defines no compressor: subclass Compressor and give it a `name`.")
    return entries


def _entries(path: Path, load: Callable[[], list[type[Compressor]]]) -> list[Entry]:
    try:
        plugins = load()
    except (Exception, SystemExit) as error:
        # The file did not run, so the names that it meant to register are read off its text.
        pattern = (
            r"^\[([\w+-]+)\]" if path.suffix.lower() == ".toml" else r"""^\s+name = ["']([\w.+-]+)["']"""
        )
        names = re.findall(pattern, path.read_text("utf-8", "replace"), re.MULTILINE)
        return [
            Entry(name, str(path), reason=_explain(error)) for name in dict.fromkeys(names or [path.stem])
        ]
    for plugin in plugins:
        if not isinstance(plugin.name, str) or not re.fullmatch(r"\w[\w.+-]*", plugin.name):
            raise CompbenchError(
                f"{path}: a name takes letters, digits and . + - _ only, not {plugin.name!r}."
            )
    return [Entry(plugin.name, str(path), plugin) for plugin in plugins]
