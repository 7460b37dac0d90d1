"""Words, search terms and ranking, the same for every store, metric and curator."""

from mwe_core.text.lexicon import (
    ARTICLES,
    IRREGULAR_FORMS,
    NEGATED_VERBS,
    NEGATIONS,
    NUMBER_WORDS,
    STOP_WORDS,
)
from mwe_core.text.ranking import Postings, bm25
from mwe_core.text.words import UNSPACED, index_terms, word_set

__all__ = [
    "ARTICLES",
    "IRREGULAR_FORMS",
    "NEGATED_VERBS",
    "NEGATIONS",
    "NUMBER_WORDS",
    "STOP_WORDS",
    "UNSPACED",
    "Postings",
    "bm25",
    "index_terms",
    "word_set",
]
