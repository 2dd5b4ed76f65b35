"""The files that a compressor's sizes depend on besides its source: helper modules, tables and weights.

Workers report what they open. What a program or a C library opens cannot be watched, so any file that the
plugin names counts too.
"""

import itertools
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import gettempdir

from compbench.cache import Cache, key_of
from compbench.engine.watch import BUILT_IN, SYSTEM, Files, stamp
from compbench.errors import MethodFailed
from compbench.plugin.blame import is_harness
from compbench.plugin.external import Program
from compbench.plugin.files import file_of
from compbench.plugin.interface import Compressor

_LONGEST_SCRIPT = 1 << 20
_MOST_IN_A_FOLDER = 2000
_SCRIPTS = (".py", ".sh", ".pl", ".rb", ".js", ".r", ".bat", ".ps1")


class Inputs:
    """Which files a compressor opens is kept in the cache, so that a later run looks at them first."""

    def __init__(self, compressor: Compressor, cache: Cache, code: str) -> None:
        self._cache, self._code = cache, code
        self._opened: dict[str, str] = {}
        self._written: set[str] = set()
        lists = [json.loads(stored) for stored in cache.get_all(key_of("inputs", code))]
        for _, opened, written in lists:
            self._opened |= {path: stamp(Path(path)) for path in opened}
            self._written.update(written)
        # What was stored for a plugin before a file was known of must not be found if the lists are evicted.
        self._epoch = "" if is_built_in(compressor) else lists[0][0] if lists else self._store([], [])
        home = file_of(type(compressor))
        self._folders = [home.parent] if home else []
        if isinstance(compressor, Program):
            self._given, self._scripts = list(_existing(_parts(compressor.command), self._folders)), []
        else:
            values = (compressor.options | vars(compressor)).values()
            words = [str(value) for value in values if isinstance(value, str | Path)]
            self._given = list(_existing(_parts(words), [*self._folders, Path.cwd()]))
            self._scripts = [home] if home else []
            self._folders += [] if is_built_in(compressor) else [Path.cwd()]
        self._named = self._find_named()

    @property
    def key(self) -> str:
        """The code's key, with the present state of the files."""
        named = {str(file): mark for path in self._named for file, mark in _stamps_of(path)}
        stamps = {path: mark for path, mark in named.items() if path not in self._written} | self._opened
        # Relative, so that a saved model's key holds wherever compbench is installed.
        home = str(self._folders[0]) if self._folders else ""
        files = sorted((path.removeprefix(home), mark) for path, mark in stamps.items())
        return key_of(self._code, self._epoch, json.dumps(files))

    def add(self, files: Files, remote: bool) -> None:
        """Take in a worker's report."""
        written = sorted(files.written - self._written)
        self._written.update(written)
        opened = [path for path in files.read if path not in self._opened]
        for path, mark in files.read.items():
            if path in opened:
                self._opened[path] = stamp(Path(path))
            if path in self._written or mark == self._opened[path]:
                continue
            if remote and not self._opened[path]:
                # Only the cluster's machines have it, so no later run could tell that it has changed.
                self._opened[path] = mark
            elif remote or path.endswith(".py"):
                raise MethodFailed(f"{path} changed during the run, or differs on a worker")
            else:
                # It may be a program's output. No key describes this run, so none may find its costs.
                self._opened[path] = secrets.token_hex(8)
        if opened or written:
            self._store(opened, written)
            self._named = self._find_named()

    def _store(self, opened: list[str], written: list[str]) -> str:
        name = secrets.token_hex(8)
        self._cache.put(key_of("inputs", self._code), json.dumps([name, opened, written]).encode())
        return name

    def _find_named(self) -> list[Path]:
        """The files and folders that the options or the command name, and those that their scripts do."""
        found: set[Path] = set()
        scripts = [*self._scripts, *(Path(path) for path in self._opened if path.endswith(".py"))]
        waiting = [*self._given, *(path for script in scripts for path in _named_in(script, self._folders))]
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                waiting += _named_in(path, self._folders)
        return sorted(found)


def is_built_in(compressor: Compressor) -> bool:
    return type(compressor).__module__.startswith(f"{BUILT_IN}.")


def _parts(arguments: Iterable[str]) -> Iterator[str]:
    """Each argument, and whatever in it may be a path, as in `--table=FILE` or `-DFILE`."""
    for argument in arguments:
        yield from (argument, argument.partition("=")[2], re.sub(r"^-\w|^@", "", argument))
        yield from re.split(r"""[\s=,;:<>|()"']+""", argument)


def _named_in(script: Path, folders: list[Path]) -> list[Path]:
    try:
        if script.stat().st_size > _LONGEST_SCRIPT or is_harness(script) or not script.is_file():
            return []
        text = script.read_text("utf-8", "replace")
    except OSError:
        return []
    if not (text.startswith("#!") or script.suffix.lower() in _SCRIPTS):
        return []
    names = [match[2] for match in re.finditer(r"""(["'])([^"'\n]+)\1""", text)]
    imported = []
    if script.suffix == ".py" or "python" in text.partition("\n")[0]:
        for modules in re.findall(r"^\s*(?:from|import) +(\w[\w., ]*)", text, re.MULTILINE):
            stems = re.findall(r"[\w/]+", modules.replace(".", "/"))
            imported += [f"{stem}{ending}" for stem in stems for ending in (".py", "/__init__.py")]
    else:
        # What a script appends to is its log.
        text = re.sub(r">> *(\"[^\"\n]*\"|\S+)", "", text)
        names = [name for name in names if name in text] + re.findall(r"[\w./+-]+", text)
    # In `$here/table` or `f"{here}/table"`, what follows the variable is beside the script.
    names += [name.partition("/")[2] for name in names]
    return [*_existing(names, [script.parent, *folders]), *_existing(imported, [script.parent])]


def _existing(names: Iterable[str], folders: list[Path]) -> Iterator[Path]:
    for name, folder in itertools.product(set(names), set(folders)):
        with suppress(OSError, ValueError, RuntimeError):
            if not (path := Path(os.path.normpath(folder / Path(name).expanduser()))).exists():
                continue
            # A folder that may hold results or temporary files changes with every run.
            around = any(each.is_relative_to(path) for each in (*folders, Path.cwd(), Path(gettempdir())))
            data = path.is_dir() and not around and not (path / "run.json").exists()
            if (data or path.is_file()) and not f"{path}/".startswith(SYSTEM):
                yield path


def _stamps_of(path: Path) -> Iterator[tuple[Path, str]]:
    """A file's, or those of a folder's files, which may be many and so are known by size and date."""
    folder = path.is_dir()
    for file in itertools.islice(path.rglob("*"), _MOST_IN_A_FOLDER) if folder else [path]:
        with suppress(OSError):
            if "__pycache__" not in file.parts and file.is_file():
                version = (status := file.stat()).st_size, status.st_mtime_ns, status.st_ctime_ns
                yield file, str(version) if folder else _stamp_of_version(file, *version)


@lru_cache
def _stamp_of_version(path: Path, *_: int) -> str:
    return stamp(path)
