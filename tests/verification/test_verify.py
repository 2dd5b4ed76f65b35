import json

import pytest

import compbench
from compbench.errors import CompbenchError
from compbench.methods.verifiers.compression import Cbc

QUICK = {"verifier": "cbc:compressor=zlib", "jobs": 1}


def finding(result):
    return json.loads((result.path / "conclusions.json").read_text())[0]


def test_one_author_and_two(authors, prose):
    known = prose("K", 0, 200)
    same, other = (compbench.verify(known, prose(name, 1, 200), background=authors, **QUICK) for name in "KL")
    assert same.probability > 0.8 and "support for one author" in same.sentence
    assert other.probability < 0.3 and "support for different authors" in other.sentence
    assert same.likelihood_ratio == pytest.approx(same.probability / (1 - same.probability))
    # Eight authors with three documents each hold 24 same-author pairs.
    assert same.likelihood_ratio <= finding(same)["bound"] <= 24
    assert same.error_rates["false_positive_rate"] < 0.2 and same.error_rates["false_negative_rate"] < 0.2


def test_the_known_authors_passages_are_shaded_for_and_the_report_is_rebuilt(authors, prose):
    own, foreign = prose("K", 1, 96), prose("L", 1, 96)
    text = f"{own} <script> {foreign}"
    result = compbench.verify(prose("K", 0, 200), text, background=authors, jobs=1)
    passages = finding(result)["passages"]
    assert "".join(passage for passage, _ in passages) == text
    assert sum(w for passage, w in passages if passage.strip() in own) > 0
    assert sum(w for passage, w in passages if passage.strip() in foreign) < 0
    page = (result.path / "report.html").read_text()
    assert "&lt;script&gt;" in page and "<table" in result._repr_html_()
    compbench.report(result.path, out="again")
    assert (result.path.parents[1] / "again/report.html").read_text() == page


def test_the_background_is_cut_to_the_case_and_the_case_to_the_background(authors, prose):
    result = compbench.verify(prose("K", 0, 5000), prose("K", 1, 100), background=authors, **QUICK)
    known, questioned = finding(result)["lengths"]
    assert 1000 < known < 4000 and questioned == len(prose("K", 1, 100))
    assert "the most that the background matches" in (result.path / "report.html").read_text()


def test_the_case_never_sits_in_its_own_background(authors, prose):
    own = [prose("K", number, 200) for number in range(3)]
    clean = compbench.verify(own[0], own[1], background=authors, **QUICK)
    assert (
        compbench.verify(own[0], own[1], background=authors | {"K": own}, **QUICK).probability
        == clean.probability
    )
    assert compbench.verify(own[:2], own[1], background=authors, **QUICK).probability == clean.probability


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        ("short", "too short"),
        ("copy", "duplicates the known"),
        ("few", "background is too small"),
        ("foreign", "unlike the background"),
        ("meaningless", "no better than chance"),
    ],
)
def test_no_number_where_nothing_can_be_concluded(authors, prose, obstacle, message):
    known, questioned = prose("K", 0, 200), prose("K", 1, 200)
    anyone = {name: [prose("K", f"{name}{n}", 200) for n in range(3)] for name in authors}
    known, questioned, background = {
        "short": (known, questioned[:200], authors),
        "copy": (known, known + " The end.", authors),
        "few": (known, questioned, dict(list(authors.items())[:3])),
        "foreign": (known[::-1], questioned[::-1], authors),
        "meaningless": (known, questioned, anyone),
    }[obstacle]
    result = compbench.verify(known, questioned, background=background, **QUICK)
    assert result.probability is None and result.likelihood_ratio is None
    assert result.sentence.startswith("Cannot conclude") and message in result.sentence


def test_the_command_without_a_background(cli, corpus_folder):
    done = cli("verify", corpus_folder / "Ann", corpus_folder / "Bob/text0.txt")
    assert done.returncode == 0 and "Cannot conclude" in done.stdout and "--background" in done.stdout
    assert "%" not in done.stdout
    missing = cli("verify", "no such file", corpus_folder / "Bob/text0.txt")
    assert missing.returncode == 2 and "no such file" in missing.stderr


def test_many_questioned_texts_train_once_and_each_gets_its_own_answer(authors, prose):
    fits = []

    class Counting(Cbc):
        name = "counting"

        def fit(self, background):
            fits.append(len(background.texts))
            return super().fit(background)

    known, texts = (
        prose("K", 0, 200),
        [prose(name, 1, words) for name, words in (("K", 200), ("L", 180), ("K", 220))],
    )
    options = {"background": authors, "verifier": Counting(compressor="zlib"), "jobs": 1}
    together = compbench.verify(known, *texts, **options)
    assert len(fits) == 1
    assert (together.answers.probability > 0.5).tolist() == [True, False, True]
    assert together.answers.probability[1] == compbench.verify(known, texts[1], **options).probability
    with pytest.raises(CompbenchError, match="3 questioned texts"):
        _ = together.probability


def test_include_leaves_the_background_alone(corpus_folder, authors, prose, tmp_path):
    for name, texts in authors.items():
        for number, text in enumerate(texts):
            (tmp_path / "others").mkdir(exist_ok=True)
            (tmp_path / "others" / f"{name}_{number}.txt").write_text(text)
    result = compbench.verify(
        corpus_folder / "Ann", corpus_folder / "Bob", background="others", include="text0*", **QUICK
    )
    assert result.probability < 0.5


def test_a_footer_or_a_quotation_changes_nothing_and_is_shown(authors, prose):
    known, text, footer = prose("K", 0, 200), prose("L", 1, 200), "\n" + prose("lawyer", 0, 60)
    clean = compbench.verify(known, text, background=authors, **QUICK)
    found = compbench.verify(known + footer, text + footer, background=authors, **QUICK)
    assert found.likelihood_ratio == clean.likelihood_ratio < 1
    assert footer[1:100] in (found.path / "report.html").read_text()
    quoting = "> " + known[:500].replace(". ", ".\n> ") + "\n" + text
    assert compbench.verify(known, quoting, background=authors, **QUICK).likelihood_ratio < 1


@pytest.mark.parametrize("change", [str.upper, str.lower, lambda text: text.replace("s", "ſ")])
def test_an_edition_that_both_sides_share_is_no_evidence(authors, prose, change):
    one, two = (
        compbench.verify(change(prose("K", 0, 200)), change(prose(name, 1, 200)), background=authors, **QUICK)
        for name in "KL"
    )
    assert one.likelihood_ratio > 2 and two.likelihood_ratio < 1


def test_the_ratio_has_an_interval_and_no_seed_moves_it(authors, prose):
    first, second = (
        compbench.verify(prose("K", 0, 200), prose("K", 1, 200), background=authors, seed=seed, **QUICK)
        for seed in (0, 1)
    )
    low, high = first.interval
    assert low < first.likelihood_ratio == second.likelihood_ratio < high
    assert "95% interval" in first.sentence and first.answers.ratio_low[0] == low
