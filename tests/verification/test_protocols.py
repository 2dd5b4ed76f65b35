from collections import Counter
from itertools import compress, pairwise

import pandas as pd
import pytest

from compbench.corpus import Reading, read_corpus
from compbench.data.excerpts import Excerpt, part, shortened
from compbench.data.pan import read_problems
from compbench.data.problems import Problem, with_authors
from compbench.data.training import MOST_BACKGROUND, Training
from compbench.errors import CompbenchError
from compbench.evaluation.verification import VerificationProtocol


def test_the_papers_protocol(prose):
    corpus = read_corpus({f"A{n}": [prose(n, book, 300) for book in range(2)] for n in range(12)})
    plan = VerificationProtocol(text_size=300).plan(corpus)
    assert Counter((problem.fold, problem.same) for problem in plan.problems) == {
        (fold, same): 1000 for fold in range(4) for same in (True, False)
    }
    texts = {text for problem in plan.problems for text in problem.texts}
    assert set(Counter(text.author for text in texts).values()) == {10}
    assert all(280 < len(text.text) < 320 for text in texts)
    for problem in plan.problems:
        known, questioned = problem.texts
        assert known.source != questioned.source
        assert problem.same == (known.author == questioned.author)
    for training, tested in plan.splits:
        assert Counter(problem.same for problem in training.problems) == {True: 1000, False: 1000}
        learned = [*training.background, *(text for problem in training.problems for text in problem.texts)]
        asked = {text.author for place in tested for text in plan.problems[place].texts}
        assert asked.isdisjoint(text.author for text in learned)
    training = plan.splits[0].training
    for problem, cohort in zip(training.problems, training.shared_cohorts(training.problems), strict=True):
        impostors = {text.author for text in compress(training.background, cohort)}
        assert len(impostors) >= 6 and impostors.isdisjoint(text.author for text in problem.texts)


def test_duplicates_make_no_pair_unless_kept(authors):
    corpus = read_corpus({name: [*texts, texts[0] + " The end."] for name, texts in authors.items()})

    def copies(**options):
        problems = VerificationProtocol(pairs=50, **options).plan(corpus).problems
        return sum(problem.known[0].text[:500] == problem.questioned.text[:500] for problem in problems)

    assert copies() == 0 < copies(keep_duplicates=True)


def test_a_group_stays_on_one_side(authors):
    rows = [(name, text, f"{name}{at // 2}") for name, own in authors.items() for at, text in enumerate(own)]
    corpus = read_corpus(pd.DataFrame(rows, columns=["author", "text", "Series"]))
    for problem in VerificationProtocol(pairs=50, group_by="series").plan(corpus).problems:
        assert len({text.metadata["series"] for text in problem.texts}) == 2
    with pytest.raises(CompbenchError, match="no column 'topic'"):
        VerificationProtocol(group_by="topic").plan(corpus)


def test_a_training_problem_that_shares_a_document_leaves_with_its_texts(pan_problems, write_pan, prose):
    taught = pan_problems("T", 8)
    asked = {"Q": (taught["T001"][0] + " The end.", prose("new"), False), "R": (prose(1), prose(2), False)}
    sets = [read_problems(write_pan(name, one), Reading()) for name, one in (("a", taught), ("b", asked))]

    def left_out(place, **options):
        plan = VerificationProtocol(**options).plan(*sets)
        training = plan.splits[0].training
        allowance = training.allowance(plan.problems[place])
        dropped = [*compress(training.problems, ~allowance.problems)]
        return sorted(one.id for one in (*dropped, *compress(training.background, ~allowance.cohort)))

    assert left_out(0) == ["T001", "T001/known01.txt", "T001/unknown.txt"]
    assert left_out(1) == left_out(0, keep_duplicates=True) == []


def test_too_few_authors_or_no_truth_is_refused(corpus_folder, pan_problems, write_pan):
    with pytest.raises(CompbenchError, match=r"needs 6 authors.*there are 4"):
        VerificationProtocol().plan(read_corpus(corpus_folder))
    with pytest.raises(CompbenchError, match="no truth"):
        VerificationProtocol().plan(
            read_problems(write_pan("a", pan_problems("T", 8), truth=False), Reading())
        )


def test_problems_tell_which_texts_share_an_author():
    a, b, c, d, e = (Excerpt(name, "", name) for name in "abcde")
    given = [Problem("1", (a, b), c, False), Problem("2", (d,), b, True), Problem("3", (c,), e, None)]
    author = {text.id: text.author for problem in with_authors(given) for text in problem.texts}
    assert author["a"] == author["b"] == author["d"]
    assert len({author["a"], author["c"], author["e"]}) == 3


def test_a_large_training_is_cut_to_a_bounded_size():
    texts = [Excerpt(str(n), "", f"text {n}") for n in range(6000)]
    problems = [Problem(str(n), (texts[n],), texts[-1 - n], n % 2 == 0) for n in range(3000)]
    training = Training.of_unlabelled(problems, [], seed=0)
    assert (len(training.problems), len(training.background)) == (2000, MOST_BACKGROUND)


def test_parts_cover_a_text_and_its_parse_once():
    parse = [f"1\tword{n:02}" for n in range(30)]
    text = Excerpt("t", "", " ".join(f"word{n:02}" for n in range(30)), "\n\n".join(parse))
    parts = [part(text, *ends) for ends in pairwise([0, 50, 101, len(text.text)])]
    assert "".join(one.text for one in parts) == text.text
    assert "\n\n".join(one.conllu for one in parts) == text.conllu
    assert all(one.text.startswith("word") for one in parts)


def test_shortening_takes_equal_shares_as_far_as_there_are_any():
    texts = [Excerpt("t", "", "字" * length) for length in (100, 5000, 9000)]
    assert [len(text.text) for text in shortened(texts, 1100)] == [100, 500, 500]
