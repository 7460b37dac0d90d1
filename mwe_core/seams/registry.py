"""One plugin manager: finds plugins, keeps the broken ones apart, and calls the hooks."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.metadata import entry_points
from typing import Any

import pluggy

from mwe_core.model.errors import CaptureVetoed, MweError, PluginError
from mwe_core.model.facts import Entry, Fact
from mwe_core.model.results import PluginInfo
from mwe_core.seams.hookspecs import Hooks, Setup

SEAMS = ("store", "metric", "curator", "embedder", "reranker")

log = logging.getLogger("mwe")


class Registry:
    def __init__(self, extra: Iterable[object] = ()) -> None:
        self._manager = pluggy.PluginManager("mwe")
        self._manager.add_hookspecs(Hooks)
        self._offers: dict[str, dict[str, Mapping[str, Callable[[Setup], Any]]]] = {}
        self._broken: dict[str, str] = {}
        # One by one, because pluggy's own loader stops at the first broken plugin.
        for point in entry_points(group="mwe"):
            self._add(point.name, point.load)
        for plugin in extra:
            self._add(getattr(plugin, "__name__", type(plugin).__name__), partial(_same, plugin))

    def _add(self, name: str, load: Callable[[], object]) -> None:
        while name in self._offers or name in self._broken:
            name += "+"
        try:
            with redirect_stdout(sys.stderr):  # Stdout may be a JSON document, or MCP.
                plugin = load()
            # A trial manager, so that a plugin that fails halfway leaves no hook behind.
            trial = pluggy.PluginManager("mwe")
            trial.add_hookspecs(Hooks)
            trial.register(plugin, name)
            trial.check_pending()
            offers: dict[str, Mapping[str, Callable[[Setup], Any]]] = {
                seam: dict(factories)
                for seam in SEAMS
                for factories in getattr(trial.hook, f"mwe_{seam}s")()
            }
            self._manager.register(plugin, name)
            self._offers[name] = offers
        except (Exception, SystemExit) as error:
            self._broken[name] = _describe(error)
            log.warning("Plugin %s is broken and was left out. %s", name, self._broken[name])

    def plugins(self) -> list[PluginInfo]:
        working = [
            PluginInfo(name, {seam: tuple(factories) for seam, factories in offers.items()})
            for name, offers in self._offers.items()
        ]
        broken = [PluginInfo(name, {}, error) for name, error in self._broken.items()]
        return sorted(working + broken, key=lambda plugin: plugin.name)

    def factory(self, seam: str, spec: str) -> Callable[[Setup], Any]:
        name = name_in(spec)
        offered = {plugin: offers.get(seam, {}) for plugin, offers in self._offers.items()}
        plugins = [plugin for plugin, factories in offered.items() if name in factories]
        if len(plugins) == 1:
            return offered[plugins[0]][name]
        if plugins:
            raise PluginError(
                f"Plugins {' and '.join(plugins)} each offer the {seam} {name!r}. Uninstall one."
            )
        known = ", ".join(sorted(name for names in offered.values() for name in names))
        broken = "".join(f" Plugin {name} is broken: {why}" for name, why in self._broken.items())
        raise PluginError(
            f"No plugin offers the {seam} {name!r} (installed: {known or 'none'}). "
            f"Install it, or choose another with `mwe config {seam} NAME`.{broken}"
        )

    def make(self, seam: str, setup: Setup) -> Any:
        factory = self.factory(seam, setup.spec)
        with blame(f"The {seam} {name_in(setup.spec)!r}"):
            return factory(setup)

    def veto(self, fact: Fact) -> None:
        for hook in self._manager.hook.mwe_veto.get_hookimpls():
            with blame(f"Plugin {hook.plugin_name}"):
                reason = _call(hook, fact)
            if reason:
                raise CaptureVetoed(f"Plugin {hook.plugin_name} refused the text: {reason}")

    def observe(self, entries: Sequence[Entry]) -> None:
        if entries:
            self._call_each(self._manager.hook.mwe_observe, entries)

    def commands(self) -> list[Any]:
        offered = self._call_each(self._manager.hook.mwe_commands)
        return [command for commands in offered for command in commands or ()]

    def _call_each(self, caller: pluggy.HookCaller, *arguments: object) -> list[Any]:
        results = []
        for hook in caller.get_hookimpls():
            try:
                results.append(_call(hook, *arguments))
            except Exception as error:
                log.warning("Plugin %s failed. %s", hook.plugin_name, _describe(error))
        return results


def name_in(spec: str) -> str:
    """The plugin's name in `name`, `name:argument` or `name+driver://address`."""
    return spec.partition(":")[0].partition("+")[0].strip().lower()


@contextmanager
def blame(culprit: str, raised: type[MweError] = PluginError) -> Iterator[None]:
    """Turn an exception from a plugin's code into an error that names the plugin."""
    try:
        yield
    except MweError:
        raise
    except Exception as error:
        raise raised(f"{culprit} failed. {_describe(error)}") from error


def _call(hook: pluggy.HookImpl, *arguments: object) -> Any:
    # Hooks are called one at a time so that a failure can name its plugin.
    return hook.function(*arguments[: len(hook.argnames)])


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _same(plugin: object) -> object:
    return plugin
