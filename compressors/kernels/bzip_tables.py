"""bzip2's last stage: each group of symbols picks one of up to six Huffman tables, fitted in turn."""

import numpy as np

from .jit import Array, kernel

_GROUP, _PASSES, _LONGEST_CODE = 50, 4, 17
# From each of these numbers of symbols there is one more table.
_MORE_TABLES = (200, 600, 1200, 2400)


def huffman_bits(coded: Array, alphabet: int) -> int:
    """Of the selectors, the tables and the symbols."""
    tables = 2 + sum(len(coded) >= least for least in _MORE_TABLES)
    selectors, counts = np.zeros(-(-len(coded) // _GROUP), np.uint8), np.zeros((tables, alphabet), np.int32)
    _tally(coded, counts[0])
    lengths = _first_lengths(counts[0].tolist(), tables)
    for _ in range(_PASSES):
        _select(coded, (lengths << 10 * np.arange(tables)[:, None]).sum(axis=0), selectors, counts)
        for table in range(tables):
            _fit_lengths(counts[table], lengths[table], *np.zeros((3, 2 * alphabet), np.int64))
    table_bits = tables * (5 + alphabet) + 2 * np.abs(np.diff(lengths)).sum()
    return int(_selector_bits(selectors, np.arange(tables)) + table_bits + (counts * lengths).sum())


def _first_lengths(counts: list[int], tables: int) -> Array:
    """Each table starts out free on one range of symbols, the ranges being about equally frequent."""
    lengths, left, start = np.full((tables, len(counts)), 15, np.int64), sum(counts), 0
    for part in range(tables, 0, -1):
        end, share = start, 0
        while share < left // part and end < len(counts):
            share, end = share + counts[end], end + 1
        if end > start + 1 and 1 < part < tables and (tables - part) % 2:
            share, end = share - counts[end - 1], end - 1
        lengths[part - 1, start:end] = 0
        left, start = left - share, end
    return lengths


@kernel
def _tally(coded: Array, counts: Array) -> None:
    for symbol in coded:
        counts[symbol] += 1


@kernel
def _select(coded: Array, packed: Array, selectors: Array, counts: Array) -> None:
    """Move each group to its cheapest table. `packed` has a symbol's length in each, ten bits apiece."""
    for group in range(len(selectors)):
        members, costs, best = coded[group * _GROUP : (group + 1) * _GROUP], 0, 1 << 20
        for symbol in members:
            costs += packed[symbol]
        for table in range(len(counts)):
            best = min(best, (costs >> 10 * table & 1023) << 3 | table)
        before, after = selectors[group], np.uint8(best & 7)
        if after != before:
            selectors[group] = after
            for symbol in members:
                counts[before, symbol] -= 1
                counts[after, symbol] += 1


@kernel
def _selector_bits(selectors: Array, ranks: Array) -> int:
    """Each is its rank among the recent ones, in unary."""
    bits = 0
    for selector in selectors:
        rank = ranks[selector]
        for table in range(len(ranks)):
            ranks[table] += ranks[table] < rank
        bits, ranks[selector] = bits + rank + 1, 0
    return bits


@kernel
def _fit_lengths(counts: Array, lengths: Array, weights: Array, parents: Array, heap: Array) -> None:
    """Huffman's lengths. A weight's low byte is its depth, and the heap's own order breaks other ties."""
    leaves = len(counts)
    for leaf in range(leaves):
        weights[leaf + 1] = max(counts[leaf], 1) << 8
    while True:
        size = 0
        for node in range(1, 2 * leaves):
            if node > leaves:
                one, other = _pop(heap, size, weights), _pop(heap, size - 1, weights)
                depth = 1 + max(weights[one] & 255, weights[other] & 255)
                weights[node] = (weights[one] & ~255) + (weights[other] & ~255) | depth
                parents[one], parents[other], size = node, node, size - 2
            place = size = size + 1
            while weights[node] < weights[heap[place >> 1]]:
                heap[place], place = heap[place >> 1], place >> 1
            heap[place] = node
        for leaf in range(leaves):
            node, lengths[leaf] = leaf + 1, 0
            while node < 2 * leaves - 1:
                node, lengths[leaf] = parents[node], lengths[leaf] + 1
        if weights[-1] & 255 <= _LONGEST_CODE:
            return
        for node in range(1, leaves + 1):
            weights[node] = 1 + (weights[node] >> 9) << 8


@kernel
def _pop(heap: Array, size: int, weights: Array) -> int:
    lightest, sinking, place = heap[1], heap[size], 1
    while 2 * place < size:
        child = 2 * place
        if child + 1 < size and weights[heap[child + 1]] < weights[heap[child]]:
            child += 1
        if weights[sinking] < weights[heap[child]]:
            break
        heap[place], place = heap[child], child
    heap[place] = sinking
    return lightest  # type: ignore[no-any-return]
