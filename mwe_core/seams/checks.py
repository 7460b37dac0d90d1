"""The mistakes that plugins make, found early and put into words."""

import re
from collections.abc import Callable, Mapping
from inspect import isroutine
from numbers import Real
from typing import Any

import pluggy

from mwe_core.seams.hookspecs import Hooks, Setup
from mwe_core.seams.matching import Curator, Embedder, KeyedMetric, Metric, Reranker
from mwe_core.seams.store import Store

Factories = Mapping[str, Callable[[Setup], Any]]

PROTOCOLS: dict[str, type] = {
    "store": Store,
    "metric": Metric,
    "curator": Curator,
    "embedder": Embedder,
    "reranker": Reranker,
}
_OPTIONAL_METHODS = {
    "metric": ("score_embedded", "join"),
    "curator": ("precedence", "fingerprints"),
    "embedder": ("unread",),
}
_NAME = re.compile(r"[a-z0-9_-]+")


def new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("mwe")
    manager.add_hookspecs(Hooks)
    return manager


def offers_of(plugin: object) -> dict[str, Factories]:
    """Its factories by seam. Tried in a manager of its own, so that a failure leaves no hook."""
    trial, hooks = new_manager(), _members(Hooks)
    trial.register(plugin)
    for name in dir(plugin):
        if name.startswith("mwe_") and isroutine(getattr(plugin, name)):
            is_marked = trial.parse_hookimpl_opts(plugin, name) is not None
            if name in hooks and not is_marked:
                raise TypeError(f"{name} needs the decorator @hookimpl.")
            if name not in hooks and is_marked:
                raise TypeError(f"{name} is not a hook. The hooks are {', '.join(hooks)}.")
    trial.check_pending()
    return {
        seam: _factories(seam, hook.function())
        for seam in PROTOCOLS
        for hook in getattr(trial.hook, f"mwe_{seam}s").get_hookimpls()
    }


def require_fit(seam: str, part: Any) -> None:
    """A part has all of its seam, and all or nothing of what the seam leaves optional."""
    kind = type(part).__name__
    require_members(part, PROTOCOLS[seam])
    for name in _OPTIONAL_METHODS.get(seam, ()):
        if hasattr(part, name) and not callable(getattr(part, name)):
            raise TypeError(f"{kind}.{name} must be a method.")
    if seam == "embedder" and not isinstance(part.model, str):
        raise TypeError(f"{kind}.model must be a string, not {part.model!r}.")
    if seam == "metric":
        _require_metric(part)


def _require_metric(metric: Any) -> None:
    kind = type(metric).__name__
    # A write that trusted keys which are not there would miss repeats.
    if any(hasattr(metric, name) for name in {*_members(KeyedMetric)} - {*_members(Metric)}):
        require_members(metric, KeyedMetric)
        lowest = metric.lowest_keyed_threshold
        if not (isinstance(lowest, Real) and float(lowest) >= 0):
            raise ValueError(f"{kind}.lowest_keyed_threshold must be a score, not {lowest!r}.")
    for name in ("threshold", "merge_threshold"):
        value = getattr(metric, name, 1)
        if not (isinstance(value, Real) and 0 < float(value) <= 1):
            raise ValueError(f"{kind}.{name} must be a number over 0 and at most 1, not {value!r}.")


def require_members(part: object, protocol: type) -> None:
    """A part has each method and each value of its protocol, and not one for the other."""
    kind = type(part).__name__
    if missing := ", ".join(name for name in _members(protocol) if not hasattr(part, name)):
        raise TypeError(f"{kind} lacks {missing}. See mwe_core.seams.{protocol.__name__}.")
    for name in _members(protocol):
        is_method = callable(getattr(protocol, name))
        if callable(getattr(part, name)) != is_method:
            raise TypeError(f"{kind}.{name} must be {'a method' if is_method else 'a value'}.")


def _factories(seam: str, offered: object) -> Factories:
    if not isinstance(offered, Mapping) or not all(map(callable, offered.values())):
        raise TypeError(f"mwe_{seam}s must return a dict from names to functions of a Setup.")
    for name in offered:
        if not _NAME.fullmatch(name):
            raise ValueError(f"{name!r} cannot name a part. Use a-z 0-9 _ and -.")
    return offered


def _members(protocol: type) -> list[str]:
    return [name for name in dir(protocol) if not name.startswith("_")]
