"""The report of `distances`."""

from collections.abc import Iterator

from rich.console import RenderableType

from compbench.methods.distances import to_others
from compbench.methods.distances.agreement import Agreement
from compbench.methods.distances.trees import leaf_order
from compbench.reports.distances_charts import Figures
from compbench.reports.page import Block, Items, Page, Section, Table, number
from compbench.reports.terminal import closing
from compbench.reports.wording import counted, plural
from compbench.results.distances import EDGES, MATRIX, NODES, TREE, TREES, DistancesResult

_PRINTED_ROWS = 40
_MEASURES = {"ncd": "NCD", "cbc": "CBC", "delta": "Delta", "relative": "relative distance"}
_LINKAGES = {"average": "average linkage", "ward": "Ward's method"}


def printed(result: DistancesResult, page: Page) -> list[RenderableType]:
    return closing(page) if len(result.names) <= _PRINTED_ROWS else ["", page.answer]


def page_of(result: DistancesResult) -> Page:
    kinds = {method["setting"].partition(" ")[0].partition(":")[0] for method in result.methods}
    measure = _MEASURES[kinds.pop()] if len(kinds) == 1 else "distance"
    heading = measure[0].upper() + measure[1:]
    figures = Figures(result, heading)
    trees = [figures.consensus(), figures.dendrogram()] if result.consensus else [figures.dendrogram()]
    fitted = [figures.on_one_page(tree) for tree in trees]
    return Page(
        f"Distances in {result.corpus['name']}",
        " ".join(_answer(result, measure)),
        [
            Section("Tree", fitted),
            Section("Map", [figures.map(), _map_note(result)]),
            Section("Network", [figures.network(), _network_note(result)]),
            Section("Matrix", [figures.heatmap()]),
            Section("Neighbours", [_neighbours(result, heading)]),
            Section("Agreement", [_agreement(result, result.agreement)] if result.agreement else []),
            Section("Method", list(_method(result))),
            Section("Every document", trees[:1] if fitted[0] is not trees[0] else []),
        ],
        result.warnings,
    )


def _answer(result: DistancesResult, measure: str) -> Iterator[str]:
    names, label = result.names, result.label_name
    first, second = divmod(int(to_others(result.values).argmin()), len(names))
    yield (
        f"Of {counted(len(names), 'document')}, the closest are {names[first]} and {names[second]} "
        f"({measure} {result.values[first, second]:.3f})."
    )
    if result.consensus:
        yield (
            f"Most of the {len(result.trees):,} trees agree on {len(result.consensus) - 1:,} of "
            f"{len(names) - 2:,} possible branches."
        )
    if agreement := result.agreement:
        right = agreement.documents - len(agreement.strays)
        yield (
            f"The nearest has the same {label} in {right:,} of {agreement.documents:,} possible cases "
            f"({agreement.nearest:.0%}), and {agreement.branches:,} of {len(agreement.authors):,} "
            f"{plural(label)} have a branch to themselves."
        )


def _map_note(result: DistancesResult) -> str:
    return (
        f"The two dimensions hold {sum(result.scaling.shares):.0%} of the variance. "
        "The less they hold, the more documents may look close here and be far apart."
    )


def _network_note(result: DistancesResult) -> str:
    summed = f", summed over the {len(result.trees):,} matrices" if result.trees else ""
    return (
        f"Each document is linked to its three nearest, with the weights 3, 2 and 1{summed}. "
        "Thicker lines weigh more. Only the lines carry meaning, and not the distances on the page."
    )


def _neighbours(result: DistancesResult, measure: str) -> Table:
    names, nearest = result.names, to_others(result.values).argmin(axis=1).tolist()
    rows = [
        (names[each], names[nearest[each]], number(result.values[each, nearest[each]], ".4f"))
        for each in leaf_order(result.forks)
    ]
    return Table("Each document's nearest", ["Document", "Nearest", measure], rows)


def _agreement(result: DistancesResult, agreement: Agreement) -> Table:
    label = result.label_name
    rows = [
        (
            name,
            len(documents),
            len(documents) - len(strays),
            number(branch.value, ".0%") if branch and result.consensus else "yes" if branch else "no",
        )
        for name, (documents, strays, branch) in agreement.authors.items()
    ]
    return Table(
        "How the grouping agrees with the labels",
        [label.capitalize(), "Documents", f"Nearest has the same {label}", "A branch to itself"],
        rows,
        [
            f"The adjusted Rand index is {agreement.rand_index:.2f}, with the dendrogram cut into as many "
            f"groups as there are {plural(label)}: 1 is full agreement, and 0 is chance.",
            f"The labels have no part in the grouping. Documents without one, and {plural(label)} with a "
            "single document, have no row.",
        ],
    )


def _method(result: DistancesResult) -> Iterator[Block]:
    settings = result.settings
    size, draws = settings["size"], settings.get("draws")
    source = f"the first {size:,} symbols of each document" if isinstance(size, int) else "each document"
    joining = f"join by {_LINKAGES[settings['linkage']]}"
    if result.consensus:
        yield (
            f"The consensus keeps each branch that more than half of {len(result.trees):,} trees have. They "
            f"{joining}. The dendrogram, the map, the matrix and the neighbours show their mean distances."
        )
    else:
        yield f"The documents {joining}."
    lines = []
    for method in result.methods:
        if draws:
            most = f", up to {method['sample']:,} symbols" if method["sample"] else ""
            part = f"{draws} random samples of half of {source}{most}, with the seed {settings['seed']}"
        elif method["sample"]:
            part = f"up to {method['sample']:,} symbols, spread over {source}"
        else:
            part = source if isinstance(size, int) else "whole documents"
        lines.append(f"{method['setting']}, on {part}, in the units {settings['units']}.")
    versions = [f"Version of {name}: {version}." for name, version in result.versions.items() if version]
    yield Items(
        [*lines, *result.notes, *versions, f"The corpus's fingerprint is {result.corpus['fingerprint']}."]
    )
    yield (
        f"The figures are in {MATRIX} and {TREE}{f', every tree in {TREES}' * bool(result.trees)}, "
        f"and the network and the map in {EDGES} and {NODES}."
    )
