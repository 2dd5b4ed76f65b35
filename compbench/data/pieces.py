"""Cutting texts into pieces like the probes, and choosing which pieces to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.plugin.methods import cut

Indices = NDArray[np.intp]


class Pieces(NamedTuple):
    """Pieces of known texts, with each one's candidate, group and the index of its text."""

    strings: list[str]
    labels: Indices
    groups: Indices
    texts: Indices

    def take(self, chosen: Indices) -> "Pieces":
        strings = [self.strings[index] for index in chosen]
        return Pieces(strings, self.labels[chosen], self.groups[chosen], self.texts[chosen])


def cut_all(texts: Sequence[str], size: int) -> tuple[list[str], Indices]:
    """The pieces of all texts, and the index of each one's text."""
    pieces = [cut(text, size) for text in texts]
    text_of = np.repeat(np.arange(len(texts)), np.array([len(own) for own in pieces], np.intp))
    return [piece for own in pieces for piece in own], text_of


def members(keys: Indices) -> list[Indices]:
    """The positions of each distinct key, in the keys' sorted order."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def fair_sample(labels: Indices, texts: Indices, most: int) -> Indices:
    """About `most` pieces: equal shares for the candidates, and for a candidate's texts, evenly spread."""
    chosen = []
    by_label = members(labels)
    for own, share in zip(by_label, _shares(by_label, max(most, len(by_label))), strict=True):
        by_text = members(texts[own])
        for places, count in zip(by_text, _shares(by_text, share), strict=True):
            chosen.append(own[places[(2 * np.arange(count) + 1) * len(places) // max(2 * count, 1)]])
    return np.sort(np.concatenate(chosen))


def _shares(claims: Sequence[Indices], total: int) -> list[int]:
    """Equal shares of the total, with what a small claim leaves going to the larger ones."""
    shares = [0] * len(claims)
    for served, index in enumerate(sorted(range(len(claims)), key=lambda index: len(claims[index]))):
        shares[index] = min(len(claims[index]), total // (len(claims) - served))
        total -= shares[index]
    return shares


def bundled(groups: Indices, labels: Indices, per_bundle: int) -> Indices:
    """New groups, each of up to `per_bundle` old ones that begin with the same candidate."""
    bundle_of: dict[int, int] = {}
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    for group, label in zip(groups.tolist(), labels.tolist(), strict=True):
        if group not in bundle_of:
            waiting[label].append(group)
            bundle_of[group] = waiting[label][(len(waiting[label]) - 1) // per_bundle * per_bundle]
    return np.array([bundle_of[group] for group in groups.tolist()])
