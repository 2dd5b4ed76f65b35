"""Passages that texts share word for word: footers, quotations and templates. They are no evidence of style.

Texts are compared by their runs of eight words, blind to case, accents, numbers, spacing and punctuation.
"""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from compbench.corpus import Document
from compbench.corpus.shingles import skeleton
from compbench.storage.plain import plain
from compbench.units.alphabet import code_points

#: A passage has this many words and letters. Anything shorter may be a phrase that its author likes.
FEWEST_WORDS, FEWEST_LETTERS = 12, 50
#: Whole lines that open or close both texts need only this many words, as in "Sent from my iPhone".
_FEWEST_AT_MARGIN = 4
#: So many words may differ within a passage, as where a template is filled in.
_GAP = 3
_RUN = 8
#: A text is a copy if this much of it is shared.
_NEARLY_ALL, _LONGEST_FOOTER = 0.9, 2000

_ODD = np.uint64(0x9E3779B97F4A7C15)
_UNSEEN, _WIDE, _WIDE_LETTERS = 0xFFFF, 0x100, 3
_LETTERS = np.full(0x110000, _UNSEEN, np.uint16)
_LOW_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)

Places = NDArray[np.intp]
Text = TypeVar("Text", bound=Document)


class SharedPassage(NamedTuple):
    start: int
    stop: int
    #: The position of a text that has it too.
    source: int


@plain
class PassageIndex:
    """Every run of words in some texts. It is plain data, and holds only their hashes."""

    def __init__(self, texts: Sequence[str]) -> None:
        hashes = [np.empty(0, np.uint64), *(_Words(text).hashes() for text in texts)]
        self.ends = np.cumsum([len(own) for own in hashes[1:]], dtype=np.intp)
        # A run's place rides in the low bits of its hash, so that one sort gathers both.
        self.keys = np.concatenate(hashes)
        self.keys &= ~self._place_bits
        self.keys |= np.arange(len(self.keys), dtype=np.uint64)
        self.keys.sort()

    def shared_with(self, text: str, ignoring: Collection[int] = ()) -> list[SharedPassage]:
        """The passages of a new text that stand in any indexed one, but for the ignored ones."""
        words = _Words(text)
        hashes = words.hashes() & ~self._place_bits
        at, sources = np.searchsorted(self.keys, hashes), np.full(len(hashes), -1)
        sought = np.arange(len(hashes))
        while len(sought := sought[at[sought] < len(self.keys)]):
            sought = sought[self.keys[at[sought]] & ~self._place_bits == hashes[sought]]
            owners = self._owners(self.keys[at[sought]])
            ignored = np.isin(owners, list(ignoring))
            sources[sought[~ignored]] = owners[~ignored]
            sought, owners = sought[ignored], owners[ignored]
            at[sought] = np.searchsorted(self.keys, hashes[sought] + self.ends[owners].astype(np.uint64))
        found = np.flatnonzero(sources >= 0)
        return words.passages(found, sources[found])

    def boilerplate(self, texts: Sequence[str]) -> list[list[SharedPassage]]:
        """For each of the indexed texts, its passages that stand in two or more of them.

        Versions of one text do not count: they are held out together, and would otherwise be lost.
        """
        repeated = np.flatnonzero(self.keys[1:] ^ self.keys[:-1] <= self._place_bits)
        keys = self.keys[np.union1d(repeated, repeated + 1)]
        passages = self._repeated(keys, texts, np.ones(len(texts), bool))
        original = np.array([not _is_version(*each) for each in zip(texts, passages, strict=True)], bool)
        return passages if original.all() else self._repeated(keys, texts, original)

    def _repeated(
        self, keys: NDArray[np.uint64], texts: Sequence[str], counted: NDArray[np.bool_]
    ) -> list[list[SharedPassage]]:
        _, starts, runs = np.unique(keys & ~self._place_bits, return_index=True, return_inverse=True)
        owners = self._owners(keys)
        first = np.minimum.reduceat(np.where(counted[owners], owners, len(texts)), starts)[runs]
        last = np.maximum.reduceat(np.where(counted[owners], owners, -1), starts)[runs]
        places = (keys & self._place_bits).astype(np.intp)[first < last]
        order = np.argsort(places)
        sources = np.where(owners == first, last, first)[first < last][order]
        places, edges = places[order], np.append(0, self.ends)
        cuts: list[int] = np.searchsorted(places, edges).tolist()
        return [
            _Words(text).passages(places[start:stop] - edge, sources[start:stop]) if stop > start else []
            for text, edge, start, stop in zip(texts, edges, cuts, cuts[1:], strict=False)
        ]

    @property
    def _place_bits(self) -> np.uint64:
        return np.uint64(2 ** len(self.keys).bit_length() - 1)

    def _owners(self, keys: NDArray[np.uint64]) -> Places:
        return np.searchsorted(self.ends, (keys & self._place_bits).astype(np.intp), "right")


