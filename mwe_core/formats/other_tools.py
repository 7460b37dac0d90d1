"""The files of other memory tools, as records: mem0's `get_all`, and the MCP memory server's."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from mwe_core.formats.columns import NAMES
from mwe_core.formats.lines import Source, numbered, opened
from mwe_core.formats.records import Numbered
from mwe_core.formats.tables import Record, column_name
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput

_SIGNS = {
    "archive": re.compile(r'\s*\{\s*"mwe_archive"'),
    "mem0": re.compile(
        r'\s*(\{\s*"(results|relations)"|\[\s*\{(?=.*"memory").*"(hash|user_id|userId)")', re.S
    ),
    "mcp-memory": re.compile(r'\s*\{[^\n]*"(entityType|relationType)"\s*:'),
}
# Its other keys, such as `owner`, do not mean what mwe's columns of those names do.
_MEM0_KEYS = {name for field, names in NAMES.items() if field != "text" for name in names}


def recognised(source: Source, encoding: str | None) -> str | None:
    """Which of these formats a file is in, if any. A stream cannot be read twice."""
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(source)):
        return None
    with opened(source, encoding) as stream:
        head = stream.read(8192)
    return next((name for name, sign in _SIGNS.items() if sign.match(head)), None)


def read_mem0(source: Source, encoding: str | None) -> Numbered:
    with opened(source, encoding) as stream:
        text = stream.read(limits.JSON_ARRAY_CHARACTERS + 1)
    limits.require_within(len(text), limits.JSON_ARRAY_CHARACTERS, "The file", "characters")
    try:
        document = json.loads(text)  # Unlike orjson, it reads the NaN that Python writes.
        memories = list(document["results"] if isinstance(document, dict) else document)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InvalidInput(f"The file is not the JSON of mem0's get_all: {error}.") from None
    for number, memory in enumerate(memories, 1):
        if not (isinstance(memory, dict) and isinstance(memory.get("memory"), str)):
            yield number, InvalidInput("The item has no text under `memory`.")
            continue
        record = {column_name(key): value for key, value in memory.items()}
        yield (
            number,
            {key: record[key] for key in _MEM0_KEYS & {*record}} | {"text": memory["memory"]},
        )


def read_mcp_memory(source: Source, encoding: str | None) -> Numbered:
    with opened(source, encoding) as stream:
        for number, line in numbered(stream, limits.JSON_ARRAY_CHARACTERS):
            try:
                found: list[Any] = list(_graph_records(json.loads(line))) if line.strip() else []
            except (ValueError, RecursionError) as error:
                found = [InvalidInput(f"The line is not one JSON value: {error}.")]
            except KeyError as error:
                found = [InvalidInput(f"The line lacks {error}, so it is no entity or relation.")]
            except TypeError, AttributeError:
                found = [InvalidInput("The line is no entity or relation: a value is not text.")]
            yield from ((number, record) for record in found)


def _graph_records(item: dict[str, Any]) -> Iterator[Record]:
    if item["type"] == "relation":
        relation = item["relationType"].replace("_", " ")
        yield {
            "text": " ".join((item["from"], relation, item["to"])),
            "topics": [item["from"], item["to"]],
        }
        return
    name, kind = item["name"].strip(), item["entityType"].strip()
    common = {"topics": [name, kind], "kind": "person" if kind.lower() == "person" else None}
    if not isinstance(item["observations"], list):
        raise TypeError
    for observation in item["observations"] or [kind]:
        yield common | {"text": observation.strip() and f"{name}: {observation}".removeprefix(": ")}
