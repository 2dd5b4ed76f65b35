"""The second paper's features: of dependency trees and their phrases, and of word lengths."""

from collections import Counter
from collections.abc import Iterable

from compbench.features.ngrams import words
from compbench.units.tagging import Sentence

LONGEST_WORD = 20

_PHRASES = {
    **dict.fromkeys(["NOUN", "PROPN", "PRON", "DET"], "NP"),
    **dict.fromkeys(["VERB", "AUX"], "VP"),
    **{"ADP": "PP", "ADJ": "ADJP", "ADV": "ADVP", "NUM": "NUMP"},
}
# Universal Dependencies' labels, and those of spaCy's English and German models.
_SUBJECTS = {"nsubj", "csubj", "nsubjpass", "csubjpass", "sb"}
_CONJUNCTS = {"conj", "cj"}
_PUNCTUATION = "PUNCT"


def repaired_heads(sentence: Sentence) -> list[int]:
    """Each token's head, from 1, in a tree with one root, whose head is 0.

    The first root stays. Other roots, tokens whose head does not exist, and the first token of each cycle
    hang from it. With no root, the first of those becomes one.
    """
    heads = [-1, *(token.head if 0 <= token.head <= len(sentence) else -1 for token in sentence)]
    walked = [0] * len(heads)
    for start in range(1, len(heads)):
        path, node = [], start
        while node > 0 and not walked[node]:
            walked[node] = start
            path.append(node)
            node = heads[node]
        if node > 0 and walked[node] == start:
            heads[min(path[path.index(node) :])] = -1
    loose = [node for node in range(1, len(heads)) if heads[node] <= 0]
    root = max(loose, key=heads.__getitem__, default=0)
    return [0 if node == root else root if head <= 0 else head for node, head in enumerate(heads[1:], 1)]


def syntax_features(sentences: Iterable[Sentence]) -> dict[str, float]:
    """The greatest depth and number of children, and the counts and shares of phrase types and labels."""
    phrases: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    depth = widest = 0
    for sentence in filter(None, sentences):
        children: list[list[int]] = [[] for _ in range(len(sentence) + 1)]
        for node, head in enumerate(repaired_heads(sentence), 1):
            children[head].append(node)
        depth, widest = max(depth, _depth(children)), max(widest, *map(len, children[1:]))
        for node, token in enumerate(sentence, 1):
            dependants = [sentence[child - 1] for child in children[node]]
            roles = {
                child.label.lower().partition(":")[0] for child in dependants if child.pos != _PUNCTUATION
            }
            marked = any(child.pos == "ADP" and child.label == "case" for child in dependants)
            phrases.update(_phrases(token.pos, roles, marked, is_root=node in children[0]))
        labels.update(token.label.lower() for token in sentence)
    features = {"depth": float(depth), "children": float(widest)}
    for kind, counts in (("phrase", phrases), ("label", labels)):
        for name, count in counts.items():
            features |= {f"{kind} {name}": count, f"{kind} {name} share": count / counts.total()}
    return features


def word_length_features(text: str) -> dict[str, float]:
    """The share of words of each length."""
    lengths = Counter(min(len(word), LONGEST_WORD) for word in words(text))
    return {f"length {length}": count / lengths.total() for length, count in lengths.items()}


def _phrases(pos: str, roles: set[str], has_preposition: bool, is_root: bool) -> list[str]:
    """The phrases that a token heads, given the labels of its dependants."""
    found = ["CLAUSE"] if is_root or roles & _SUBJECTS else []
    if has_preposition:
        found.append("PP")
    if pos in _PHRASES and roles - ({"case"} if has_preposition else set()):
        found.append(_PHRASES[pos])
    return [*found, "COORD"] if roles & _CONJUNCTS else found


def _depth(children: list[list[int]]) -> int:
    """In tokens, so a root alone has depth 1."""
    depth, level = 0, children[0]
    while level:
        depth, level = depth + 1, [child for node in level for child in children[node]]
    return depth
