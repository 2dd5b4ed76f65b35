"""How much memory is left, on the machine and within a container's or a batch job's limit."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil


def free_memory(root: Path = Path("/")) -> int:
    """The bytes that can still be had."""
    return min([int(psutil.virtual_memory().available), *_room_in_cgroups(root)])


def _room_in_cgroups(root: Path) -> Iterator[int]:
    """What each limit leaves, from this process's group up: SLURM sets the job's on an ancestor."""
    try:
        groups = (root / "proc/self/cgroup").read_text()
    except OSError:
        return
    for version_1, path in re.findall(r"^(?:0:|\d+:[^:\n]*\b(memory)\b[^:\n]*):/(.*)", groups, re.MULTILINE):
        limit, used = ("memory.limit_in_bytes", "total_rss") if version_1 else ("memory.max", "anon")
        for group in (Path(path), *Path(path).parents):
            folder = root / "sys/fs/cgroup" / version_1 / group
            # A group without a limit has no such file, or "max" in it.
            with suppress(OSError, ValueError):
                most = int((folder / limit).read_text())
                # The page cache is left out, since it gives way.
                in_use = re.search(rf"^{used} (\d+)", (folder / "memory.stat").read_text(), re.MULTILINE)
                yield most - int(in_use[1] if in_use else 0)
