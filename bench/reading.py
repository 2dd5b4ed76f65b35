"""Time reading, the duplicate search and inspection, and show how each grows with the corpus.

python bench/reading.py CORPUS    # a folder for each author, of UTF-8 .txt files
"""

import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from compbench.corpus import Corpus, Reading, read_collection, read_corpus
from compbench.corpus.duplicates import Duplicates
from compbench.diagnostics.inspection import inspect_corpus
from compbench.units import prepare


def seconds(step: Callable[[], object]) -> float:
    began = time.process_time()
    step()
    return time.process_time() - began


def peak_bytes(step: Callable[[], object]) -> int:
    tracemalloc.start()
    step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def afresh(corpus: Corpus) -> Corpus:
    """The duplicate search remembers the documents that it has seen."""
    return replace(corpus, documents=tuple(map(replace, corpus.documents)))


def inspect_afresh(corpus: Corpus) -> object:
    return inspect_corpus(afresh(corpus))


def steps(paths: list[Path]) -> dict[str, Callable[[], object]]:
    corpus = read_collection(paths)
    return {
        "read and prepare": lambda: prepare(read_collection(paths).documents, "letters"),
        "find duplicates": lambda: Duplicates(afresh(corpus).documents),
    }


def near_copies(text: str, count: int) -> Corpus:
    """Texts of 2 kB that each differ from one original in a word in a hundred."""
    chance, words = random.Random(0), text[:2000].split()
    copies = (
        [chance.choice(words) if chance.random() < 0.01 else word for word in words] for _ in range(count)
    )
    return read_corpus([(f"author {n % 10}", f"{' '.join(copy)} {n}") for n, copy in enumerate(copies)])


def main(root: Path) -> None:
    paths = sorted(root.rglob("*.txt"))
    corpus = read_corpus(root)
    bare = seconds(lambda: [path.read_text("utf-8") for path in paths])
    print(f"{len(paths):,} files. CPU seconds, and times those of a bare read of the files ({bare:.2f} s):")
    for name, step in {
        "read": lambda: read_corpus(root),
        "read, encoding given": lambda: read_corpus(root, Reading(encoding="utf-8")),
        "inspect": lambda: inspect_afresh(corpus),
    }.items():
        taken = seconds(step)
        print(f"{name:<22}{taken:6.2f} s {taken / bare:6.1f}x")

    tenth = paths[::10]
    growth = sum(path.stat().st_size for path in paths) / sum(path.stat().st_size for path in tenth)
    print(f"The whole against every tenth file, {growth:.1f} times the bytes:")
    for (name, whole), part in zip(steps(paths).items(), steps(tenth).values(), strict=True):
        taken, memory = seconds(whole), peak_bytes(whole) / peak_bytes(part)
        print(f"{name:<22}{taken:6.2f} s {taken / seconds(part):6.1f}x the time {memory:6.1f}x the memory")

    text = max((document.text for document in corpus.documents), key=len)
    many, few = (partial(inspect_afresh, near_copies(text, count)) for count in (2000, 200))
    taken, memory = (
        (min(map(seconds, [many] * 3)) / min(map(seconds, [few] * 3))),
        peak_bytes(many) / peak_bytes(few),
    )
    print(
        f"Inspecting 2,000 near copies, not 200: {taken:.1f}x the time, {memory:.1f}x the memory; target 12x"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
