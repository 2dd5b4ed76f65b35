"""Folders and archives alike, as files by relative name. Nothing is ever unpacked to disk."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from compbench.corpus.files import File, tidy_name
from compbench.corpus.own_output import LEDGER, without_results
from compbench.errors import CompbenchError

Tree = dict[str, File]

_ARCHIVE = re.compile(r"(?<!\.fb2)\.zip$|\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.IGNORECASE)
_HIDDEN = re.compile(
    # A Maildir's folders have a leading dot, and are not hidden. Its server's own files are.
    r"(^|/)(\.(?![^/]*/(cur|new)/)|~\$|__MACOSX(/|$)|__pycache__(/|$)|(Thumbs\.db|desktop\.ini|Icon\r)$"
    r"|(dovecot(-uid|-keywords|\.index|\.list|\.mailbox)|courierimap)[^/]*$|"
    r"maildir(folder|size)$)"
)


def is_tree(path: Path) -> bool:
    """Is this a folder, an archive, or a folder inside an archive?"""
    return path.is_dir() or _archive_of(path) is not None


def is_archive(name: str) -> bool:
    return _ARCHIVE.search(name) is not None


def name_of(path: Path) -> str:
    return tidy_name(_ARCHIVE.sub("", Path(os.path.abspath(path)).name))  # noqa: PTH100


def open_tree(path: str | os.PathLike[str]) -> Tree:
    """Every file by name, but for hidden ones and compbench's results. An archive's one top folder goes."""
    path = Path(path).expanduser()
    if path.is_dir():
        return _visible(path, _walk(str(path), "", frozenset()))
    archive = _archive_of(path)
    if archive is None:
        raise CompbenchError(f"There is no folder or archive {path}.")
    from compbench.corpus.archives import members

    tree = _visible(archive, members(File.at(archive), archive))
    if archive == path:
        return _unwrapped(tree)
    inner = tidy_name(path.relative_to(archive).as_posix())
    if found := below(tree, inner) or below(_unwrapped(tree), inner):
        return found
    raise CompbenchError(f"{archive} has no folder {inner}.")


def below(tree: Tree, folder: str) -> Tree:
    """The files under one folder, named from there."""
    prefix = f"{folder}/"
    inside = (file for name, file in tree.items() if name.startswith(prefix))
    return _by_name(replace(file, name=file.name.removeprefix(prefix)) for file in inside)


def _visible(root: Path, files: Iterable[File]) -> Tree:
    return _by_name(without_results(root, [file for file in files if not _is_hidden(file.name)]))


def _is_hidden(name: str) -> bool:
    return _HIDDEN.search(name.removesuffix(LEDGER)) is not None


def _archive_of(path: Path) -> Path | None:
    return next((p for p in (path, *path.parents) if is_archive(p.name) and p.is_file()), None)


def _by_name(files: Iterable[File]) -> Tree:
    tree: Tree = {}
    for file in sorted(files, key=lambda file: file.name):
        # Two stored names can be one in NFC, and an archive can repeat a name.
        while file.name in tree:
            file = replace(file, name=file.name.removesuffix(file.basename) + file.stem + "~" + file.suffix)
        tree[file.name] = file
    return tree


def _unwrapped(tree: Tree) -> Tree:
    tops = {name.partition("/")[0] for name in tree}
    return below(tree, tops.pop()) or tree if len(tops) == 1 else tree


def _walk(folder: str, prefix: str, ancestors: frozenset[str]) -> Iterator[File]:
    real = os.path.realpath(folder)
    if real in ancestors:
        return
    for entry in list(os.scandir(folder)):
        if _is_hidden(entry.name) and not os.path.isdir(f"{entry.path}/cur"):  # noqa: PTH112
            continue
        name = prefix + tidy_name(entry.name)
        try:
            if entry.is_dir():
                yield from _walk(entry.path, f"{name}/", ancestors | {real})
            elif entry.is_file():
                yield File(name, entry.stat().st_size, partial(_load, entry.path))
            else:
                raise OSError(0, "a broken link, or no regular file")
        except OSError as error:
            yield File(name + "/" * entry.is_dir(follow_symlinks=False), 0, partial(_fail, error))


def _load(path: str) -> bytes:
    # Path objects would double the time for thousands of small files.
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
        return stream.read()


def _fail(error: OSError) -> bytes:
    raise error
