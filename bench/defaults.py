"""Accuracy and time of the settings among which the library compressors' defaults were chosen.

python bench/defaults.py CORPUS...

Of each corpus, eight authors at even steps; twelve probes of 5,000 letters from a held-out book of each.
"""

import sys
import tempfile

import pandas as pd

import compbench
from compbench.corpus import read_corpus

SPECS = (
    "lzma,lzma:finder=bt4:dictionary=8MiB,ppmd,ppmd:order=4,ppmd:order=8,"
    "zstd,zstd:block=8KiB,zstd:block=128KiB,zstd:level=3,brotli,brotli:block=8KiB,brotli:level=9,lz4,lz4:block=64KiB"
)


def ranks(corpus):
    authors = corpus.authors[:: len(corpus.authors) // 8][:8]
    documents = [document for document in corpus.documents if document.author in authors]
    sizes = {"probe_size": 5000, "probes_per_text": 12, "reference_size": 600_000}
    with tempfile.TemporaryDirectory() as folder:
        return compbench.run(documents, compressors=SPECS, baselines="none", out=folder, **sizes).ranks


def main():
    totals = (
        pd.concat(map(ranks, map(read_corpus, sys.argv[1:])))
        .groupby("method")[["r0", "n", "cpu_seconds"]]
        .sum()
    )
    print(totals.assign(accuracy=totals.r0 / totals.n).round(3).to_string())


if __name__ == "__main__":
    main()
