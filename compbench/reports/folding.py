"""A tree of too many leaves for a page, with its small branches as a line each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from compbench.methods.distances.trees import Fork, leaf_order
from compbench.reports.charts import Tree
from compbench.reports.layout_tree import node_groups, support_text

_LINES = 80


def folded(tree: Tree, group_names: Sequence[str]) -> Tree:
    leaves, order, groups = len(tree.labels), leaf_order(tree.forks), node_groups(tree)
    places = {leaf: place for place, leaf in enumerate(order)}
    #: For each node, where its leaves stand in the order.
    spans = [range(places[leaf], places[leaf] + 1) for leaf in range(leaves)]
    for fork in tree.forks:
        spans.append(range(spans[fork.children[0]].start, spans[fork.children[-1]].stop))

    def parts(size: int) -> dict[int, list[tuple[int, ...]]]:
        """The root, and the forks of several groups and over `size` leaves, each with its children.

        Where a fork has many small children, these stand together.
        """
        found: dict[int, list[tuple[int, ...]]] = {}
        for node, fork in enumerate(tree.forks, leaves):
            if fork is tree.forks[-1] or (len(spans[node]) > size and groups[node] is None):
                small = tuple(child for child in fork.children if len(spans[child]) <= size)
                together = set(small if len(small) > 3 else ())
                found[node] = [(child,) for child in fork.children if child not in together]
                found[node] += [small] if together else []
        return found

    def lines(opened: dict[int, list[tuple[int, ...]]]) -> list[tuple[int, ...]]:
        return [part for own in opened.values() for part in own if part[0] not in opened]

    opened = parts(bisect_left(range(leaves), True, 1, key=lambda size: len(lines(parts(size))) <= _LINES))
    shown = lines(opened)
    numbers = {part: number for number, part in enumerate([*shown, *((node,) for node in opened)])}
    labels, colours = [], []
    for part in shown:
        under = [order[place] for node in part for place in spans[node]]
        label, group = _summary(tree, under, group_names)
        if len(part) > 1:
            label, group = f"{len(part):,} small branches, with {len(under):,} documents", None
        elif len(under) > 1 and not tree.axis:
            label += f" ({support_text(tree.forks[part[0] - leaves].value)}%)"
        labels.append(label)
        colours.append(group)
    forks = [
        Fork([numbers[part] for part in own], tree.forks[node - leaves].value) for node, own in opened.items()
    ]
    return Tree(f"{tree.title}, with small branches folded", tree.axis, labels, forks, colours)


def _summary(tree: Tree, leaves: Sequence[int], group_names: Sequence[str]) -> tuple[str, int | None]:
    """What a branch holds, and the group that most of it has."""
    counts = Counter(group for leaf in leaves if (group := tree.groups[leaf]) is not None).most_common(2)
    if len(leaves) == 1 or not counts:
        label, rest = tree.labels[leaves[0]], len(leaves) - 1
    else:
        label = ", ".join(f"{group_names[group]} ×{count:,}" for group, count in counts)
        rest = len(leaves) - sum(count for _, count in counts)
    group = counts[0][0] if counts and 2 * counts[0][1] > len(leaves) else None
    return label + f" + {rest:,} more" * bool(rest), group
