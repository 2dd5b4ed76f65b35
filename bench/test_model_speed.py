"""Our own models on many short texts, against the peers."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import peers
import pytest
from loky import cpu_count
from shapes import split_articles

from compbench.engine import Engine
from compbench.plugin.registry import compressor

SCRIPT = sys.executable, Path(__file__).with_name("zstd_script.py")


def whole_job(short):
    return [b"".join(documents) for documents in short], [text for documents in short for text in documents]


def test_zlib_keeps_up_with_state_copying(short, benchmark, timed, report):
    references, probes = whole_job(short)
    peers.warm_up()
    expected, theirs = timed(peers.zlib_state_copying, references, probes)
    with Engine(cache=False) as engine:
        engine.matrix(compressor("zlib"), [(text,) for text in references], probes[:50])
        costs, ours = benchmark.pedantic(
            timed, (engine.matrix, compressor("zlib"), [(text,) for text in references], probes)
        )
    report("zlib", f"{ours:.2f} s, state copying {theirs:.2f} s, {theirs / ours:.2f}x")
    assert (costs == expected).all()
    assert theirs / ours >= 0.95


def test_ngrams_scoring_beats_the_whole_zstd_script(short, short_folder, benchmark, timed, report):
    script = [*SCRIPT, short_folder, short_folder]
    theirs = min(timed(subprocess.run, script, check=True, capture_output=True)[1] for _ in range(3))
    references, probes = whole_job(short)
    with Engine(cache=False) as engine:
        job = engine.matrix, compressor("ngram"), [(text,) for text in references], probes
        timed(*job)
        ours = benchmark.pedantic(lambda: min(timed(*job)[1] for _ in range(3)))
    peers.warm_up()
    loop = min(timed(peers.zstd_dictionary, references, probes)[1] for _ in range(3))
    report(
        "ngram",
        f"{ours:.2f} s, script {theirs:.2f} s, {theirs / ours:.2f}x; its loop on prepared texts {loop:.2f} s",
    )
    assert theirs / ours >= 3


@pytest.mark.parametrize(("each", "target"), [(50, 1), (500, 2)], ids=["usual", "ten times the probes"])
def test_the_whole_command_against_the_script(
    short_folder, tmp_path, each, target, command, benchmark, timed, report
):
    """The command also detects encodings, looks for duplicates, calibrates and writes its report."""
    known, test = split_articles(short_folder, tmp_path, each)
    arguments = "--compressors", "ngram", "--baselines", "none", "--no-cache"
    command("run", known, *arguments)
    theirs = timed(subprocess.run, [*SCRIPT, known, test], check=True, capture_output=True)[1]
    ours = benchmark.pedantic(command, ("run", known, "--test", test, *arguments))
    report("the whole command", f"{ours:.2f} s, script {theirs:.2f} s, {theirs / ours:.2f}x")
    assert theirs / ours >= target


def test_ngram_beats_the_slow_peers(short, benchmark, timed, report):
    references, probes = whole_job(short)
    labels = [author for author, documents in enumerate(short) for _ in documents]
    with Engine(cache=False) as engine:
        ours = benchmark.pedantic(
            timed, (engine.matrix, compressor("ngram"), [(text,) for text in references], probes)
        )[1]
    peers.warm_up()
    theirs = {
        "textdistance, from every 500th probe": 500
        * timed(peers.textdistance_ncd, references, probes[::500])[1],
        "scikit-learn SVM": timed(peers.stock_svm, probes, labels, probes)[1],
    }
    report("seconds", {name: round(seconds, 1) for name, seconds in theirs.items()})
    assert min(theirs.values()) >= 5 * ours


def test_ngram_is_more_accurate_than_the_quick_peers(short, benchmark, report):
    references = [b"".join(documents[::2]) for documents in short]
    truth, probes = zip(
        *((author, text) for author, texts in enumerate(short) for text in texts[1::2]), strict=True
    )
    with Engine(cache=False) as engine:
        costs = benchmark.pedantic(
            engine.matrix, (compressor("ngram"), [(text,) for text in references], probes)
        )
    found = {
        "ngram": costs,
        "zlib state copying": peers.zlib_state_copying(references, probes),
        "zstd dictionary, level 3": peers.zstd_dictionary(references, probes),
        "zstd dictionary, level 19": peers.zstd_dictionary(references, probes, 19),
    }
    accuracy = pd.Series({name: np.mean(costs.argmin(axis=1) == truth) for name, costs in found.items()})
    report("accuracy", accuracy.round(3).to_dict())
    assert accuracy.idxmax() == "ngram"


def test_ppm_beats_ppmd(short, benchmark, timed, report):
    references, probes = whole_job(short)
    documents = [(text,) for text in references[: 2 * cpu_count()]]
    with Engine(cache=False) as engine:
        for name in ("ppm", "ppmd"):
            engine.matrix(compressor(name), documents, probes[:20])
        ours = benchmark.pedantic(timed, (engine.matrix, compressor("ppm"), documents, probes))[1]
        theirs = timed(engine.matrix, compressor("ppmd"), documents, probes)[1]
    report("ppm", f"{ours:.2f} s, ppmd {theirs:.2f} s, {theirs / ours:.2f}x")
    assert theirs / ours >= 4
