"""Finds plugins: in files, in the folder of built-ins, and through entry points."""

import importlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from types import ModuleType

from compbench.errors import CompbenchError
from compbench.plugin.blame import located
from compbench.plugin.files import Plugin, classes_in_file, classes_in_module

PAPER_FILE = "paper.toml"
# Found as anyone's package is. They load NumPy, so only a command that asks for their kind imports them.
_BUILT_IN = {"attributor": "compbench.methods.attributors", "verifier": "compbench.methods.verifiers"}


@dataclass(frozen=True)
class Registered:
    """A name with its class, or with the reason why that did not load."""

    name: str
    source: str
    plugin: type[Plugin] | None = None
    reason: str = ""


def explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = error.name.partition(".")[0]
        return f"needs the module {error.name}: pip install {package}, or put your own beside the plugin"
    return str(error) if isinstance(error, CompbenchError) else located(error)


@cache
def installed(kind: str) -> list[Registered]:
    """What the entry points of the group `compbench.{kind}s` bring."""
    entries = list(_entries_in_module(importlib.import_module(_BUILT_IN[kind]))) if kind in _BUILT_IN else []
    for point in sorted(metadata.entry_points(group=f"compbench.{kind}s"), key=lambda point: point.name):
        try:
            target = point.load()
        except Exception as error:
            entries.append(Registered(point.name, point.value, reason=explain(error)))
            continue
        if isinstance(target, ModuleType):
            entries += _entries_in_module(target)
        else:
            entries.append(Registered(getattr(target, "name", point.name), point.value, target))
    return entries


def _entries_in_module(module: ModuleType) -> Iterator[Registered]:
    """A module's plugins and, for a package, those of every file in it."""
    yield from (Registered(plugin.name, module.__name__, plugin) for plugin in classes_in_module(module))
    for path in sorted(
        path for folder in getattr(module, "__path__", []) for path in Path(folder).glob("[!_.]*")
    ):
        if path.suffix == ".py":
            yield from _entries(path, partial(_import_classes, f"{module.__name__}.{path.stem}"))
        elif path.suffix == ".toml" and path.name != PAPER_FILE:
            yield from _entries(path, partial(classes_in_file, path, path.read_bytes()))


def _import_classes(module: str) -> list[type[Plugin]]:
    return classes_in_module(importlib.import_module(module))


def in_plugin_file(path: Path) -> list[Registered]:
    if not path.is_file() or path.suffix.lower() not in (".py", ".toml"):
        raise CompbenchError(f"The plugin {path} is not a .py or .toml file that exists.")
    entries = _entries(path, partial(classes_in_file, path, path.read_bytes()))
    if not entries:
        raise CompbenchError(
            f"{path} defines no plugin: subclass Compressor, Attributor or Verifier and give it a `name`."
        )
    return entries


def _entries(path: Path, load: Callable[[], list[type[Plugin]]]) -> list[Registered]:
    try:
        plugins = load()
    except (Exception, SystemExit) as error:
        # The file did not run, so the names that it meant to register are read off its text.
        pattern = (
            r"^\[([\w+-]+)\]" if path.suffix.lower() == ".toml" else r"""^\s+name = ["']([\w.+-]+)["']"""
        )
        names = re.findall(pattern, path.read_text("utf-8", "replace"), re.MULTILINE)
        return [
            Registered(name, str(path), reason=explain(error)) for name in dict.fromkeys(names or [path.stem])
        ]
    for plugin in plugins:
        if not isinstance(plugin.name, str) or not re.fullmatch(r"\w[\w.+-]*", plugin.name):
            raise CompbenchError(
                f"{path}: a name takes letters, digits and . + - _ only, not {plugin.name!r}."
            )
    return [Registered(plugin.name, str(path), plugin) for plugin in plugins]
