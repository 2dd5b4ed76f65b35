"""How far the verdicts of `attribute` can be trusted, on passages of books that it has not seen.

    python bench/verdicts.py outsiders|changes|calibration|hands CORPUS... [--cases N] [--known-size N]

A case draws its candidates at random, and holds out one book of each. Targets:

    outsiders     at most 5% named; of true authors among 5 or 15, at least 50%, and 70% with a background
    changes       the wrong candidate named at most 2%; where it is never style, accuracy within 5 points
    calibration   an expected calibration error of at most 0.06
    hands         90% of novels called one hand; 90% of splices found to within 3,000 characters
"""

import argparse
import random
import tempfile
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from changes import CHANGES

import compbench
import compbench.casework.answers
from compbench.corpus import Document, read_corpus
from compbench.data.spans import Span, spread

LENGTH, PASSAGES, OUTSIDERS_PASSAGES, BACKGROUND = 5000, 10, 6, 9
SPLICE, WITHIN, BINS = 20_000, 3000, 10


@dataclass
class Case:
    known: list[Document]
    held_out: list[Document]
    background: list[Document]
    #: A book of each author who is in neither the known texts nor the background.
    outsiders: list[Document]


def cases(corpus, candidates, options, background=0):
    for seed in range(options.first, options.first + options.cases):
        draw, case = random.Random(f"{candidates} {seed}"), Case([], [], [], [])
        for place, author in enumerate(draw.sample(corpus.authors, len(corpus.authors))):
            books = [each for each in corpus.documents if each.author == author and len(each.text) >= LENGTH]
            first, *rest = draw.sample(books, len(books))
            cut = [replace(each, text=each.text[: options.known_size]) for each in rest or [first]]
            if place < candidates:
                case.known += cut
                case.held_out += [first] if rest else []
            elif place < candidates + background:
                case.background += cut
            else:
                case.outsiders.append(first)
        yield case


def passages(books, count, length=LENGTH):
    return [
        Document(f"{book.author}@{start}", book.author, book.text[start:stop])
        for book in books
        for _, start, stop in spread(Span(0, 0, len(book.text)), length, count)
    ]


def attribute(known, questioned, **options):
    with tempfile.TemporaryDirectory() as out:
        unlabelled = [replace(each, author="") for each in questioned]
        return compbench.attribute(known, unlabelled, out=out, no_cache=True, jobs=1, **options)


def answers(known, questioned, **options):
    found = attribute(known, questioned, **options).answers
    return found.assign(author=found.document.str.rpartition("@")[0], named=found.verdict == found.best)


def outsiders(corpus, options):
    for count in options.candidates or (2, 5, 15):
        for others in (0, BACKGROUND) if options.background is None else (options.background,):
            if count + others >= len(corpus.authors):
                continue
            found = pd.concat(
                answers(
                    case.known,
                    passages(case.held_out, PASSAGES) + passages(case.outsiders, OUTSIDERS_PASSAGES),
                    background=case.background or None,
                ).assign(present=lambda rows, case=case: rows.author.isin({b.author for b in case.held_out}))
                for case in cases(corpus, count, options, others)
            )
            present, absent = found[found.present], found[~found.present]
            yield {
                "candidates": count,
                "background": others,
                "passages": len(present),
                "closest right": (present.best == present.author).mean(),
                "true named": (present.verdict == present.author).mean(),
                "wrong named": (present.named & (present.best != present.author)).mean(),
                "none, present": (present.verdict == "none of these").mean(),
                "outsiders' passages": len(absent),
                "outsiders named": absent.named.mean(),
                "none, absent": (absent.verdict == "none of these").mean(),
            }


