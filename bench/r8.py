"""R8's published split: ppm with default options, and gzip's NCD with one neighbour on a sample.

python bench/r8.py [--every 4] [--jobs N]
"""

import argparse
import tempfile

import compbench
from compbench.corpus.public import public_corpus, public_test

PUBLISHED = {"gzip with one neighbour": 0.913, "ftcc": 0.937}


def show(train, test, jobs, **options):
    with tempfile.TemporaryDirectory() as folder:
        run = compbench.run(train, test=test, baselines="none", jobs=jobs, out=folder, **options)
    for row in run.rows:
        right = row.ranking.ranks == 0
        print(
            f"{row.method} {row.measure} {row.design.units}: {right.mean():.3f} of {len(right):,}", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--every", type=int, default=4, help="NCD takes every so-manyth line of the test half"
    )
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    train, test = public_corpus("r8"), public_test("r8")
    print("Published:", PUBLISHED)
    show(train, test, arguments.jobs, compressors="ppm")
    sample = [each for each in test.documents if int(each.id.split()[-1]) % arguments.every == 0]
    # The published figure is of raw text, and lets a test text meet its copies in the training half.
    show(train, sample, arguments.jobs, compressors="zlib", measures="ncd", units="raw", keep_duplicates=True)
