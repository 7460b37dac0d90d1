"""Printing. Results go to stdout, and progress and warnings to stderr."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

import attrs
import click

from mwe_core.model.facts import short_id

# Control and direction characters in users' text would act on the terminal.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_QUIET_SECONDS = 0.5
_PRINTED_AT_ONCE = 1000


def safe(text: str, indent: int = 0) -> str:
    """Further lines are indented, so that they cannot pass for another result."""
    shown = _SURROGATE.sub(_escaped, _ACTIVE.sub(_escaped, text))
    return shown.replace("\n", "\n" + " " * indent)


def brief(text: str, width: int = 100) -> str:
    line = " ".join(text.split())
    return safe(line if len(line) <= width else line[: width - 1] + "…")


def dim(text: str) -> str:
    return click.style(text, dim=True)


def verb(action: str) -> str:
    colour = "yellow" if action in ("skipped", "unchanged") else "green"
    return click.style(action.capitalize(), colour, bold=True)


def an_id(fact_id: str) -> str:
    return click.style(short_id(fact_id), "cyan")


def when(at: datetime) -> str:
    return at.isoformat(" ", "minutes").replace("+00:00", "Z")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def plain(value: Any) -> Any:
    """One level of an attrs value as a dict."""
    if not attrs.has(type(value)):
        raise TypeError(type(value))
    return attrs.asdict(value, recurse=False)


def print_json(value: object) -> None:
    if not isinstance(value, Iterator):
        click.echo(_json(value))
        return
    opening = b"["
    for items in in_chunks(value):
        click.echo(opening + _json(items)[1:-1], nl=False)
        opening = b","
    click.echo("]" if opening == b"," else "[]")


def _json(value: object) -> bytes:
    import orjson

    try:
        return orjson.dumps(value, plain)
    except orjson.JSONEncodeError:  # Rare, and a walk would slow every long list.
        return orjson.dumps(_as_unicode(value), plain)


def _as_unicode(value: Any) -> Any:
    """With each byte of a file's name or an argument that is not UTF-8 written like `\\xe9`."""
    match plain(value) if attrs.has(type(value)) else value:
        case str(text):
            return _SURROGATE.sub(_escaped, text)
        case dict(fields):
            return {_as_unicode(name): _as_unicode(one) for name, one in fields.items()}
        case list(items) | tuple(items):
            return [_as_unicode(item) for item in items]
    return value


def _escaped(character: re.Match[str]) -> str:
    return ascii(character[0])[1:-1].replace("\\udc", "\\x")


def in_chunks[Item](items: Iterator[Item]) -> Iterator[list[Item]]:
    """So that a million results are never in memory at once."""
    return iter(lambda: list(islice(items, _PRINTED_AT_ONCE)), [])


def fail(name: str, message: str, as_json: bool) -> None:
    if as_json:
        print_json({"error": name, "message": message})
    else:
        click.echo(f"{click.style('Error:', 'red', bold=True)} {safe(message)}", err=True)


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(f"{click.style('Warning:', 'yellow')} {safe(record.getMessage())}", err=True)


@contextmanager
def progress(doing: str, noun: str) -> Iterator[Callable[[int], None]]:
    """Reports a count once the work has taken long enough to wonder."""
    started, redraws = time.monotonic(), sys.stderr.isatty()

    def report(count: int) -> None:
        seconds = time.monotonic() - started
        if seconds > _QUIET_SECONDS:
            line = f"{doing}: {counted(count, noun)}, {count / seconds:,.0f} a second"
            click.echo(f"\r{line}\x1b[K" if redraws else line, err=True, nl=not redraws)

    try:
        yield report
    finally:
        if redraws:
            click.echo("\r\x1b[K", err=True, nl=False)
