"""The sentences of a CoNLL-U file."""

import re

from compbench.corpus.files import Unreadable


def conllu_text(name: str, source: str) -> str:
    pieces = []
    for sentence in re.split(r"\n\s*\n", source.strip()):
        if not re.search(r"^\d+(\t[^\t\n]*){9}", sentence, re.MULTILINE):
            if all(line.startswith("#") for line in sentence.splitlines()):
                continue
            raise Unreadable(name, "not CoNLL-U, which has ten columns with tabs between them")
        # Parsing every token would take most of the time, and the comment already has the text.
        comment = re.search(r"^# ?text ?= ?(.+)", sentence, re.MULTILINE)
        opens = re.search(r"^# ?new(par|doc)\b", sentence, re.MULTILINE)
        pieces += ["\n\n" if opens else " ", comment[1].strip() if comment else _from_tokens(name, sentence)]
    return "".join(pieces[1:])


def _from_tokens(name: str, sentence: str) -> str:
    import conllu
    from conllu.exceptions import ParseException

    try:
        tokens = conllu.parse(sentence)[0]
    except ParseException as error:
        raise Unreadable(name, f"malformed CoNLL-U: {error}") from None
    words, covered = [], 0
    for token in tokens:
        # An id is a number, a range (1, "-", 2) for a contraction, or (1, ".", 1) for an unspoken word.
        _, kind, last = token["id"] if isinstance(token["id"], tuple) else (0, "-", token["id"] or 0)
        if kind == "-" and last > covered:
            covered = last
            words.append(token["form"] + " " * ((token.get("misc") or {}).get("SpaceAfter") != "No"))
    return "".join(words).strip()
