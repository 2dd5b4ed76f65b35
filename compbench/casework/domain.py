"""Which texts are unlike all the known ones, as one in another language is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.data.spans import Span, spread
from compbench.methods.context import current
from compbench.plugin.registry import compressor
from compbench.units.text import unified

_KNOWN_PIECES = 200
_PIECES_A_TEXT = 5
_PIECE = 1500
#: A text out of the domain costs this many times what the dearest known pieces do.
_OUT_OF_DOMAIN = 1.25


def out_of_domain(known: Sequence[str], texts: Sequence[str]) -> list[int]:
    """Their indices. Pieces are priced by a character model of known pieces, blind to who wrote them."""
    chosen = known[:: max(1, len(known) // _KNOWN_PIECES)]
    pieces = [_pieces(text, max(1, _KNOWN_PIECES // len(chosen))) for text in chosen]
    even, odd = ([piece for own in pieces[half::2] for piece in own] for half in (0, 1))

    def prices(probes: list[bytes], reference: list[bytes]) -> NDArray[np.float64]:
        costs = current().engine.matrix(compressor("ngram:order=2"), [(b" ".join(reference),)], probes)[:, 0]
        return np.asarray(costs / [max(len(probe), 1) for probe in probes])

    dearest = np.quantile([*prices(even, odd), *prices(odd, even)], 0.99)
    asked = [_pieces(text, _PIECES_A_TEXT) for text in texts]
    costs = prices([piece for own in asked for piece in own], even + odd)
    by_text = np.split(costs, np.cumsum([len(own) for own in asked])[:-1])
    return [index for index, own in enumerate(by_text) if np.median(own) > _OUT_OF_DOMAIN * dearest]


def _pieces(text: str, count: int) -> list[bytes]:
    spans = spread(Span(0, 0, len(text)), _PIECE, count)
    return [unified(text[start:stop]).lower().encode(errors="replace") for _, start, stop in spans]
