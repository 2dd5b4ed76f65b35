"""PAN's verification sets: the folders of 2013-15 and the JSON Lines of 2020-23."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from compbench.corpus import Corpus, Reading
from compbench.corpus.files import File, Unreadable, tidy_text
from compbench.corpus.formats import document_of
from compbench.corpus.limits import TABLE_BYTES
from compbench.corpus.notes import Notes, some
from compbench.corpus.tree import Tree, is_tree, name_of, open_tree
from compbench.data.excerpts import Excerpt, whole
from compbench.data.preparation import groups_of
from compbench.data.problems import Problem, distinct_texts, with_authors
from compbench.errors import CompbenchError

_TEXT_FILE = re.compile(r"(.+)/(known[\d_ -]*|unknown)\.\w+", re.IGNORECASE)
_TRUTHS = {"y": True, "yes": True, "true": True, "1": True, "1.0": True}
_TRUTHS |= {"n": False, "no": False, "false": False, "0": False, "0.0": False}
_TRUTH_LINE = re.compile(r"""["']?(.+?)["']?[\s,;]+["']?([\w.]+)["']?[\s,;]*""")


@dataclass(frozen=True)
class ProblemSet:
    name: str
    problems: list[Problem]
    notes: tuple[str, ...]


Source = Corpus | ProblemSet


def documents_of(source: Source, group_by: str | None = None) -> list[Excerpt]:
    """Whole documents with their authors. Of PAN's problems, texts known to share an author get one label."""
    if isinstance(source, ProblemSet):
        if group_by:
            raise CompbenchError("--group-by needs a corpus with columns, and PAN's problems have none.")
        return [text for text in distinct_texts(with_authors(source.problems)) if text.text.strip()]
    groups = groups_of(source.documents, group_by)
    return [replace(whole(one), group=group) for one, group in zip(source.documents, groups, strict=True)]


def read_problems(
    source: Any, reading: Reading, truth: str | os.PathLike[str] | None = None
) -> ProblemSet | None:
    """The problems in a folder, archive or file; None if it has neither of PAN's layouts."""
    if not isinstance(source, str | os.PathLike):
        return None
    path, notes = Path(source).expanduser(), Notes()
    if is_tree(path):
        tree = open_tree(path)
        lists = [file for file in tree.values() if _holds_pairs(file)]
    elif path.is_file() and _holds_pairs(file := File.at(path)):
        tree = {other.name: File.at(other) for other in path.parent.glob("*.[jJ]*") if other.is_file()}
        lists = [file]
    else:
        return None
    if len(lists) > 1:
        raise CompbenchError(f"{path} holds several sets. Name one: {some([file.name for file in lists])}.")
    problems = list(_listed(lists[0], reading, notes) if lists else _in_folders(path, tree, reading, notes))
    if not problems:
        return None
    if truth_file := File.at(truth) if truth else _truth_beside(tree, lists[0].stem if lists else ""):
        problems = _with_truth(problems, truth_file, reading, notes)
    return ProblemSet(name_of(path), problems, notes.sentences())


def _holds_pairs(file: File) -> bool:
    if file.suffix not in (".jsonl", ".json", ".ndjson"):
        return False
    # Without its NULs, UTF-16 reads as ASCII.
    return bool(re.search(rb'"pair"\s*:', file.read(TABLE_BYTES)[: 1 << 20].replace(b"\0", b"")))


def _in_folders(path: Path, tree: Tree, reading: Reading, notes: Notes) -> Iterator[Problem]:
    folders: dict[str, dict[bool, list[File]]] = defaultdict(lambda: {True: [], False: []})
    for name, file in tree.items():
        if found := _TEXT_FILE.fullmatch(name):
            folders[found[1]][found[2].lower() == "unknown"].append(file)
    if not any(files[True] and files[False] for files in folders.values()):
        return
    if len(sets := sorted({folder.rpartition("/")[0] for folder in folders})) > 1:
        raise CompbenchError(f"{path} holds several sets. Name one of its folders: {some(sets)}.")
    for name in tree:
        if name.rpartition("/")[0] in folders and not _TEXT_FILE.fullmatch(name):
            notes.leave_out(name, "named neither known nor unknown")

    def texts(files: list[File]) -> Iterator[Excerpt]:
        for file in files:
            try:
                yield whole(document_of(file, reading, notes=notes))
            except Unreadable as error:
                notes.leave_out(file.name, error.reason)

    for folder, files in folders.items():
        known = sorted(texts(files[False]), key=lambda text: text.digest)
        questioned = next(texts(files[True]), Excerpt(f"{folder}/unknown.txt", "", ""))
        yield Problem(folder.rpartition("/")[2], tuple(known), questioned)


