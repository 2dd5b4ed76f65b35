"""A problem asks whether the author of some known texts wrote a questioned one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypeVar

from compbench.cache import key_of
from compbench.data.excerpts import Excerpt, joined, shortened

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Problem:
    id: str
    known: tuple[Excerpt, ...]
    questioned: Excerpt
    #: The truth, where it is known.
    same: bool | None = None
    #: Decides its random choices. It follows from the texts, so that no name or order reaches an answer.
    key: str = ""
    fold: int = 0

    def __post_init__(self) -> None:
        if not self.key:
            object.__setattr__(self, "key", key_of(*(text.digest for text in self.texts)))

    @property
    def texts(self) -> tuple[Excerpt, ...]:
        return (*self.known, self.questioned)

    @cached_property
    def sides(self) -> tuple[Excerpt, Excerpt]:
        """The known texts as one, and the questioned."""
        return joined(self.known), self.questioned

    @property
    def answerable(self) -> bool:
        return any(text.text.strip() for text in self.known) and bool(self.questioned.text.strip())

    def blind(self) -> "Problem":
        """Without the answer, so that not even the choice of its cohort can depend on that."""
        return replace(self, questioned=replace(self.questioned, author=""), same=None)

    def with_texts(self, change: Callable[[Excerpt], Excerpt]) -> "Problem":
        return replace(self, known=tuple(map(change, self.known)), questioned=change(self.questioned))

    def within(self, size: int) -> "Problem":
        """With neither side much longer than `size` characters."""
        if max(sum(len(text.text) for text in self.known), len(self.questioned.text)) <= size:
            return self
        questioned = shortened([self.questioned], size) or (self.questioned,)
        return replace(self, known=shortened(self.known, size), questioned=questioned[0])


def shuffled(items: Iterable[Item], seed: int, key: Callable[[Item], str]) -> list[Item]:
    """In an order that the seed and the items' keys decide, whatever order they came in."""
    return sorted(items, key=lambda item: key_of(str(seed), key(item)))


def in_turn(rows: Iterable[Sequence[Item]]) -> list[Item]:
    """The first of each row, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*rows)) if item is not None]


def in_folds(problems: Sequence[Problem], folds: int, seed: int) -> list[Problem]:
    """The same problems in the same order, dealt into folds with a like share of each truth."""
    order = sorted(
        shuffled(problems, seed, lambda problem: problem.key), key=lambda problem: str(problem.same)
    )
    fold_of = {problem: place % folds for place, problem in enumerate(order)}
    return [replace(problem, fold=fold_of[problem]) for problem in problems]


def with_authors(problems: Sequence[Problem]) -> list[Problem]:
    """Problems whose texts are labelled by what the problems tell: which of them share an author."""
    leaders: dict[str, str] = {}

    def leader(digest: str) -> str:
        while (above := leaders.setdefault(digest, digest)) != digest:
            leaders[digest] = digest = leaders[above]
        return digest

    for problem in problems:
        heads = {leader(text.digest) for text in (problem.texts if problem.same else problem.known)}
        leaders |= dict.fromkeys(heads, min(heads, default=""))
    return [
        problem.with_texts(lambda text: replace(text, author=f"author {leader(text.digest)[:12]}"))
        for problem in problems
    ]


def distinct_texts(problems: Iterable[Problem]) -> list[Excerpt]:
    return list({text.digest: text for problem in problems for text in problem.texts}.values())
