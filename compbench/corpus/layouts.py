"""What a folder's paths say: who wrote each file, which folder is the corpus, and which its test set."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from compbench.corpus.file_names import TwoReadings, has_parts, labels_by_name
from compbench.corpus.files import File
from compbench.corpus.labels import Label
from compbench.corpus.notes import Notes
from compbench.corpus.spellings import author_key

_CORPUS = re.compile(r"corpus|corpora|data|datasets?|texts?|txt|known|tei|xml", re.IGNORECASE)
_CONTAINER = re.compile(
    rf"({_CORPUS.pattern}|docs?|documents|files|raw|books|novels|fb2|epubs?|pdfs?|level\d"
    r"|e?mails?|eml|mbox|mail(box|dir)|messages|chats?|inbox|sent( items| mail)?"
    r"|archives?|cur|new|tmp|train(ing)?|test(ing)?|\..*)",
    re.IGNORECASE,
)
#: stylo calls the halves primary_set and secondary_set.
_HALVES = {
    "train": re.compile(r"train(?:ing)?|primary(?=.set)|reference(?=.set)"),
    "test": re.compile(r"test(?:ing)?|secondary(?=.set)"),
    "dev": re.compile(r"dev|val(?:id(?:ation)?)?"),
}


def is_container(label: str) -> bool:
    """Is this a word for a place to keep texts, and so nobody's name?"""
    return _CONTAINER.fullmatch(label) is not None


def labels_by_layout(files: Sequence[File], chosen: str | None, notes: Notes) -> dict[str, Label]:
    """A folder for each author, or `Author_Title` names, whichever most files follow.

    A file that follows the other layout counts only if the rest know its author, so that a stray
    `notes_old.txt` or `drafts/` makes no new candidate.
    """
    nested = {}
    for file in files:
        *folders, _ = file.name.split("/")
        if folders:
            nested[file.name] = Label(
                folders[0], {"folder": "/".join(folders[1:])} if folders[1:] else {}, "folder"
            )
    loose = [file for file in files if file.name not in nested]
    names = labels_by_name([file.stem for file in loose], chosen, notes)
    flat = {file.name: label for file, label in zip(loose, names, strict=True) if label}
    most, rest = (nested, flat) if len(nested) >= len(flat) else (flat, nested)
    known = set(map(author_key, {label.author for label in most.values()}))
    return most | {name: label for name, label in rest.items() if author_key(label.author) in known}


def inside(files: Sequence[File], folder: str) -> list[File]:
    """The files under one folder, named from there."""
    prefix = f"{folder}/"
    return [replace(file, name=file.name[len(prefix) :]) for file in files if file.name.startswith(prefix)]


def wrapper_of(files: Sequence[File]) -> str | None:
    """The folder that is the corpus, if the rest are strays.

    Beside other folders it must be named as a corpus, or the most prolific author could pass for it.
    """
    folders = Counter(file.name.partition("/")[0] for file in files if "/" in file.name)
    if not folders:
        return None
    ((folder, count),) = folders.most_common(1)
    rivals = sum("/" in file.name or has_parts(file.stem) for file in files) - count
    if count <= rivals or folder in ("cur", "new") or (len(folders) > 1 and not _CORPUS.fullmatch(folder)):
        return None
    within = inside(files, folder)
    if len(folders) == 1 and is_container(folder) and 2 * count > len(files):
        return folder
    return folder if halves_of(within) or _has_authors(within) or wrapper_of(within) else None


def halves_of(files: Sequence[File]) -> dict[str, str]:
    """The folders or files that are a published split, as `C50train` and `C50test` are, by their roles."""
    entries = Counter(file.name.partition("/")[0] for file in files)
    found: dict[str, dict[str, str]] = {}
    for entry in entries:
        for role, pattern in _HALVES.items():
            rest, count = pattern.subn("*", entry.lower(), 1)
            if count:
                found.setdefault(rest, {})[role] = entry
    splits = [halves for halves in found.values() if {"train", "test"} <= halves.keys()]
    if len(splits) != 1:
        return {}
    elsewhere = sum(
        "/" in file.name and file.name.partition("/")[0] not in splits[0].values() for file in files
    )
    return splits[0] if elsewhere < sum(entries[entry] for entry in splits[0].values()) else {}


def _has_authors(files: Sequence[File]) -> bool:
    try:
        labels = labels_by_layout(files, None, Notes())
    except TwoReadings:
        return True
    return 1 < len({author_key(label.author) for label in labels.values()}) < len(labels)
