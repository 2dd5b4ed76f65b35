"""Lines that several documents share: bylines, licences, a site's banner."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from compbench.corpus import Document

#: Shorter lines, such as "CHAPTER THE FIRST", recur by chance. A Chinese character counts as two.
_SHORTEST = 30
_FEWEST_DOCUMENTS = 3
#: How far from a document's ends its sentences count too, since a text may be all one line.
_MARGIN = 600
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|(?<=[。！？])|\n")


@dataclass(frozen=True)
class Boilerplate:
    """The lines that stand in just the same documents, shown by the longest."""

    line: str
    documents: int
    authors: int
    example: str


def find_boilerplate(documents: Sequence[Document]) -> list[Boilerplate]:
    """Most widespread first. A line in only two documents counts if it is at an end of both."""
    passages = [_passages(document.text) for document in documents]
    counts = Counter(line for lines, margins in passages for line in lines | margins)
    at_ends = Counter(line for _, margins in passages for line in margins)
    shared = {line for line, count in counts.items() if count >= _FEWEST_DOCUMENTS or at_ends[line] > 1}
    shared = {line for line in shared if _is_wordy(line)}
    owners = defaultdict(list)
    for document, (lines, margins) in zip(documents, passages, strict=True):
        for line in shared & lines | shared & margins:
            owners[line].append(document)
    together = defaultdict(list)
    for line, having in owners.items():
        together[tuple(having)].append(line)
    found = [
        Boilerplate(
            line=max(sorted(lines), key=len),
            documents=len(having),
            authors=len({document.author for document in having}),
            example=having[0].id,
        )
        for having, lines in together.items()
    ]
    return sorted(found, key=lambda item: (-item.documents, item.line))


def _passages(text: str) -> tuple[set[str], set[str]]:
    """A text's lines, and the sentences near its ends."""
    if len(text) <= 2 * _MARGIN:
        margins = _SENTENCE_END.split(text)
    else:
        margins = _SENTENCE_END.split(text[:_MARGIN])[:-1] + _SENTENCE_END.split(text[-_MARGIN:])[1:]
    return set(map(str.strip, text.split("\n"))), set(map(str.strip, margins))


def _is_wordy(line: str) -> bool:
    """Long enough, and no mere row of asterisks."""
    return cell_len(line) >= _SHORTEST and 3 * sum(map(str.isalnum, line)) > len(line)
