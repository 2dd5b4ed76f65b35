"""Text to symbols. A symbol sequence is a str, with one character a symbol."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from compbench.cache import Cache
from compbench.plugin import Writing
from compbench.plugin.specs import look_up
from compbench.units.alphabet import Alphabet
from compbench.units.text import common_scripts, letters, masked

__all__ = ["UNITS", "Alphabet", "check_units", "prepare"]

UNITS = ("letters", "raw", "bytes", "masked", "wordforms", "lemmas", "pos", "tags", "function-words")

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def check_units(name: str) -> str:
    return look_up(name, {known: known for known in UNITS}, "units")


def prepare(
    documents: Sequence[Writing],
    units: str,
    known: Sequence[Writing] | None = None,
    language: str | None = None,
    cache: Cache | None = None,
    map: Mapper = map,
) -> list[str]:
    """Each document's symbols. Whatever depends on a corpus is decided by the `known` documents alone."""
    known = documents if known is None else known
    match check_units(units):
        case "raw" | "bytes":
            return [document.text for document in documents]
        case "masked":
            return [masked(document.text) for document in documents]
        case "letters":
            scripts = common_scripts(document.text for document in known)
            return [letters(document.text, scripts) for document in documents]
    from compbench.units.grammar import prepare_grammar

    return prepare_grammar(documents, units, known, language, cache, map)
