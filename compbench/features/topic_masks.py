"""Texts as sentences of tokens with the topic masked, for a model of their grammar."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import regex

from compbench.cache import Cache
from compbench.features.ngrams import tokens
from compbench.plugin import Writing
from compbench.units import Mapper
from compbench.units.closed_class import NUMBER_MARK, WORD_MARK, function_words
from compbench.units.tagging import Sentence, analyse
from compbench.units.tagging.tokens import Tagger
from compbench.units.text import unified

#: A longer sentence is cut, so that a text without full stops is still many sentences.
LONGEST_SENTENCE = 100

# Universal Dependencies' closed classes, with interjections and the Russian dictionary's modal words.
_CLOSED = frozenset(["ADP", "AUX", "CCONJ", "DET", "INTJ", "MODAL", "PART", "PRON", "SCONJ"])
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# After a stop and the marks that close with it. A script with stops of its own needs no space there.
_SENTENCE_BREAK = regex.compile(r"""[.!?]["')\]]* \K|[^\P{STerm}.!?]+[\p{Pe}"]*\K""")
_CHARACTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")
_VIEW = "forms and classes"

#: A token as it is written, and its part of speech if a tagger gave one.
Word = tuple[str, str]


def sentences_of(
    texts: Sequence[Writing], tagger: Tagger | None, cache: Cache, map: Mapper
) -> list[list[list[Word]]]:
    found = (
        analyse(texts, tagger, _forms_and_classes, _VIEW, cache, map)
        if tagger
        else (_untagged(text.text) for text in texts)
    )
    return [
        [
            [(form, pos) for form, pos in sentence[start : start + LONGEST_SENTENCE]]
            for sentence in sentences
            for start in range(0, len(sentence), LONGEST_SENTENCE)
        ]
        for sentences in found
    ]


def masks(words: Sequence[Word], known_texts: Sequence[str], language: str | None) -> list[str]:
    """Function words in lower case, and punctuation. Any other word is its part of speech, or one mark."""

    def mask(form: str, pos: str, listed: str) -> str:
        if not _CHARACTER.search(form):
            return unified(form) if pos else form
        if pos in _CLOSED:
            return unified(form).lower()
        return pos if pos and (WORD_MARK in listed or NUMBER_MARK in listed) else listed.lower()

    listed = function_words([form for form, _ in words], known_texts, language)
    return [mask(form, pos, own) for (form, pos), own in zip(words, listed, strict=True)]


def aligned(text: str, weighted: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """The whole text in pieces: each word with its weight, and what lies between two with that of its marks.

    Tokens have lost the text's hyphenation and typography, but none of its letters and digits.
    """
    spans = [found.span() for found in _CHARACTER.finditer(text)]
    lengths = [len(_CHARACTER.findall(form)) for form, _ in weighted]
    if sum(lengths) != len(spans):
        # A treebank may spell out a contraction, such as "du" as "de le".
        return aligned(" ".join(form for form, _ in weighted if form), weighted)
    pieces, done, counted, pending = [], 0, 0, 0.0
    for length, (_, weight) in zip(lengths, weighted, strict=True):
        pending += weight * (not length)
        if length:
            start, stop = spans[counted][0], spans[counted + length - 1][1]
            if start > done:
                pieces.append((text[done:start], pending))
                pending = 0.0
            pieces.append((text[start:stop], weight + pending))
            done, counted, pending = stop, counted + length, 0.0
    if done == len(text) and pieces:
        return [*pieces[:-1], (pieces[-1][0], pieces[-1][1] + pending)]
    return [*pieces, (text[done:], pending)]


def _untagged(text: str) -> list[list[Word]]:
    paragraphs = map(unified, _PARAGRAPH_BREAK.split(text))
    sentences = chain.from_iterable(map(_SENTENCE_BREAK.split, paragraphs))
    return [[(form, "") for form in tokens(sentence)] for sentence in sentences]


def _forms_and_classes(sentences: Iterator[Sentence]) -> dict[str, Any]:
    return {_VIEW: [[(token.form, token.pos) for token in sentence] for sentence in sentences]}
