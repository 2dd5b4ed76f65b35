import json
import random
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pandas as pd
import pytest

import compbench
from compbench import CompbenchError
from compbench.plugin import Compressor

QUICK = {"compressors": "zlib", "jobs": 1}


def scores(result):
    return [row.scores.tolist() for row in sorted(result.rows, key=lambda row: (row.method, row.measure))]


def test_the_folder_holds_the_plain_formulas_costs(cli, prose):
    texts = {author: (prose(author, 0), prose(author, 1)) for author in ("Ann", "Bob")}
    for author, pair in texts.items():
        for folder, text in zip(("known", "test"), pair, strict=True):
            Path(folder).mkdir(exist_ok=True)
            Path(folder, f"{author}_Title.txt").write_text(text)
    done = cli(
        "run", "known", "--test", "test", "--units", "raw", "--compressors", "zlib:level=9", "--out", "o"
    )
    assert done.returncode == 0, done.stderr
    ranks = pd.read_csv("o/ranks.csv", index_col="method")
    assert sorted(ranks.index) == ["markov", "zlib:level=9"]
    row = ranks.loc["zlib:level=9"]
    assert (row.n, row.r0, row.accuracy, row.measure) == (2, 2, 1, "conditional")
    expected = [
        [
            len(zlib.compress((b + a).encode(), 9)) - len(zlib.compress(b.encode(), 9))
            for b, _ in texts.values()
        ]
        for _, a in texts.values()
    ]
    assert pd.read_csv(f"o/{row.scores}", index_col="probe").to_numpy().tolist() == expected
    assert json.loads(Path("o/run.json").read_text())["settings"]["seed"] == 0
    assert max(len(line) for line in done.stdout.splitlines() if "─" in line) <= 80


def test_with_no_corpus_it_runs_the_demo_and_says_so(cli):
    done = cli("run", "--compressors", "zlib")
    assert done.returncode == 0, done.stderr
    assert "State of the Union" in done.stdout
    assert "compbench run FOLDER" in done.stdout
    assert len(list(Path("compbench-runs").glob("*/report.html"))) == 1


def test_a_dry_run_estimates_and_writes_nothing(cli, corpus_folder):
    done = cli("run", corpus_folder, "--dry-run", "--out", "o")
    assert "4 authors, 12 documents" in done.stdout
    assert "discarded" in done.stdout
    assert "Estimated time" in done.stdout
    assert not Path("o").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing"], "missing"),
        (["corpus", "--compressors", "zlibb"], "Did you mean 'zlib'"),
        (["corpus", "--compressors", "ppmd:order=99"], "2 to 16"),
        (["corpus", "--units", "letter"], "letters"),
        (["corpus", "--probe-size", "0"], "--probe-size"),
        (["corpus", "--protocol", "loo", "--test", "corpus"], "--protocol"),
        (["corpus", "--group-by", "series"], "series"),
        (["corpus", "--plugin", "missing.py"], "missing.py"),
        (["corpus", "--compressors", "none", "--baselines", "none"], "nothing to run"),
    ],
)
def test_bad_input_is_named_without_a_traceback(cli, corpus_folder, arguments, said):
    done = cli("run", *arguments)
    assert done.returncode == 2
    assert said in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("compbench-runs").exists()


def test_bad_corpora_are_named(prose):
    known = {"Ann": [prose("Ann"), prose("Ann", 1)], "Bob": [prose("Bob")]}
    with pytest.raises(CompbenchError, match="two authors"):
        compbench.run({"Ann": known["Ann"]})
    with pytest.raises(CompbenchError, match="Zed"):
        compbench.run(known, test={"Zed": prose("Zed")})
    with pytest.raises(CompbenchError, match="--units bytes"):
        compbench.run({"Ann": ["ACGT" * 99, "GATTACA" * 99], "Bob": ["TTAG" * 99]}, units="letters")


def test_a_document_that_the_units_empty_is_named_and_left_out(corpus_folder):
    (corpus_folder / "Ann" / "shout.txt").write_text("ALL IN CAPITALS")
    result = compbench.run(corpus_folder, protocol="loo", units="letters", **QUICK)
    assert len(result.probes) == 12
    assert any("shout.txt" in note for note in result.notes)


def test_only_a_missing_program_asked_for_by_name_fails_the_command(cli, corpus_folder, tmp_path):
    environment = {"PATH": "", "COMPBENCH_CACHE_DIR": str(tmp_path)}
    assert cli("run", corpus_folder, "--compressors", "external", env=environment).returncode == 0
    done = cli("run", corpus_folder, "--compressors", "zpaq", env=environment)
    assert done.returncode == 1
    assert "apt install zpaq" in done.stdout


def test_scores_depend_on_neither_jobs_nor_the_corpus_form(corpus_folder):
    settings = {
        "compressors": "ppmd,ppm",
        "measures": "conditional,calibrated",
        "probe_size": 900,
        "no_cache": True,
    }
    rows = [(file.parent.name, file.read_text()) for file in corpus_folder.glob("*/*")]
    random.Random(0).shuffle(rows)
    frame = pd.DataFrame(rows, columns=["Author", "Text"])
    assert scores(compbench.run(corpus_folder, jobs=1, **settings)) == scores(
        compbench.run(frame, jobs=3, **settings)
    )


def test_adding_a_probe_in_another_script_changes_no_other_score(prose):
    known = {"Ann": prose("Ann").replace("a", "ж"), "Bob": prose("Bob").replace("e", "я")}
    test = [("Ann", prose("Ann", 1).replace("a", "ж"))]
    alone = compbench.run(known, test=test, **QUICK)
    among = compbench.run(known, test=[*test, ("Bob", "αβγ δε аб " * 5000 + "word")], **QUICK)
    assert [matrix[:1] for matrix in scores(among)] == scores(alone)


