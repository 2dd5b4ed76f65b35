"""`lambdag` against its authors' Python port, on the same masked sentences: agreement, and CPU time.

    pip install lambdag
    python bench/lambdag_port.py CORPUS [--pairs N] [--size CHARACTERS]

It fails unless the scores agree up to sampling noise, at 20 times the port's speed or more.
"""

import argparse
import sys
import time
from itertools import chain

import numpy as np
from lambdag import LambdaGMethod
from lambdag.language_models import KneserNeyLanguageModel

from compbench.corpus import read_corpus
from compbench.data.excerpts import Excerpt, middle
from compbench.engine import Engine
from compbench.features.topic_masks import masks, sentences_of
from compbench.methods.context import Context
from compbench.methods.grammar_models import Sentences, log_probabilities
from compbench.methods.verifiers.lambdag import LambdaG
from compbench.plugin import Background, Pair

SEEDS, LEAST_SPEED = 12, 20


def masked_corpus(path: str, size: int) -> list[list[list[list[int]]]]:
    """Two texts of each author, as sentences of numbered masks."""
    owned: dict[str, list] = {}
    for document in read_corpus(path).documents:
        owned.setdefault(document.author, []).append(middle(document, size))
    texts = [text for own in owned.values() if len(own) > 1 for text in own[:2]]
    split = sentences_of(texts, None, None, map)
    words = sorted(set(chain.from_iterable(chain.from_iterable(split))))
    symbols = masks(words, [text.text for text in texts], None)
    numbers = dict(zip(words, np.unique(symbols, return_inverse=True)[1].tolist(), strict=True))
    each = [[[numbers[word] + 1 for word in sentence] for sentence in text] for text in split]
    return [each[at : at + 2] for at in range(0, len(each), 2)]


def written(sentences: list[list[int]]) -> str:
    """Both programs split this into the very same sentences and tokens."""
    return "\n\n".join(" ".join(map(str, sentence)) for sentence in sentences)


def model_gap(known: list[list[int]], questioned: list[list[int]]) -> float:
    """The greatest difference in a token's log probability under one model, where nothing is drawn."""
    model = KneserNeyLanguageModel(order=10, discount=0.75)
    for sentence in known:
        model.fit(sentence)
    theirs = np.log([each for sentence in questioned for each in model.probabilities(sentence)])
    everything = np.arange(len(known))[None]
    ours = log_probabilities(Sentences.of(questioned), Sentences.of(known), everything, 10, 0.75)
    return float(np.abs(ours - theirs).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--pairs", type=int, default=8)
    parser.add_argument("--size", type=int, default=5000)
    asked = parser.parse_args()
    authors = masked_corpus(asked.corpus, asked.size)
    sides = [(one, (one + one % 2) % len(authors)) for one in range(min(asked.pairs, len(authors)))]
    texts = {str(author): list(map(written, own)) for author, own in enumerate(authors)}
    problems = [(texts[str(one)][0], str(one), texts[str(other)][1], str(other)) for one, other in sides]
    gap = max(model_gap(authors[one][0], authors[other][1]) for one, other in sides)

    began = time.process_time()
    theirs = LambdaGMethod("tokens", 10, "kneser_ney", True, True, 30, random_seed=0).lambdag(problems, texts)
    their_seconds = time.process_time() - began

    def writing(text: str) -> Excerpt:
        return Excerpt("", "", text)

    labels = np.arange(2 * len(authors)) // 2
    background = Background([writing(text) for own in texts.values() for text in own], labels)
    pairs = [
        Pair(writing(known), writing(questioned), ~np.isin(labels, own), str(own))
        for (known, _, questioned, _), own in zip(problems, sides, strict=True)
    ]
    runs, seconds = [], []
    for seed in range(SEEDS):
        with Context(Engine(jobs=1, cache=False), seed).entered():
            began = time.process_time()
            runs.append(LambdaG(mask="none").fit(background)(pairs))
            seconds.append(time.process_time() - began)
    # The port gives a sum of common logarithms.
    tokens = [sum(len(sentence) + 1 for sentence in authors[other][1]) for _, other in sides]
    ours = np.array(runs) * np.sqrt(tokens) / np.log(10)
    noise = ours.std(axis=0, ddof=1) * np.sqrt(1 + 1 / SEEDS)
    apart = np.sqrt(np.mean(((theirs - ours.mean(axis=0)) / noise) ** 2))
    speed = their_seconds / np.median(seconds)
    print(
        f"{len(pairs)} pairs; scores from {theirs.min():.1f} to {theirs.max():.1f}, noise {noise.mean():.2f}"
    )
    print(f"One model's log probabilities differ by at most {gap:.1e}")
    print(f"Scores differ by {apart:.2f} times the noise (RMS); r = {np.corrcoef(theirs, ours[0])[0, 1]:.4f}")
    print(f"Port {their_seconds:.1f} s, lambdag {np.median(seconds):.3f} s: {speed:.0f} times as fast")
    sys.exit(bool(gap > 1e-9 or apart > 1.6 or speed < LEAST_SPEED))


if __name__ == "__main__":
    main()
