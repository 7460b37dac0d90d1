"""Search by words and by meaning together, and reranking."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mwe_core.dedup.vectors import embed
from mwe_core.model.results import Hit
from mwe_core.operations import index_record
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, Reranker, Transaction, Vectors
from mwe_core.seams.registry import blame
from mwe_core.text import index_terms

_POOL = 100

log = logging.getLogger("mwe")


def query_vector(engine: Engine, text: str) -> Vectors | None:
    """None if the store's vectors cannot be compared with it."""
    with engine.store.reading() as transaction:
        build = index_record.read(transaction)
    if build is None or engine.embedder is None:
        return None
    if index_record.has_vectors(engine, build):
        (vector,) = embed(engine.embedder, [text.encode(errors="replace").decode()])
        if len(vector) == build["dimensions"]:
            return np.asarray(vector)
    log.warning("Searching by keyword only, until `mwe reindex` has run for this model.")
    return None


def search(
    transaction: Transaction, terms: Sequence[str], vector: Vectors, query: FactQuery, limit: int
) -> list[Hit]:
    """The best of both searches, by the sum of their standardised scores."""
    pool = max(_POOL, limit)
    by_words = transaction.search(terms, query, pool)
    (by_meaning,) = transaction.nearest(vector[None], query, pool)
    facts = {hit.fact.id: hit.fact for hit in (*by_words, *by_meaning)}
    if not facts:
        return []
    cosines = {hit.fact.id: hit.score for hit in by_meaning}
    if rest := [fact_id for fact_id in facts if fact_id not in cosines]:
        cosines.update(zip(rest, transaction.vectors(rest) @ vector, strict=True))
    bm25 = {hit.fact.id: hit.score for hit in by_words}
    # A fact that missed a full pool may have missed it narrowly.
    unranked = by_words[-1].score if len(by_words) == pool else 0
    scores = _standardised([bm25.get(fact_id, unranked) for fact_id in facts])
    scores += _standardised([cosines[fact_id] for fact_id in facts])
    hits = [Hit(fact, score) for fact, score in zip(facts.values(), scores.tolist(), strict=True)]
    return _ranked(hits, terms)[:limit]


def rerank(reranker: Reranker, text: str, terms: Sequence[str], hits: Sequence[Hit]) -> list[Hit]:
    with blame("The reranker"):
        scores = reranker.relevance(text, [hit.fact.text for hit in hits])
        rescored = [Hit(hit.fact, float(score)) for hit, score in zip(hits, scores, strict=True)]
        if not np.isfinite([hit.score for hit in rescored]).all():
            raise ValueError("A score is NaN or infinite.")
    return _ranked(rescored, terms)


def _ranked(hits: list[Hit], terms: Sequence[str]) -> list[Hit]:
    """A model cannot tell one part number from the next, so the facts that have it come first."""
    codes = {term for term in terms if len(term) > 2 and any(map(str.isdigit, term))}
    exact = [codes.issubset(index_terms(hit.fact.text)) for hit in hits] if codes else []
    if 0 < sum(exact) <= 3:
        scores = [hit.score for hit in hits]
        lift = max(scores) - min(scores) + 1
        hits = [Hit(hit.fact, hit.score + lift * has) for hit, has in zip(hits, exact, strict=True)]
    return sorted(hits, key=lambda hit: -hit.score)


def _standardised(scores: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(scores, np.float64)
    standardised: NDArray[np.float64] = (values - values.mean()) / (values.std() or 1)
    return standardised
