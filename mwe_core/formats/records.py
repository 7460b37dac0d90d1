"""Plain lines, JSON Lines and CSV, all as numbered records."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import orjson

from mwe_core.formats import tables
from mwe_core.formats.columns import NAMES
from mwe_core.formats.lines import Line, Source, check, numbered, opened
from mwe_core.formats.tables import Record, column_name
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput

FORMATS = ("lines", "jsonl", "csv")
TEXT_COLUMNS = NAMES["text"]

_BY_SUFFIX = {
    **dict.fromkeys((".txt", ".md"), "lines"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
}
_FIELDS = frozenset(
    {"id", "wiki", "page", "kind", "owner", "valid_from"}
    | {*NAMES["topics"], *NAMES["created"], *NAMES["whose"]}
)
_NOT_TEXT = ("PK\x03\x04", "%PDF-", "\x1f\udc8b", "\udcfd7zXZ", "SQLite format 3\0")

Numbered = Iterator[tuple[int, Record | InvalidInput]]


def read_records(
    source: Source, format: str | None, encoding: str | None, column: str | None
) -> Numbered:
    """Each record has its text under `text`. A row that cannot be read comes as its error."""
    with text_rows(source, format, encoding, column) as (_, found):
        yield from found


@contextmanager
def text_rows(
    source: Source, format: str | None, encoding: str | None, column: str | None
) -> Iterator[tuple[str, Numbered]]:
    """The file's layout, and what `read_records` gives."""
    columns = TEXT_COLUMNS if column is None else (column_name(column),)
    wanted = f"a text column ({', '.join(columns)}): name it with --column"
    with rows(source, format, encoding, columns, wanted, bool(column)) as (layout, found):
        yield layout, ((number, _with_text(row, columns, wanted)) for number, row in found)


@contextmanager
def rows(
    source: Source,
    format: str | None,
    encoding: str | None,
    columns: Collection[str],
    wanted: str,
    has_columns: bool,
) -> Iterator[tuple[str, Iterator[tuple[int, Any]]]]:
    """The layout, which is a format or `array`, and the rows as they stand in the file.

    A header is a row that names one of `columns`. `has_columns` rules out a guess of plain lines.
    """

    def is_header(names: list[str]) -> bool:
        return any(name in columns for name in names)

    if format is not None and format not in FORMATS:
        raise InvalidInput(f"{format!r} is not a format. Use one of {', '.join(FORMATS)}.")
    format = format or format_named_by(source)
    with opened(source, encoding) as stream:
        lines = numbered(stream, limits.JSON_ARRAY_CHARACTERS)
        first = next(((number, line) for number, line in lines if line.strip()), None)
        if first is None:
            yield "lines", iter(())
            return
        if first[1].startswith(_NOT_TEXT):
            raise InvalidInput(
                "The file is a workbook, an archive or the like. Save it as CSV or text."
            )
        format = format or _format_of(first[1], is_header, has_columns)
        lines = chain([first], ((number + first[0], line) for number, line in numbered(stream)))
        if format == "jsonl" and first[1].lstrip().startswith("["):
            yield "array", _json_array(first, stream)
        elif format == "csv":
            yield format, tables.records(lines, is_header, wanted)
        else:
            yield format, _one_a_line(lines, format == "jsonl")


def format_named_by(source: Source) -> str | None:
    if isinstance(source, str | os.PathLike):
        return _BY_SUFFIX.get(os.path.splitext(source)[1].lower())
    return None


def _format_of(line: str, is_header: tables.IsHeader, has_columns: bool) -> str:
    start = "".join(line[:200].split())
    if start.startswith(('{"', "[{")) or start == "[":
        return "jsonl"
    header = tables.header_in(line[: limits.TEXT_BYTES], is_header)
    # Not a line of prose that happens to start with "Text, call or ...".
    named = header and not _FIELDS.isdisjoint(header[1])
    return "csv" if named or has_columns else "lines"


def _one_a_line(lines: Iterator[Line], is_json: bool) -> Iterator[tuple[int, Any]]:
    read_any = False
    for number, line in lines:
        try:
            check(line)
            if text := line.strip():
                yield number, orjson.loads(text) if is_json else text
                read_any = True
        except InvalidInput as refusal:
            yield number, refusal
        except orjson.JSONDecodeError as error:
            if text.endswith(("{", "[")) and not read_any:  # Its strings would pass for rows.
                raise InvalidInput(
                    f"Line {number} opens a JSON value of several lines. Put one row on each "
                    "line, or make the file one array with nothing around it."
                ) from None
            problem = f"The line is not one JSON value: {error.msg} at column {error.colno}."
            yield number, InvalidInput(problem)


def _json_array(first: Line, stream: IO[str]) -> Iterator[tuple[int, Any]]:
    """Numbered by item, since an item may take any number of lines."""
    text = first[1] + stream.read(limits.JSON_ARRAY_CHARACTERS)
    limits.require_within(len(text), limits.JSON_ARRAY_CHARACTERS, "A JSON array", "characters")
    try:
        return enumerate(orjson.loads(text), 1)
    except orjson.JSONDecodeError as error:
        raise InvalidInput(
            f"The file starts a JSON array but is not one: {error.msg} on line "
            f"{error.lineno + first[0] - 1}."
        ) from None


def _with_text(value: Any, columns: Sequence[str], wanted: str) -> Record | InvalidInput:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, InvalidInput):
        return value
    if not isinstance(value, dict):
        return InvalidInput("The row is neither a JSON object nor a string.")
    record = {column_name(key): cell for key, cell in value.items()}
    column = next((name for name in columns if name in record), None)
    if column is None:
        return InvalidInput(f"The row lacks {wanted}.")
    text = record.pop(column)
    if column == "assistant":  # Then `user` is the other half of a chat, however short.
        record.pop("user", None)
    if not isinstance(text, str | None):
        return InvalidInput(f"The row's {column} is not text. Put it in quotes.")
    return record | {"text": text or ""}
