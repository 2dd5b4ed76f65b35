"""Which pieces of the known texts the ensemble learns from, and which it tests itself on."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import Indices, Pieces, bundled, fair_sample, members
from compbench.plugin.methods import cut

#: Shorter pieces are noisier, and longer ones are too few to show how a book varies within itself.
SHORTEST_PIECE, LONGEST_PIECE = 1250, 5000
#: The kernel is this many pieces square at most, whatever the size of the corpus.
MOST_PIECES = 6000
_ENOUGH_PIECES = 600
_MOST_SHORT_PIECES = 2000
#: With fewer, one candidate's absence changes the whole model, and too few impostors remain to calibrate on.
_MANY_CANDIDATES = 5
_PARTS = 4


def piece_size(texts: Sequence[str], labels: Indices, groups: Indices, probe_size: int) -> int:
    """Near the probes' length, unless that gives too many pieces, too few, or an only text in one."""
    lengths = np.array([len(text) for text in texts])
    wanted = np.clip(probe_size, lengths.sum() // MOST_PIECES, lengths.sum() // _ENOUGH_PIECES)
    wanted = (lengths[_left_out_in_parts(labels, groups)] // _PARTS).min(initial=min(wanted, LONGEST_PIECE))
    return max(int(wanted), SHORTEST_PIECE)


def _left_out_in_parts(labels: Indices, groups: Indices) -> NDArray[np.bool_]:
    return np.asarray(~has_second_group(labels, groups) & (labels.max() + 1 < _MANY_CANDIDATES))


def training_pieces(texts: Sequence[str], labels: Indices, groups: Indices, size: int) -> Pieces:
    """Pieces with the groups in which they are to be left out."""
    first = np.arange(len(texts))
    if len(texts) > MOST_PIECES:
        # Joining short texts loses less than dropping them.
        groups = bundled(groups, labels, math.ceil(len(texts) / MOST_PIECES))
        bundles = members(groups * len(texts) + labels)
        texts = ["\n".join(texts[index] for index in own) for own in bundles]
        first = np.array([own[0] for own in bundles])
        labels, groups = labels[first], groups[first]
    in_parts = _left_out_in_parts(labels, groups)
    strings: list[str] = []
    sources, parts = [], []
    for index, text in enumerate(texts):
        own = cut(text, min(size, len(text) // _PARTS) if in_parts[index] else size)
        strings += own
        sources += [index] * len(own)
        parts += [at * _PARTS // len(own) * in_parts[index] for at in range(len(own))]
    pieces = Pieces(strings, labels[sources], groups[sources] * _PARTS + parts, first[sources])
    return pieces.take(fair_sample(pieces.labels, pieces.texts, MOST_PIECES))


def shortened(pieces: Pieces, size: int) -> Pieces:
    """Pieces of about `size` characters from within these."""
    cuts = [cut(string, size) for string in pieces.strings]
    source = np.repeat(np.arange(len(cuts)), [len(own) for own in cuts])
    short = pieces.take(source)._replace(strings=[string for own in cuts for string in own])
    return short.take(fair_sample(short.labels, short.texts, _MOST_SHORT_PIECES))


def has_second_group(labels: Indices, groups: Indices) -> NDArray[np.bool_]:
    """For each text, whether its candidate keeps a reference when its group is left out."""
    return np.array([len(set(groups[own])) > 1 for own in members(labels)])[labels]
