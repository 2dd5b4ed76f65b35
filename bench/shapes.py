"""Corpora to time: real ones cut to a shape, or invented ones."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from compbench.corpus import read_corpus
from compbench.units import Alphabet, prepare


class Workload(NamedTuple):
    """Every probe against every reference."""

    references: list[bytes]
    probes: list[bytes]


def writer(seed=0):
    """write(author, length): invented prose, in which each author favours other words."""
    random = np.random.default_rng(seed)
    letters = list("eeettaaooiinnsshrdlcumwfgypb")
    words = np.array(
        ["".join(random.choice(letters, 2 + int(random.integers(2 + rank**0.2)))) for rank in range(20_000)],
        object,
    )
    words[::9] += ","
    words[4::13] += "."

    def write(author, length):
        weights = np.random.default_rng(author).lognormal(0, 0.5, len(words)) / np.arange(3, len(words) + 3)
        return " ".join(random.choice(words, length // 4, p=weights / weights.sum()))[:length]

    return write


def invent(folder, authors, documents, length, probes, probe_length):
    """Write `known` and `test` under a folder."""
    write = writer()
    for author in range(authors):
        for part, count, size in (("known", documents, length), ("test", probes, probe_length)):
            text, home = write(author, count * size), Path(folder, part, f"author{author}")
            home.mkdir(parents=True)
            for number in range(count):
                (home / f"{number}.txt").write_text(text[number * size : (number + 1) * size])
    return Path(folder, "known"), Path(folder, "test")


def split_articles(corpus, folder, probes):
    """Write `known`, every second article, and `test`: so many new ones an author, of the others' lines."""
    random = np.random.default_rng(0)
    for author in sorted(path for path in Path(corpus).iterdir() if path.is_dir()):
        texts = [file.read_bytes() for file in sorted(author.iterdir())]
        lines = [line for text in texts[1::2] for line in text.replace(b". ", b".\n").splitlines(True)]
        drawn = (random.choice(len(lines), 2 * len(lines) // len(texts), False) for _ in range(probes))
        for part, written in (
            ("known", texts[::2]),
            ("test", [b"".join(lines[at] for at in each) for each in drawn]),
        ):
            (home := Path(folder, part, author.name)).mkdir(parents=True)
            for number, text in enumerate(written):
                (home / f"{number}.txt").write_bytes(text)
    return Path(folder, "known"), Path(folder, "test")


def by_author(corpus):
    """Each author's documents, as a compressor gets them under the default units."""
    documents = read_corpus(corpus).documents
    symbols = prepare(documents, "letters")
    alphabet, owned = Alphabet(symbols), {}
    for document, text in zip(documents, symbols, strict=True):
        owned.setdefault(document.author, []).append(alphabet.encode(text))
    return list(owned.values())


def long_job(authors, references, reference_size, probes, probe_size):
    """References from the authors who wrote enough, and probes from the ends of every author's writing."""
    texts = [b"".join(documents) for documents in authors]
    ample = [text for text in texts if len(text) >= reference_size + 2 * probe_size][:references]
    ends = (text[-turn * probe_size :][:probe_size] for turn in range(1, probes + 1) for text in texts)
    chosen = [end for end in ends if len(end) == probe_size][:probes]
    assert len(ample) == references and len(chosen) == probes, "the corpus is too small for this shape"
    return Workload([text[:reference_size] for text in ample], chosen)
