"""Notes, in a worker, the files that a compressor opens or imports: its sizes may depend on them."""

import hashlib
import os
import sys
import threading
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, NamedTuple

from compbench.plugin.blame import is_harness, is_library

BUILT_IN = "compbench_compressors"
_HASHED_UP_TO = 32 << 20
SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/lib/")
# Compiled code, for which its source stands, and the records of installed packages, editable ones too.
_DERIVED = ("__pycache__", ".nbi", ".nbc", ".numba_config", ".egg-info", ".dist-info", ".__path_hook__")
# The audit events whose first argument is a path.
_OPENING, _LISTING = {"open", "ctypes.dlopen", "sqlite3.connect"}, {"os.listdir", "os.scandir"}


class Files(NamedTuple):
    #: Each path's stamp when it was first read.
    read: dict[str, str]
    written: set[str]


def stamp(path: Path) -> str:
    """Changes with a file's contents, or with a folder's list of files. Empty if there is neither."""
    try:
        if path.is_dir():
            contents = repr(sorted(entry.name for entry in path.iterdir() if entry.is_file())).encode()
        elif not path.is_file():
            return ""
        elif (status := path.stat()).st_size > _HASHED_UP_TO:
            return f"{status.st_size} {status.st_mtime_ns}"
        else:
            contents = path.read_bytes()
    except (OSError, ValueError):
        return ""
    return hashlib.sha256(contents).hexdigest()


class Watch:
    """Keeps its notes in a file, which forked snapshots can add to."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._notes = str(folder), folder / "files"
        self._notes.touch()
        self._seen: set[tuple[str, int]] = set()
        self._noting = threading.local()
        #: The compressor's package, whose files count even where it is installed. None pauses the watch.
        self.package: str | None = None
        sys.addaudithook(self._hear)

    def files(self) -> Files:
        files = Files({}, set())
        for note in self._notes.read_bytes().split(b"\0")[:-1]:
            mode, mark, path = os.fsdecode(note).split(":", 2)
            if int(mode) != os.O_WRONLY:
                files.read.setdefault(path, mark)
            if int(mode) != os.O_RDONLY:
                files.written.add(path)
        return files

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.package is None or not (event in _OPENING or event in _LISTING or event == "import"):
            return
        # Only an extension module is imported without being opened, and only then has the event a file.
        given = arguments[event == "import"]
        if not isinstance(given, str | bytes | os.PathLike) or getattr(self._noting, "now", False):
            return
        name = os.fsdecode(given)
        mode = arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else os.O_RDONLY
        importing = event in _LISTING and "importlib" in sys._getframe(1).f_code.co_filename
        if importing or name.startswith(self._folder) or "\0" in name or (name, mode) in self._seen:
            return
        self._seen.add((name, mode))
        if Path(name).parent.name == "__pycache__" and name.endswith(f".{sys.implementation.cache_tag}.pyc"):
            name, mode = source_from_cache(name), os.O_RDONLY
        self._noting.now = True
        try:
            if self._is_own(path := Path(name).absolute()) and (event in _LISTING) == os.path.isdir(path):  # noqa: PTH112
                with self._notes.open("ab") as notes:
                    notes.write(os.fsencode(f"{mode}:{'' if mode == os.O_WRONLY else stamp(path)}:{path}\0"))
        finally:
            self._noting.now = False

    def _is_own(self, path: Path) -> bool:
        if any(mark in str(path) for mark in _DERIVED) or (path.suffix == ".zip" and str(path) in sys.path):
            return False
        folders = getattr(sys.modules.get(self.package or ""), "__path__", [])
        if any(path.resolve().is_relative_to(Path(folder).resolve()) for folder in folders):
            # Built-in compressors share workers, and each one's source digest covers its own modules.
            return not (self.package == BUILT_IN and path.suffix == ".py")
        if self.package and not folders and path.parts[-2:] == (self.package, "__init__.py"):
            # The package is only now being imported.
            return False
        return not (str(path).startswith(SYSTEM) or is_library(path) or is_harness(path))
