"""The folder that a command's results go to. It loses nothing, and holds no half-written file."""

import filecmp
import hashlib
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any, Self

import compbench
from compbench.errors import CompbenchError

#: Format 2 adds skipped rows, leading measures, all settings, and several questioned texts in `verify`.
FORMAT = 2
RECORD = "run.json"
REPORT = "report.html"

#: A line for each file that compbench wrote here, with its digest. Any other file is the user's.
_LEDGER = ".compbench"


class ResultFolder:
    """Checks its path at once, and creates nothing until the first write.

    A result that is already there moves to `earlier/N` at that write. It is dropped only if the new result
    finishes and turns out to be the same.
    """

    def __init__(
        self,
        out: str | os.PathLike[str] | None,
        kind: str,
        files: Iterable[str] = (),
        varying: Iterable[str] = (),
    ) -> None:
        """`files` are the patterns of what will be written, so that a clash shows before the work.

        Those that are `varying` hold timings, and so cannot tell two results apart.
        """
        self._varying = {RECORD, REPORT, _LEDGER, *varying}
        fresh = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{kind}-{secrets.token_hex(2)}"
        self.path = Path("compbench-runs", fresh) if out is None else Path(out).expanduser()
        self.kind = kind
        #: The digest of each file written through this object.
        self.written: dict[str, str] = {}
        #: Where the result that was here before is kept, if anywhere.
        self.earlier: Path | None = None
        self._begun = False
        self._check_writable(self.path)
        self._ledger = _read_ledger(self.path)
        for pattern in (RECORD, REPORT, *files):
            self._check_writable((self.path / pattern).parent)
            for file in self.path.glob(pattern):
                self._check_ours(file.relative_to(self.path).as_posix())

    @classmethod
    def reopen(cls, path: str | os.PathLike[str]) -> Self:
        """A saved result's folder, to add reports and exports to."""
        folder = cls.__new__(cls)
        folder.path, folder.kind = Path(path), read_record(path)["kind"]
        folder.written, folder.earlier, folder._begun = {}, None, True
        folder._check_writable(folder.path)
        folder._ledger = _read_ledger(folder.path)
        return folder

    def write(self, name: str, content: str | bytes | Iterable[bytes]) -> Path:
        """Write a file whole or not at all. `name` is relative, with forward slashes."""
        target = self.path / name
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise CompbenchError(f"{name!r} would lie outside {self.path}.")
        if isinstance(content, str):
            content = content.encode("utf-8", "backslashreplace")
        partial = self.path / f"{_LEDGER}-{secrets.token_hex(4)}.partial"
        try:
            self._begin()
            target.parent.mkdir(parents=True, exist_ok=True)
            digest = hashlib.sha256()
            try:
                with partial.open("wb") as file:
                    for chunk in [content] if isinstance(content, bytes) else content:
                        digest.update(chunk)
                        file.write(chunk)
                if not (target.is_file() and filecmp.cmp(partial, target, shallow=False)):
                    self._check_ours(name)
                # The ledger goes first, so that a kill between the two leaves no file of ours unlisted.
                self._enter(name, digest.hexdigest())
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise CompbenchError(f"Cannot write {target}: {error.strerror or error}.") from error
        self.written[name] = digest.hexdigest()
        return target

    def record(self, contents: Mapping[str, Any], finished: bool = True) -> None:
        """Write run.json, after the files that it describes. Put the command's options under `settings`."""
        head = {"format": FORMAT, "kind": self.kind, "finished": finished, "compbench": compbench.__version__}
        self.write(RECORD, json.dumps({**head, **contents}, ensure_ascii=False, indent=1) + "\n")
        if finished and self.earlier and self._repeats(self.earlier):
            shutil.rmtree(self.earlier)
            _remove_if_empty(self.earlier.parent)
            self.earlier = None

    def summary(self) -> str:
        """Where the results are, for the user."""
        moved = f" The result that was there before is now in {self.earlier}." if self.earlier else ""
        return f"Results are in {self.path}; open {self.path / REPORT}.{moved}"

    def _begin(self) -> None:
        if self._begun:
            return
        self._begun = True
        self.path.mkdir(parents=True, exist_ok=True)
        for partial in self.path.glob(f"{_LEDGER}-*.partial"):
            partial.unlink()
        self._set_aside()
        self.record({}, finished=False)

    def _set_aside(self) -> None:
        # The record moves first: without it, what remains is not read as a result.
        names = sorted({name for name, _ in self._ledger}, key=lambda name: name != RECORD)
        if not (names := [name for name in names if self._is_ours(name)]):
            return
        places = (self.path / "earlier" / str(number) for number in count(1))
        self.earlier = next(place for place in places if not place.exists())
        self.earlier.mkdir(parents=True)
        shutil.copyfile(self.path / _LEDGER, self.earlier / _LEDGER)
        for name in names:
            (self.earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).replace(self.earlier / name)
            _remove_if_empty((self.path / name).parent)

    def _repeats(self, earlier: Path) -> bool:
        """Whether this result holds everything that the earlier one does."""
        try:
            old, new = read_record(earlier), read_record(self.path)
        except CompbenchError:
            return False
        if any(key in old and old[key] != new.get(key) for key in ("kind", "settings", "corpus", "versions")):
            return False
        files = {file.relative_to(earlier).as_posix(): file for file in earlier.rglob("*") if file.is_file()}
        telling = files.keys() - self._varying
        # A killed run's probes.csv stops short of the designs that it did not reach.
        if not old["finished"]:
            telling -= {"probes.csv"}
        return all(self.written.get(name) == _digest(files[name]) for name in telling)

    def _enter(self, name: str, digest: str) -> None:
        with (self.path / _LEDGER).open("a", encoding="utf-8") as ledger:
            # The line end leads, so that an entry cut short by a full disk spoils no other.
            ledger.write(f"\n{digest} {name}")
        self._ledger.add((name, digest))

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        inside = file.resolve().is_relative_to(self.path.resolve())
        return inside and file.is_file() and not file.is_symlink() and (name, _digest(file)) in self._ledger

    def _check_ours(self, name: str) -> None:
        if os.path.lexists(self.path / name) and not self._is_ours(name):
            raise CompbenchError(
                f"{self.path / name} is in the way: compbench did not write it, or it has been edited since. "
                "Move it, or choose another folder with --out."
            )

    def _check_writable(self, folder: Path) -> None:
        try:
            nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
            if not nearest.is_dir():
                raise CompbenchError(f"Cannot write results to {self.path}: {nearest} is not a folder.")
            # Raises now, and not after the work, for a name that is too long.
            folder.exists()
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise CompbenchError(
                f"Cannot write results to {self.path}: {error.strerror}. Choose another folder with --out."
            ) from error


def read_record(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A result folder's run.json, which has at least `format`, `kind` and `finished`."""
    file = Path(path, RECORD)
    if not file.is_file():
        cause = f"it has no {RECORD}" if Path(path).is_dir() else "there is no such folder"
        raise CompbenchError(f"{path} is not a folder of compbench results: {cause}.")
    try:
        record = json.loads(file.read_bytes())
    except ValueError as error:
        raise CompbenchError(f"{file} is damaged: {error}.") from error
    if not isinstance(record, dict) or "format" not in record:
        raise CompbenchError(f"{file} was not written by compbench.")
    if record["format"] not in range(1, FORMAT + 1):
        raise CompbenchError(
            f"{file} has format version {record['format']}, and this compbench reads up to version {FORMAT}. "
            "Use the compbench that wrote it, or run it again."
        )
    if not {"kind", "finished"} <= record.keys():
        raise CompbenchError(f"{file} is damaged: it does not say what kind of result it holds.")
    return record


def _read_ledger(folder: Path) -> set[tuple[str, str]]:
    ledger = folder / _LEDGER
    lines = ledger.read_text("utf-8", "replace").splitlines() if ledger.is_file() else []
    return {(name, digest) for digest, _, name in (line.partition(" ") for line in lines) if name}


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()
