"""Which texts are unlike all the known ones, as one in another language is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.data.spans import Span, spread
from compbench.storage.plain import plain
from compbench.units.text import unified

_KNOWN_PIECES = 200
_PIECES_A_TEXT = 5
_PIECE = 1500
#: A text out of the domain costs this many times what the dearest known pieces do.
_OUT_OF_DOMAIN = 1.25
#: The model looks back two bytes, and each context is drawn towards the shorter one as if by this many.
_ORDER, _PRIOR_COUNT = 2, 4
_SLOT_BITS = 17


@plain
class Domain:
    """A model of the bytes of some known pieces, blind to who wrote them."""

    def __init__(self, known: Sequence[str]) -> None:
        chosen = known[:: max(1, len(known) // _KNOWN_PIECES)]
        pieces = [_pieces(text, max(1, _KNOWN_PIECES // len(chosen))) for text in chosen]
        even, odd = ([piece for own in pieces[half::2] for piece in own] for half in (0, 1))
        of_even, of_odd = _counts(even), _counts(odd)
        costs = [*(_cost(piece, of_odd) for piece in even), *(_cost(piece, of_even) for piece in odd)]
        self._counts, self._dearest = of_even + of_odd, float(np.quantile(costs, 0.99))

    def excludes(self, text: str) -> bool:
        costs = [_cost(piece, self._counts) for piece in _pieces(text, _PIECES_A_TEXT)]
        return bool(np.median(costs) > _OUT_OF_DOMAIN * self._dearest)


def _pieces(text: str, count: int) -> list[bytes]:
    spans = spread(Span(0, 0, len(text)), _PIECE, count)
    return [unified(text[start:stop]).lower().encode(errors="replace") for _, start, stop in spans]


def _slots(data: bytes) -> NDArray[np.uint32]:
    """For each order, where the n-gram that ends at each byte is counted. A space stands first."""
    values = np.frombuffer(b" " * (_ORDER + 1) + data, np.uint8).astype(np.uint32)
    ngrams = np.cumsum(
        [values[_ORDER - back : len(values) - back] << 8 * back for back in range(_ORDER + 1)], 0
    )
    return np.asarray(ngrams.astype(np.uint32) * np.uint32(0x9E3779B1) >> 32 - _SLOT_BITS)


def _counts(pieces: Sequence[bytes]) -> NDArray[np.int32]:
    return np.array(
        [np.bincount(own, minlength=2**_SLOT_BITS) for own in _slots(b" ".join(pieces))], np.int32
    )


def _cost(piece: bytes, counts: NDArray[np.int32]) -> float:
    """In bits a byte."""
    seen = np.take_along_axis(counts, _slots(piece), axis=1)
    chances, contexts = 1 / 256, [counts[0].sum(), *seen[:-1, :-1]]
    for ngrams, context in zip(seen[:, 1:], contexts, strict=True):
        chances = (np.minimum(ngrams, context) + _PRIOR_COUNT * chances) / (context + _PRIOR_COUNT)
    return float(-np.log2(chances).sum() / max(len(piece), 1))
