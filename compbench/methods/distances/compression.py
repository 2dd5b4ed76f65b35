"""Distances from what each document costs to compress after each other one."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from compbench.engine.pairs import Pairs
from compbench.methods.attributors.measures import cbc, ncd, sizes
from compbench.methods.context import current
from compbench.methods.distances import Matrix, as_distances
from compbench.plugin import Compressor, Data, Option
from compbench.plugin.options import Configurable

#: With fewer documents, a row's mean tells more of who is in the corpus than of the row's document.
FEWEST_TO_CENTRE = 10
#: With fewer, the same holds for a row's deviation.
_FEWEST_TO_SCALE = 20
_PASSES, _OUTLYING = 5, 3


class Crossed:
    """One compressor on one text of each document. What one measure has compressed, the next does not."""

    def __init__(self, compressor: Compressor, texts: Sequence[Data]) -> None:
        self.compressor, self.texts, self._engine = compressor, texts, current().engine
        self._references = [(text,) for text in texts]
        self._pairs = np.nonzero(~np.eye(len(texts), dtype=bool))

    def estimate(self) -> tuple[float, int]:
        """The seconds of work, and on how many workers."""
        return self._engine.estimate(self.compressor, Pairs(self._references, self.texts, *self._pairs))

    @cached_property
    def costs(self) -> Matrix:
        """Of each column's text after each row's."""
        costs = np.zeros((len(self.texts), len(self.texts)))
        costs[self._pairs] = self._engine.costs(self.compressor, self._references, self.texts, *self._pairs)
        return costs

    @cached_property
    def sizes(self) -> Matrix:
        return sizes(self._engine, self.compressor, self.texts)

    @cached_property
    def header(self) -> float:
        """All but one byte of the size of one letter. The empty input would miss a block's own header."""
        (size,) = self._engine.sizes(self.compressor, ["e" if self.compressor.wants_text else b"e"])
        return max(float(size) - 1, 0)


class CompressionDistance(Configurable):
    #: The default, and whether a pair is comparable with another only if all texts are of one length.
    compressor: ClassVar[str]
    needs_equal_lengths: ClassVar[bool]

    def distances(self, crossed: Crossed) -> Matrix:
        raise NotImplementedError


class NcdDistance(CompressionDistance):
    name, compressor, needs_equal_lengths = "ncd", "ppmd", True
    formula = staticmethod(ncd)
    header = Option(False, help="count the compressor's header in every size")

    def distances(self, crossed: Crossed) -> Matrix:
        alone = crossed.sizes if self.header else np.maximum(crossed.sizes - crossed.header, 1)
        return as_distances(self.formula(alone[:, None], alone, alone[:, None] + crossed.costs))


class CbcDistance(NcdDistance):
    name = "cbc"
    formula = staticmethod(cbc)


class RelativeDistance(CompressionDistance):
    """How much better two documents predict each other than each predicts, and is predicted by, the rest."""

    name, compressor, needs_equal_lengths = "relative", "ngram", False

    def distances(self, crossed: Crossed) -> Matrix:
        scores = centred(crossed.costs / [len(text) for text in crossed.texts])
        scores /= _deviation(scores)
        if len(scores) >= _FEWEST_TO_SCALE:
            _standardise(scores)
        # An ordinary pair is at 1, and no duplicate, however many deviations closer, falls below 0.
        return as_distances(1 + np.tanh((scores + scores.T) / 12))


def centred(values: Matrix) -> Matrix:
    """What is left after fitting each row's and each column's effect by least squares, less the diagonal."""
    count = len(values)
    rows, columns = values.sum(axis=1) - values.diagonal(), values.sum(axis=0) - values.diagonal()
    effects = ((count - 1) * rows + columns)[:, None] + (count - 1) * columns + rows
    left: Matrix = values - effects / (count * (count - 2)) + rows.sum() / ((count - 1) * (count - 2))
    np.fill_diagonal(left, 0)
    return left


def _standardise(scores: Matrix) -> None:
    """Rows and columns in turn become z-scores, so that no text is everyone's neighbour or no one's."""
    for lines in (scores, scores.T) * _PASSES:
        # A duplicate would otherwise set the scale of its whole row.
        ordinary = np.clip(lines, -_OUTLYING, _OUTLYING)
        means = ordinary.sum(axis=1, keepdims=True) / (len(lines) - 1)
        ordinary -= means
        np.fill_diagonal(ordinary, 0)
        lines -= means
        lines /= _deviation(ordinary, 1)
        np.fill_diagonal(lines, 0)


def _deviation(values: Matrix, axis: int | None = None) -> Matrix:
    """Of values about 0, less the diagonal. Where all are equal, rounding errors must not be scaled up."""
    squares = np.square(values).mean(axis, keepdims=True) * len(values) / (len(values) - 1)
    return np.where(squares > 1e-18, np.sqrt(squares), 1.0)
