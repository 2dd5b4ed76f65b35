"""The baselines' error rates, as rows of a Markdown table.

python bench/accuracy.py books CORPUS... [--reference-size N] [--seeds N] [--ablation]
python bench/accuracy.py news CORPUS
python bench/accuracy.py pan PROBLEM...
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import compbench
from compbench.methods.attributors.ensemble import RidgeEnsemble

SETTINGS = {
    "books": {"protocol": "holdout", "probe_size": 5000, "probes_per_text": 20},
    # Near-duplicates share a fold.
    "news": {"protocol": "kfold", "folds": 2, "probe_size": "all"},
    # A PAN problem names its own probes.
    "pan": {},
}
PARTS = RidgeEnsemble.declared_options()["without"].choices


def error_rates(corpus: Path, baselines: str, units: str, **settings: object) -> pd.Series:
    """Percentages, by method and units, averaged over the seeds."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run"
        result = compbench.run(
            corpus, compressors="none", baselines=baselines, units=units, out=out, **settings
        )
        ranks = result.ranks
    if (ranks.status != "ok").any():
        raise SystemExit(ranks.to_string())
    return 100 - 100 * ranks.groupby(ranks.method + " " + ranks.units, sort=False).accuracy.mean()


def compared(corpus: Path, **settings: object) -> pd.Series:
    rivals = error_rates(corpus, "delta,svm", "raw,masked", **settings).sort_index()
    ours = error_rates(corpus, "ensemble", "raw", **settings).item()
    return pd.concat([rivals, pd.Series({"ensemble": ours, "fewer errors": 100 - 100 * ours / rivals.min()})])


def ablated(corpus: Path, **settings: object) -> pd.Series:
    return error_rates(corpus, ",".join(f"ensemble:without={part}" for part in PARTS), "raw", **settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SETTINGS)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--reference-size", default="all")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--ablation", action="store_true", help="the ensemble without each of its parts")
    asked = parser.parse_args()
    settings = SETTINGS[asked.kind] | {"reference_size": asked.reference_size, "jobs": asked.jobs}
    settings["repeats"] = 1 if asked.kind == "pan" else asked.seeds
    for number, corpus in enumerate(asked.corpora):
        row = (ablated if asked.ablation else compared)(corpus, **settings)
        if not number:
            print("| Corpus |", " | ".join(row.index), "|\n| --- |" + " ---: |" * len(row))
        print(f"| `{corpus.name}` |", " | ".join(f"{value:.1f}" for value in row), "|", flush=True)


if __name__ == "__main__":
    main()
