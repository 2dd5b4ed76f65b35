"""Time a job of the first paper's size: 82 authors, 128 million letters, controls of 100,000.

python bench/paper_size.py CORPUS [--authors 82] [--jobs N]

The corpus is cut and repeated to that shape, so the ranks mean nothing. Every row of `paper` that runs in
process is timed. The target is 30 minutes and 4 GB on 2 cores.
"""

import argparse
import tempfile
import threading
import time
from pathlib import Path

import psutil

import compbench
from compbench.corpus import read_corpus
from compbench.plugin.registry import Registry
from compbench.units import prepare

AUTHORS, LETTERS, CONTROL = 82, 128_000_000, 100_000


def shaped(corpus: str, authors: int) -> tuple[dict[str, str], dict[str, str]]:
    """Known and control texts: consecutive stretches of the corpus's letters, which repeat as needed."""
    letters, share = " ".join(prepare(read_corpus(corpus).documents, "letters")), LETTERS // AUTHORS
    letters *= authors * share // len(letters) + 1
    ends = {f"author{number}": (number + 1) * share for number in range(authors)}
    known = {author: letters[end - share : end - CONTROL] for author, end in ends.items()}
    return known, {author: letters[end - CONTROL : end] for author, end in ends.items()}


def watch_memory(samples: list[int]) -> None:
    """Sample this process and its descendants. A page that forks share counts once."""
    while True:
        total = 0
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            try:
                memory = process.memory_full_info()
            except psutil.Error:
                continue
            total += getattr(memory, "pss", memory.uss)
        samples.append(total)
        time.sleep(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--authors", type=int, default=AUTHORS, help="fewer, for a trial")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    programs = [choice for choice in Registry().select("paper") if choice.plugin]
    in_process = [choice.plugin for choice in programs if "external" not in choice.plugin.groups]
    known, controls = shaped(asked.corpus, asked.authors)

    samples: list[int] = []
    threading.Thread(target=watch_memory, args=(samples,), daemon=True).start()
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        settings = {"units": "raw", "keep_duplicates": True, "no_cache": True, "jobs": asked.jobs}
        settings |= {"baselines": "markov:smoothing=0", "measures": "conditional"}
        result = compbench.run(
            known, test=controls, compressors=in_process, out=Path(folder, "run"), **settings
        )
    print(result.ranks[["method", "status", "seconds"]].round(1).to_string(index=False))
    print(f"{(time.perf_counter() - started) / 60:.1f} minutes, {max(samples) / 1e9:.2f} GB at most")


if __name__ == "__main__":
    main()