def is_copy(text: str, passages: Sequence[SharedPassage]) -> bool:
    return _length(passages) > _NEARLY_ALL * len(text)


def _is_version(text: str, passages: Sequence[SharedPassage]) -> bool:
    """Whether so much of a text is shared that it is another edition or draft, and no text with a footer."""
    return is_copy(text, passages) or _length(passages) > max(len(text) / 2, _LONGEST_FOOTER)


def _length(passages: Sequence[SharedPassage]) -> int:
    return sum(stop - start for start, stop, _ in passages)


def without(document: Text, passages: Sequence[SharedPassage]) -> Text:
    """The document less these passages, which are in order."""
    if not passages:
        return document
    edges = [0, *(edge for passage in passages for edge in passage[:2]), len(document.text)]
    kept = (document.text[start:stop].strip() for start, stop in zip(edges[::2], edges[1::2], strict=True))
    text = "\n".join(filter(None, kept))
    gone = skeleton(" ".join(document.text[start:stop] for start, stop, _ in passages))
    return replace(document, text=text, conllu=document.conllu and _other_sentences(document.conllu, gone))


def without_boilerplate(documents: Sequence[Text]) -> list[Text]:
    texts = [document.text for document in documents]
    return list(map(without, documents, PassageIndex(texts).boilerplate(texts)))


def without_shared(document: Text, index: PassageIndex) -> Text:
    """Less what it shares with the indexed texts. A copy stays whole, for the rule on duplicates to judge."""
    passages = index.shared_with(document.text)
    return document if is_copy(document.text, passages) else without(document, passages)


def _other_sentences(conllu: str, gone: bytes) -> str:
    sentences = re.split(r"\n\s*\n", conllu.strip())
    forms = (skeleton(" ".join(re.findall(r"^\d+\t([^\t]*)", each, re.MULTILINE))) for each in sentences)
    return "\n\n".join(each for each, own in zip(sentences, forms, strict=True) if own not in gone)


