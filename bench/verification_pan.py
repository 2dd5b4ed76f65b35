"""Verifiers on PAN's training sets, each cross-validated, and then each after training on another genre.

    python bench/verification_pan.py PAN [--verifiers SPECS] [--jobs N]

PAN is a folder of the sets, named as in docs/corpora.md.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import compbench

#: The ensemble's settings were chosen without these.
UNSEEN = ("pan13_en", "pan14_gr_articles", "pan15_en")
#: Each set, and one of another genre in its language to train on.
OTHER_GENRE = {
    "pan14_du_essays": "pan14_du_reviews",
    "pan14_du_reviews": "pan14_du_essays",
    "pan14_en_essays": "pan14_en_novels",
    "pan14_en_novels": "pan14_en_essays",
    "pan13_en": "pan14_en_novels",
    "pan15_en": "pan14_en_essays",
}


def measure(corpus: Path, test: Path | None, **options: object) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        result = compbench.run_verify(corpus, test=test, out=out, **options)
    return result.verification.set_index("verifier")[["auc", "c_at_1", "cllr"]]


def show(title: str, results: dict[str, pd.DataFrame]) -> None:
    table = pd.concat(results).unstack(sort=False)
    shortfall = 1 - table["auc"].mean()
    table.loc["mean"] = table.mean()
    print(f"\n{title}\n{table.round(3).to_string()}")
    if {"ensemble", "cbc"} <= set(shortfall.index):
        ratio = shortfall["ensemble"] / shortfall["cbc"]
        print(f"Mean 1 - AUC of ensemble over that of cbc: {ratio:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pan", type=Path)
    parser.add_argument("--verifiers", default="ensemble,cbc,cohort,impostors")
    parser.add_argument("--jobs", type=int)
    options = vars(parser.parse_args())
    pan = options.pop("pan")

    own = {folder.name: measure(folder, None, **options) for folder in sorted(pan.glob("pan1[345]*"))}
    show("Cross-validated (target: at most 0.667)", own)
    show("Of those, the sets kept out of tuning", {name: own[name] for name in UNSEEN})
    crossed = {name: measure(pan / other, pan / name, **options) for name, other in OTHER_GENRE.items()}
    show("Trained on another genre (target: no Cllr above 1, and a mean of at most 0.9)", crossed)


if __name__ == "__main__":
    main()
