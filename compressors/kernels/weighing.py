"""How `cm` turns counts into a probability for each bit, and learns from the bit. All of it works in logits.

1. Each context refines a shorter one's prediction with its own counts, by weights chosen by those counts.
2. A match model predicts the bit that followed the last time, as surely as matches of its length have earned.
3. A network of one hidden layer, over embeddings of the context, generalises where counts cannot.
4. The mixer weighs all of these. Its weights are the sum of four sets, each chosen by a small context.
"""

import functools
from typing import NamedTuple

import numpy as np

from .contexts import CONTEXTS, EMBEDDING_BITS, FEATURES, LONGER, LONGEST_MATCH, SHORTER, STRONGEST
from .jit import Array, inlined, kernel, prefetch
from .lanes import add, add_scaled, dot
from .slots import LAST_SHIFT, MOST_COUNT, ONES_SHIFT, SLOT, counted

f32 = np.float32
u64 = np.uint64

# The mixer's inputs, after one for each context.
ORDER_0, MATCH, NETWORK, CONSENSUS, BIAS = range(CONTEXTS, CONTEXTS + 5)
INPUTS = 16
HIDDEN = 32
# Where each set of the mixer's weights starts: by the bits so far, by the previous symbol, by the place in
# the word, and by which of the last seven contexts have seen nothing, one value or both.
BY_SYMBOL, BY_PLACE, BY_DOUBT, MIXERS = 256, 512, 576, 576 + 3**7
#: A bit that has gone one way all but once in this many times is priced by that alone, to save time.
SETTLED = 16384

_COUNTS = np.arange(MOST_COUNT + 1)
LOG_COUNT = np.log(_COUNTS + 0.4).astype(f32)
#: Counts of one grade share their weights.
GRADE = np.searchsorted([1, 2, 3, 4, 6, 10, 24], _COUNTS, "right").astype(np.uint8)
GRADES = 8
#: Seven flags read as digits in base 3, so that two sets of them add up to one number.
TERNARY = np.array([int(f"{bits:b}", 3) for bits in range(128)], np.uint16)
#: The logistic function is a table of so many steps, for logits up to this size.
STEPS, WIDEST = 4096, 12
LOGISTIC = (1 / (1 + np.exp(-((np.arange(STEPS) + 0.5) / STEPS - 0.5) * 2 * WIDEST))).astype(f32)


class Weights(NamedTuple):
    """All that is learned, besides counts and embeddings. It is small enough to copy for each probe."""

    #: For each of a symbol's 255 decisions, its zeros and ones.
    totals: Array
    #: For each context and grade: the weights of the shorter context and of the counts, a bias, and its uses.
    refiners: Array
    #: For each length of match and bit foretold, a logit and its uses.
    matches: Array
    outputs: Array
    mixers: Array
    mixer_uses: Array


def first_weights() -> Weights:
    least = np.searchsorted(GRADE, np.arange(GRADES))
    count = np.add.outer(least, least).repeat(2)
    refiners = np.zeros((CONTEXTS, len(count), 4), f32)
    refiners[..., 1] = count / (count + 1.5)
    refiners[..., 0] = 1 - refiners[..., 1]
    mixers = np.zeros((MIXERS, INPUTS), f32)
    mixers[:BY_SYMBOL, :BIAS] = -0.05, 0, 0, 0.1, 0.15, 0.1, 0.2, 0.15, 0.1, 0, 0.1, 0.2, 2
    matches, outputs = np.zeros((2 * LONGEST_MATCH + 2, 2), f32), np.zeros((256, HIDDEN), f32)
    return Weights(np.zeros((256, 2)), refiners.ravel(), matches, outputs, mixers, np.zeros(MIXERS, f32))


@functools.cache
def first_embeddings() -> Array:
    # A bit generator's raw stream is the same in every version of NumPy.
    noise = np.random.PCG64(0).random_raw((1 << EMBEDDING_BITS, HIDDEN)) / 2.0**64
    return ((noise - 0.5) * 0.2).astype(f32)


