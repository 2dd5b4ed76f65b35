"""The design that a run gets where its user chose none."""

import random
import shlex
from pathlib import Path

import pandas as pd
import pytest

import compbench
from compbench import CompbenchError

QUICK = {"compressors": "ppm", "jobs": 1}


def books(prose, words, authors=20):
    return {f"A{at:02}": [prose(at, book, words(at)) for book in range(3)] for at in range(authors)}


def design(result):
    names = "protocol", "probe_size", "probes_per_text", "reference_size", "measures"
    return [result.settings[name] for name in names]


def printed(*arguments, **options):
    from rich.console import Console

    console = Console(record=True, width=80)
    result = compbench.run(*arguments, say=console.print, **options)
    return result, " ".join(console.export_text().split())


def test_long_texts_give_several_probes_and_a_giant_is_cut_to_the_rest(prose):
    corpus = books(prose, lambda at: 30_000 if at == 0 else 3000)
    result = compbench.run(corpus, **QUICK)
    protocol, probe_size, _, reference_size, measures = design(result)
    assert (protocol, probe_size, measures) == ("holdout", 5000, ["conditional"])
    assert 25_000 < reference_size < 40_000
    assert result.probes.groupby("document").size().min() > 1


def test_the_printed_flags_give_the_same_run(cli, corpus_folder):
    first = cli("run", corpus_folder, "--compressors=zlib", "--out=a").stdout
    flags = shlex.split(next(line for line in first.splitlines() if line.startswith("Design:")))[1:]
    cli("run", corpus_folder, "--compressors=zlib", "--out=b", *flags)
    assert compbench.report("a").scores("zlib").equals(compbench.report("b").scores("zlib"))


def test_uneven_references_are_calibrated_and_each_row_meets_the_baseline_under_its_measure(prose):
    result, text = printed(books(prose, lambda at: 60 if at == 0 else 600, 5), **QUICK)
    ranks = result.ranks.set_index(["method", "measure"])
    assert ranks.leads.to_dict() == {(m, measure): measure == "calibrated" for m, measure in ranks.index}
    for measure in ("conditional", "calibrated"):
        gain = ranks.accuracy["ppm", measure] - ranks.accuracy["markov", measure]
        assert ranks.difference["ppm", measure] == pytest.approx(gain)
        assert ranks.verdict["markov", measure] == "baseline"
    assert " plain " in text and ", calibrated, named the right author" in result.page.answer


def test_a_choice_that_lets_length_decide_is_obeyed_and_named(prose):
    corpus = books(prose, lambda at: 6000 if at == 0 else 100, 4)
    result, text = printed(corpus, reference_size="all", probe_size=500, measures="conditional", **QUICK)
    share = (result.scores("ppm").idxmin(axis=1) == "A00").mean()
    assert set(result.ranks.measure) == {"conditional"}
    assert f"ppm gives {share:.0%} of the probes to the longest reference, A00's" in text
    assert "length may decide" in result.page.warnings[0]


def test_a_published_split_is_not_cut(prose):
    known, test = books(prose, lambda at: 3000 * (at + 1), 2), {"A00": prose(0, 9, 3000)}
    result = compbench.run(known, test=test, **QUICK)
    assert design(result) == [None, "all", 1, "all", ["conditional", "calibrated"]]


def test_the_group_paper_has_the_papers_design(corpus_folder):
    result = compbench.run(corpus_folder, compressors="paper", dry_run=True, jobs=1)
    assert design(result) == ["holdout", "all", 1, "all", ["conditional"]]
    assert result.baseline == "markov:smoothing=0"


def test_a_slight_candidate_does_not_take_markovs_probes(prose):
    corpus = books(prose, lambda at: 500, 3) | {"Slight": ["a few words only"]}
    ranks = compbench.run(
        corpus, protocol="loo", compressors="none", baselines="markov,markov:smoothing=0"
    ).ranks
    plain = ranks[ranks.measure == "conditional"].set_index("method").accuracy
    assert plain["markov:smoothing=0"] == 0 and ranks[ranks.method == "markov"].accuracy.min() > 0.8


def test_units_suit_the_data(prose):
    def units(corpus):
        return compbench.run(corpus, dry_run=True, compressors="none").settings["units"]

    novels = books(prose, lambda at: 1500, 2)
    code = {name: [text.replace(" ", "(x_1) = ") for text in texts] for name, texts in novels.items()}
    topics = pd.DataFrame(
        [(name, text) for name in novels for text in novels[name]], columns=["topic", "text"]
    )
    assert units(novels) == ["letters"]
    assert units(code) == units(topics) == units(books(prose, lambda at: 100, 2)) == ["raw"]
    assert "named the right class" in compbench.run(topics, **QUICK).page.answer


def test_related_sequences_are_no_duplicates():
    def mutated(sequence, seed):
        chance = random.Random(seed)
        return "".join(chance.choice("ACGT") if chance.random() < 0.02 else base for base in sequence)

    species = {name: "".join(random.Random(name).choices("ACGT", k=3000)) for name in "abc"}
    corpus = {name: [mutated(genome, seed) for seed in range(4)] for name, genome in species.items()}
    assert compbench.run(corpus, compressors="zlib", baselines="none", jobs=1).ranks.accuracy[0] == 1


def test_an_author_with_nothing_but_duplicates_gives_no_probe_and_is_named(prose):
    copies = [prose("Twin") + ending for ending in (" One.", " Two.")]
    result = compbench.run(books(prose, lambda at: 600, 2) | {"Twin": copies}, protocol="loo", **QUICK)
    assert set(result.probes.author) == {"A00", "A01"}
    assert any("only its duplicates" in note and "Twin/1" in note for note in result.notes)


def test_a_measure_that_a_method_lacks_costs_only_that_row(corpus_folder):
    result = compbench.run(corpus_folder, compressors="markov", baselines="none", measures="ncd,conditional")
    assert dict(zip(result.ranks.measure, result.ranks.status, strict=True)) == {
        "conditional": "ok",
        "ncd": "unavailable",
    }
    assert result.failed
    with pytest.raises(CompbenchError, match="has no ncd"):
        compbench.attribute(corpus_folder, "some words " * 50, method="markov", measure="ncd")


def test_chunked_finds_an_undeclared_window_whatever_the_runs_other_sizes(prose):
    Path("small.py").write_text(
        "import zlib\nfrom compbench.plugin import Compressor\nclass Small(Compressor):\n    name = 'small'\n"
        "    def compress(self, data):\n        return zlib.compress(data, 9, wbits=10)\n"
    )
    corpus, options = books(prose, lambda at: 600, 2), {"plugin": "small.py", "jobs": 1, "no_cache": True}
    alone, among = (
        compbench.run(
            corpus, reference_size=sizes, measures="chunked,conditional", baselines="none", **options
        )
        for sizes in ("3000", "3000,7000")
    )
    chunked = alone.scores("small", measure="chunked")
    assert chunked.equals(among.scores("small", measure="chunked", reference_size=3000))
    assert not chunked.equals(alone.scores("small"))
    by_chunks, whole = (
        compbench.attribute(corpus, prose(0, 9, 200), measure=measure, **options).candidates.score
        for measure in ("chunked", "conditional")
    )
    assert not by_chunks.equals(whole)