def test_a_blind_compressor_scores_at_chance_with_its_ties_counted(prose):
    class Length(Compressor):
        name = "length"

        def size(self, data):
            return len(data)

    corpus = {author: [prose(author, at, 60) for at in range(50)] for author in "ABCD"}
    (row,) = compbench.run(corpus, compressors=Length, baselines="none", protocol="loo").ranks.itertuples()
    assert row.ties == 200
    assert 0.15 < row.accuracy < 0.35


def test_texts_stored_twice_under_meaningless_labels_score_at_chance(prose):
    corpus = []
    for number in range(48):
        text = prose("anyone", number, 300)
        corpus += [(f"label{number % 8}", text), (f"label{number % 8}", text[:900] + " oops " + text[905:])]
    settings = QUICK | {"protocol": "loo", "baselines": "none"}
    result = compbench.run(corpus, **settings)
    assert (result.ranks.n[0], result.ranks.accuracy[0] < 0.35) == (96, True)
    assert any("Duplicates of 96" in note for note in result.notes)
    assert compbench.run(corpus, keep_duplicates=True, **settings).ranks.accuracy[0] == 1


def test_group_by_keeps_a_series_on_one_side(prose):
    def in_own_words(series, text):
        letters = "abcdefghiklmnoprstuvw"
        return text.translate(str.maketrans(letters, "".join(random.Random(series).sample(letters, 21))))

    rows = [
        (f"label{at % 4}", in_own_words(at, prose("x", part, 300)), at)
        for at in range(16)
        for part in range(2)
    ]
    frame = pd.DataFrame(rows, columns=["author", "text", "Series"])
    settings = QUICK | {"protocol": "loo", "baselines": "none"}
    assert compbench.run(frame, **settings).ranks.accuracy[0] > 0.9
    assert compbench.run(frame, group_by="series", **settings).ranks.accuracy[0] < 0.6


def test_bytes_reach_the_compressor_as_stored():
    data = {name: random.Random(name).randbytes(500) for name in ("k/A/1.bin", "k/B/1.bin", "t/A/2.bin")}
    for name, content in data.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_bytes(content)
    result = compbench.run("k", test="t", units="bytes", include="*.bin", **QUICK)
    reference, _, probe = data.values()
    expected = len(zlib.compress(reference + probe, 9)) - len(zlib.compress(reference, 9))
    assert result.scores("zlib").iloc[0]["A"] == expected


def test_sizes_seeds_and_baselines_multiply(corpus_folder):
    settings = {"probe_size": "500,1k", "reference_size": [2000], "repeats": 2, "baselines": "delta,svm"}
    settings["probes_per_text"] = 1
    ranks = compbench.run(corpus_folder, **settings, **QUICK).ranks
    assert sorted(zip(ranks.probe_size, ranks.method, ranks.n, strict=True)) == [
        (size, method, 8) for size in (500, 1000) for method in ("delta", "svm", "zlib")
    ]


def test_a_repeated_run_keeps_its_first_timing(corpus_folder):
    first, second = (compbench.run(corpus_folder, out="o", **QUICK).ranks for _ in range(2))
    assert first.equals(second)


def test_the_share_seen_is_declared_or_measured(prose):
    class Undeclared(Compressor):
        name = "undeclared"

        def compress(self, data):
            return zlib.compress(data, 9)

    corpus = {author: [prose(author, at, 12_000)[:65_536] for at in range(2)] for author in "AB"}
    ranks = compbench.run(
        corpus, compressors=["zlib", Undeclared], baselines="none", units="raw", probe_size=999
    ).ranks
    assert ranks.seen.tolist() == pytest.approx([0.5, 0.5], abs=0.03)


def test_from_repeats_a_run_or_says_what_differs(cli, corpus_folder):
    compbench.run(corpus_folder, protocol="kfold", probe_size=700, seed=3, out="first", **QUICK)
    assert "repeated exactly" in cli("run", "--from", "first", "--no-cache").stdout

    record = Path("first/run.json")
    record.write_text(record.read_text().replace(f"zlib {zlib.ZLIB_RUNTIME_VERSION}", "zlib 0.1"))
    shutil.move(corpus_folder, "moved")
    assert "zlib 0.1 then" in cli("run", "moved", "--from", "first").stdout

    Path("moved/Ann/text0.txt").unlink()
    done = cli("run", "moved", "--from", "first")
    assert (done.returncode, "corpus differs" in done.stderr) == (2, True)


def test_cost_and_list(cli, prose):
    a, b = prose("a"), prose("b")
    Path("a.txt").write_text(a)
    Path("b.txt").write_text(b)
    expected = len(zlib.compress((b + a).encode(), 9)) - len(zlib.compress(b.encode(), 9))
    assert cli("cost", "a.txt", "b.txt", "--compressors", "zlib").stdout.split() == ["zlib", str(expected)]
    assert compbench.cost(a, b, "zlib") == compbench.cost(a.encode(), b.encode(), "zlib") == expected
    assert "order=6 (2 to 16)" in cli("list").stdout
    assert compbench.list().set_index("name").window["zlib"] == "32KiB"


@pytest.mark.parametrize(
    "code",
    [
        "import compbench.engine.worker, compbench.engine.pace, compbench.plugin.registry as r; r.Registry()",
        "import compbench.cli; compbench.cli.build_app()",
    ],
)
def test_workers_and_help_load_no_scientific_library(code):
    check = "; import sys; print({'numpy', 'pandas', 'numba', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code + check], text=True) == "set()\n"
