import json
import math
import random

import pandas as pd
import pytest

import compbench
from compbench.errors import CompbenchError

QUICK = {"verifiers": "impostors", "pairs": 12, "jobs": 1}
ALL = ["ensemble", "impostors", "rygl:features=word-length"]


def test_an_answer_depends_on_its_problem_and_the_training_alone(pan_problems, write_pan):
    taught, asked = pan_problems("T", 24), pan_problems("Q", 10)
    whole = compbench.run_verify(write_pan("a", taught), test=write_pan("b", asked), verifiers=ALL, jobs=1)
    assert whole.verification["accuracy"][0] == 1

    # Other neighbours, the opposite truth, another order, layout and number of workers.
    fewer = {
        id: (known, questioned, not same) for id, (known, questioned, same) in list(asked.items())[4:1:-1]
    }
    again = compbench.run_verify(
        write_pan("c", dict(reversed(taught.items())), "jsonl"),
        test=write_pan("d", fewer | pan_problems("R", 2), "jsonl"),
        verifiers=ALL,
        jobs=2,
        no_cache=True,
    )
    assert again.answers.loc[list(fewer), ALL].equals(whole.answers.loc[list(fewer), ALL])


def test_answers_without_truth_are_written_as_pan_takes_them(pan_problems, write_pan, tmp_path):
    asked = pan_problems("Q", 2)
    asked |= {"empty": ("Some text.", " ", True), "copy": (*[asked["Q000"][0]] * 2, True)}
    test = write_pan("b", asked, "jsonl", truth=False)
    result = compbench.run_verify(write_pan("a", pan_problems("T", 16)), test=test, out="out", **QUICK)
    lines = [json.loads(line) for line in (tmp_path / "out/answers/impostors.jsonl").read_text().splitlines()]
    value = {line["id"]: line["value"] for line in lines}
    assert 0 < value["Q000"] < value["empty"] == 0.5 == value["copy"] < value["Q001"] < 1
    assert (tmp_path / "out/answers/impostors.txt").read_text().endswith("copy 0.5\n")
    assert math.isnan(result.verification["auc"][0]) and "nothing is scored" in result.page.answer


def test_meaningless_labels_with_near_copies_score_at_chance(prose):
    texts = {n: [prose("anyone", f"{n} {k}", 200) for k in range(2)] for n in range(24)}
    corpus = {f"A{n}": [*own, *(text + " The end." for text in own)] for n, own in texts.items()}
    options = QUICK | {"pairs": 60}
    assert compbench.run_verify(corpus, **options).verification["auc"][0] == pytest.approx(0.5, abs=0.08)
    assert compbench.run_verify(corpus, keep_duplicates=True, **options).verification["auc"][0] > 0.6


def test_names_and_order_change_no_answer(authors):
    rows = [(f"{ord(name) * 7 % 10} {name}", text) for name, own in authors.items() for text in own]
    random.Random(0).shuffle(rows)
    first, second, reseeded = (
        compbench.run_verify(corpus, seed=seed, **QUICK).answers["impostors"]
        for corpus, seed in ((authors, 0), (rows, 0), (authors, 1))
    )
    assert first.equals(second) and not first.equals(reseeded)


def test_abstaining(authors):
    result = compbench.run_verify(authors, **QUICK | {"verifiers": "impostors:abstain=0.5"})
    line = result.verification.iloc[0]
    assert (line["unanswered"], line["c_at_1"], line["answers"]) == (
        96,
        0,
        "answers/impostors_abstain=0.5.jsonl",
    )


def test_another_background_is_used_and_a_foreign_one_is_warned_of(pan_problems, write_pan, authors):
    taught = write_pan("a", pan_problems("T", 16))
    own, given = (compbench.run_verify(taught, background=one, **QUICK) for one in (None, authors))
    assert given.verification["auc"][0] > 0.9 and not given.answers.equals(own.answers)
    reversed_texts = {id: (x[::-1], y[::-1], same) for id, (x, y, same) in pan_problems("Q", 4).items()}
    foreign = compbench.run_verify(taught, test=write_pan("b", reversed_texts), **QUICK)
    assert not given.page.warnings and "drawn towards 0.5" in foreign.page.warnings[0]
    assert (foreign.answers.iloc[:, -1] == 0.5).all()


def test_a_failing_verifier_costs_its_own_row(cli, pan_problems, write_pan, tmp_path):
    (tmp_path / "broken.py").write_text(
        "from compbench.plugin import Compressor\n\n"
        "class Broken(Compressor):\n    name = 'broken'\n\n"
        "    def compress(self, data):\n        raise RuntimeError('out of order')\n"
    )
    problems = write_pan("a", pan_problems("T", 16))
    specs = "cbc:compressor=broken,impostors"
    done = cli("run-verify", problems, "--verifiers", specs, "--plugin", "broken.py", "--out", "out")
    assert done.returncode == 1 and "out of order" in done.stdout and "Confusion by fold" in done.stdout
    assert pd.read_csv("out/verification.csv")["status"].tolist() == ["failed", "ok"]
    assert pd.read_csv("out/folds.csv").iloc[:, 2:7].to_numpy().sum() == 16


def test_an_interrupted_run_keeps_its_finished_rows_and_is_not_read_as_whole(authors):
    def interrupt(item):
        if str(item).startswith("impostors:"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compbench.run_verify(authors, out="out", say=interrupt, **QUICK | {"verifiers": "impostors,cbc"})
    assert pd.read_csv("out/verification.csv")["verifier"].tolist() == ["impostors"]
    with pytest.raises(CompbenchError, match="did not finish"):
        compbench.report("out")


def test_the_report_is_rebuilt_from_the_folder(pan_problems, write_pan, tmp_path):
    problems = {f"=<b>{id}": problem for id, problem in pan_problems("T", 16).items()}
    result = compbench.run_verify(write_pan("<i>", problems, "jsonl"), out="out", **QUICK)
    report = tmp_path / "out/report.html"
    page = report.read_text()
    report.unlink()
    compbench.report("out")
    assert report.read_text() == page
    assert "ROC" in page and "Calibration" in page and "<i>" not in page
    assert "<table" in result._repr_html_()
    assert not any(line.startswith("=") for line in (tmp_path / "out/problems.csv").read_text().splitlines())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "--folds must"),
        ({"verifiers": ""}, "at least one"),
        ({"truth": "t.txt"}, "--truth is for"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(authors, tmp_path, options, message):
    with pytest.raises(CompbenchError, match=message):
        compbench.run_verify(authors, out="out", **options)
    assert not (tmp_path / "out").exists()


def test_another_genre_gets_no_confident_answer(pan_problems, write_pan):
    def restyled(text):
        return text.replace(" ", ", ").replace("a", "ah")

    other = {id: (restyled(x), restyled(y), same) for id, (x, y, same) in pan_problems("Q", 8).items()}
    result = compbench.run_verify(write_pan("a", pan_problems("T", 16)), test=write_pan("b", other), jobs=1)
    assert result.answers.ensemble.between(0.15, 0.85).all()


def test_few_authors_are_resampled_by_document_and_not_by_excerpt(prose):
    corpus = {name: [prose(name, number, 600) for number in range(2)] for name in "ABCDEFGH"}
    result = compbench.run_verify(corpus, text_size=600, **QUICK | {"pairs": 60})
    assert result.answers.questioned.nunique() > result.clusters().count == 16
