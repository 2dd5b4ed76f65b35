"""Plugin files and modules, as compressor classes."""

import hashlib
import inspect
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from compbench.plugin.external import programs_in
from compbench.plugin.interface import Compressor


@dataclass(frozen=True)
class Origin:
    """Rebuilds a file's compressor from its source, in a worker that may not have the file."""

    path: Path
    source: bytes
    name: str

    def __call__(self, **options: Any) -> Compressor:
        by_name = {plugin.name: plugin for plugin in classes_in_file(self.path, self.source)}
        return by_name[self.name](**options)


def classes_in_module(module: ModuleType) -> list[type[Compressor]]:
    """The named compressors that a module defines."""
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    return [
        value
        for value in classes
        if issubclass(value, Compressor) and value.__module__ == module.__name__ and "name" in vars(value)
    ]


@cache
def classes_in_file(path: Path, source: bytes) -> list[type[Compressor]]:
    if path.suffix.lower() == ".toml":
        classes = programs_in(path, source)
    else:
        module = ModuleType(f"compbench_plugin_{hashlib.sha256(source).hexdigest()[:12]}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        exec(compile(source, path, "exec"), vars(module))
        classes = classes_in_module(module)
    for plugin in classes:
        plugin._origin = Origin(path, source, plugin.name)  # type: ignore[attr-defined]
    return classes


def source_digest(plugin: type[Compressor]) -> str | None:
    """A hash of the code behind a compressor. None for a class that no file holds, as in a notebook."""
    digest = hashlib.sha256()
    for base in plugin.__mro__:
        if origin := vars(base).get("_origin"):
            digest.update(origin.source)
        elif issubclass(base, Compressor) and not base.__module__.startswith("compbench_plugin_"):
            module = sys.modules.get(base.__module__)
            if (
                base.__module__ == "__main__"
                or "<locals>" in base.__qualname__
                or not hasattr(module, "__file__")
            ):
                return None
            digest.update(_module_digest(module))
    return digest.hexdigest()


@cache
def _module_digest(module: ModuleType) -> bytes:
    """Covers the sub-packages beside a module that it names, where its kernels live."""
    path = Path(inspect.getfile(module))
    source = path.read_bytes()
    packages = [file.parent for file in path.parent.glob("*/__init__.py")] if module.__package__ else []
    kernels = sorted(
        file for folder in packages if folder.name.encode() in source for file in folder.rglob("*.py")
    )
    return hashlib.sha256(source + b"".join(file.read_bytes() for file in kernels)).digest()
