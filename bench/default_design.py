"""What `run` does with no options.

python bench/default_design.py all CORPUS [--out DIR]   the whole of `--compressors all`: its time and memory
python bench/default_design.py uneven CORPUS            how far one author's amount of text moves the others

The targets on 2 cores: 11 minutes and 4 GB with every in-process row, and moves of under 5 points.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace

import pandas as pd
from paper_size import watch_memory

import compbench
from compbench.corpus import read_corpus


def whole(corpus, out):
    samples, began = [], time.perf_counter()
    threading.Thread(target=watch_memory, args=(samples,), daemon=True).start()
    subprocess.run(
        [sys.executable, "-m", "compbench", "run", corpus, "--compressors=all", f"--out={out}"], check=True
    )
    print(f"{(time.perf_counter() - began) / 60:.1f} minutes, {max(samples) / 1e9:.2f} GB at most")


def others_accuracy(documents, author, out):
    """Of the leading rows, over the probes of everyone but one author."""
    result = compbench.run(documents, compressors="ppm,lzma", out=out)
    truth = result.probes.set_index("probe").author
    closest = {
        name: result.scores(name, measure=result.leading).idxmin(axis=1) for name in ("ppm", "lzma", "markov")
    }
    figures = {name: round(100 * (own == truth)[truth != author].mean(), 1) for name, own in closest.items()}
    return figures | {"leads": result.leading, "reference": result.settings["reference_size"]}


def uneven(corpus, out):
    documents = read_corpus(corpus).documents
    sizes = (
        pd.Series([len(each.text) for each in documents]).groupby([each.author for each in documents]).sum()
    )
    author = sizes.sort_values().index[len(sizes) // 2]

    def scaled(factor):
        """With the middle author's texts cut, or repeated."""
        return [
            replace(each, text=(each.text * 10)[: int(len(each.text) * factor)])
            if each.author == author
            else each
            for each in documents
        ]

    rows = {f"{author} x {factor}": others_accuracy(scaled(factor), author, out) for factor in (1, 0.1, 10)}
    print(pd.DataFrame.from_dict(rows, orient="index").to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["all", "uneven"])
    parser.add_argument("corpus")
    parser.add_argument("--out")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (whole if asked.what == "all" else uneven)(asked.corpus, asked.out or folder)


if __name__ == "__main__":
    main()