def changes(corpus, options):
    """Each change is made to the questioned passages and to all texts of one candidate who wrote none."""
    drawn = list(cases(corpus, (options.candidates or [5])[0], options))
    for name, change in CHANGES.items():
        found = []
        for case in drawn if name in (options.changes or CHANGES) else ():
            wrong = case.known[0].author
            source = next(each.text for each in case.known if each.author == wrong)
            asked = passages([book for book in case.held_out if book.author != wrong], PASSAGES)
            known = [
                replace(each, text=change(each.text, None)) if each.author == wrong else each
                for each in case.known
            ]
            changed = [replace(each, text=change(each.text, source)) for each in asked]
            if name == "none" or [each.text for each in changed] != [each.text for each in asked]:
                found.append(answers(known, changed, closed_set=options.closed_set).assign(wrong=wrong))
        if found:
            rows = pd.concat(found)
            yield {
                "change": name,
                "passages": len(rows),
                "closest right": (rows.best == rows.author).mean(),
                "true named": (rows.verdict == rows.author).mean(),
                "changed candidate named": (rows.verdict == rows.wrong).mean(),
            }


def calibration(corpus, options):
    found = {length: [] for length in (300, 1000, 5000)}
    for case in cases(corpus, (options.candidates or [15])[0], options):
        model = compbench.AuthorClassifier(jobs=1)
        model.fit([each.text for each in case.known], [each.author for each in case.known])
        for length, rows in found.items():
            asked = passages(case.held_out, 4 * PASSAGES, length)
            chances = model.predict_proba([each.text for each in asked])
            right = model.classes_[chances.argmax(axis=1)] == [each.author for each in asked]
            rows += zip(chances.max(axis=1), right, strict=True)
    for length, rows in found.items():
        chance, right = np.array(rows).T
        gaps = np.bincount(np.minimum(chance * BINS, BINS - 1).astype(int), chance - right)
        yield {
            "length": length,
            "passages": len(rows),
            "closest right": right.mean(),
            "mean probability": chance.mean(),
            "calibration error": np.abs(gaps).sum() / len(rows),
        }


def hands(corpus, options):
    """Each held-out book as it is, and with a passage of another candidate's held-out book put in."""
    alone, found, draw = [], [], random.Random(0)
    for case in cases(corpus, (options.candidates or [5])[0], options):
        books = [book for book in case.held_out if len(book.text) >= 3 * SPLICE]
        spliced, truth = [], []
        for host in books if len(books) > 1 else ():
            guest, text = draw.choice([book for book in books if book is not host]), host.text[: 15 * SPLICE]
            at, start = draw.randrange(SPLICE, len(text) - SPLICE), draw.randrange(len(guest.text) - SPLICE)
            text = text[:at] + guest.text[start : start + SPLICE] + text[at:]
            spliced.append(Document(f"{host.id} spliced", "", text))
            truth.append(at)
        result = attribute(case.known, books + spliced, rolling=True).hands if books else None
        alone += [(result.document == book.id).sum() == 1 for book in books]
        for text, at in zip(spliced, truth, strict=True):
            own = result[result.document == text.id]
            found.append(
                (((own.start - at).abs() <= WITHIN) & ((own.stop - at - SPLICE).abs() <= WITHIN)).any()
            )
    yield {"novels": len(alone), "one hand": np.mean(alone), "splices": len(found), "found": np.mean(found)}


def main():
    parts = {part.__name__: part for part in (outsiders, changes, calibration, hands)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--cases", type=int, default=10)
    parser.add_argument("--first", type=int, default=0, help="the first case's seed")
    parser.add_argument("--candidates", type=int, nargs="+")
    parser.add_argument("--background", type=int, help="how many other authors")
    parser.add_argument("--known-size", type=int, help="the most characters of a known book")
    parser.add_argument("--changes", nargs="+", choices=CHANGES)
    parser.add_argument("--closed-set", action="store_true", help="for the changes")
    options = parser.parse_args()
    # Nothing here reads the evidence, which would take most of the time.
    compbench.casework.answers.MOST_EXPLAINED = 0
    for corpus in map(read_corpus, options.corpora):
        table = pd.DataFrame(parts[options.part](corpus, options))
        print(f"{corpus.name}\n{table.round(3).to_string(index=False)}", flush=True)


if __name__ == "__main__":
    main()