@inlined
def _clipped(logit: f32) -> f32:
    # Written so that even NaN stays inside the table.
    logit = logit if logit > f32(-WIDEST) else f32(-WIDEST)
    return logit if logit < f32(WIDEST - 0.001) else f32(WIDEST - 0.001)


@inlined
def _logistic(clipped: f32) -> f32:
    return LOGISTIC[np.uint32(clipped * f32(STEPS / 2 / WIDEST) + f32(STEPS / 2))]  # type: ignore[no-any-return]


@inlined
def _rate(uses: f32, first: float, patience: float, last: float) -> f32:
    """A learning rate that falls from about `first` to `last`, halfway after `patience` uses."""
    return f32(last) + f32(first * patience) / (uses + f32(patience))


@inlined
def _refine(refiners: Array, context: int, tally: int, shorter: f32, outcome: f32) -> f32:
    noughts, units = tally & MOST_COUNT, tally >> ONES_SHIFT & MOST_COUNT
    grade = 2 * GRADES * GRADE[noughts] + 2 * GRADE[units] + (tally >> LAST_SHIFT)
    row, odds = u64(4 * (2 * GRADES * GRADES * context + grade)), LOG_COUNT[units] - LOG_COUNT[noughts]
    logit = _clipped(refiners[row] * shorter + (refiners[row + u64(1)] * odds + refiners[row + u64(2)]))
    change = (outcome - _logistic(logit)) * _rate(refiners[row + u64(3)], 0.05, 20, 0.001)
    add(refiners, row, (change * shorter, change * odds, change + change, f32(1)))
    return logit


@inlined
def _match(matches: Array, kind: u64, outcome: f32) -> f32:
    logit = _clipped(matches[kind, 0])
    matches[kind, 0] += (outcome - _logistic(logit)) * _rate(matches[kind, 1], 0.7, 3, 0.02)
    matches[kind, 1] += f32(1)
    return logit


@inlined
def _output(outputs: Array, node: u64, hidden: Array, blame: Array, outcome: f32) -> f32:
    logit = _clipped(dot(hidden, 0, outputs, node * HIDDEN, HIDDEN))
    error = outcome - _logistic(logit)
    add_scaled(blame, 0, outputs, node * HIDDEN, error, HIDDEN)
    add_scaled(outputs, node * HIDDEN, hidden, 0, error * f32(0.02), HIDDEN)
    return logit


@inlined
def _centre(inputs: Array) -> None:
    """The predictions are much alike, and the mixer learns faster from how they differ."""
    consensus = f32(0)
    for c in STRONGEST:
        consensus += inputs[u64(c)] * f32(1 / len(STRONGEST))
    for c in range(CONTEXTS):
        inputs[c] -= consensus
    inputs[ORDER_0] = (inputs[ORDER_0] - consensus) * f32(0.3)
    inputs[NETWORK] -= consensus
    inputs[CONSENSUS], inputs[BIAS] = consensus * f32(0.5), f32(0.3)


@inlined
def _mix(mixers: Array, uses: Array, chosen: tuple[u64, ...], inputs: Array, outcome: f32) -> f32:
    """The probability of a one."""
    logit = f32(0)
    for mixer in chosen:
        logit += dot(inputs, 0, mixers, mixer * INPUTS, INPUTS)
    one = _logistic(_clipped(logit))
    for mixer in chosen:
        change = (outcome - one) * _rate(uses[mixer], 0.008, 600, 0.0008)
        add_scaled(mixers, mixer * INPUTS, inputs, 0, change, INPUTS)
        uses[mixer] += f32(1)
    return one


