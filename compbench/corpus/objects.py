"""Python objects as documents: strings, mappings, pairs and frames, and the paths among them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from compbench.corpus.authorship import with_authors
from compbench.corpus.cells import cell_of
from compbench.corpus.contents import text_of_string
from compbench.corpus.document import Corpus, Document, Extract
from compbench.corpus.files import File, looks_like_path
from compbench.corpus.formats import extracts_of, has_known_suffix
from compbench.corpus.grids import is_table
from compbench.corpus.labels import Label
from compbench.corpus.notes import Notes
from compbench.corpus.paths import PathReader
from compbench.errors import CompbenchError

_ADDRESS = re.compile(r"\w+://|www\.|[\w-]+(\.[\w-]+)*\.(com|org|net|edu|gov|io|ru|de|uk)/")

#: An item, and the author that it was given. That is None if there was no place for one, and may be empty.
_Leaf = tuple[Any, str | None]


def path_in(source: object) -> Path | None:
    """A string by itself is a path if it names something, or looks like nothing but a mistyped path."""
    if isinstance(source, os.PathLike):
        return Path(source).expanduser()
    if not isinstance(source, str) or not 0 < len(source) < 1024 or "\n" in source:
        return None
    # Where a text starts with ~ or is too long for a name, os.path says no and pathlib raises.
    name = os.path.expanduser(source)  # noqa: PTH111
    return Path(name) if os.path.exists(name) or looks_like_path(source) else None  # noqa: PTH110


def documents_in(source: Any, reader: PathReader) -> Iterator[Document]:
    """In the order given."""
    leaves = list(_leaves(source, None, reader.labelled))
    strings = [item for item, _ in leaves if isinstance(item, str)]
    paths = _paths_among(strings)
    texts: Counter[str | None] = Counter()
    # The given author stands for whatever the path's layout would say.
    unlabelled = replace(reader, labelled=False, label_notes=Notes())
    for item, author in leaves:
        found: Iterable[Extract]
        if isinstance(item, Corpus):
            for note in item.notes:
                reader.notes.add(note)
            reader.label_names.add(item.label_name)
            yield from item.documents
            continue
        if isinstance(item, Document):
            yield item
            continue
        if _is_frame(item):
            found = (reader if author is None else unlabelled).of_frame(item)
        elif path := (paths.get(item) if isinstance(item, str) else path_in(item)):
            found = (reader if author is None else unlabelled).documents(path)
        else:
            texts[author] += 1
            name = f"{author}/{texts[author]}" if author else f"text {texts[author]}"
            if isinstance(item, str):
                yield Document(name, author or "", text_of_string(name, item, reader.reading))
                continue
            found = extracts_of(File(name, len(item), item.__bytes__), reader.reading, reader.notes)
        yield from (
            found if author is None else with_authors([(one, Label(author)) for one in found], None, Notes())
        )


def _leaves(source: Any, author: str | None, labelled: bool) -> Iterator[_Leaf]:
    if isinstance(source, str | bytes | os.PathLike | Document | Corpus) or _is_frame(source):
        yield source, author
    elif isinstance(source, Mapping):
        for label, texts in source.items():
            yield from _leaves(texts, cell_of(label), labelled)
    elif isinstance(source, Iterable):
        for item in source:
            if author is None and _is_pair(item, labelled):
                yield from _leaves(item[1], cell_of(item[0]), labelled)
            else:
                yield from _leaves(item, author, labelled)
    else:
        raise CompbenchError(f"Expected a path, a DataFrame or texts, and got {type(source).__name__}.")


def _is_frame(source: object) -> bool:
    return hasattr(source, "columns") and hasattr(source, "itertuples")


def _is_pair(item: Any, labelled: bool) -> bool:
    if not isinstance(item, tuple | list) or len(item) != 2:
        return False
    return labelled or (isinstance(item, tuple) and not isinstance(item[0], os.PathLike))


def _paths_among(strings: list[str]) -> dict[str, Path]:
    """The strings decide together, since a text may be one word, an address, or a sentence about a file.

    Among texts, a string is a path only if it has a suffix, and names a file or is a mistyped name of one.
    """
    paths = {string: path for string in strings if (path := path_in(string)) and not _ADDRESS.match(string)}
    if len(paths) == len(set(strings)):
        return paths
    return {
        string: path
        for string, path in paths.items()
        if looks_like_path(string) and path.suffix and (_names_a_file(string) or os.path.exists(path))  # noqa: PTH110
    }


def _names_a_file(string: str) -> bool:
    file = File(string, 0, bytes)
    return " " not in re.split(r"[/\\]", string)[0] and (has_known_suffix(file) or is_table(file))
