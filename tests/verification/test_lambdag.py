import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compbench
from compbench.corpus import read_corpus
from compbench.data.excerpts import Excerpt
from compbench.errors import Unavailable
from compbench.evaluation.verification import VerificationProtocol
from compbench.features.topic_masks import LONGEST_SENTENCE, aligned, masks, sentences_of
from compbench.methods.conformance import check_method
from compbench.methods.context import Context
from compbench.methods.fits import fit_key
from compbench.methods.grammar_models import Sentences, log_probabilities, log_ratios
from compbench.methods.verifiers import lambdag
from compbench.methods.verifiers.lambdag import LambdaG
from compbench.plugin import Background, Pair
from compbench.stats.metrics import metrics
from compbench.units.tagging.treebank import Treebank

SENTENCES = st.lists(st.lists(st.integers(1, 5), max_size=14), min_size=1, max_size=8)


def kneser_ney(learned, questioned, order, discount):
    """Each token's probability, from the formula as it is printed."""

    def grams(sentences):
        padded = [("start",) * (order - 1) + (*sentence, "end") for sentence in sentences]
        return [own[at : at + order] for own in padded for at in range(len(own) - order + 1)]

    counts = {order: Counter(grams(learned))}
    for length in range(order - 1, 0, -1):
        counts[length] = Counter(gram[1:] for gram in counts[length + 1])

    def probability(gram):
        if not gram:
            return 1 / (len(counts[1]) + 1)
        followers = [count for other, count in counts[len(gram)].items() if other[:-1] == gram[:-1]]
        if not followers:
            return probability(gram[1:])
        kept = max(counts[len(gram)][gram] - discount, 0)
        return (kept + discount * len(followers) * probability(gram[1:])) / sum(followers)

    return [probability(gram) for gram in grams(questioned)]


def modelled(learned, questioned, order, discount=0.75):
    everything = np.arange(len(learned))[None]
    found = log_probabilities(Sentences.of(questioned), Sentences.of(learned), everything, order, discount)
    return np.exp(found)


def writing(text, conllu=None):
    return Excerpt("", "", text, conllu)


def masked(text, tagger=None, conllu=None, language="en"):
    (sentences,) = sentences_of([writing(text, conllu)], tagger, None, map)
    return [" ".join(masks(sentence, [text], language)) for sentence in sentences]


