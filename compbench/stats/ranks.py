"""From scores to ranks. Ties fall by the seed, the probe's content and the candidate's name alone."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

#: Probes ranked at a time, to bound the memory that a large matrix needs.
_BATCH = 1024


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each probe: its true author, the closest candidate, the author's rank, and if that was tied."""

    truth: NDArray[np.intp]
    closest: NDArray[np.intp]
    ranks: NDArray[np.intp]
    tied: NDArray[np.bool_]


def rank(
    scores: NDArray[np.float64],
    truth: NDArray[np.intp],
    seed: int,
    keys: Sequence[int],
    candidates: Sequence[str],
) -> Ranking:
    """Rank 0 is the lowest score. NaN counts as infinitely far."""
    ranks, tied = np.zeros(len(scores), np.intp), np.zeros(len(scores), np.bool_)
    names = _hashes(seed, candidates)
    for start in range(0, len(scores), _BATCH):
        batch = slice(start, start + _BATCH)
        block = _without_nan(scores[batch])
        own = np.take_along_axis(block, truth[batch, None], axis=1)
        equal = block == own
        ranks[batch], tied[batch] = (block < own).sum(axis=1), equal.sum(axis=1) > 1
        rows = start + np.flatnonzero(tied[batch])
        lots = _lots([keys[row] for row in rows.tolist()], names)
        ahead = lots < np.take_along_axis(lots, truth[rows, None], axis=1)
        ranks[rows] += (equal[rows - start] & ahead).sum(axis=1)
    return Ranking(truth, closest(scores, seed, keys, candidates), ranks, tied)


def closest(
    scores: NDArray[np.float64], seed: int, keys: Sequence[int], candidates: Sequence[str]
) -> NDArray[np.intp]:
    """The index of each probe's closest candidate."""
    best = np.zeros(len(scores), np.intp)
    names = _hashes(seed, candidates)
    for start in range(0, len(scores), _BATCH):
        block = _without_nan(scores[start : start + _BATCH])
        lowest = block == block.min(axis=1, keepdims=True)
        best[start : start + _BATCH] = lowest.argmax(axis=1)
        rows = np.flatnonzero(lowest.sum(axis=1) > 1)
        lots = _lots([keys[start + row] for row in rows.tolist()], names)
        best[start + rows] = np.where(lowest[rows], lots, np.iinfo(np.uint64).max).argmin(axis=1)
    return best


def macro_f1(truth: NDArray[np.intp], answers: NDArray[np.intp]) -> float:
    """As at PAN: the mean F1 over the candidates who wrote a probe. -1 stands for none of them."""
    size = int(max(truth.max(), answers.max())) + 2
    written, named = (np.bincount(each + 1, minlength=size)[1:] for each in (truth, answers))
    hits = np.bincount(truth[truth == answers] + 1, minlength=size)[1:]
    return float(np.mean(2 * hits[written > 0] / (written + named)[written > 0]))


def _without_nan(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.isnan(scores), np.inf, scores)


def _hashes(seed: int, names: Iterable[str]) -> NDArray[np.uint64]:
    texts = (f"{seed} {name}".encode("utf-8", "backslashreplace") for name in names)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts), "<u8")


def _lots(keys: Sequence[int], names: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A lot for each probe and candidate, by SplitMix64's mixing step. The lowest lot wins a tie."""
    lots: NDArray[np.uint64] = np.array([int(key) % 2**64 for key in keys], np.uint64)[:, None] + names
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ (lots >> np.uint64(shift))) * np.uint64(factor)
    lots ^= lots >> np.uint64(31)
    return lots
