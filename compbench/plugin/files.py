"""Plugin files and modules, as classes."""

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from compbench.plugin.external import programs_in
from compbench.plugin.interface import Compressor
from compbench.plugin.methods import Attributor, Verifier

Plugin = Compressor | Attributor | Verifier

_IMPORT = re.compile(rb"^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*|.*)", re.MULTILINE)


@dataclass(frozen=True)
class Origin:
    """Unpickles as a file's class, in a worker that may not have the file."""

    path: Path
    source: bytes
    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _class_in_file, (self.path, self.source, self.name)


def _class_in_file(path: Path, source: bytes, name: str) -> type[Plugin]:
    return {plugin.name: plugin for plugin in classes_in_file(path, source)}[name]


class _FreshLoader(SourceFileLoader):
    """Stored bytecode is dated to the second, and would hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Helpers:
    """Finds the modules beside plugin files. It is asked last, so none of them hides an installed one."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        self.found: set[str] = set()

    def turn_to(self, folder: Path) -> None:
        """Two plugins may each have a `helper`, so those imported so far are forgotten."""
        self.folders = list(dict.fromkeys([str(folder), *self.folders]))
        for name in [name for name in sys.modules if name.partition(".")[0] in self.found]:
            del sys.modules[name]
        self.found.clear()
        sys.path_importer_cache.pop(str(folder), None)
        if self not in sys.meta_path:
            sys.meta_path.append(self)
            sys.meta_path.insert(0, _Submodules())

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None, /) -> ModuleSpec | None:
        if path is not None or not (spec := PathFinder.find_spec(name, self.folders)):
            return None
        self.found.add(name)
        return _fresh(spec)


class _Submodules:
    """Finds the modules within helper packages. It is asked first, or their bytecode would be used."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None, /) -> ModuleSpec | None:
        within = path is not None and name.partition(".")[0] in _helpers.found
        return _fresh(spec) if within and (spec := PathFinder.find_spec(name, path)) else None


def _fresh(spec: ModuleSpec) -> ModuleSpec:
    if isinstance(spec.loader, SourceFileLoader):
        spec.loader = _FreshLoader(spec.name, spec.loader.path)
    return spec


_helpers = _Helpers()


def classes_in_module(module: ModuleType) -> list[type[Plugin]]:
    """The named plugins that a module defines."""
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    return [
        value
        for value in classes
        if issubclass(value, Plugin) and value.__module__ == module.__name__ and "name" in vars(value)
    ]


@cache
def classes_in_file(path: Path, source: bytes) -> list[type[Plugin]]:
    if path.suffix.lower() == ".toml":
        classes = list[type[Plugin]](programs_in(path, source))
    else:
        module = ModuleType(f"compbench_plugin_{hashlib.sha256(source).hexdigest()[:12]}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        _helpers.turn_to(path.parent)
        exec(compile(source, path, "exec"), vars(module))
        classes = classes_in_module(module)
    for plugin in classes:
        plugin._origin = Origin(path, source, plugin.name)  # type: ignore[union-attr]
    return classes


def file_of(plugin: type) -> Path | None:
    """The file that defines a class. None in a notebook."""
    if origin := vars(plugin).get("_origin"):
        return Path(origin.path)
    file = getattr(sys.modules.get(plugin.__module__), "__file__", None)
    return Path(file) if file else None


def source_digest(plugin: type[Compressor]) -> str | None:
    """A hash of the code behind a compressor. None for a class that no file holds, as in a notebook."""
    digest = hashlib.sha256()
    for base in plugin.__mro__:
        if origin := vars(base).get("_origin"):
            digest.update(origin.source)
        elif issubclass(base, Compressor) and not base.__module__.startswith("compbench_plugin_"):
            if "_origin" in vars(plugin) and not base.__module__.startswith("compbench"):
                # A helper's class. The engine watches a plugin file's helpers as it does its data.
                continue
            if base.__module__ == "__main__" or "<locals>" in base.__qualname__ or not file_of(base):
                return None
            digest.update(_module_digest(sys.modules[base.__module__]))
    return digest.hexdigest()


@cache
def _module_digest(module: ModuleType) -> bytes:
    """Covers all of its own package that a module imports, however late or indirectly."""
    path, package = Path(str(module.__file__)), (module.__package__ or "").split(".")
    sources, waiting = {}, [path]
    while waiting:
        if (file := waiting.pop()) not in sources:
            sources[file] = file.read_bytes()
            if package[0]:
                waiting += _imported(file, sources[file], path.parents[len(package) - 1], package[0])
    return hashlib.sha256(b"".join(source for _, source in sorted(sources.items()))).digest()


def _imported(file: Path, source: bytes, root: Path, package: str) -> Iterator[Path]:
    """The files of a package, whose folder is `root`, that a source's import statements name."""
    for dots, module, names in _IMPORT.findall(source):
        for name in re.findall(rb"[\w.]+", names):
            first, *rest = parts = (module + b"." + name).decode().strip(".").split(".")
            if not dots and first != package:
                continue
            target = file.parents[len(dots) - 1].joinpath(*parts) if dots else root.joinpath(*rest)
            for stem in (target, target.parent):
                yield from filter(Path.is_file, (Path(f"{stem}.py"), stem / "__init__.py"))
