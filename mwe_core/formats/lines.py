"""A file or stream as numbered lines of bounded length."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput, LimitExceeded

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Line = tuple[int, str]

_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def opened(source: Source, encoding: str | None) -> Iterator[IO[str]]:
    """The text, in the named encoding or else in whichever of UTF-8, -16 and -32 it starts in."""
    name = source if isinstance(source, str | os.PathLike) else "the input"
    try:
        with ExitStack() as stack:
            stream: Any = source
            if isinstance(source, str | os.PathLike):
                stream = stack.enter_context(open(source, "rb"))
            if not isinstance(stream, io.TextIOBase):
                buffered = io.BufferedReader(stream)
                stack.callback(buffered.detach)  # Or it would close the caller's stream.
                encoding = encoding or json.detect_encoding(buffered.peek(4))
                try:
                    stream = io.TextIOWrapper(buffered, encoding, "surrogateescape")
                except LookupError:
                    raise InvalidInput(f"{encoding!r} is not an encoding. Try cp1252.") from None
                stack.callback(stream.detach)
            yield stream
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise InvalidInput(f"Cannot read {name}: {error}. Name its --encoding.") from error


def numbered(stream: IO[str], longest: int = limits.ROW_CHARACTERS) -> Iterator[Line]:
    """An overlong line is cut just past the limit, so that `check` refuses it."""
    for number, line in enumerate(iter(lambda: stream.readline(longest + 1), ""), 1):
        rest = line
        while len(rest) > longest and not rest.endswith("\n"):
            rest = stream.readline(longest + 1)
        yield number, line.removeprefix("\ufeff")


def check(text: str) -> None:
    if len(text) > limits.ROW_CHARACTERS:
        raise LimitExceeded(f"The row is over the limit of {limits.ROW_CHARACTERS:,} characters.")
    if not text.isascii() and _UNDECODED.search(text):
        raise InvalidInput(
            "The row is not UTF-8. Save the file as UTF-8, or name its encoding, as in "
            "--encoding cp1252."
        )
