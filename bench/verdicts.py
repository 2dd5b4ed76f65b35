"""How honest `attribute` is on held-out books: its calibration error, and how often it says "none of these".

python bench/verdicts.py CORPUS...

For each of three seeds, a quarter of the authors are removed, and one book of each other author is held out.
Ten passages of 5,000 characters are attributed from each of these, and from a book of each removed author.
"""

import random
import sys
import tempfile

import pandas as pd

import compbench
from compbench.corpus import Document, read_corpus
from compbench.data.spans import Span, spread

SEEDS, PASSAGES, LENGTH, BINS = 3, 10, 5000, 10


def answers(corpus, seed):
    draw, known, questioned = random.Random(seed), [], []
    removed = draw.sample(corpus.authors, len(corpus.authors) // 4)
    for author in corpus.authors:
        books = [document for document in corpus.documents if document.author == author]
        draw.shuffle(books)
        if author in removed or len(books) > 1:
            text = books.pop().text
            for _, start, stop in spread(Span(0, 0, len(text)), LENGTH, PASSAGES):
                questioned.append(Document(f"{author}@{start}", "", text[start:stop]))
        known += [] if author in removed else books
    with tempfile.TemporaryDirectory() as folder:
        found = compbench.attribute(known, questioned, seed=seed, out=folder).answers
    author = found.document.str.rpartition("@")[0]
    return found.assign(present=~author.isin(removed), right=found.best == author)


def figures(found):
    present, absent = found[found.present], found[~found.present]
    gaps = (present.probability - present.right).groupby(
        (present.probability * BINS).astype(int).clip(upper=BINS - 1)
    )
    named = present[present.verdict == present.best]
    return {
        "probes": len(present),
        "accuracy": present.right.mean(),
        "calibration error": gaps.sum().abs().sum() / len(present),
        "named": len(named) / len(present),
        "right when named": named.right.mean(),
        "none, author present": (present.verdict == "none of these").mean(),
        "none, author removed": (absent.verdict == "none of these").mean(),
        "named, author removed": (absent.verdict == absent.best).mean(),
    }


def main():
    rows = {}
    for corpus in map(read_corpus, sys.argv[1:]):
        rows[corpus.name] = figures(
            pd.concat([answers(corpus, seed) for seed in range(SEEDS)], ignore_index=True)
        )
    print(pd.DataFrame(rows).round(3).to_string())


if __name__ == "__main__":
    main()
