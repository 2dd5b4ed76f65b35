"""Lays out a dendrogram or a consensus tree, with its leaves on the left."""

from compbench.methods.distances.trees import leaf_order
from compbench.reports.charts import Tree
from compbench.reports.layout_parts import RIGHT, x_axis
from compbench.reports.shapes import (
    WIDTH,
    Caption,
    Drawing,
    Line,
    Scale,
    Shape,
    group_colour,
    group_mark,
    shortened,
    text_width,
)

#: So many leaves fit a journal's page, in letters of 6 points.
PAGE_LEAVES = 110
_PAGE, _TOP = 1000, 10


def tree(chart: Tree) -> Drawing:
    leaves = len(chart.labels)
    step = min(20, max(_PAGE / leaves, _PAGE / PAGE_LEAVES))
    size, bottom = min(12 if leaves <= 50 else 10, step - 0.5), _TOP + step * leaves
    names = [shortened(label, 380, size) for label in chart.labels]
    left = 16 + max(text_width(name, size) for name in names)
    shapes: list[Shape] = []
    places, groups = [(left, 0.0)] * leaves, node_groups(chart)
    for line, leaf in enumerate(leaf_order(chart.forks)):
        places[leaf] = left, (row := _TOP + step * (line + 0.5))
        ink = group_colour(groups[leaf])
        shapes.append(Caption(left - 9, row, names[leaf], "end", ink, size=size, tip=chart.labels[leaf]))
        if groups[leaf] is not None:
            shapes.append(group_mark(left, row, groups[leaf], size / 14))

    if chart.axis:
        x = Scale(chart.axis, [fork.value for fork in chart.forks], left + 12, RIGHT)
        shapes += x_axis(x, _TOP, bottom)
        columns = [x(fork.value) for fork in chart.forks]
    else:
        levels = [0] * leaves
        for fork in chart.forks:
            levels.append(1 + max(levels[child] for child in fork.children))
        columns = [left + level * min(90, (RIGHT - left) / levels[-1]) for level in levels[leaves:]]
        note = "Each number is the percentage of the trees that have the branch."
        shapes.append(Caption(WIDTH / 2, bottom + 20, note, "middle", "muted", size=11))

    width = 1.4 if step > 12 else 1
    for node, (fork, column) in enumerate(zip(chart.forks, columns, strict=True), leaves):
        rows = [places[child][1] for child in fork.children]
        places.append((column, (rows[0] + rows[-1]) / 2))
        ends = [(column, rows[0] - width / 2), (column, rows[-1] + width / 2)]
        shapes.append(Line(ends, _ink(groups[node]), width))
        for child, row in zip(fork.children, rows, strict=True):
            shapes.append(Line([places[child], (column, row)], _ink(groups[child]), width))
        if not chart.axis and fork is not chart.forks[-1]:
            small = min(size, 10) - 0.5
            support = support_text(fork.value)
            shapes.append(Caption(column + 2.5, places[-1][1] - small / 2 - 0.5, support, size=small))
    return Drawing(bottom + (48 if chart.axis else 32), shapes)


def node_groups(chart: Tree) -> list[int | None]:
    """The leaves' groups, then the forks'. A fork has one only if all its leaves have the same."""
    groups = list(chart.groups)
    for fork in chart.forks:
        own = {groups[child] for child in fork.children}
        groups.append(own.pop() if len(own) == 1 else None)
    return groups


def support_text(share: float) -> str:
    """Rounded down, so that 100 means every tree."""
    return str(int(100 * share + 1e-9))


def _ink(group: int | None) -> str:
    return "muted" if group is None else group_colour(group)
