import math
import zlib
from collections import Counter

import pytest

import compbench


def size(text):
    return len(zlib.compress(text.encode(), 9))


def test_k_neighbours_vote_as_in_the_plain_recipe(prose):
    known = {author: [prose(author, at, 40) for at in range(6)] for author in "ABC"}
    test = {author: [prose(author, at, 40) for at in range(10, 14)] for author in "ABC"}
    result = compbench.run(
        known, test=test, compressors="zlib", baselines="none", measures="ncd:k=1..5", jobs=1
    )
    assert set(result.ranks.measure) == {"ncd", *(f"ncd:k={k}" for k in range(2, 6))}
    compared = 0
    for name, scores in result.scores("zlib", measure="ncd:k=5").iterrows():
        probe = test[name[0]][int(name[2:]) - 1]
        distances = sorted(
            ((size(text + probe) - min(size(text), size(probe))) / max(size(text), size(probe)), author)
            for author, texts in known.items()
            for text in texts
        )
        if distances[4][0] < distances[5][0]:
            votes, compared = Counter(author for _, author in distances[:5]), compared + 1
            assert {author: 5 - math.floor(score) for author, score in scores.items()} == {
                a: votes[a] for a in "ABC"
            }
    assert compared > 6


def test_documents_that_tie_share_their_votes_whatever_their_label(prose):
    known = {"A": [prose("X", 0, 40)], "B": [prose("X", 0, 40)], "C": [prose("X", 0, 40)]}
    result = compbench.run(
        known, test={"A": prose("Y", 1, 40)}, compressors="zlib", measures="cbc:k=2", jobs=1
    )
    assert result.scores("zlib", measure="cbc:k=2").iloc[0].tolist() == pytest.approx(
        [2 - 2 / 3] * 3, abs=0.002
    )


@pytest.mark.parametrize("measure", ["ncd:k=0", "calibrated:k=2", "ncd:n=2"])
def test_a_wrong_option_is_refused(measure):
    with pytest.raises(compbench.CompbenchError, match="only ncd and cbc"):
        compbench.run(measures=measure)
