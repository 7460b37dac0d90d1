"""Reading an archive. It is checked whole, so that a damaged one changes nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

import orjson
from attrs import define, field, fields_dict

from mwe_core.formats.lines import Source, numbered, opened
from mwe_core.model import limits, times
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Action, Entry, Fact, Status, clean_kind, clean_text, clean_topics
from mwe_core.model.names import GLOBAL, clean_name

VERSION = 1

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_FILE = re.compile(r"(?:[^./\\:\0][^/\\:\0]*/)*[^./\\:\0][^/\\:\0]*\.md")
_PLAIN_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("page", "superseded_by", "decay_reason", "external_id", "reason"), str),
    "similarity": int | float,
    "before": dict,
}


@define
class Archive:
    names: dict[str, dict[str, Any]] = field(factory=dict)
    facts: dict[str, Fact] = field(factory=dict)
    entries: list[Entry] = field(factory=list)
    runs: list[tuple[str, str, dict[str, Any]]] = field(factory=list)
    pages: list[tuple[str, str, bytes]] = field(factory=list)


def read_archive(source: Source) -> Archive:
    archive = Archive()
    with opened(source, None) as stream:
        lines = (one for one in numbered(stream, 8 * limits.PAGE_BYTES) if one[1].strip())
        for at, (number, line) in enumerate(lines):
            try:
                ((kind, value),) = orjson.loads(line).items()
                if (at == 0) != (kind == "mwe_archive"):
                    raise ValueError("an archive starts with its version, once")
                if kind == "end":
                    _require_nothing_more(lines)
                    return archive
                _add(archive, kind, value)
            except (AttributeError, KeyError, TypeError, ValueError, InvalidInput) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else error
                raise InvalidInput(
                    f"Line {number} of the archive cannot be read, so nothing was imported: {cause}"
                ) from None
    raise InvalidInput("The archive is cut short, so nothing was imported. Export it again.")


def _require_nothing_more(lines: Iterator[object]) -> None:
    if next(lines, None):
        raise ValueError("more follows its end")


def _add(archive: Archive, kind: str, value: Any) -> None:
    if kind == "mwe_archive":
        if not isinstance(value, int):
            raise ValueError("its version is not a number")
        if value != VERSION:
            raise ValueError(f"it has format {value}, from a newer release. Upgrade mwe")
    elif kind == "name":
        archive.names[clean_name(value["name"])] = _account(value)
    elif kind == "fact":
        archive.facts[value["id"]] = _fact(value)
    elif kind == "entry":
        entry = _made(Entry, value | {"at": times.moment(value["at"])})
        named = {entry.fact_id, entry.other_id} - {None}
        if entry.action not in get_args(Action) or not named <= archive.facts.keys():
            raise ValueError("it has an unknown action or fact")
        archive.entries.append(entry)
    elif kind == "run":
        run = {"at": times.moment(value["at"]).isoformat(), "merges": dict(value["merges"])}
        archive.runs.append((clean_name(value["user"]), str(value["id"]), run))
    elif kind == "page" and _FILE.fullmatch(value["page"]):
        data = value["text"].encode() if "text" in value else bytes.fromhex(value["hex"])
        archive.pages.append((clean_name(value["wiki"]), value["page"], data))
    else:
        raise ValueError(f"it holds an unknown or unsafe {kind[:40]}")


def _account(value: Mapping[str, Any]) -> dict[str, Any]:
    account = {
        "kind": ("user", "group", "wiki")[("user", "group", "wiki").index(value["kind"])],
        "owner": _principal(value["owner"]),
        "shared_with": list(map(_principal, value["shared_with"])),
    }
    for key in value.keys() & {"spelling", "named_as"}:
        if clean_name(value[key]) != clean_name(value["name"]):
            raise ValueError(f"its {key} is of another name")
        account[key] = value[key]
    if account["kind"] == "group":
        account["members"] = list(map(clean_name, value.get("members", ())))
    return account


def _fact(value: Mapping[str, Any]) -> Fact:
    if not _ID.fullmatch(value["id"]) or value["status"] not in get_args(Status):
        raise ValueError("it has a bad id or status")
    is_purged = value["text"] == "" and value["status"] in ("forgotten", "skipped")
    cleaned = {
        "text": "" if is_purged else clean_text(value["text"]),
        "wiki": clean_name(value["wiki"]),
        "kind": clean_kind(value["kind"]),
        "allow": tuple(map(_principal, value["allow"])),
        "topics": clean_topics(value["topics"]),
        **{name: _principal(value[name]) for name in ("owner", "sender")},
        **{name: times.moment(value[name]) for name in ("created", "valid_from")},
        **{name: times.optional_moment(value[name]) for name in ("verified", "valid_to")},
    }
    return _made(Fact, {**value, **cleaned})


def _made[Value: (Fact, Entry)](kind: type[Value], fields: Mapping[str, Any]) -> Value:
    if unknown := fields.keys() - fields_dict(kind).keys():
        raise ValueError(f"it has the unknown key {min(unknown)[:40]!r}")
    for name, types in _PLAIN_FIELDS.items():
        if not isinstance(fields.get(name), types | None):
            raise ValueError(f"its {name} is of the wrong type")
    return kind(**fields)


def _principal(text: str) -> str:
    kind, _, name = text.partition(":")
    if text != GLOBAL and (kind not in ("user", "group") or clean_name(name) != name):
        raise ValueError(f"{text[:80]!r} is not a principal")
    return text
