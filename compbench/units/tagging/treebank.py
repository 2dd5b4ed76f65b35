"""Documents that came tagged, as CoNLL-U."""

import io
from collections.abc import Iterator

from compbench.errors import CompbenchError
from compbench.units.tagging.tokens import Sentence, Token

_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel")


class Treebank:
    def __init__(self, parsing: bool) -> None:
        self._parsing = parsing
        self.identity = f"CoNLL-U, parsing={parsing}"

    def sentences(self, source: str) -> Iterator[Sentence]:
        import conllu

        as_written = dict.fromkeys(_COLUMNS, lambda line, column: line[column])
        try:
            for rows in conllu.parse_incr(io.StringIO(source), _COLUMNS, as_written):
                # Ranges (1-2) and empty nodes (1.1) are no words of the tree.
                if sentence := [self._token(row) for row in rows if row["id"].isdigit()]:
                    yield sentence
        except (conllu.exceptions.ParseException, KeyError):
            raise CompbenchError("it is not CoNLL-U, which has ten columns with tabs between them") from None

    def _token(self, row: dict[str, str]) -> Token:
        form, head = row["form"], row["head"]
        pos = row["xpos"] if row["upos"] == "_" else row["upos"]
        if pos == "_":
            raise CompbenchError(f"its CoNLL-U gives no part of speech for {form!r}")
        if self._parsing and not head.isdecimal():
            raise CompbenchError(f"its CoNLL-U gives no head for {form!r}; run a dependency parser over it")
        lemma = form if row["lemma"] == "_" else row["lemma"]
        tag = f"{pos} {row['xpos']} {row['feats']}"
        return Token(form, lemma, pos, tag, int(head) if self._parsing else 0, row["deprel"])
