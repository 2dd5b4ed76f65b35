"""Whether a text is unlike all the known ones, as one in another language is."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from compbench.attribution.trials import Span, spread
from compbench.engine import Engine
from compbench.plugin.registry import compressor
from compbench.units.text import unified

_PIECES = 200
_PIECE = 1500
_HALVES = 2
#: A strange text costs this many times what the dearest known pieces do.
_STRANGE = 1.25


class Strangeness:
    """Prices pieces by a character model of the known texts, which is blind to their authors."""

    def __init__(self, known: Sequence[str], engine: Engine) -> None:
        self._engine = engine
        self._model = compressor("ngram:order=2")
        chosen = known[:: max(1, len(known) // _PIECES)]
        pieces = [
            [piece for piece in _pieces(text, max(1, _PIECES // len(chosen))) if piece] for text in chosen
        ]
        self._halves = [[piece for own in pieces[half::_HALVES] for piece in own] for half in range(_HALVES)]

    def is_strange(self, text: str) -> bool:
        pieces = list(filter(None, _pieces(text, 5)))
        return bool(pieces) and float(np.median(self._prices(pieces, 0))) > _STRANGE * self._dearest

    @cached_property
    def _dearest(self) -> float:
        return float(
            np.quantile([*self._prices(self._halves[0], 1), *self._prices(self._halves[1], 0)], 0.99)
        )

    def _prices(self, pieces: list[str], half: int) -> list[float]:
        sides = [" ".join(self._halves[half]), *pieces]
        reference, *probes = (
            text if self._model.wants_text else text.encode(errors="replace") for text in sides
        )
        costs = self._engine.matrix(self._model, [(reference,)], probes)[:, 0]
        return [cost / len(piece) for cost, piece in zip(costs.tolist(), pieces, strict=True)]


def _pieces(text: str, count: int) -> list[str]:
    return [
        unified(text[start:stop]).lower() for _, start, stop in spread(Span(0, 0, len(text)), _PIECE, count)
    ]
