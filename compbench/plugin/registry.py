"""Turns specs into plugins, of any kind."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from compbench.errors import CompbenchError, Unavailable
from compbench.plugin.discovery import PAPER_FILE, Registered, explain, in_plugin_file, installed
from compbench.plugin.files import Plugin
from compbench.plugin.interface import Compressor, settings_of
from compbench.plugin.methods import Attributor, Verifier
from compbench.plugin.specs import Spec, look_up, parse_specs

Found = TypeVar("Found", bound=Plugin, covariant=True)
Wanted = str | Plugin | type[Plugin]
PluginFiles = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


@dataclass(frozen=True)
class Kind(Generic[Found]):
    """Plugins that can stand in one place, and so share their names."""

    noun: str
    bases: tuple[type[Found], ...]
    groups: tuple[str, ...]


_GROUPS = "all", "library", "external", "paper", "none"
COMPRESSORS = Kind("compressor", (Compressor,), _GROUPS)
ATTRIBUTORS = Kind("attributor", (Attributor,), ())
METHODS = Kind[Compressor | Attributor]("method", (Attributor, Compressor), _GROUPS)
VERIFIERS = Kind("verifier", (Verifier,), ("all", "paper"))
_USUAL: Kind[Any] = COMPRESSORS

#: A plugin must define one of these.
_ESSENTIALS = {
    Compressor: ("compress", "size", "stream", "cost"),
    Attributor: ("pipeline", "fit"),
    Verifier: ("similarity", "fit"),
}
_PAPER_VERIFIERS = "rygl:algorithm=1..3:features=syntax,rygl:algorithm=1..3:features=word-length"


@dataclass(frozen=True)
class Choice(Generic[Found]):
    """A selected plugin, or the reason why it cannot run here."""

    label: str
    plugin: Found | None
    version: str = ""
    reason: str = ""
    by_name: bool = True
    stand_in: bool = False

    def require(self) -> Found:
        if self.plugin is None:
            raise Unavailable(f"{self.label} is unavailable: {self.reason}")
        return self.plugin


class Registry:
    """The installed plugins, and those of the given files."""

    def __init__(self, files: PluginFiles = None) -> None:
        paths = [files] if isinstance(files, str | os.PathLike) else files or []
        self.files = list(dict.fromkeys(Path(path).resolve() for path in paths))
        self._given = [entry for path in self.files for entry in in_plugin_file(path)]
        if self._given:
            self.entries(COMPRESSORS)

    def given(self, kind: Kind[Any] = COMPRESSORS) -> list[str]:
        """The names that the plugin files brought."""
        return [entry.name for entry in self._given if _is_of(kind, entry)]

    def entries(self, kind: Kind[Any] = COMPRESSORS) -> dict[str, Registered]:
        # The folder of built-in compressors takes any kind.
        sources = dict.fromkeys([*(base.__name__.lower() for base in kind.bases), "compressor"])
        found = [
            each for source in sources for each in installed(source) if Path(each.source) not in self.files
        ]
        entries: dict[str, Registered] = {}
        for entry in dict.fromkeys(each for each in (*found, *self._given) if _is_of(kind, each)):
            if entry.name in entries or entry.name in kind.groups:
                other = entries[entry.name].source if entry.name in entries else "a group"
                raise CompbenchError(
                    f"Duplicate {kind.noun} name {entry.name!r}: {entry.source} and {other}."
                )
            entries[entry.name] = entry
        return entries

    def select(self, wanted: Wanted | Iterable[Wanted], kind: Kind[Found] = _USUAL) -> list[Choice[Found]]:
        """The plugins that specs and groups name, each label once."""
        chosen: dict[str, Choice[Found]] = {}
        for item in [wanted] if isinstance(wanted, str | Plugin | type) else wanted:
            if isinstance(item, str):
                choices = [choice for spec in parse_specs(item) for choice in self._expand(spec, kind)]
            else:
                choices = [self._instance(item() if isinstance(item, type) else item, kind, chosen)]
            for choice in choices:
                if choice.by_name or choice.label not in chosen:
                    chosen[choice.label] = choice
        return list(chosen.values())

    def one(self, wanted: Wanted | Iterable[Wanted], kind: Kind[Found] = _USUAL) -> Found:
        choices = self.select(wanted, kind)
        if len(choices) != 1:
            raise CompbenchError(f"Name one {kind.noun} here; {wanted!r} names {len(choices)}.")
        return choices[0].require()

    def choose(self, spec: Spec, kind: Kind[Found]) -> Choice[Found]:
        entries = self.entries(kind)
        look_up(spec.name, dict.fromkeys([*entries, *kind.groups]), kind.noun)
        if not (entry := entries.get(spec.name)):
            raise CompbenchError(f"Name one {kind.noun} here; {spec.name} is a group.")
        if entry.plugin is None:
            return Choice(str(spec), None, reason=entry.reason)
        return self._tried(str(spec), entry.plugin(**spec.options))

    def _instance(self, plugin: Any, kind: Kind[Found], chosen: dict[str, Choice[Found]]) -> Choice[Found]:
        if not isinstance(plugin, kind.bases):
            raise CompbenchError(f"{plugin!r:.60} is no {kind.noun}.")
        label = str(Spec(plugin.name, plugin.given_options))
        # Instances that differ in a plain attribute have one spec, and each needs its row.
        if (twin := chosen.get(label)) and twin.plugin is not plugin:
            alike = (
                isinstance(twin.plugin, Compressor)
                and isinstance(plugin, Compressor)
                and settings_of(twin.plugin) == settings_of(plugin)
            )
            label += "" if alike else f"#{len(chosen) + 1}"
        return self._tried(label, plugin)

    def _tried(self, label: str, plugin: Any) -> Choice[Any]:
        base = next(base for base in _ESSENTIALS if isinstance(plugin, base))
        *others, last = essentials = _ESSENTIALS[base]
        if all(getattr(type(plugin), name) is getattr(base, name) for name in essentials):
            return Choice(label, None, reason=f"it defines none of {', '.join(others)} and {last}")
        used = self.choose(plugin.uses, COMPRESSORS) if isinstance(plugin, Verifier) and plugin.uses else None
        try:
            return Choice(
                label,
                plugin,
                ", ".join(filter(None, [plugin.version(), used.require().version() if used else ""])),
            )
        except Exception as error:
            return Choice(label, None, reason=explain(error))

    def _expand(self, spec: Spec, kind: Kind[Found]) -> list[Choice[Found]]:
        if spec.name not in kind.groups:
            return [self.choose(spec, kind)]
        if spec.options:
            raise CompbenchError(f"{spec.name} is a group, and takes no options.")
        return [replace(member, by_name=False) for member in self._members(spec.name, kind)]

    def _members(self, group: str, kind: Kind[Any]) -> Iterator[Choice[Any]]:
        if kind is VERIFIERS:
            names = [name for name in self.entries(kind) if group == "all" and name != "rygl"]
            yield from self.select([*names, _PAPER_VERIFIERS], kind)
        elif group == "paper":
            import compbench_compressors

            table = Path(compbench_compressors.__file__).with_name(PAPER_FILE).read_text("utf-8")
            for program, row in tomllib.loads(table).items():
                choice = self.choose(parse_specs(row["spec"])[0], COMPRESSORS)
                yield replace(choice, label=program, stand_in=row.get("stand_in", False))
        else:
            for name, entry in self.entries().items():
                plugin: Any = entry.plugin
                if plugin and not plugin.baseline and group in _groups_of(plugin):
                    choice = self.choose(Spec(name, {}), COMPRESSORS)
                    yield from [choice] if choice.plugin or group != "all" else []


def compressor(spec: Wanted, plugin: PluginFiles = None) -> Compressor:
    """The one compressor that a spec names, not yet loaded."""
    return Registry(plugin).one(spec, COMPRESSORS)


def _is_of(kind: Kind[Any], entry: Registered) -> bool:
    """A file that did not load may have held any kind."""
    return entry.plugin is None or issubclass(entry.plugin, kind.bases)


def _groups_of(plugin: type[Compressor]) -> tuple[str, ...]:
    return ("all", *plugin.groups) if getattr(plugin, "in_all", True) else plugin.groups
