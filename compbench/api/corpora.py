"""`compbench corpora`: the public corpora, with their sizes, sources, terms and citations."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from compbench.corpus.public import PREFIX, Manifest, fetch, is_cached, manifest_of, manifests

if TYPE_CHECKING:
    import pandas as pd


class CorpusListing(NamedTuple):
    name: str
    about: str
    language: str
    #: Authors or, for R8, topics.
    labels: int
    documents: int
    megabytes: float
    #: Whether all its files are on this machine.
    cached: bool
    source: str
    terms: str
    citation: str
    note: str


def corpora(name: str | None = None, *, download: bool = False) -> pd.DataFrame:
    """A row for each public corpus, or for the one named. Only `download=True` fetches anything."""
    import pandas as pd

    return pd.DataFrame(corpus_listings(name, download))


def corpus_listings(name: str | None, download: bool) -> list[CorpusListing]:
    chosen = list(manifests().values()) if name is None else [manifest_of(name)[0]]
    for manifest in chosen if download else ():
        fetch(manifest, manifest.files)
    return list(map(_listing, chosen))


def _listing(manifest: Manifest) -> CorpusListing:
    return CorpusListing(
        PREFIX + manifest.name,
        manifest.about,
        manifest.language,
        manifest.labels,
        manifest.documents,
        manifest.size / 1e6,
        is_cached(manifest),
        manifest.source,
        manifest.terms,
        manifest.citation,
        manifest.note,
    )
