"""cm against ppmd in size, and against external zpaq in time.

    python bench/cm.py CORPUS... [--novels 3]

Sizes are for a seeded sample of each corpus's texts of at least 300,000 characters. Times are CPU seconds for
one reference of 200,000 letters against 136 probes of 5,000; zpaq's is scaled up from three of those probes.
"""

import argparse
import os
import random

import compbench
from compbench.corpus import read_corpus
from compbench.units import Alphabet, prepare

LEAST_SAVING, LEAST_SPEED_UP = 0.05, 50
REFERENCE, PROBE, PROBES = 200_000, 5000, 136


def cpu_seconds(work):
    began = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - began


def speed_up(cm, text):
    reference, rest = text[:REFERENCE], text[REFERENCE:]
    probes = [rest[start : start + PROBE] for start in range(0, PROBE * PROBES, PROBE)]
    stream, zpaq = cm.stream(), compbench.compressor("zpaq")
    cm.cost(b"compile", b"first")
    stream.feed(reference)
    ours = cpu_seconds(lambda: stream.costs(probes))
    theirs = cpu_seconds(lambda: [zpaq.size(reference + probe) for probe in probes[:3]]) / 3 * PROBES
    microseconds = ours / (REFERENCE + PROBE * PROBES) * 1e6
    return f"{microseconds:.2f} µs a symbol, {theirs / ours:.0f} times as fast as zpaq"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--novels", type=int, default=3)
    arguments = parser.parse_args()
    cm, ppmd = compbench.compressor("cm"), compbench.compressor("ppmd")
    print(f"Targets: {LEAST_SAVING:.0%} smaller than ppmd, and {LEAST_SPEED_UP} times as fast as zpaq.")
    for corpus in arguments.corpora:
        long = [document for document in read_corpus(corpus).documents if len(document.text) >= 300_000]
        novels = random.Random(0).sample(long, arguments.novels)
        for units in ("raw", "letters"):
            symbols = prepare(novels, units)
            texts = list(map(Alphabet(symbols).encode, symbols))
            savings = [1 - cm.size(text) / ppmd.size(text) for text in texts]
            print(corpus, units, *(f"{saving:.1%}" for saving in savings), flush=True)
        print(corpus, speed_up(cm, b"".join(texts)), flush=True)


if __name__ == "__main__":
    main()
