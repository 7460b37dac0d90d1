"""What the index was built with. `done_to` is there only while a reindex is under way."""

from collections.abc import Mapping
from typing import Any

from mwe_core.model.errors import ReindexNeeded
from mwe_core.operations.engine import Engine
from mwe_core.seams import Transaction
from mwe_core.text import forms

Build = Mapping[str, Any]


def read(transaction: Transaction) -> dict[str, Any] | None:
    return transaction.record("index", "build")


def write(transaction: Transaction, build: Build) -> None:
    transaction.put_record("index", "build", dict(build))


def wanted(engine: Engine) -> dict[str, Any]:
    embedder = engine.embedder
    return {
        "metric": engine.settings.parts["metric"],
        "model": None if embedder is None else embedder.model,
        "forms": forms.VERSION,
    }


def has_vectors(engine: Engine, stored: Build | None) -> bool:
    """Whether every fact has a vector from the configured model."""
    embedder = engine.embedder
    if stored is None or embedder is None:
        return False
    return bool(stored["model"] == embedder.model and "done_to" not in stored)


def disagreement(stored: Build | None, build: Build) -> str | None:
    if stored is None:
        return None
    if "done_to" in stored:
        return "A reindex is under way or was cut short. Run `mwe reindex` to finish it."
    if build.items() <= stored.items():
        return None
    if describe(stored) == describe(build):
        return "The index was built by another release. Run `mwe reindex`."
    return (
        f"The index was built with {describe(stored)}, and the settings now give "
        f"{describe(build)}. Run `mwe reindex`, or change them back."
    )


def require_same(stored: Build | None, build: Build) -> None:
    if problem := disagreement(stored, build):
        raise ReindexNeeded(f"{problem} Keyword search works meanwhile.")


def describe(build: Build) -> str:
    model = f"the model {build['model']}" if build["model"] else "no embedder"
    return f"the metric {build['metric']} and {model}"
