"""The texts that problems are made of: whole documents or parts of them, which remember their relations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from compbench.corpus import Document
from compbench.corpus.duplicates import Duplicates
from compbench.data.passages import without_boilerplate
from compbench.data.presentation import in_plain_letters
from compbench.data.spans import Span, capped
from compbench.plugin import Writing

#: The most characters of either side of a problem that the costlier verifiers read.
LONGEST_SIDE = 30_000
# A cut moves to a space, if there is one this near.
_WORD_END = re.compile(r"\S{0,30}\s")


@dataclass(frozen=True, eq=False)
class Excerpt(Document):
    #: Identifies the document that it comes from.
    source: str = ""
    #: Two excerpts share one of these if they come from one document, or from duplicates.
    ties: frozenset[str] = frozenset()
    #: Its value under --group-by.
    group: str = ""

    def may_pair_with(self, other: "Excerpt") -> bool:
        return self.ties.isdisjoint(other.ties) and not (self.group and self.group == other.group)


def whole(document: Document) -> Excerpt:
    return Excerpt(document.id, document.author, document.text, document.conllu, document.metadata)


def cleared(texts: Sequence[Excerpt], keep_duplicates: bool = False) -> list[Excerpt]:
    """In plain letters, and without the passages that they share word for word."""
    plain = list(map(in_plain_letters, texts))
    return [text for text in (plain if keep_duplicates else without_boilerplate(plain)) if text.text.strip()]


def anonymous(text: Writing) -> Excerpt:
    """The text alone, with no name, author or relations."""
    return Excerpt("", "", text.text, text.conllu)


def middle(text: Writing, size: int) -> Excerpt:
    return shortened([anonymous(text)], size)[0]


def tied(texts: Sequence[Excerpt], keep_duplicates: bool) -> dict[Excerpt, Excerpt]:
    """Each whole document with its ties. Whether two are tied depends on those two alone."""
    if keep_duplicates:
        return {
            text: replace(text, source=text.digest, ties=frozenset([str(place)]))
            for place, text in enumerate(texts)
        }
    distinct = list({text.digest: text for text in texts}.values())
    marks = Duplicates(distinct).ties()
    ties = {text.digest: own | {text.digest} for text, own in zip(distinct, marks, strict=True)}
    return {text: replace(text, source=text.digest, ties=ties[text.digest]) for text in texts}


def part(text: Excerpt, start: int, stop: int) -> Excerpt:
    """About these characters, in whole words. Parts that meet leave no gap and do not overlap."""
    if stop - start >= len(text.text):
        return text
    start, stop = _at_space(text.text, start), _at_space(text.text, stop)
    conllu = text.conllu and _sentences(text.conllu, start / len(text.text), stop / len(text.text))
    return replace(text, id=f"{text.id} [{start}:{stop}]", text=text.text[start:stop], conllu=conllu)


def document_of(name: str) -> str:
    """The id of the document, from that of a `part` of it."""
    return re.sub(r"( \[\d+:\d+\])+$", "", name)


def shortened(texts: Sequence[Excerpt], size: int) -> tuple[Excerpt, ...]:
    """About `size` characters in all: an equal share from the middle of each text, as far as it has one."""
    shares = capped([Span(place, 0, len(text.text)) for place, text in enumerate(texts)], size)
    margins = ((texts[place], (len(texts[place].text) - share) // 2, share) for place, _, share in shares)
    return tuple(part(text, start, start + share) for text, start, share in margins)


def joined(texts: Sequence[Excerpt], joint: str = "\n") -> Excerpt:
    """Several texts of one author as one."""
    if len(texts) == 1:
        return texts[0]
    parsed = [text.conllu for text in texts if text.conllu is not None]
    return replace(
        texts[0],
        id=" + ".join(text.id for text in texts),
        text=joint.join(text.text for text in texts),
        conllu="\n\n".join(filter(None, parsed)) if len(parsed) == len(texts) else None,
        ties=frozenset().union(*(text.ties for text in texts)),
    )


def _at_space(text: str, place: int) -> int:
    found = _WORD_END.match(text, place) if place else None
    return found.end() if found else place


def _sentences(conllu: str, start: float, stop: float) -> str:
    """The sentences that begin between two shares of the way through."""
    blocks = re.split(r"\n\s*\n", conllu.strip())
    *offsets, total = accumulate(map(len, blocks), initial=0)
    inside = [block for block, at in zip(blocks, offsets, strict=True) if start <= at / total < stop]
    return "\n\n".join(inside)
