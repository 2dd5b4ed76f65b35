"""Units made of words and their classes: the first paper's cases (a) to (d), and function words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from compbench.cache import Cache
from compbench.plugin import Writing
from compbench.units import Mapper
from compbench.units.closed_class import function_words
from compbench.units.tagging import UNCLEAR, Sentence, Token, analyse, choose_tagger
from compbench.units.text import common_scripts, letters

__all__ = ["function_words", "prepare_grammar"]

_END_OF_SENTENCE = ""
_UNSEEN_CLASS = "!"
_DASH = re.compile("[-\u2010-\u2015\u2212]+")


def prepare_grammar(
    documents: Sequence[Writing],
    units: str,
    known: Sequence[Writing],
    language: str | None,
    cache: Cache | None,
    map: Mapper,
) -> list[str]:
    """Each document's symbols, which depend on itself and on the known documents alone."""
    known_texts = [document.text for document in known]
    if units == "function-words":
        return function_words([document.text for document in documents], known_texts, language)
    tagger = choose_tagger(known, language, parsing=False)
    if units in ("wordforms", "lemmas"):
        scripts = common_scripts(known_texts)
        return [letters(words, scripts) for words in analyse(documents, tagger, _views, units, cache, map)]
    views = list(analyse([*documents, *known], tagger, _views, units, cache, map))
    names = sorted({name for classes, _ in views[len(documents) :] for name in classes} - {_END_OF_SENTENCE})
    symbols = {_END_OF_SENTENCE: " "} | {name: _class_symbol(place) for place, name in enumerate(names)}
    return [
        sequence.translate([symbols.get(name, _UNSEEN_CLASS) for name in classes])
        for classes, sequence in views[: len(documents)]
    ]


def _views(sentences: Iterator[Sentence]) -> dict[str, Any]:
    """All four cases from one pass of the tagger."""
    # Each distinct token is judged once. None is the end of a sentence.
    numbers: dict[Token | None, int] = {None: 0}
    order = [numbers.setdefault(token, len(numbers)) for sentence in sentences for token in (*sentence, None)]

    def words(field: str) -> str:
        each = [f"{getattr(token, field).lower()} " if token and _is_kept(token) else "" for token in numbers]
        return "".join([each[number] for number in order])

    def classes(field: str) -> tuple[list[str], str]:
        """The classes that occur, and the text as characters that index them."""
        names = [_class_of(token, field) if token else _END_OF_SENTENCE for token in numbers]
        places = {
            name: chr(place) for place, name in enumerate({name: 0 for name in names if name is not None})
        }
        each = ["" if name is None else places[name] for name in names]
        return list(places), "".join([each[number] for number in order])

    return {
        "wordforms": words("form"),
        "lemmas": words("lemma"),
        "pos": classes("pos"),
        "tags": classes("tag"),
    }


def _is_kept(token: Token) -> bool:
    first = token.form[:1]
    return first.isalpha() and first == first.lower() and token.pos != UNCLEAR


def _class_of(token: Token, field: str) -> str | None:
    """The token's `pos` or `tag`, or one of the paper's extra classes. Other punctuation has none."""
    if _DASH.fullmatch(token.form):
        return "dash"
    if token.pos == "PUNCT" or not any(map(str.isalnum, token.form)):
        return None
    if token.pos == UNCLEAR:
        return "unclear"
    return "abbreviation" if "Abbr" in token.tag else getattr(token, field)


def _class_symbol(place: int) -> str:
    """Letters, then other printable ASCII, then ideographs, of which there are enough for any tag set."""
    printable = [*range(ord("A"), 0x7F), *range(ord(_UNSEEN_CLASS) + 1, ord("A"))]
    return chr(printable[place] if place < len(printable) else 0x20000 + place)
