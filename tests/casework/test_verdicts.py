"""What must not sway `attribute`: shared text, presentation, and the mere fact of being closest."""

import numpy as np
import pytest

import compbench
from compbench import AuthorClassifier, CompbenchError
from compbench.casework.evidence import Feature
from compbench.casework.outsiders import chances_after, outsider_chances
from compbench.plugin import References
from compbench.reports.attribute import _direction

AUTHORS = ["Ann", "Bob", "Cyd", "Dee", "Eve"]


@pytest.fixture
def known(prose):
    return {author: [prose(author, at) for at in range(4)] for author in AUTHORS}


def attribute(*given, **options):
    return compbench.attribute(*given, jobs=1, no_cache=True, **options)


def changed(known, change):
    return known | {"Bob": list(map(change, known["Bob"]))}


def test_a_footer_changes_no_score_and_is_shown(known, prose):
    footer, text = "\n" + prose("lawyer", 0, 120), prose("Ann", 9, 200)
    # So that no text ends in a word that another ends in, which would leave with the footer.
    known["Bob"] = [f"{own} {end}." for own, end in zip(known["Bob"], "WXYZ", strict=True)]
    clean, found = attribute(known, text), attribute(changed(known, lambda own: own + footer), text + footer)
    assert found.candidates.score.tolist() == pytest.approx(clean.candidates.score.tolist(), abs=1e-3)
    assert "left out" in found.answers.notes[0] and any("word for word" in note for note in found.notes)
    assert footer[1:100] in (found.path / "report.html").read_text()


def test_a_long_quotation_leaves_both_sides(known, prose):
    quoted, text = "\n" + prose("Bob", 8, 180), prose("Ann", 9, 200)
    found = attribute(known | {"Bob": [known["Bob"][0] + quoted, *known["Bob"][1:]]}, text + quoted)
    assert found.candidates.score.tolist() == pytest.approx(
        attribute(known, text).candidates.score.tolist(), abs=1e-3
    )


def test_a_reply_that_is_mostly_quotation_is_judged_by_the_rest(known, prose):
    (answer,) = attribute(known, f"> {known['Bob'][0]}\n{prose('Ann', 9, 300)}").answers.itertuples()
    assert answer.verdict == "Ann" and "Bob" in answer.notes


def test_boilerplate_does_not_raise_the_cross_validated_accuracy(prose):
    known = {
        name: [f"{prose('one', f'{name}{at}')}\n{prose(name, 0, 96)}" for at in range(6)] for name in AUTHORS
    }
    assert attribute(known, prose("one", 9)).answers.cross_validated_accuracy[0] < 0.5


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace("s", "ſ").replace("fi", "ﬁ"),
        lambda text: text.translate(str.maketrans("aeo", "аео")),
        lambda text: text.replace("m", "rn").replace("l", "1"),
    ],
)
def test_an_edition_shared_with_another_candidate_misleads_nothing(known, prose, change):
    assert attribute(changed(known, change), change(prose("Ann", 9))).answers.verdict[0] == "Ann"


def test_a_verdict_that_hangs_on_a_habit_names_nobody(prose):
    def unpunctuated(text):
        return text.replace(".", "").lower()

    # Only the habit tells Bob from the others.
    known = {name: [prose("one", f"{name}{at}") for at in range(5)] for name in AUTHORS}
    (answer,) = attribute(
        changed(known, unpunctuated), unpunctuated(prose("one", 9)), closed_set=True
    ).answers.itertuples()
    assert answer.verdict == "undecided"
    assert "hangs on capitals and punctuation" in answer.notes


def test_a_habit_shared_with_another_candidate_does_not_make_that_one_the_closest(known, prose):
    def bare(text):
        return text.replace(".", "").lower()

    assert attribute(changed(known, bare), bare(prose("Ann", 9))).answers.best[0] == "Ann"


def test_a_verdict_that_survives_its_folding_stands(known, prose):
    assert attribute(changed(known, str.lower), prose("Bob", 9).lower()).answers.verdict[0] == "Bob"


@pytest.mark.parametrize("method", ["ensemble", "zlib"])
def test_true_authors_are_named_and_outsiders_are_not(known, prose, method):
    texts = [prose(author, 9) for author in [*AUTHORS, *range(40)]]
    answers = attribute(known, texts, method=method).answers
    assert answers.verdict[:5].tolist() == AUTHORS
    assert (answers.verdict == answers.best)[5:].sum() <= 2


def test_of_two_candidates_one_is_only_the_closest_unless_more_is_given(known, prose):
    two, text = {name: known.pop(name) for name in ("Ann", "Bob")}, prose("Ann", 9)
    alone = attribute(two, text)
    assert alone.answers.verdict[0] == "closest of these"
    assert "closest to Ann of these candidates, but may be by someone else" in alone.page.answer
    assert attribute(two, text, closed_set=True).answers.verdict[0] == "Ann"
    helped = attribute(two, text, prose("Cyd", 9), background=known | {"ANN": [prose("Ann", 8)]})
    assert helped.answers.verdict.tolist() == ["Ann", "none of these"]
    assert helped.answers.probability[0] == alone.answers.probability[0]
    assert "Left out of the background, as candidates: ANN." in helped.notes
    with pytest.raises(CompbenchError, match="Give one of them"):
        attribute(two, text, closed_set=True, background=known)


def test_the_chance_is_that_of_the_best_of_so_many_values():
    chances = outsider_chances(np.random.default_rng(0).standard_t(20, size=(4000, 5)), 5)
    assert (chances <= 0.05).any(axis=1).mean() == pytest.approx(0.05, abs=0.01)


def test_references_alone_give_the_chances(known, prose, context):
    texts = [text for own in known.values() for text in own]
    references = References(texts, np.repeat(range(5), 4).tolist(), list(range(20)), 2500)
    chances = chances_after(references, [prose("Bob", 9), prose("outsider")])
    assert (chances <= 0.05).tolist() == [[False, True, False, False, False], [False] * 5]


@pytest.mark.parametrize("method", ["ensemble", "delta"])
def test_a_feature_has_its_direction_and_rates(known, prose, method):
    known = {name: [text.lower() for text in own] for name, own in known.items()}
    result = attribute(known, text := prose("Ann", 9).lower(), method=method)
    (answer,) = result.found
    texts = [text, *(" ".join(known[name]) for name in answer.candidates[:2])]
    words = [feature for feature in answer.evidence.features if feature.name.isalpha()]
    assert len(words) > 5
    for name, _, rates in words:
        assert rates == pytest.approx(
            [1e4 * own.replace(".", "").split().count(name) / len(own) for own in texts]
        )
    assert "frequent" in (result.path / "report.html").read_text()


def test_a_feature_can_count_by_being_absent():
    assert _direction(Feature("upon", 1, [0, 0.3, 5.6])) == "absent"
    assert _direction(Feature("upon", 1, [1, 0.3, 5.6])) == "rare"


def test_the_classifier_gives_the_same_probabilities_at_each_length(known, prose):
    texts = [prose("Cyd", 9, words) for words in (40, 200, 900)] + [prose("Cyd", 8).lower()]
    model = AuthorClassifier(jobs=1).fit(
        [text for own in known.values() for text in own], np.repeat(AUTHORS, 4)
    )
    found = attribute(known, texts).candidates
    expected = [own.sort_values("candidate").probability for _, own in found.groupby("document", sort=False)]
    assert model.predict_proba(texts) == pytest.approx(np.array(expected), abs=1e-6)
