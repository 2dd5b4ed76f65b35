"""Trees in Newick's form."""

import re
from collections.abc import Sequence

from compbench.methods.distances.trees import Fork
from compbench.storage.text import printable

# R's ape keeps the quotes of a quoted label and cannot read an apostrophe within them. So no label is quoted,
# and what Newick reserves becomes a character that looks like it: mostly its full-width form.
_LOOK_ALIKES = {ord(sign): chr(ord(sign) + 0xFEE0) for sign in '()[]{},:;="\\'} | {ord("'"): "’"}


def tip_labels(names: Sequence[str]) -> list[str]:
    """Labels that need no quotes, and that differ as the names do."""
    plain = [re.sub(r"\s", "_", printable(name)).translate(_LOOK_ALIKES) for name in names]
    taken = {label for label, name in zip(plain, names, strict=True) if label == name}
    labels = []
    for name, wanted in zip(names, plain, strict=True):
        label, number = wanted, 1
        while label != name and label in taken:
            label = f"{wanted}_{(number := number + 1)}"
        taken.add(label)
        labels.append(label)
    return labels


def dendrogram(labels: Sequence[str], forks: Sequence[Fork]) -> str:
    """The path between two leaves is as long as the distance at which they join."""
    heights = [0.0] * len(labels) + [fork.value / 2 for fork in forks]
    lengths = {
        child: f":{max(fork.value / 2 - heights[child], 0):.9f}" for fork in forks for child in fork.children
    }
    return _written(
        [label + lengths.get(node, "") for node, label in enumerate([*labels, *[""] * len(forks)])], forks
    )


def cladogram(labels: Sequence[str], forks: Sequence[Fork]) -> str:
    """A consensus, with its support values as the inner labels, and no lengths."""
    return _written([*labels, *(f"{fork.value:.6g}" for fork in forks)], forks)


def _written(nodes: list[str], forks: Sequence[Fork]) -> str:
    for node, fork in enumerate(forks, len(nodes) - len(forks)):
        nodes[node] = f"({','.join(nodes[child] for child in fork.children)}){nodes[node]}"
        for child in fork.children:
            nodes[child] = ""
    return f"{nodes[-1]};\n"