@kernel
def weigh(
    text: Array,
    previous: int,
    places: Array,
    expected: Array,
    slots: Array,
    features: Array,
    tallies: Array,
    embeddings: Array,
    embedding_uses: Array,
    totals: Array,
    refiners: Array,
    matches: Array,
    outputs: Array,
    mixers: Array,
    mixer_uses: Array,
    probabilities: Array,
) -> None:
    """Predict each symbol of the text, and learn from it."""
    inputs, hidden, blame = np.zeros(INPUTS, f32), np.empty(HIDDEN, f32), np.empty(HIDDEN, f32)
    for i in range(len(text)):
        coming = min(i + 2, len(text) - 1)
        for c in range(CONTEXTS):
            prefetch(tallies, slots[coming, 0, c] * SLOT)
            prefetch(tallies, slots[coming, 1, c] * SLOT)
        for unit in range(HIDDEN):
            hidden[unit] = blame[unit] = 0
        for f in range(FEATURES):
            prefetch(embeddings, features[coming, f] * HIDDEN)
            prefetch(embeddings, features[coming, f] * HIDDEN + HIDDEN // 2)
            add_scaled(hidden, 0, embeddings, features[i, f] * HIDDEN, f32(1), HIDDEN)
        for unit in range(HIDDEN):
            hidden[unit] = max(hidden[unit], f32(0))

        # Behind a leading one, the bits so far number a decision.
        path, foretold, probability = int(text[i]) | 256, expected[i] & 255 | 256, 1.0
        for step in range(8):
            node, bit = u64(path >> 8 - step), path >> 7 - step & 1
            zeros, ones = totals[node, 0] + 1 / 64, totals[node, 1] + 1 / 64
            totals[node, u64(bit)] += 1
            if min(zeros, ones) * SETTLED < zeros + ones:
                probability *= (ones if bit else zeros) / (zeros + ones)
                continue
            outcome, half = f32(bit), step >> 2
            leaf = u64((1 << (step & 3)) + ((path >> 8 - step) & (1 << (step & 3)) - 1))

            # This is 8 tanh(logit / 8). It needs no logarithm, which is slow and differs between systems.
            lean = f32(np.sqrt(np.sqrt(f32(ones / zeros))))
            inputs[ORDER_0] = f32(8) * (lean - f32(1)) / (lean + f32(1))
            saw_zero = saw_one = 0
            for c in range(CONTEXTS):
                tally = tallies[slots[i, half, c] * u64(SLOT) + leaf]
                inputs[c] = _refine(refiners, c, tally, inputs[u64(SHORTER[c])], outcome)
                saw_zero = 2 * saw_zero + (tally & MOST_COUNT > 0)
                saw_one = 2 * saw_one + (tally >> ONES_SHIFT & MOST_COUNT > 0)
            unseen = ~(saw_one if bit else saw_zero)
            for c in range(CONTEXTS):
                place = slots[i, half, c] * u64(SLOT) + leaf
                news = LONGER[c] == CONTEXTS or unseen >> CONTEXTS - 1 - LONGER[c] & 1
                tallies[place] = counted(tallies[place], bit, news)
            tallies[leaf] = 0  # Slot 0 stays empty, for the contexts that found no room.

            inputs[MATCH] = 0
            if expected[i] and foretold >> 8 - step == path >> 8 - step:
                kind = u64(2 * (expected[i] >> 8) + (foretold >> 7 - step & 1))
                inputs[MATCH] = _match(matches, kind, outcome)
            inputs[NETWORK] = _output(outputs, node, hidden, blame, outcome)
            _centre(inputs)

            chosen = (
                node,
                u64(BY_SYMBOL + previous),
                u64(BY_PLACE + places[i] * 8 + step),
                u64(BY_DOUBT + TERNARY[saw_zero & 127] + TERNARY[saw_one & 127]),
            )
            one = _mix(mixers, mixer_uses, chosen, inputs, outcome)
            probability *= np.float64(one) if bit else 1.0 - np.float64(one)

        for unit in range(HIDDEN):
            blame[unit] = blame[unit] if hidden[unit] else f32(0)
        for f in range(FEATURES):
            uses = embedding_uses[features[i, f]] = embedding_uses[features[i, f]] + f32(1)
            rate = f32(0.05) + f32(0.5) / np.sqrt(uses)
            add_scaled(embeddings, features[i, f] * HIDDEN, blame, 0, rate, HIDDEN)
        probabilities[i], previous = probability, text[i]
