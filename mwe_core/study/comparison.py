"""Metrics, curators and embedders, compared on labelled pairs."""

import os
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from mwe_core.formats.lines import Source
from mwe_core.home import settings
from mwe_core.model.errors import InvalidInput, PluginError
from mwe_core.operations.engine import Engine
from mwe_core.study.labelled import Columns, pair_set, read_pairs
from mwe_core.study.results import Comparison, PairSet
from mwe_core.study.saving import FilePath
from mwe_core.study.trial import Combination, run_trial

SHIPPED = "mwe's own pairs (model-labelled)"

_CURATORS = ("careful", "threshold")
_LIBRARIES = ("numpy", "pyspellchecker", "pystemmer", "regex")
_MODEL_LIBRARIES = ("onnxruntime", "tokenizers", "sentence-transformers", "torch", "openai")


def compare(
    *files: Source | Iterable[Any],
    metrics: Sequence[str] = (),
    curators: Sequence[str] = (),
    embedders: Sequence[str] = (),
    threshold: float | None = None,
    budget: float = 0.01,
    seed: int = 0,
    sample: int | None = None,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    category: str | None = None,
    positive: Sequence[str] = (),
    format: str | None = None,
    encoding: str | None = None,
    home: FilePath | None = None,
    plugins: Iterable[object] = (),
    progress: Callable[[int], None] = lambda pairs: None,
) -> Comparison:
    """Run each combination on each file or table, or on the shipped pairs if none is given.

    The default is every installed metric that can run, under `careful` and `threshold`. `budget`
    is the share of distinct pairs that a tuned threshold may merge. `a`, `b`, `label` and
    `category` name columns, and `positive` the labels that mean duplicate.
    """
    if not 0 <= budget < 1:
        raise InvalidInput(f"The budget {budget} must be a share under 1, such as 0.01 for 1%.")
    if seed < 0:
        raise InvalidInput(f"The seed {seed} must be 0 or more.")
    if sample is not None and sample < 2:
        raise InvalidInput(f"A sample of {sample} is too small. Take 2 pairs or more.")
    if bool(a) != bool(b):
        raise InvalidInput("Name both text columns, with --a and --b, or neither.")
    columns = Columns(a, b, label, category, _names(positive))
    sets: list[PairSet] = [
        pair_set(name, read_pairs(name, source, columns, format, encoding), sample, seed)
        for name, source in _named(files).items()
    ]
    folder, plugins = settings.find_home(home), list(plugins)
    combinations = list(
        _combinations(folder, plugins, _names(metrics), _names(curators), _names(embedders))
    )
    results, done = [], 0
    for data in sets:
        for combination in combinations:
            results.append(run_trial(combination, data, threshold, budget, seed))
            progress(done := done + len(data.pairs))
    options = {k: v for k, v in settings.load(folder, {}).shown().items() if "." in k}
    given = {"sample": sample, "a": a, "b": b, "label": label, "category": category}
    recorded = {**given, "threshold": threshold, "positive": list(columns.positive), **options}
    return Comparison(tuple(sets), tuple(results), seed, budget, recorded, _versions())


def _names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def _named(files: Sequence[object]) -> dict[str, object]:
    """By file name, or by path where two files have one name."""
    if not files:
        return {SHIPPED: Path(__file__).with_name("pairs.tsv")}
    paths = [
        os.fspath(file) if isinstance(file, str | os.PathLike) else f"input {number}"
        for number, file in enumerate(files, 1)
    ]
    names = list(map(os.path.basename, paths))
    return dict(zip(names if len(set(names)) == len(names) else paths, files, strict=True))


def _combinations(
    home: Path, plugins: list[object], metrics: list[str], curators: list[str], embedders: list[str]
) -> Iterator[Combination]:
    plain = Engine(home, {"embedder": "none"}, plugins)
    installed = [
        name for one in plain.registry.plugins() for name in one.provides.get("metric", ())
    ]
    engines = {name: Engine(home, {"embedder": name}, plugins) for name in embedders}
    for name in engines:
        plain.registry.factory("embedder", name)
    for curator in (curators := curators or list(_CURATORS)):
        plain.registry.factory("curator", curator)
    on_vectors = [metric for metric in metrics or installed if _needs_embedder(plain, metric)]
    if metrics and on_vectors and not engines:
        raise InvalidInput(f"The metric {on_vectors[0]} needs an embedder. Add --embedder NAME.")
    if engines and not on_vectors:
        raise InvalidInput("None of these metrics uses an embedder. Add --metric cosine.")
    for metric in metrics or installed:
        runs: Mapping[Any, Engine] = engines if metric in on_vectors else {None: plain}
        for embedder, engine in runs.items():
            yield from (Combination(engine, metric, curator, embedder) for curator in curators)


def _needs_embedder(plain: Engine, metric: str) -> bool:
    try:
        return hasattr(plain.part("metric", metric), "score_embedded")
    except PluginError as error:
        if "the setting embedder" not in str(error):
            raise
        return True


def _versions() -> dict[str, str]:
    points = metadata.entry_points(group="mwe")
    versions = {"python": platform.python_version()}
    versions |= {point.dist.name: point.dist.version for point in points if point.dist}
    for name in (*_LIBRARIES, *_MODEL_LIBRARIES):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
