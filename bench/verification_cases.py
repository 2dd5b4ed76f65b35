"""How steady the ratio of `verify` is: under a shared footer or quotation, and with other background authors.

    python bench/verification_cases.py CORPUS [--authors 20] [--backgrounds 3]

Four authors are set aside, and each one's texts are compared with one more of theirs and with one of the next
author's. Targets: shared text doubles no ratio, and most ratios from one background lie in the
interval from another.
"""

import argparse
import random
import tempfile
from itertools import permutations

import numpy as np
from changes import FOOTER, quoting

import compbench
from compbench.corpus import read_corpus

CASES, LENGTH = 4, 2500


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--authors", type=int, default=20, help="in a background")
    parser.add_argument("--backgrounds", type=int, default=3)
    options = parser.parse_args()
    corpus, draw = read_corpus(options.corpus), random.Random(0)
    authors = draw.sample(corpus.authors, len(corpus.authors))
    documents = [each for each in corpus.documents if len(each.text) >= LENGTH]
    texts = {
        name: [each.text[-LENGTH:] for each in documents if each.author == name] for name in authors[:CASES]
    }

    def verify(known, questioned, background):
        with tempfile.TemporaryDirectory() as out:
            found = compbench.verify(known, questioned, background=background, out=out, jobs=1)
        return found.answers[["likelihood_ratio", "ratio_low", "ratio_high"]].to_numpy(float)

    found, moved = [], []
    for number in range(options.backgrounds):
        others = draw.sample(authors[CASES:], options.authors)
        background, rows = [each for each in documents if each.author in others], []
        for at, name in enumerate(texts):
            known, asked = texts[name][0], [texts[name][-1], texts[authors[at - 1 if at else CASES - 1]][-1]]
            rows.append(plain := verify(known, asked, background))
            if not number:
                footed = verify(known + FOOTER, [text + FOOTER for text in asked], background)
                quoted = verify(known, [quoting(text, known) for text in asked], background)
                moved.append(np.abs(np.log([footed[:, 0], quoted[:, 0]] / plain[:, 0])))
        found.append(np.concatenate(rows))
    footer, quotation = np.exp(np.nanmax(moved, axis=(0, 2)))
    print(f"The most that a ratio moves: {footer:.2f} times by a footer, {quotation:.2f} by a quotation")
    within = [
        low <= ratio <= high
        for one, other in permutations(found, 2)
        for (ratio, _, _), (_, low, high) in zip(one, other, strict=True)
        if np.isfinite(ratio * low)
    ]
    print(f"Of {len(within)} ratios, {np.mean(within):.0%} lie in the interval from another background")
    print(np.round(found, 2).transpose(1, 0, 2).reshape(2 * CASES, -1))


if __name__ == "__main__":
    main()
