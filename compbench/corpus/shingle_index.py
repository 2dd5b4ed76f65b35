"""Which sets of shingles overlap, found without comparing every pair."""

from collections.abc import Iterator
from math import ceil

import numpy as np
from numpy.typing import NDArray

from compbench.corpus.shingles import NUMBER_BITS

#: Two texts are duplicates if the one with fewer shingles has this share of them in the other.
OVERLAP = 0.5
#: Less than this is a phrase or a quotation, and a duplicate only of the very same letters.
FEWEST_SHINGLES = 12

_MOST_PAIRS = 500_000
_NUMBER = np.uint64(2 ** int(NUMBER_BITS) - 1)


def sorted_keys(sets: list[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """Each set's distinct shingles, with its number in their low bits."""
    numbered = [hashes | np.uint64(number) for number, hashes in enumerate(sets)]
    keys = np.concatenate(numbered) if sets else np.empty(0, np.uint64)
    keys.sort()
    return keys[_changes(keys)[:-1]]


def owners_in(keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    return (keys & _NUMBER).astype(np.intp)


def overlapping(
    sets: list[NDArray[np.uint64]], keys: NDArray[np.uint64], sizes: NDArray[np.intp]
) -> Iterator[tuple[int, int]]:
    """Pairs of a new set and one among `sorted_keys`, of these sizes, that overlap."""
    # Many at a time, since sorted look-ups stay in the cache; not all, since boilerplate multiplies them.
    step = max(1, _MOST_PAIRS // max(len(sizes), 1))
    for first in range(0, len(sets) if len(keys) else 0, step):
        new = sorted_keys(sets[first : first + step])
        starts = np.searchsorted(keys, new & ~_NUMBER)
        hit = np.flatnonzero(keys.take(starts, mode="clip") ^ new <= _NUMBER)
        lengths = np.searchsorted(keys, new[hit] | _NUMBER, "right") - starts[hit]
        pairs = np.repeat(owners_in(new[hit]), lengths) * len(sizes) + owners_in(
            keys[_ranges(starts[hit], lengths)]
        )
        pairs, counts = np.unique(pairs, return_counts=True)
        ones, others = np.divmod(pairs, len(sizes))
        close = _shares(counts, np.bincount(owners_in(new))[ones], sizes[others]) >= OVERLAP
        yield from zip((ones[close] + first).tolist(), others[close].tolist(), strict=True)


class ShingleIndex:
    """For each shingle in several sets, the run of those sets' numbers."""

    def __init__(self, sets: list[NDArray[np.uint64]]) -> None:
        keys = sorted_keys(sets)
        owners = owners_in(keys)
        self.sizes = np.bincount(owners, minlength=len(sets))
        changes = _changes(keys >> NUMBER_BITS)
        several = ~(changes[:-1] & changes[1:])
        self._owners, starts = owners[several], changes[:-1][several]
        self.shared = np.bincount(self._owners, minlength=len(sets))
        self._starts = np.flatnonzero(starts)
        self._lengths = np.diff(self._starts, append=len(starts))
        runs = np.cumsum(starts) - 1
        self._pairs = runs * len(sets) + self._owners
        self._runs_by_owner = np.sort(self._owners << 32 | runs) & (2**32 - 1)
        self._ends = np.cumsum(self.shared)
        self._settled = np.zeros(len(self._starts), bool)

    def suspects(self) -> list[int]:
        """The sets that may lie in another, smallest first. Nearly every text is cleared here."""
        found = np.flatnonzero((self.shared >= OVERLAP * self.sizes) & (self.sizes >= FEWEST_SHINGLES))
        return [int(one) for one in found[np.argsort(self.sizes[found], kind="stable")]]

    def candidates(self, one: int, groups: NDArray[np.intp]) -> NDArray[np.intp]:
        """The sets of other groups that may hold enough of this one. Groups may only merge between calls."""
        runs = self._runs_of(one)
        runs = runs[~self._settled[runs]]
        # Such a set must have one of the rarest shingles, so boilerplate's long lists are never walked.
        rare = runs[np.argsort(self._lengths[runs])][
            : max(0, len(runs) - ceil(OVERLAP * self.sizes[one]) + 1)
        ]
        owners = self._owners_of(rare)
        outside = groups[owners] != groups[one]
        # Nor is a list walked again once it lies within one group, which keeps n copies linear.
        self._settled[rare] = True
        self._settled[np.repeat(rare, self._lengths[rare])[outside]] = False
        return np.unique(owners[outside])

    def overlaps(self, one: int, others: NDArray[np.intp]) -> NDArray[np.float64]:
        """For each of the others, the share of the smaller set that the two have in common."""
        return _shares(self._count(self._runs_of(one), others), self.sizes[one], self.sizes[others])

    def surely_all_overlap(self, members: NDArray[np.intp]) -> bool:
        """A test in linear time: two sets that each lack little of one core must share the rest of it."""
        if len(members) < 2:
            return True
        runs = [self._runs_of(one) for one in members]
        _, which, counts = np.unique(np.concatenate(runs), return_inverse=True, return_counts=True)
        core = 2 * counts > len(members)
        held = np.bincount(
            np.repeat(np.arange(len(members)), self.shared[members]), core[which], len(members)
        )
        sizes = self.sizes[members]
        return bool(np.all((2 * held - core.sum() >= OVERLAP * sizes) & (sizes >= FEWEST_SHINGLES)))

    def _runs_of(self, one: int) -> NDArray[np.intp]:
        return np.asarray(self._runs_by_owner[self._ends[one] - self.shared[one] : self._ends[one]])

    def _owners_of(self, runs: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.asarray(self._owners[_ranges(self._starts[runs], self._lengths[runs])])

    def _count(self, runs: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp]:
        """How many of these shingles each of the others has, by walking or by look-up, whichever is less."""
        if self._lengths[runs].sum() + len(self.sizes) < 16 * len(runs) * len(others):
            return np.bincount(self._owners_of(runs), minlength=len(self.sizes))[others]
        pairs = runs[:, None] * len(self.sizes) + others
        found = self._pairs.take(np.searchsorted(self._pairs, pairs), mode="clip") == pairs
        return np.asarray(found.sum(axis=0))


def _shares(common: NDArray[np.intp], size: NDArray[np.intp], sizes: NDArray[np.intp]) -> NDArray[np.float64]:
    smaller = np.minimum(size, sizes)
    return np.asarray(common / np.where(smaller < FEWEST_SHINGLES, np.inf, smaller))


def _ranges(starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return np.asarray(offsets + np.arange(len(offsets)))


def _changes(values: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Where each run of equal values starts, and one more for the end."""
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    return changes