def _listed(file: File, reading: Reading, notes: Notes) -> Iterator[Problem]:
    seen = set()
    for where, record in _records(file, reading, notes):
        name, pair = _id_in(record, where), record.get("pair")
        if not (isinstance(pair, list) and len(pair) == 2 and all(isinstance(text, str) for text in pair)):
            raise CompbenchError(f'{where}: "pair" must be a list of two texts.')
        if name in seen:
            raise CompbenchError(f"{where}: the id {name!r} is used twice.")
        seen.add(name)
        known, questioned = (Excerpt(f"{name}/{at}", "", tidy_text(text)) for at, text in enumerate(pair, 1))
        yield Problem(name, (known,), questioned)


def _records(
    file: File, reading: Reading, notes: Notes | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    # Not splitlines, which also breaks at characters that JSON allows in a string.
    for number, line in enumerate(file.text(reading.encoding, TABLE_BYTES, notes).split("\n"), 1):
        if line.strip():
            where = f"{file.name}, line {number}"
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise CompbenchError(f"{where}: expected one whole JSON object on each line.")
            yield where, record


def _id_in(record: dict[str, Any], where: str) -> str:
    if not isinstance(record.get("id"), str | int):
        raise CompbenchError(f'{where}: it has no "id".')
    return tidy_text(str(record["id"]))


def _truth_beside(tree: Tree, stem: str) -> File | None:
    """`stem` is that of the file of pairs, if there is one."""
    names = ["truth.txt"]
    if stem:
        own = [f"{stem}-truth", f"{stem}_truth", stem.lower().replace("pairs", "truth"), "truth"]
        names = [
            f"{name.lower()}{suffix}"
            for name in own
            if name != stem.lower()
            for suffix in (".jsonl", ".json")
        ]
    return next((file for name in names for file in tree.values() if file.basename.lower() == name), None)


def _truth_entries(file: File, reading: Reading) -> Iterator[tuple[str, str, object]]:
    if file.suffix in (".jsonl", ".json", ".ndjson"):
        for where, record in _records(file, reading):
            yield where, _id_in(record, where), record.get("same")
        return
    for number, line in enumerate(file.text(reading.encoding).splitlines(), 1):
        if line.strip():
            found = _TRUTH_LINE.fullmatch(line.strip())
            yield f"{file.name}, line {number}", found[1] if found else line, found and found[2]


def _with_truth(problems: list[Problem], file: File, reading: Reading, notes: Notes) -> list[Problem]:
    truth: dict[str, bool] = {}
    for where, name, answer in _truth_entries(file, reading):
        if (same := _TRUTHS.get(str(answer).lower())) is None:
            raise CompbenchError(
                f'{where}: expected a line such as EN001 Y, or {{"id": "a1", "same": true}}.'
            )
        if truth.setdefault(name, same) != same:
            raise CompbenchError(f"{where}: {name} has both truths.")
    ids = [problem.id for problem in problems]
    if truth.keys().isdisjoint(ids):
        raise CompbenchError(f"{file.name} gives the truth of none of the problems: {some(ids, 3)}.")
    if absent := sorted(truth.keys() - ids):
        notes.add(f"{file.basename} names problems that are not there: {some(absent)}.")
    if untold := [name for name in ids if name not in truth]:
        notes.add(f"Neither scored nor learned from, as {file.basename} lacks them: {some(untold)}.")
    return [replace(problem, same=truth.get(problem.id)) for problem in problems]