class _Words:
    """A text's words. Where a script has no spaces, each character is one."""

    def __init__(self, text: str) -> None:
        self.text = text
        letters = _letters(text)
        inside = np.r_[False, letters != 0, False]
        joined = inside[:-1] & inside[1:]
        if not text.isascii():
            wide = np.r_[False, letters >= _WIDE, False]
            joined &= ~(wide[:-1] | wide[1:])
        self.starts, self.stops = np.flatnonzero(inside[1:] & ~joined), np.flatnonzero(inside[:-1] & ~joined)
        self._letters = letters
        self._margins = self._margin_lines()

    def hashes(self) -> NDArray[np.uint64]:
        """One for each group of lines at a margin, and then for the run that starts at each word."""
        padded = self._letters.astype(np.uint8).tobytes() + bytes(8)
        # A word's first eight letters, read at once, and its length.
        eights = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))[self.starts]
        lengths = self.stops - self.starts
        runs = (eights & _LOW_BYTES.take(lengths, mode="clip")) * _ODD + lengths.astype(np.uint64)
        lines = [runs[first:last].tobytes() for first, last in self._margins]
        margins = np.array([zlib.crc32(each) << 32 | zlib.crc32(each[::-1]) for each in lines], np.uint64)
        for step in (1, 2, 4):
            runs = (runs[:-step] ^ runs[:-step] >> np.uint64(29)) * _ODD + runs[step:]
        return np.concatenate([margins, runs * _ODD])

    def passages(self, found: Places, sources: Places) -> list[SharedPassage]:
        """From the places, in order, of the hashes that other texts have too."""
        lines = int(np.searchsorted(found, len(self._margins)))
        spans = [(*self._margins[found[at]], int(sources[at])) for at in range(lines)]
        firsts, sources = found[lines:] - len(self._margins), sources[lines:]
        # A lone run is a stock phrase, or a clash of hashes.
        next_too = np.diff(firsts, prepend=-2, append=-2) == 1
        firsts, sources = (each[next_too[:-1] | next_too[1:]] for each in (firsts, sources))
        edges = np.flatnonzero(np.diff(firsts, prepend=-np.inf, append=np.inf) > _RUN + _GAP).tolist()
        for start, stop in pairwise(edges):
            first, last = int(firsts[start]), int(firsts[stop - 1]) + _RUN
            if last - first >= FEWEST_WORDS and self._letter_count(first, last) >= FEWEST_LETTERS:
                spans.append((first, last, int(sources[(start + stop) // 2])))
        passages: list[SharedPassage] = []
        for first, last, source in sorted(spans):
            start, stop = self._widened(first, last)
            if passages and start <= passages[-1].stop:
                passages[-1] = passages[-1]._replace(stop=max(stop, passages[-1].stop))
            else:
                passages.append(SharedPassage(start, stop, source))
        return passages

    def _letter_count(self, first: int, last: int) -> int:
        letters = self._letters[self.starts[first] : self.stops[last - 1]]
        return int(np.count_nonzero(letters) + (_WIDE_LETTERS - 1) * (letters >= _WIDE).sum())

    def _margin_lines(self) -> list[tuple[int, int]]:
        """The words of the first line, of the first two, and so on; and likewise of the last."""
        count, reach = len(self.starts), 2 * FEWEST_WORDS
        heads = [(0, word) for word in range(_FEWEST_AT_MARGIN, min(count, reach)) if self._opens_line(word)]
        tails = range(count - _FEWEST_AT_MARGIN, max(0, count - reach), -1)
        return heads + [(word, count) for word in tails if self._opens_line(word)]

    def _opens_line(self, word: int) -> bool:
        return "\n" in self.text[self.stops[word - 1] : self.starts[word]]

    def _widened(self, first: int, last: int) -> tuple[int, int]:
        """These words' characters, with the marks and numbers that stand on their lines or cling to them."""
        start, stop = 0, len(self.text)
        if first:
            start = int(self.stops[first - 1])
            gap = self.text[start : self.starts[first]]
            start += gap.find("\n") if "\n" in gap else len(gap.rpartition(" ")[0] or gap.rstrip())
        if last < len(self.starts):
            stop = int(self.stops[last - 1])
            gap = self.text[stop : self.starts[last]]
            stop += gap.rfind("\n") if "\n" in gap else len(gap.partition(" ")[0])
        return start, stop


def _letters(text: str) -> NDArray[np.uint16]:
    """For each character, its plain letter as a byte, plus `_WIDE` if it is a word by itself; or else 0."""
    points = np.frombuffer(text.encode(), np.uint8) if text.isascii() else code_points(text)
    letters = _LETTERS.take(points)
    for point in np.unique(points[letters == _UNSEEN]).tolist():
        own = skeleton(chr(point)) if chr(point).isalpha() else b"\0"
        _LETTERS[point] = own[-1] + _WIDE * (len(own) > 1)
    return _LETTERS.take(points) if (letters == _UNSEEN).any() else letters
