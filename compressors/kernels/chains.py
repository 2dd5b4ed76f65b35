"""Markov chains from transition counts, in plain NumPy."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .batch import Batch

Array = NDArray[Any]


def chain_costs(batch: Batch[str], order: int, smoothing: float) -> Array:
    """Minus the log-likelihood of each pair, in nats."""
    # The paper counts single symbols as the starts of transitions, so a text's last is left out.
    texts = batch.texts if order else [text[:-1] for text in batch.texts]
    alphabet = _alphabet(texts)
    transitions = _Tallies(texts, alphabet, order + 1, batch.probes)
    singles = _Tallies(texts if smoothing else [], alphabet, 1, batch.probes)
    contexts, context_of = np.unique(transitions.grams // (alphabet[-1].item() + 1), return_inverse=True)
    counts, totals = np.zeros(len(context_of)), np.zeros(len(contexts))
    symbol_counts = np.zeros(len(singles.grams))

    def surprise(grams: Array) -> Array:
        seen = counts[grams]
        odds = np.divide(totals[context_of[grams]], seen, out=np.ones(len(seen)), where=seen > 0)
        return np.log(odds, out=odds)

    costs = np.empty(batch.pairs)
    for changes, probes, pairs in batch.steps():
        for text, copies in changes.items():
            grams, times = transitions.of(text)
            counts[grams] += copies * times
            np.add.at(totals, context_of[grams], copies * times)
            if smoothing:
                grams, times = singles.of(text)
                symbol_counts[grams] += copies * times

        chosen, place = np.arange(batch.probes), probes
        if 2 * len(probes) < batch.probes:
            chosen, place = np.unique(probes, return_inverse=True)
        grams, times, lengths = transitions.of_probes(chosen)
        if smoothing:
            used, _, kinds = singles.of_probes(chosen)
            size = np.count_nonzero(symbol_counts) + _sums(1.0 * (symbol_counts[used] == 0), kinds)
            mass = totals[context_of[grams]] + np.repeat(smoothing * size, lengths)
            nats = np.log(mass / (counts[grams] + smoothing))
        elif 2 * len(grams) > len(counts):
            table, seen = np.zeros(len(counts)), np.flatnonzero(counts > 0)
            table[seen] = surprise(seen)
            nats = table.take(grams)
        else:
            nats = surprise(grams)
        nats *= times
        costs[pairs] = _sums(nats, lengths)[place]
    return costs


class _Tallies:
    """How often each text holds each gram of one length.

    Grams are numbered in alphabetical order, so a probe's terms add up in the same order in any batch.
    """

    def __init__(self, texts: Sequence[str], alphabet: Array, length: int, probes: int) -> None:
        tallies = [_tally(text, alphabet, length) for text in texts]
        keys, times = (
            np.concatenate(part) for part in zip(_tally("", alphabet, length), *tallies, strict=True)
        )
        self.grams, self._numbers = np.unique(keys, return_inverse=True)
        self._times = times.astype(float)
        self._lengths = np.array([len(keys) for keys, _ in tallies], int)
        self._bounds = np.concatenate([[0], np.cumsum(self._lengths)])
        self._probes = probes

    def of(self, text: int) -> tuple[Array, Array]:
        """A text's grams, and the count of each."""
        span = slice(self._bounds[text], self._bounds[text + 1])
        return self._numbers[span], self._times[span]

    def of_probes(self, chosen: Array) -> tuple[Array, Array, Array]:
        """The same for distinct probes in rising order, end to end, and how many grams each has."""
        lengths = self._lengths[chosen]
        if len(chosen) == self._probes:
            span: Any = slice(self._bounds[self._probes])
        else:
            span = np.repeat(self._bounds[chosen + 1] - np.cumsum(lengths), lengths) + np.arange(
                lengths.sum()
            )
        return self._numbers[span], self._times[span], lengths


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _alphabet(texts: Sequence[str]) -> Array:
    """For each code point, its place among those that occur."""
    occurs = np.zeros(sys.maxunicode + 1, bool)
    for text in texts:
        occurs[_code_points(text)] = True
    points = np.flatnonzero(occurs)
    places = np.zeros(points.max(initial=0) + 1, np.int32)
    places[points] = np.arange(len(points))
    return places


def _tally(text: str, alphabet: Array, length: int) -> tuple[Array, Array]:
    """A text's distinct grams, each as a number whose digits are its symbols, and their counts."""
    base = alphabet[-1].item() + 1
    possible = base**length
    digits = alphabet.take(_code_points(text))
    count = max(len(text) - length + 1, 0)
    keys = digits[:count].astype(np.int32 if possible < 2**31 else np.int64 if possible < 2**63 else object)
    for offset in range(1, length):
        keys *= base
        keys += digits[offset : offset + count]
    if possible > count:
        return np.unique(keys, return_counts=True)
    times = np.bincount(keys)
    return np.flatnonzero(times), times[times > 0]


def _sums(values: Array, lengths: Array) -> Array:
    """The sums of consecutive runs of values, of which some may be empty."""
    sums, filled = np.zeros(len(lengths)), lengths > 0
    sums[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return sums
