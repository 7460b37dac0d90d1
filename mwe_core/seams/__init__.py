"""What a plugin implements and what it is handed."""

from mwe_core.seams.hookspecs import Setup, hookimpl
from mwe_core.seams.matching import (
    Curator,
    Embedder,
    KeyedMetric,
    Metric,
    Pair,
    Reranker,
    Standing,
    VectorMetric,
    Verdict,
)
from mwe_core.seams.store import FactQuery, JournalQuery, Keys, Store, Transaction, Vectors

__all__ = [
    "Curator",
    "Embedder",
    "FactQuery",
    "JournalQuery",
    "KeyedMetric",
    "Keys",
    "Metric",
    "Pair",
    "Reranker",
    "Setup",
    "Standing",
    "Store",
    "Transaction",
    "VectorMetric",
    "Vectors",
    "Verdict",
    "hookimpl",
]
