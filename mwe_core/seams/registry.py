"""One plugin manager: finds plugins, keeps the broken ones apart, and calls the hooks."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.metadata import entry_points
from typing import Any

import pluggy

from mwe_core.model.errors import CaptureVetoed, MweError, PluginError
from mwe_core.model.facts import Entry, Fact
from mwe_core.model.results import PluginInfo
from mwe_core.seams.checks import PROTOCOLS, Factories, new_manager, offers_of, require_fit
from mwe_core.seams.hookspecs import Setup

SEAMS = tuple(PROTOCOLS)

log = logging.getLogger("mwe")


class Registry:
    def __init__(self, extra: Iterable[object] = ()) -> None:
        self._manager = new_manager()
        self._offers: dict[str, dict[str, Factories]] = {}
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
            offers = offers_of(plugin)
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
        return self._offers[self._plugin_with(seam, name)][seam][name]

    def _plugin_with(self, seam: str, name: str) -> str:
        offered = {plugin: offers.get(seam, {}) for plugin, offers in self._offers.items()}
        plugins = [plugin for plugin, factories in offered.items() if name in factories]
        if len(plugins) == 1:
            return plugins[0]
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
        name = name_in(setup.spec)
        with blame(f"The {seam} {name!r} of plugin {self._plugin_with(seam, name)}"):
            part = self.factory(seam, name)(setup)
            require_fit(seam, part)
            return part

    def veto(self, fact: Fact) -> None:
        for hook in self._manager.hook.mwe_veto.get_hookimpls():
            with blame(f"Plugin {hook.plugin_name}"):
                reason = _call(hook, fact)
            if reason:
                raise CaptureVetoed(f"Plugin {hook.plugin_name} refused the text: {reason}")

    def observe(self, entries: Sequence[Entry]) -> None:
        for hook in self._manager.hook.mwe_observe.get_hookimpls() if entries else ():
            with _warning_of(hook):
                _call(hook, entries)

    def commands(self) -> list[Any]:
        import click

        found: list[click.Command] = []
        for hook in self._manager.hook.mwe_commands.get_hookimpls():
            with _warning_of(hook):
                commands = _call(hook)
                if not isinstance(commands, Sequence) or not all(
                    isinstance(command, click.Command) for command in commands
                ):
                    raise TypeError("mwe_commands must return a list of click commands.")
                found += commands
        return found


def check_object(seam: str, part: object) -> None:
    """Hold a ready object to what `Registry.make` asks of a named part."""
    with blame(f"The {seam} object"):
        require_fit(seam, part)


def name_in(spec: str) -> str:
    """The part's name in `name`, `name:argument` or `name+driver://address`."""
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


@contextmanager
def _warning_of(hook: pluggy.HookImpl) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Plugin %s failed. %s", hook.plugin_name, _describe(error))


def _call(hook: pluggy.HookImpl, *arguments: object) -> Any:
    # Hooks are called one at a time so that a failure can name its plugin.
    return hook.function(*arguments[: len(hook.argnames)])


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _same(plugin: object) -> object:
    return plugin
