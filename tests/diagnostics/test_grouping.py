"""The trees, map and network of `distances`, against SciPy, scikit-learn, R and hand-worked cases."""

import csv
import functools
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

import compbench
from compbench.methods.distances.agreement import agreement_of
from compbench.methods.distances.maps import classical_scaling, force_layout, links
from compbench.methods.distances.trees import (
    Fork,
    forks_of,
    leaf_count,
    leaf_order,
    linkage_of,
    majority_consensus,
)
from compbench.reports.charts import Axis, Tree
from compbench.reports.folding import folded
from compbench.reports.layout import lay_out
from compbench.reports.shapes import Box
from compbench.results.distances import edges_of
from compbench.results.newick import cladogram, dendrogram, tip_labels
from compbench.results.short_names import short_names


@functools.cache
def has_ape():
    loaded = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-e", "library(ape)"], capture_output=True
    )
    return bool(loaded) and loaded.returncode == 0


def in_r(code):
    if not has_ape():
        pytest.skip("needs R with ape")
    Path("script.R").write_text(f"library(ape)\n{code}")
    done = subprocess.run(
        ["env", "LC_ALL=C.UTF-8", "Rscript", "script.R"], capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def noisy_trees(leaves, count, seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(leaves, 3))
    return [forks_of(linkage(points + random.normal(0, 0.25, points.shape), "average")) for _ in range(count)]


def leaf_sets(forks):
    nodes = [frozenset([leaf]) for leaf in range(leaf_count(forks))]
    for fork in forks:
        nodes.append(frozenset().union(*(nodes[child] for child in fork.children)))
    return nodes[-len(forks) :]


def test_newick_by_hand():
    merges = linkage_of(np.array([[0, 1, 4], [1, 0, 6], [4, 6, 0]], float), "average", np.arange(3))
    tips = tip_labels(["O'Neil", "a (b):c;", "x\ny"])
    assert dendrogram(tips, forks_of(merges)).replace("00000000", "") == (
        "(x_y:2.5,(O’Neil:0.5,a_（b）：c；:0.5):2.0);\n"
    )
    assert cladogram("abcd", [Fork((0, 1, 2), 0.75), Fork((4, 3), 1)]) == "((a,b,c)0.75,d)1;\n"


@given(st.lists(st.text(" _'’2a(", min_size=1, max_size=3), unique=True))
def test_tips_differ_as_names_do(names):
    assert len(set(tip_labels(names))) == len(names)


@pytest.mark.parametrize("method", ["average", "ward"])
def test_the_tree_is_scipys_whatever_breaks_ties(method):
    random = np.random.default_rng(0)
    points = random.normal(size=(12, 4))
    found = linkage_of(squareform(pdist(points)), method, random.permutation(12))
    assert cophenet(found) == pytest.approx(cophenet(linkage(points, method)))


@given(st.integers(2, 14), st.integers(1, 8), st.integers(0, 999))
def test_the_consensus_has_the_clades_of_more_than_half(leaves, count, seed):
    trees = noisy_trees(leaves, count, seed)
    votes = Counter(clade for tree in trees for clade in leaf_sets(tree))
    forks = majority_consensus(trees, leaf_order(trees[0]))
    supports = dict(zip(leaf_sets(forks), (fork.value for fork in forks), strict=True))
    assert supports == {clade: times / count for clade, times in votes.items() if times > count / 2}


def test_ape_finds_the_same_consensus_of_the_same_trees(prose):
    texts = [prose(author, seed, 40) for author in "ABCDEFG" for seed in range(4)]
    result = compbench.distances(texts, measure="delta:mfw=20..100/10", consensus=True, jobs=1, out="out")
    lines = in_r("""
        trees <- read.tree("out/trees.nwk")
        ours <- read.tree("out/tree.nwk")
        theirs <- consensus(trees, p = 0.5, rooted = TRUE)
        shown <- function(tree, support) {
            tips <- sapply(prop.part(tree), function(own) paste(sort(tree$tip.label[own]), collapse = " "))
            writeLines(sort(paste(tips, round(support, 4))))
        }
        shown(ours, as.numeric(ours$node.label))
        shown(theirs, prop.clades(theirs, trees, rooted = TRUE) / length(trees))
    """)
    forks = len(result.consensus)
    assert 5 < forks < 27 and len({fork.value for fork in result.consensus}) > 2
    assert lines[:forks] == lines[forks:]


@pytest.mark.parametrize("consensus", [False, True])
def test_ape_reads_every_label(prose, consensus):
    names = ["O'Neil_Play", "Brontë_Villette", "Толстой_Война и мир", "Hardy_Tess (1891), [vol; 1]", "A_1.5"]
    Path("in").mkdir()
    for name in names:
        Path("in", f"{name}.txt").write_text(prose(name))
    result = compbench.distances("in", measure="delta", consensus=consensus, jobs=1, out="out")
    tips = in_r('writeLines(read.tree("out/tree.nwk")$tip.label)')
    assert sorted(tips) == sorted(result.nodes["tip"])
    assert {tip.removesuffix(".txt") for tip in tips} == {
        *(
            "O’Neil_Play",
            "Brontë_Villette",
            "Толстой_Война_и_мир",
            "Hardy_Tess_（1891），_［vol；_1］",
            "A_1.5",
        )
    }


def test_the_map_of_euclidean_distances_is_their_principal_components():
    from sklearn.decomposition import PCA

    points = np.random.default_rng(0).normal(size=(15, 4)) * [3, 2, 1, 1]
    found, analysis = classical_scaling(squareform(pdist(points))), PCA(2).fit(points)
    assert np.abs(found.points) == pytest.approx(np.abs(analysis.transform(points)))
    assert found.shares == pytest.approx(analysis.explained_variance_ratio_)


def test_links_by_hand():
    line = squareform(pdist([[0], [1], [3], [7], [15]]))
    # 0 and 1 are each other's nearest; 4's three nearest are 3, 2 and 1, and it is no one's.
    assert links(line, np.arange(5)) == {
        **{(0, 1): 6, (0, 2): 4, (1, 2): 5, (0, 3): 2, (1, 3): 3, (2, 3): 4},
        **{(3, 4): 3, (2, 4): 2, (1, 4): 1},
    }


def test_the_edge_list_sums_the_sweep_under_gephis_headings(corpus_folder):
    def edges(measure, **options):
        result = compbench.distances(corpus_folder, measure=measure, jobs=1, **options)
        with (result.path / "edges.csv").open() as file:
            rows = list(csv.DictReader(file))
        assert list(rows[0]) == ["Source", "Target", "Weight", "Type"]
        assert {row["Source"] for row in rows} <= set(result.nodes.index)
        return Counter({(row["Source"], row["Target"]): int(row["Weight"]) for row in rows})

    assert edges("delta:mfw=5..50/45", consensus=True) == edges("delta:mfw=5") + edges("delta:mfw=50")


def test_the_networks_layout_keeps_groups_together():
    random, groups = np.random.default_rng(0), np.arange(60) // 6
    points = 9 * random.normal(size=(10, 8))[groups] + random.normal(size=(60, 8))
    edges = edges_of(links(squareform(pdist(points)), np.arange(60)))
    apart = squareform(pdist(force_layout(edges, leaf_order(forks_of(linkage(points)))))) + 1e9 * np.eye(60)
    assert (groups[apart.argmin(axis=1)] == groups).all() and apart.min() > 0.1


def agreement(authors, places):
    merges = linkage(np.array(places, float)[:, None], "average")
    return agreement_of(
        authors, squareform(pdist(np.array(places)[:, None])), merges.tolist(), forks_of(merges)
    )


def test_agreement_by_hand():
    # An unlabelled document lies between A's two, one of B's is next to C's only one, and the cut is A|B|BC.
    found = agreement(["A", "", "A", "B", "B", "C"], [0, 1, 3, 20, 40, 41])
    assert (found.documents, found.strays, found.branches) == (4, [3, 4], 1)
    assert found.rand_index == pytest.approx((1 - 2 * 2 / 10) / (2 - 2 * 2 / 10))
    assert agreement(["A", "B", ""], [0, 1, 2]) is None


def test_a_tie_never_goes_to_the_same_author(prose):
    assert agreement(["A", "A", "B", "B"], [0, 0, 0, 0]).nearest == 0
    # No two of these share a word, so all are equally far apart.
    texts = [f"{letter * 3} {letter * 4}" for letter in "abcdefghijkl"]
    trees = []
    for labels in ("AAABBBCCCDDD", "ABCDABCDABCD"):
        rows = [f"{author},{text},{text}" for author, text in zip(labels, texts, strict=True)]
        Path("table.csv").write_text("\n".join(["author,title,text", *rows]))
        result = compbench.distances("table.csv", compressor="zlib", measure="ncd", jobs=1)
        trees.append([result.names[leaf][-4:] for leaf in leaf_order(result.forks)])
    assert trees[0] == trees[1]


def test_the_heat_maps_diagonal_has_the_colour_of_the_closest_pair(corpus_folder):
    page = compbench.distances(corpus_folder, measure="delta", jobs=1).page
    (chart,) = next(section.blocks for section in page.sections if section.title == "Matrix")
    cells = [shape for shape in lay_out(chart).shapes if isinstance(shape, Box) and shape.tip]
    assert [cell.opacity for cell in cells if cell.tip.endswith(": 0")] == [1] * 12


def test_names_are_shortened_only_while_they_differ():
    names = ["/x/Ann/a.txt", "/x/Ann/a.md", "/x/Ann/b.TXT", "/x/c.txt.gz", "/x/Mr.Smith", "/x/v1.2"]
    assert short_names(names, ["Ann", "Ann", "Ann", "Bob", "", ""]) == [
        *("Ann/a.txt", "Ann/a.md", "Ann/b", "Bob: c", "Mr.Smith", "v1.2")
    ]


@pytest.mark.parametrize("shape", ["bushy", "consensus", "chain", "star"])
def test_a_folded_tree_fits_a_page_and_counts_every_leaf(shape):
    trees = noisy_trees(400, 3, 0)
    forks = {
        "bushy": trees[0],
        "consensus": majority_consensus(trees, range(400)),
        "chain": [Fork((399 + at if at else 0, at + 1), at) for at in range(399)],
        "star": [Fork(range(400), 1)],
    }[shape]
    short = folded(Tree("", Axis(""), ["leaf"] * 400, forks, [None] * 400), [])
    counts = [
        1 if label == "leaf" else int(label.split()[-2]) + label.startswith("leaf") for label in short.labels
    ]
    assert sum(counts) == 400 and sorted(leaf_order(short.forks)) == list(range(len(counts)))
    assert lay_out(short).height < 1100
