"""What compbench itself wrote. It quotes the texts that it judged, so it must never be read as one."""

import json
import posixpath
from collections import Counter
from dataclasses import replace
from pathlib import Path

from compbench.corpus.files import File, Unreadable
from compbench.errors import CompbenchError
from compbench.storage.folder import RECORD, REPORT
from compbench.storage.model_file import MANIFEST

#: In a result folder, a line for each file that compbench wrote there.
LEDGER = ".compbench"
#: Where a zip file has the name of its first member.
_FIRST_NAME = 30
_RUNS = "compbench-runs"
#: A copy of a result folder may lack the ledger. At the top of a corpus, files of these kinds then go.
_RESULT_SUFFIXES = frozenset({".csv", ".json", ".jsonl", ".nwk", ".svg", ".png", ".pdf", ".tex", ".md"})


def without_results(root: Path, files: list[File]) -> list[File]:
    """A result folder goes whole, unless results were saved among the user's texts. Then these stay."""
    by_name = {file.name: file for file in files}
    if MANIFEST in by_name:
        raise CompbenchError(f"{root} is a saved compbench model, and texts are needed here.")
    folders = {posixpath.dirname(file.name) for file in files if file.basename == RECORD and _is_record(file)}
    kept = [file for file in files if file.basename != LEDGER]
    if not folders:
        return kept
    written = {name for folder in folders for name in _written(folder, by_name)}
    homes = {file: _home(file.name, folders) for file in kept if file.name not in written}
    others = Counter(homes.values())
    kept = []
    for file, home in homes.items():
        has_ledger = posixpath.join(home or "", LEDGER) in by_name
        if home is None or (has_ledger and others[home] > bool(home) and _RUNS not in home.split("/")):
            kept.append(file)
        elif has_ledger:
            kept.append(replace(file, load=_refuse))
        elif not home and file.suffix not in _RESULT_SUFFIXES:
            kept.append(file)
    if not kept:
        raise CompbenchError(f"{root} holds compbench's own results, and texts are needed here.")
    return kept


def is_model(data: bytes) -> bool:
    """A zip file whose first member is the manifest."""
    return data.startswith(b"PK") and data.startswith(MANIFEST.encode(), _FIRST_NAME)


def _refuse() -> bytes:
    raise OSError("in a folder of compbench's results")


def _is_record(file: File) -> bool:
    try:
        record = json.loads(file.read())
    except (Unreadable, ValueError, RecursionError):
        return False
    return isinstance(record, dict) and {"compbench", "kind"} <= record.keys()


def _written(folder: str, files: dict[str, File]) -> list[str]:
    ledger = files.get(posixpath.join(folder, LEDGER))
    lines = ledger.read().decode("utf-8", "replace").splitlines() if ledger else []
    names = [RECORD, REPORT, *(line.partition(" ")[2] for line in lines)]
    return [posixpath.join(folder, name) for name in names]


def _home(name: str, folders: set[str]) -> str | None:
    """The nearest of these folders that holds a file."""
    while name:
        name = posixpath.dirname(name)
        if name in folders:
            return name
    return None
