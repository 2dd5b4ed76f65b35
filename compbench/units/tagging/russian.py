"""Russian: razdel finds sentences and words, pymorphy3 looks words up, and natasha parses."""

import itertools
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from compbench.units.tagging.tokens import UNCLEAR, Sentence, Token, flowing, versions

#: Parsing takes memory in the square of a sentence's length, so a longer one is cut.
LONGEST_SENTENCE = 400

# The first grammeme that a word has decides which of the first paper's fourteen parts of speech it is.
_PARTS_OF_SPEECH = {
    "Prnt": "MODAL",
    "PRED": "PREDICATIVE",
    "COMP": "COMPARATIVE",
    **dict.fromkeys(["NPRO", "Apro"], "PRON"),
    **dict.fromkeys(["NUMR", "NUMB", "ROMN", "Anum"], "NUM"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB"),
    **dict.fromkeys(["ADJF", "ADJS"], "ADJ"),
    "NOUN": "NOUN",
    "ADVB": "ADV",
    "PREP": "ADP",
    "PRCL": "PART",
    "INTJ": "INTJ",
    "CONJ": "SCONJ",
}
# The paper sets copulative and adversative conjunctions apart, and the dictionary does not.
_COORDINATING = frozenset({"и", "да", "ни", "также", "тоже", "а", "но", "однако", "зато", "же"})


class Dictionary:
    """Gives each word its likeliest analysis, whatever its context."""

    def __init__(self) -> None:
        self.identity = versions("Tagging Russian", "ru", "pymorphy3", "pymorphy3-dicts-ru", "razdel")

    def sentences(self, source: str) -> Iterator[Sentence]:
        import razdel

        for sentence in razdel.sentenize(flowing(source)):
            if tokens := [token for chunk in sentence.text.split() for token in _tokens(chunk)]:
                yield tokens


class Natasha:
    """Tags and parses each sentence with natasha's networks. Lemmas are the dictionary's."""

    def __init__(self) -> None:
        self._dictionary = Dictionary()
        parser = versions("Parsing Russian", "ru", "natasha", "slovnet")
        self.identity = f"{parser}, {self._dictionary.identity}"

    def sentences(self, source: str) -> Iterator[Sentence]:
        tagger, parser = _networks()
        sentences = [
            sentence[start : start + LONGEST_SENTENCE]
            for sentence in self._dictionary.sentences(source)
            for start in range(0, len(sentence), LONGEST_SENTENCE)
        ]
        # Batches of one length need no padding, which costs time and would let neighbours sway a parse.
        for _, group in itertools.groupby(sorted(sentences, key=len), len):
            alike = list(group)
            forms = [[token.form for token in sentence] for sentence in alike]
            for sentence, tags, tree in zip(alike, tagger.map(forms), parser.map(forms), strict=True):
                sentence[:] = map(_parsed, sentence, tags.tokens, tree.tokens)
        yield from sentences


def _parsed(token: Token, tagged: Any, node: Any) -> Token:
    features = "|".join(f"{name}={value}" for name, value in sorted(tagged.feats.items()))
    return Token(token.form, token.lemma, tagged.pos, f"{tagged.pos} {features}", int(node.head_id), node.rel)


@lru_cache(1 << 18)
def _tokens(chunk: str) -> tuple[Token, ...]:
    """No token spans a space, so what lies between two is split once and remembered."""
    import razdel

    forms = [chunk] if chunk.isalpha() else [token.text for token in razdel.tokenize(chunk)]
    return tuple(Token(form, *_analysis(form.lower())) for form in forms)


@cache
def _analysis(word: str) -> tuple[str, str, str]:
    if not any(map(str.isalnum, word)):
        return word, "PUNCT", "PUNCT"
    best = _analyser().parse(word)[0]
    grammemes = best.tag.grammemes
    pos = next((name for grammeme, name in _PARTS_OF_SPEECH.items() if grammeme in grammemes), UNCLEAR)
    if not (best.is_known or word[0].isdigit() or "ROMN" in grammemes):
        return word, UNCLEAR, UNCLEAR
    # A tag's first half describes the lexeme, as the paper's classes do, and its second half the form.
    tag = str(best.tag).partition(" ")[0]
    if pos == "SCONJ" and word in _COORDINATING:
        pos, tag = "CCONJ", "CCONJ"
    return best.normal_form, pos, "Abbr" if "Abbr" in grammemes else tag


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@cache
def _networks() -> tuple[Any, Any]:
    import natasha

    embedding = natasha.NewsEmbedding()
    return natasha.NewsMorphTagger(embedding), natasha.NewsSyntaxParser(embedding)
