"""Runs a tagger over documents: in the workers, and once for each, through the cache."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache as memoised
from pathlib import Path
from typing import Any

from compbench.cache import Cache, key_of
from compbench.errors import CompbenchError
from compbench.plugin import Writing
from compbench.units import Mapper
from compbench.units.tagging.tokens import Sentence, Tagger
from compbench.units.tagging.treebank import Treebank

#: Results reach the cache after each round, so that an interrupted run keeps most of its work.
ROUND_CHARACTERS, ROUND_DOCUMENTS = 4_000_000, 32

#: A module-level function from a document's sentences to its views: JSON values, by name.
Viewer = Callable[[Iterator[Sentence]], Mapping[str, Any]]


def analyse(
    documents: Sequence[Writing], tagger: Tagger, viewer: Viewer, view: str, cache: Cache | None, map: Mapper
) -> Iterator[Any]:
    """One view of each document. The viewer's other views are cached for later."""
    cache = cache or Cache.in_memory()
    sources = [_source(document, tagger) for document in documents]
    keys = [key_of(_own_source(), tagger.identity, source) for source in sources]
    found = {key: packed for key in set(keys) if (packed := cache.get(key_of(key, view)))}
    missing = {
        key: (tagger, viewer, _name(document), source)
        for key, document, source in zip(keys, documents, sources, strict=True)
        if key not in found
    }
    # The longest first, so that the workers finish each round together.
    waiting = sorted(missing, key=lambda key: len(missing[key][-1]))
    while waiting:
        taken: list[str] = []
        length = 0
        while waiting and (length < ROUND_CHARACTERS or len(taken) < ROUND_DOCUMENTS):
            taken.append(waiting.pop())
            length += len(missing[taken[-1]][-1])
        entries = []
        for key, views in zip(taken, map(_views, [missing[key] for key in taken]), strict=True):
            entries += [(key_of(key, name), packed) for name, packed in views.items()]
            found[key] = views[view]
        cache.put_all(entries)
    return (json.loads(zlib.decompress(found[key]).decode("utf-8", "surrogatepass")) for key in keys)


def _source(document: Writing, tagger: Tagger) -> str:
    if not isinstance(tagger, Treebank):
        return document.text
    if document.conllu is None:
        raise CompbenchError(
            f"The known texts are CoNLL-U and {_name(document)} is not. Tag it with the same tagger, "
            "since the differences between two would pass for style."
        )
    return document.conllu


def _name(document: Writing) -> str:
    return getattr(document, "id", "a document")


def _views(task: tuple[Tagger, Viewer, str, str]) -> dict[str, bytes]:
    tagger, viewer, name, source = task
    try:
        views = viewer(tagger.sentences(source))
    except CompbenchError as error:
        raise CompbenchError(f"Cannot tag {name}: {error}.") from None
    return {
        view: zlib.compress(json.dumps(value, ensure_ascii=False).encode("utf-8", "surrogatepass"), 1)
        for view, value in views.items()
    }


@memoised
def _own_source() -> str:
    """Cached views go stale with any change to the code that made them."""
    return key_of(*(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py"))))
