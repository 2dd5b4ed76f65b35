"""Where a table's errors lie: by author, by pair of authors, by document."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from compbench.evaluation.rows import are_uneven
from compbench.evaluation.tables import RankTable, Summary


@dataclass(frozen=True)
class AuthorRanks:
    """One author's line in the paper's Table 3. The last four are None for an author with no probe."""

    author: str
    texts: int
    least_size: int | None
    mean_size: float | None
    greatest_size: int | None
    n: int
    accuracy: float | None
    least_rank: int | None
    mean_rank: float | None
    greatest_rank: int | None


@dataclass(frozen=True)
class HardText:
    document: str
    author: str
    #: Over all the document's probes and all the table's methods.
    accuracy: float
    mean_rank: float
    #: The wrong candidate that was closest most often.
    taken_for: str


@dataclass(frozen=True)
class LengthPull:
    """How far plain C(A|B) sent the probes to the candidates with the longest reference."""

    shortest: int
    longest: int
    candidates: list[str]
    #: The method that sent them most, and the shares of the probes that they got and that they wrote.
    method: str
    got: float
    wrote: float


def length_pull(table: RankTable) -> LengthPull | None:
    """None where the references are even, or no method was scored by plain C(A|B)."""
    plain = [each for each in (table.plain or table).scored if each[0].row.measure == "conditional"]
    designs = [design for design, _ in plain[0][1].parts] if plain else []
    if not (uneven := [design for design in designs if are_uneven(design.reference_lengths)]):
        return None
    lengths = dict(zip(uneven[0].candidates, uneven[0].reference_lengths, strict=True))
    longest = max(most for _, most in lengths.values())
    names = [name for name, (_, most) in lengths.items() if most == longest]
    numbers = [plain[0][1].candidates.index(name) for name in names]
    got, method = max((float(np.isin(own.closest, numbers).mean()), entry.row.method) for entry, own in plain)
    wrote = float(np.isin(plain[0][1].truth, numbers).mean())
    return LengthPull(
        min(least for least, _ in lengths.values() if least), longest, names, method, got, wrote
    )


def by_author(summary: Summary) -> list[AuthorRanks]:
    sizes = {
        name: own
        for design, _ in reversed(summary.parts)
        for name, own in zip(design.candidates, design.document_sizes, strict=True)
    }
    ranks: dict[int, list[int]] = defaultdict(list)
    for author, rank in zip(summary.truth.tolist(), summary.ranks.tolist(), strict=True):
        ranks[author].append(rank)
    return [
        AuthorRanks(
            name,
            len(sizes[name]),
            *_spread(list(sizes[name])),
            len(own := ranks[number]),
            own.count(0) / len(own) if own else None,
            *_spread(own),
        )
        for number, name in enumerate(summary.candidates)
    ]


def confusions(summary: Summary) -> Counter[tuple[str, str]]:
    """How often each true author was given each candidate."""
    names = summary.candidates
    pairs = zip(summary.truth.tolist(), summary.closest.tolist(), strict=True)
    return Counter((names[truth], names[answer]) for truth, answer in pairs)


def hardest_texts(table: RankTable, limit: int) -> list[HardText]:
    """The documents whose true author ranks worst, over all methods."""
    summaries = [summary for _, summary in table.scored]
    index: dict[tuple[str, str], int] = {}
    owners = [
        np.array([index.setdefault((probe.document, probe.author), len(index)) for probe in summary.probes])
        for summary in summaries
    ]
    owner, ranks = np.concatenate(owners), np.concatenate([summary.ranks for summary in summaries])
    counts = np.bincount(owner)
    mean_ranks, accuracies = np.bincount(owner, ranks) / counts, np.bincount(owner, ranks == 0) / counts
    texts, hardest = list(index), []
    for text in np.argsort(-mean_ranks, kind="stable")[: min(limit, np.count_nonzero(mean_ranks))]:
        mistakes = Counter(
            summary.candidates[answer]
            for summary, own in zip(summaries, owners, strict=True)
            for answer in np.sort(summary.closest[(own == text) & (summary.ranks > 0)])
        )
        (document, author), taken_for = texts[text], mistakes.most_common(1)[0][0]
        hardest.append(
            HardText(document, author, float(accuracies[text]), float(mean_ranks[text]), taken_for)
        )
    return hardest


def _spread(values: list[int]) -> tuple[int | None, float | None, int | None]:
    return (min(values), sum(values) / len(values), max(values)) if values else (None, None, None)
