"""What `cm` reads off the text before it predicts: each symbol's contexts, and a match with earlier text."""

import numpy as np

from .jit import SPREAD, Array, inlined, kernel, prefetch

# The contexts. An ending is the last two symbols of the previous word.
ORDER_1, ORDER_2, ORDER_3, ORDER_4, ORDER_6, WORD, TWO_WORDS, ENDING_WORD, ENDING_ORDER_2 = range(9)
CONTEXTS = 9
#: A context counts a bit only if this longer one had not seen it, as in Kneser-Ney. CONTEXTS stands for none.
LONGER = (ORDER_2, ORDER_3, ORDER_4, ORDER_6, CONTEXTS, TWO_WORDS, CONTEXTS, CONTEXTS, CONTEXTS)
#: The context whose prediction each one refines. CONTEXTS stands for order 0.
SHORTER = (CONTEXTS, ORDER_1, ORDER_2, ORDER_3, ORDER_4, ORDER_3, WORD, WORD, ORDER_2)
#: Those that predict best by themselves.
STRONGEST = (ORDER_4, ORDER_6, TWO_WORDS, ENDING_WORD)
#: The network's features, and how many embeddings they are hashed into.
FEATURES, EMBEDDING_BITS = 15, 16

MATCH_BITS, SHORTEST_MATCH, LONGEST_MATCH = 20, 7, 31

# The cursor: the last eight symbols, the words that they end, and the match in hand.
RECENT, THIS_WORD, LETTERS, LAST_WORD, OLDER_WORD, ENDING, MATCH, MATCHED = range(8)


@inlined
def _hashed(value: int, salt: int) -> int:
    """Unsigned, since the compiler assumes that signed products never overflow."""
    spread = np.uint64(value) * SPREAD + np.uint64(salt)
    return np.int64((spread ^ spread >> np.uint64(32)) * SPREAD)  # type: ignore[return-value]


@kernel
def describe(text: Array, cursor: Array, keys: Array, features: Array, places: Array) -> None:
    """For each symbol, hash its contexts and the network's features, and note its place in its word."""
    recent, word, letters = cursor[RECENT], cursor[THIS_WORD], cursor[LETTERS]
    last, older, ending = cursor[LAST_WORD], cursor[OLDER_WORD], cursor[ENDING]
    for i in range(len(text)):
        symbol, one, two = int(text[i]), recent & 0xFF, recent & 0xFFFF
        three, four, six = recent & 0xFFFFFF, recent & 0xFFFFFFFF, recent & 0xFFFFFFFFFFFF
        prefix, agreeing = word or one, ending << 16 | two
        contexts = one, two, three, four, six, prefix, prefix ^ last >> 1, prefix ^ ending << 16, agreeing
        for c in range(CONTEXTS):
            key = _hashed(contexts[c], c + 1)
            keys[i, 0, c], keys[i, 1, c] = key, _hashed(key, symbol >> 4)
        earlier = recent >> 8 & 0xFF, recent >> 16 & 0xFF, recent >> 24 & 0xFF, recent >> 32 & 0xFF
        words = word, letters, last, older, ending, ending << 8 | one, agreeing
        described = earlier + contexts[:4] + words
        for f in range(FEATURES):
            features[i, f] = _hashed(described[f], f) >> 64 - EMBEDDING_BITS & (1 << EMBEDDING_BITS) - 1
        places[i] = min(letters, 7)
        # Symbols above ASCII count as letters, as nearly all of them are.
        if symbol >= 128 or 97 <= symbol | 32 <= 122:
            word, letters = _hashed(word, symbol if symbol >= 128 else symbol | 32), letters + 1
        elif letters:
            word, letters, last, older, ending = 0, 0, word, last, two
        recent = recent << 8 | symbol
    cursor[RECENT], cursor[THIS_WORD], cursor[LETTERS] = recent, word, letters
    cursor[LAST_WORD], cursor[OLDER_WORD], cursor[ENDING] = last, older, ending


@kernel
def follow_matches(
    text: Array, start: int, cursor: Array, latest: Array, expected: Array, journal: Array
) -> None:
    """For each symbol from `start` on, the match's length times 256 plus the symbol that it foretells.

    `latest` holds where each hashed gram last ended, and `journal` gets each place and what it held.
    """
    match, matched = cursor[MATCH], cursor[MATCHED]
    for i in range(len(expected)):
        gram = 0
        for back in range(SHORTEST_MATCH):
            gram = gram << 8 | text[start + i - back]
        journal[i, 0] = np.uint64(gram) * SPREAD >> np.uint64(64 - MATCH_BITS)
        prefetch(latest, journal[i, 0])
    for i in range(len(expected)):
        here, place = start + i, journal[i, 0]
        expected[i] = matched << 8 | text[match] if matched else 0
        matched = min(matched + 1, LONGEST_MATCH) if matched and text[match] == text[here] else 0
        match += 1
        if not matched and latest[place]:
            match = latest[place]
            while matched < LONGEST_MATCH and text[match - 1 - matched] == text[here - matched]:
                matched += 1
        journal[i, 1], latest[place] = latest[place], here + 1
    cursor[MATCH], cursor[MATCHED] = match, matched
