"""Function words, from the model-written list beside this file for each language, or from the known texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources

import regex

from compbench.units.tagging import checked_language, detect_language
from compbench.units.text import unified

WORD_MARK, NUMBER_MARK = "*", "0"
#: A language's list serves if it covers this share of the known words; prose gives about half.
LEAST_COVERAGE = 0.15
#: Without a list, function words are at most this many of those that half of the known texts use.
MOST_FUNCTION_WORDS = 200
#: How much of the known texts is read to choose function words.
SAMPLE_LENGTH = 1_000_000

# In scripts without spaces, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+", regex.V1)


def function_words(
    texts: Sequence[str], known_texts: Sequence[str], language: str | None = None
) -> list[str]:
    """Function words and punctuation kept, each other word replaced by one mark, each number by another."""
    kept = _function_vocabulary(known_texts, language)

    def mask(match: regex.Match[str]) -> str:
        word = match[0]
        return word if word.lower() in kept else WORD_MARK if word[0].isalpha() else NUMBER_MARK

    # No word spans a space, so what lies between two is masked once and remembered.
    mask_chunk = cache(lambda chunk: _WORD.sub(mask, chunk))
    return [" ".join(map(mask_chunk, unified(text).split())) for text in texts]


def _function_vocabulary(known_texts: Sequence[str], language: str | None) -> set[str]:
    share = max(SAMPLE_LENGTH // max(len(known_texts), 1), 500)
    samples = [_WORD.findall(unified(text[:share]).lower()) for text in known_texts]
    counts = Counter(word for words in samples for word in words if word[0].isalpha())
    code = (checked_language(language) or detect_language(known_texts)).partition("_")[0]
    listed = resources.files(__name__) / f"{code}.txt"
    if listed.is_file():
        words = set(listed.read_text("utf-8").split())
        if language or sum(counts[word] for word in words) >= LEAST_COVERAGE * counts.total():
            return words
    # Short texts are judged in bundles, since few words are in half of all tweets.
    bundles = _bundles(sorted(samples))
    spread = Counter(word for bundle in bundles for word in bundle)
    common = [word for word in counts if 2 * spread[word] > len(bundles)]
    return set(sorted(common, key=lambda word: (-spread[word], -counts[word], word))[:MOST_FUNCTION_WORDS])


def _bundles(samples: Iterable[list[str]], length: int = 300) -> list[set[str]]:
    bundles: list[list[str]] = []
    for words in samples:
        if not bundles or len(bundles[-1]) >= length:
            bundles.append([])
        bundles[-1] += words
    return [set(bundle) for bundle in bundles]
