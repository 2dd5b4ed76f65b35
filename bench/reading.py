"""Time reading, the duplicate search and inspection, and show how each grows with the corpus.

python bench/reading.py CORPUS    # a folder for each author, of UTF-8 .txt files
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from compbench.corpus import Corpus, Reading, read_corpus, read_texts
from compbench.corpus.duplicates import find_duplicates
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


def steps(paths: list[Path]) -> dict[str, Callable[[], object]]:
    corpus = read_texts(paths)
    return {
        "read and prepare": lambda: prepare(read_texts(paths).documents, "letters"),
        "find duplicates": lambda: find_duplicates(afresh(corpus).documents),
    }


def main(root: Path) -> None:
    paths = sorted(root.rglob("*.txt"))
    corpus = read_corpus(root)
    bare = seconds(lambda: [path.read_text("utf-8") for path in paths])
    print(f"{len(paths):,} files. CPU seconds, and times those of a bare read of the files ({bare:.2f} s):")
    for name, step in {
        "read": lambda: read_corpus(root),
        "read, encoding given": lambda: read_corpus(root, Reading(encoding="utf-8")),
        "inspect": lambda: inspect_corpus(afresh(corpus)),
    }.items():
        taken = seconds(step)
        print(f"{name:<22}{taken:6.2f} s {taken / bare:6.1f}x")

    tenth = paths[::10]
    growth = sum(path.stat().st_size for path in paths) / sum(path.stat().st_size for path in tenth)
    print(f"The whole against every tenth file, {growth:.1f} times the bytes:")
    for (name, whole), part in zip(steps(paths).items(), steps(tenth).values(), strict=True):
        taken, memory = seconds(whole), peak_bytes(whole) / peak_bytes(part)
        print(f"{name:<22}{taken:6.2f} s {taken / seconds(part):6.1f}x the time {memory:6.1f}x the memory")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
