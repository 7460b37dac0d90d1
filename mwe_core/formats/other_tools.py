"""The files of other memory tools, as records: mem0's `get_all`, and the MCP memory server's."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from mwe_core.formats.lines import Source, numbered, opened
from mwe_core.formats.records import Numbered
from mwe_core.formats.tables import Record
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput

_SIGNS = {
    "archive": re.compile(r'\s*\{\s*"mwe_archive"'),
    "mem0": re.compile(
        r'\s*(\{\s*"(results|relations)"|\[\s*\{(?=.*"memory").*"(hash|user_id)")', re.S
    ),
    "mcp-memory": re.compile(r'\s*\{[^\n]*"(entityType|relationType)"\s*:'),
}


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
    users = {str(memory.get("user_id")) for memory in memories if isinstance(memory, dict)}
    for number, memory in enumerate(memories, 1):
        if not (isinstance(memory, dict) and isinstance(memory.get("memory"), str)):
            yield number, InvalidInput("The item has no text under `memory`.")
            continue
        # "Likes tea" of two users is two facts, and must say whose it is.
        user = memory.get("user_id") if len(users) > 1 else None
        yield number, {
            "text": f"{user}: {memory['memory']}" if user else memory["memory"],
            "created": memory.get("created_at"),
            "verified": memory.get("updated_at"),
            "valid_to": _last_instant(memory.get("expiration_date")),
            "topics": memory.get("categories"),
        }  # fmt: skip


def _last_instant(day: object) -> object:
    """mem0 keeps a memory through the day that it expires on."""
    return f"{day}T23:59:59.999999Z" if isinstance(day, str) and len(day) == 10 else day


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
