"""A content-addressed store of finished work, in SQLite."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from compbench.errors import CompbenchError

DEFAULT_LIMIT_MB = 2000
# The format's version is in the file's name, so that two releases can share a folder.
_FILE_NAME = "cache-1.sqlite"
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS entries (key TEXT, used INTEGER, checksum INTEGER, value BLOB);
    CREATE INDEX IF NOT EXISTS by_key ON entries (key);
"""
# Marking an entry as used rewrites it, so that is done at most this often.
_USE_RESOLUTION_SECONDS = 3600
_LOCK_WAIT_SECONDS = 1.5

Result = TypeVar("Result")


def key_of(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()[:32]


class Cache:
    """Bytes by key. It never fails a run: a damaged file is rebuilt, and a full or locked one is a miss."""

    def __init__(self, path: Path | None, limit: int = DEFAULT_LIMIT_MB * 10**6) -> None:
        self.path, self.limit = path, limit
        self._connection: sqlite3.Connection | None = None

    @classmethod
    def open(cls) -> Self:
        """The user's cache."""
        from platformdirs import user_cache_dir

        folder = os.environ.get("COMPBENCH_CACHE_DIR") or user_cache_dir("compbench")
        megabytes = os.environ.get("COMPBENCH_CACHE_MB", str(DEFAULT_LIMIT_MB))
        if not megabytes.isdecimal():
            raise CompbenchError(f"COMPBENCH_CACHE_MB must be a whole number, not {megabytes!r}.")
        return cls(Path(folder) / _FILE_NAME, int(megabytes) * 10**6)

    @classmethod
    def in_memory(cls) -> Self:
        """Stores nothing on disk, but still spares one command from tagging a text twice."""
        return cls(None)

    def get(self, key: str) -> bytes | None:
        values = self.get_all(key)
        return values[-1] if values else None

    def get_all(self, key: str) -> list[bytes]:
        """Every intact value stored under a key, oldest first."""

        def read(database: sqlite3.Connection) -> list[bytes]:
            query = "SELECT used, checksum, value FROM entries WHERE key = ? ORDER BY rowid"
            rows = database.execute(query, (key,)).fetchall()
            now = int(time.time())
            if any(used < now - _USE_RESOLUTION_SECONDS for used, _, _ in rows):
                database.execute("UPDATE entries SET used = ? WHERE key = ?", (now, key))
            return [value for _, checksum, value in rows if checksum == zlib.crc32(value)]

        return self._transact(read) or []

    def put(self, key: str, value: bytes) -> None:
        self.put_all([(key, value)])

    def put_all(self, entries: list[tuple[str, bytes]]) -> None:
        """Store values, each beside any that its key already has."""

        def write(database: sqlite3.Connection) -> None:
            now = int(time.time())
            rows = [(key, now, zlib.crc32(value), value) for key, value in entries if len(value) < self.limit]
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
            self._evict(database)

        self._transact(write)

    def usage(self) -> tuple[int, int]:
        """The number of entries, and the bytes that they take."""

        def count(database: sqlite3.Connection) -> tuple[int, int]:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0], _bytes_used(database)

        return self._transact(count) or (0, 0)

    def clear(self) -> None:
        self.close()
        if self.path:
            self.path.unlink(missing_ok=True)
            self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _evict(self, database: sqlite3.Connection) -> None:
        excess = _bytes_used(database) - self.limit
        if excess <= 0:
            return
        # Room for more than the next entry, so that a full cache does not scan itself at every write.
        excess += self.limit // 10
        oldest_first = "SELECT rowid, length(value) FROM entries ORDER BY used, rowid"
        for rowid, size in database.execute(oldest_first).fetchall():
            database.execute("DELETE FROM entries WHERE rowid = ?", (rowid,))
            if (excess := excess - size) <= 0:
                break

    def _transact(self, action: Callable[[sqlite3.Connection], Result]) -> Result | None:
        try:
            if self._connection is None:
                if self.path:
                    # Private, since tagged texts are stored here.
                    self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    self.path.touch(mode=0o600)
                self._connection = sqlite3.connect(self.path or ":memory:", timeout=_LOCK_WAIT_SECONDS)
                self._connection.executescript(_SCHEMA)
            with self._connection:
                return action(self._connection)
        except OSError:
            return None
        except (sqlite3.DatabaseError, TypeError) as error:
            self.close()
            if _is_damage(error):
                with suppress(OSError):
                    self.clear()
            return None


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _is_damage(error: Exception) -> bool:
    # A TypeError is a column that no longer holds what was put there.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
