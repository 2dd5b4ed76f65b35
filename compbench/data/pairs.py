"""The second paper's protocol: folds that share no author, and pairs drawn within each."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, cycle, islice

from compbench.cache import key_of
from compbench.data.excerpts import Excerpt, part
from compbench.data.problems import Problem, in_turn, shuffled
from compbench.data.spans import Span, spread
from compbench.errors import CompbenchError

FOLDS, PAIRS, TEXTS_PER_AUTHOR, TEXT_SIZE = 4, 1000, 10, 5000
#: Three folds of two, so that every pair in training has other authors to be set against.
FEWEST_AUTHORS = 6
# With more texts than this in a fold, different-author pairs are sampled and not listed.
_LISTED = 200

Pair = tuple[Excerpt, Excerpt]


class TooFewAuthors(CompbenchError):
    """A corpus cannot give both kinds of pair in every fold."""


def by_author(texts: Iterable[Excerpt]) -> list[list[Excerpt]]:
    owned = defaultdict(list)
    for text in texts:
        owned[text.author].append(text)
    return list(owned.values())


def short_texts(documents: Iterable[Excerpt], size: int, count: int, seed: int) -> list[Excerpt]:
    """Up to `count` texts of each author, which do not overlap and come from as many documents as can be."""
    texts = []
    for owned in by_author(shuffled(documents, seed, lambda text: text.digest)):
        # Documents that are long enough come first.
        owned = sorted(owned, key=lambda text: len(text.text) < size)[:count]
        room = in_turn([[text] * min(count, len(text.text) // size or 1) for text in owned])[:count]
        for text in dict.fromkeys(room):
            spans = spread(Span(0, 0, len(text.text)), size, room.count(text))
            texts += [part(text, span.start, span.stop) for span in spans]
    return [text for text in texts if text.text.strip()]


def draw_problems(
    texts: Sequence[Excerpt], folds: int, pairs: int, seed: int, fewest: int = FEWEST_AUTHORS
) -> list[Problem]:
    """In each fold, `pairs` same-author and as many different-author problems.

    A pair is drawn again only once all of its kind have been. There are fewer folds if authors are few.
    """
    authors = shuffled(by_author(texts), seed, lambda owned: min(text.digest for text in owned))
    # An author with no same-author pair would be met in one kind of problem only, and so give it away.
    paired = [(owned, own) for owned in authors if (own := _allowed(combinations(owned, 2)))]
    if len(paired) < fewest:
        raise TooFewAuthors(
            f"Drawing pairs needs {fewest} authors who each have two different documents (not duplicates, "
            f"nor of one --group-by group), and there are {len(paired)}."
        )
    folds = min(folds, len(paired) // 2)
    problems = []
    for fold in range(folds):
        chance = random.Random(f"{seed} {fold}")
        members = paired[fold::folds]
        same = [pair for _, own in members for pair in own]
        different = _strangers([text for owned, _ in members for text in owned], pairs, chance)
        if not different:
            raise TooFewAuthors("In one fold, all texts by different authors are duplicates or of one group.")
        drawn = in_turn([_repeated(same, pairs, chance), _repeated(different, pairs, chance)])
        for number, (known, questioned) in enumerate(drawn):
            key = key_of(known.digest, questioned.digest, str(number))
            truth = known.author == questioned.author
            problems.append(Problem(f"{fold + 1}-{number + 1}", (known,), questioned, truth, key, fold))
    return problems


def _allowed(pairs: Iterable[Pair]) -> list[Pair]:
    return [(one, other) for one, other in pairs if one.may_pair_with(other)]


def _strangers(texts: Sequence[Excerpt], wanted: int, chance: random.Random) -> list[Pair]:
    candidates: Iterable[Pair] = combinations(texts, 2)
    if len(texts) > _LISTED:
        places = (sorted(chance.sample(range(len(texts)), 2)) for _ in range(20 * wanted))
        candidates = dict.fromkeys((texts[one], texts[other]) for one, other in places)
    return _allowed((one, other) for one, other in candidates if one.author != other.author)


def _repeated(pairs: Sequence[Pair], wanted: int, chance: random.Random) -> list[Pair]:
    """Each pair one way round, then the other way, then again."""
    first = [pair if chance.random() < 0.5 else pair[::-1] for pair in chance.sample(pairs, len(pairs))]
    return list(islice(cycle([*first, *(pair[::-1] for pair in first)]), wanted))
