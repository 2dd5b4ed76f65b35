"""Public corpora by name. The project holds a manifest of each, and fetches the files when they are named."""

from compbench.corpus.public.download import fetch, is_cached
from compbench.corpus.public.manifest import PREFIX, Manifest, manifest_of, manifests
from compbench.corpus.public.texts import WORK, is_public, public_corpus, public_test

__all__ = [
    "PREFIX",
    "WORK",
    "Manifest",
    "fetch",
    "is_cached",
    "is_public",
    "manifest_of",
    "manifests",
    "public_corpus",
    "public_test",
]
