"""The `sentence-transformers` embedder and the `cross-encoder` reranker."""

from collections.abc import Callable

from mwe_core.seams import Embedder, Reranker, Setup, hookimpl


def _embedder(setup: Setup) -> Embedder:
    from mwe_sentence_transformers.embedder import DEFAULT_MODEL, SentenceEmbedder
    from mwe_sentence_transformers.loading import Options, options_of

    return SentenceEmbedder(Options(**options_of(setup, DEFAULT_MODEL)))


def _reranker(setup: Setup) -> Reranker:
    from mwe_sentence_transformers.loading import Options, options_of
    from mwe_sentence_transformers.reranker import DEFAULT_MODEL, CrossReranker

    return CrossReranker(Options(**options_of(setup, DEFAULT_MODEL)))


@hookimpl
def mwe_embedders() -> dict[str, Callable[[Setup], Embedder]]:
    return {"sentence-transformers": _embedder}


@hookimpl
def mwe_rerankers() -> dict[str, Callable[[Setup], Reranker]]:
    return {"cross-encoder": _reranker}
