"""Labels that may name no one author, and authors whose names stand in their own texts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import regex

from compbench.corpus import Document

_DOUBTS = {
    "is a particle or a title, so a file name may have been cut at its first underscore": (
        "de|del|della|di|da|dos|du|des|la|le|van|von|der|den|ter|ten|al|el|ibn|bin|mac|mc|o|st"
        "|the|mr|mrs|dr|sir|де|фон|ван"
    ),
    "may stand for several people": (
        r"anon\w*( \w+)?|unknown( author)?|unk|unattributed|disputed|dubia|questioned|joint"
        r"|various( authors)?|misc\w*|others?|none|null|nan|n a|staff|admin|deleted"
        r"|аноним\w*|неизвест\w+( автор)?"
    ),
    "looks like a part of the corpus, not a person": (
        r"(train|training|test|dev|validation|primary|secondary|reference)( set)?|known|corpus"
        r"|texts?|txt|data|docs?|documents?|files?|old|backup|drafts?"
    ),
}
_JOINT = re.compile(r"\w (and|&|et|und|и) \w|\w ?; ?\w")
#: A name gives an author away if it is this many times as common in their documents as in others.
_TELLING = 4
_OTHERS_SEARCHED = 100


@dataclass(frozen=True)
class Doubt:
    author: str
    reason: str


@dataclass(frozen=True)
class Mention:
    author: str
    name: str
    #: How many of the author's documents have the name.
    documents: int
    of: int
    #: The share of other authors' documents that have it.
    elsewhere: float
    example: str


def doubtful_labels(authors: Mapping[str, object]) -> list[Doubt]:
    doubts = []
    alike = defaultdict(list)
    for author in filter(None, authors):
        words = [word.lower() for word in _words(author)]
        reasons = [reason for reason, labels in _DOUBTS.items() if re.fullmatch(labels, " ".join(words))]
        if _JOINT.search(author.replace("_", " ")):
            reasons.append("names more than one person")
        doubts += [Doubt(author, reason) for reason in reasons]
        if words:
            alike[
                frozenset(regex.sub(r"[\u0300-\u036f]", "", normalize("NFD", word)) for word in words)
            ].append(author)
    for name, (first, *rest) in alike.items():
        doubts += [Doubt(author, f"may be another spelling of {first}") for author in rest]
        # As "Tolstoy" beside "Leo Tolstoy".
        parts = (frozenset([word]) for word in sorted(name) if len(name) > 1 and len(word) > 2)
        doubts += [Doubt(alike[part][0], f"may be short for {first}") for part in parts if part in alike]
    return doubts


def names_in_texts(by_author: Mapping[str, Sequence[Document]]) -> list[Mention]:
    everyone = [document for documents in by_author.values() for document in documents]
    spread = everyone[:: -(-len(everyone) // _OTHERS_SEARCHED)]
    mentions = []
    for author, own in by_author.items():
        others = [document for document in spread if document.author != author]
        names = [
            word for word in _words(author.partition(",")[0]) if word.isalpha() and len(word.encode()) > 2
        ]
        for name in reversed(names):
            found = _having(name, own)
            # The last word is likely the surname. Any other word counts only if it is all but a signature.
            if not found or (name != names[-1] and 2 * len(found) <= len(own)):
                continue
            elsewhere = len(_having(name, others)) / max(len(others), 1)
            if len(found) / len(own) >= _TELLING * elsewhere:
                mentions.append(Mention(author, name, len(found), len(own), elsewhere, found[0].id))
                break
    return sorted(mentions, key=lambda mention: -mention.documents / mention.of)


def _words(author: str) -> list[str]:
    """`AaronPressman` has two words."""
    return regex.findall(r"[\p{L}\p{M}]+|\d+", regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", author))


def _having(name: str, documents: Sequence[Document]) -> list[Document]:
    forms = {name[0].upper() + name[1:], name.capitalize(), name.upper()}
    # Scripts without case may have no spaces either.
    edge = "" if name.upper() == name.lower() else r"(?<![^\W\d_]{0})(?![^\W\d_])"
    patterns = {form: re.compile(form + edge.format(form)) for form in forms}
    return [
        document
        for document in documents
        if any(form in document.text and pattern.search(document.text) for form, pattern in patterns.items())
    ]