@pytest.fixture
def background(prose):
    texts = [writing(prose(author, number, 200)) for author in "ABCD" for number in range(2)]
    return Background(texts, np.arange(8) // 2)


@given(SENTENCES, SENTENCES, st.integers(1, 10), st.sampled_from([0.1, 0.75, 1.0]))
def test_the_model_is_kneser_neys(learned, questioned, order, discount):
    expected = kneser_ney(learned, questioned, order, discount)
    assert modelled(learned, questioned, order, discount) == pytest.approx(expected)


def test_a_model_worked_by_hand():
    # Of the tokens 1, 2 and the end, only the end follows two others. One more token is unknown.
    first, end = (0.25 + 0.75 * 3 / 4) / 4, (1.25 + 0.75 * 3 / 4) / 4
    assert modelled([[1, 2], [1]], [[1]], 2) == pytest.approx(
        [(1.25 + 0.75 * first) / 2, (0.25 + 0.75 * 2 * end) / 2]
    )


def test_probabilities_sum_to_one():
    learned = [random.Random(seed).choices([1, 2, 3], k=9) for seed in range(20)]
    start = learned[0][:6]
    endings = [[1], [2], [3], [99], []]
    assert sum(modelled(learned, [start + ending], 10)[6] for ending in endings) == pytest.approx(1)


def test_the_ratio_is_the_mean_over_models_of_as_many_allowed_sentences():
    known, questioned, reference = [[1, 2, 3], [1, 2]], [[1, 2, 2]], [[3, 1], [2, 2, 1], [1, 2, 2], [4]]
    samples = [[reference[one], reference[other]] for one, other in [(0, 1), (0, 3), (1, 3)]]
    expected = np.log(kneser_ney(known, questioned, 3, 0.75))
    expected -= np.log([kneser_ney(sample, questioned, 3, 0.75) for sample in samples]).mean(axis=0)
    sides = map(Sentences.of, (known, questioned, reference))
    assert log_ratios(*sides, np.array([0, 1, 3]), 0, 3, rounds=3000) == pytest.approx(expected, abs=0.05)


def test_a_long_known_text_gains_nothing_over_a_short_reference():
    sides = map(Sentences.of, ([[1, 2]] * 50, [[1, 2]], [[1, 2]] * 4))
    assert log_ratios(*sides, np.arange(4), 0) == pytest.approx(0)


def test_masking_by_the_list():
    text = "“The 3 cats don’t sleep.” Did they?\n\nA title\n\nNo full\nstop"
    assert masked(text) == ['" the 0 * don \' t * . "', "did they ?", "a *", "no * *"]
    assert len(masked("我去。你来！好", language=None)) == 3
    assert [len(own.split()) for own in masked("so " * 250)] == [LONGEST_SENTENCE, LONGEST_SENTENCE, 50]


def test_masking_by_part_of_speech():
    words = ["“/PUNCT", "Yon/DET", "cats/NOUN", "never/ADV", "sleep/VERB", "3/NUM", "soundly/ADV"]
    rows = [(place, *word.split("/")) for place, word in enumerate(words, 1)]
    conllu = "".join(f"{place}\t{form}\t_\t{pos}\t_\t_\t0\t_\t_\t_\n" for place, form, pos in rows)
    assert masked("", Treebank(False), conllu) == ['" yon NOUN never VERB NUM ADV']


def test_a_tagger_is_used_where_there_is_one(context):
    pytest.importorskip("pymorphy3")
    texts = [writing(f"Он {verb} домой. Мы ждали его в саду.") for verb in ["шел", "бежал", "ехал", "спешил"]]

    def scores(mask):
        pairs = [Pair(writing("Кот и пес."), writing(text), np.ones(4, bool), "") for text in questioned]
        return LambdaG(mask=mask).fit(Background(texts, np.arange(4)))(pairs)

    questioned = "Стол и стул.", "Дом и лес.", "Пел и спал."
    nouns, other_nouns, verbs = scores("auto")
    assert nouns == other_nouns > verbs
    assert len(set(scores("list"))) == 1


def test_without_a_tagger_it_takes_the_list_unless_told_not_to(background, context):
    pair = Pair(*background.texts[:2], np.arange(8) > 1, "")
    with Context(context.engine, language="zu").entered():
        assert LambdaG().fit(background)([pair]) == LambdaG(mask="list").fit(background)([pair])
        with pytest.raises(Unavailable, match="No tagger"):
            LambdaG(mask="pos").fit(background)


def test_weights_lie_on_the_words_as_they_are_written():
    weighted = [("Еж", 1), ("sleeping", 2), (",", 3), ("-", 4), ("do", 5), ("n't", 6), ("", 7)]
    assert aligned(" Ёж sleep-\ning,— don’t", weighted) == [
        *[(" ", 0), ("Ёж", 1), (" ", 0), ("sleep-\ning", 2), (",— ", 7), ("do", 5), ("n’t", 13)]
    ]
    assert aligned("du", [("de", 1), ("le", 2)]) == [("de", 1), (" ", 0), ("le", 2)]


@given(st.text("ab1 .-\n_…'ё\u0301\u00ad字。²", max_size=30))
def test_no_character_and_no_weight_is_lost(text):
    (sentences,) = sentences_of([writing(text)], None, None, map)
    weighted = [(form, 1.0) for sentence in sentences for form, _ in sentence]
    pieces = aligned(text, weighted)
    assert "".join(piece for piece, _ in pieces) == text
    assert sum(weight for _, weight in pieces) == len(weighted)


def test_the_score_is_the_sum_of_the_weights_over_the_root_of_their_number(context):
    scorer = LambdaG(mask="none", order=2).fit(Background([writing("B a.")] * 4, np.arange(4)))
    pair = Pair(writing("A b."), writing("A b!"), np.ones(4, bool), "")
    known, others = (kneser_ney([own], ["ab!"], 2, 0.75) for own in ("ab.", "ba."))
    a, b, mark, end = (math.log(one / other) / 2 for one, other in zip(known, others, strict=True))
    assert scorer([pair]) == pytest.approx([a + b + mark + end])
    assert dict(scorer.token_weights(pair)) == pytest.approx({"A": a, " ": 0, "b": b, "!": mark + end})


def test_only_the_cohort_is_drawn_from(background, prose, context):
    pair = Pair(writing(prose("E", 0)), writing(prose("E", 1)), np.arange(8) > 1, "key")
    other = background._replace(texts=[pair.questioned, pair.known, *background.texts[2:]])
    method = LambdaG(mask="none")
    assert method.fit(background)([pair]) == method.fit(other)([pair])
    too_few = pair._replace(cohort=np.arange(8) > 4)
    assert np.isnan(method.fit(background)([too_few, pair._replace(known=writing(" "))])).all()
    assert method.fit(background).token_weights(too_few) == []


def test_it_conforms(context):
    assert {finding.status for finding in check_method(LambdaG())} == {"passed"}


def test_it_tells_authors_apart(authors, context):
    plan = VerificationProtocol(pairs=12).plan(read_corpus(authors))
    found = metrics([problem.same for problem in plan.problems], plan.answers(LambdaG(mask="none")))
    assert found["auc"] > 0.85 and found["cllr"] < 0.75


def test_answers_are_the_same_on_two_workers(authors, monkeypatch):
    monkeypatch.setattr(lambdag, "_TASK_LENGTH", 10_000)
    one, two = (
        compbench.run_verify(authors, verifiers="lambdag", pairs=6, jobs=jobs).answers for jobs in (1, 2)
    )
    assert one["lambdag"].nunique() > 10 and one.equals(two)


def test_a_stored_fit_does_not_outlive_a_change_of_tagger(context, monkeypatch):
    before = fit_key(LambdaG()), fit_key(LambdaG(mask="list"))
    monkeypatch.setattr(lambdag, "installed_models", lambda: {"xx_core_news_sm": "1.0"})
    assert fit_key(LambdaG()) != before[0] and fit_key(LambdaG(mask="list")) == before[1]


def test_verify_shades_each_word(authors, prose):
    questioned = prose("Z", 1, 100)
    found = compbench.verify(
        prose("Z", 0, 100), questioned, background=authors, verifier="lambdag:rounds=5", jobs=1
    )
    pieces, weights = zip(*found.conclusions[0].passages, strict=True)
    assert "".join(pieces) == questioned and len(pieces) == 200
    assert found.likelihood_ratio > 2 and sum(weights) > 0
