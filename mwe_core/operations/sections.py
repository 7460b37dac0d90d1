"""Searching smart wikis, whose pages are written by hand and read straight from their files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from mwe_core.home.files import printable
from mwe_core.home.loose_text import REDACTED
from mwe_core.home.redaction import redact
from mwe_core.model import limits
from mwe_core.model.facts import Fact
from mwe_core.model.names import Wiki
from mwe_core.model.results import Hit
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.operations.pages import unmarked_texts
from mwe_core.text import bm25, index_terms

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---(?:\n|\Z)", re.S)
_HEADING = re.compile(r"^(?=#{1,6} )", re.M)


def search(
    engine: Engine, actor: Actor, terms: Sequence[str], only: str | None, limit: int
) -> list[Hit]:
    names = [name for name in actor.wiki_names() if only in (None, name)]
    wikis = list(map(actor.wiki, filter(engine.tree.is_smart, names)))
    if not wikis:
        return []
    sections = [section for wiki in wikis for section in _sections(engine, actor, wiki)]
    postings = [
        [
            (at, counts.total())
            for at, (_, counts) in enumerate(sections)
            for _ in range(counts[term])
        ]
        for term in terms
    ]
    return [Hit(sections[at][0], score) for at, score in bm25(postings, limit)]


def _sections(engine: Engine, actor: Actor, wiki: Wiki) -> Iterator[tuple[Fact, Counter[str]]]:
    root = Path(engine.tree.folder(wiki.name))
    for file, (size, changed, *_) in engine.tree.files(wiki.name).items():
        if size > limits.NOTE_BYTES or b"\0" in (data := (root / file).read_bytes()):
            continue
        page = printable(file)
        # A region is never searched here, whoever may read it, nor a fact that lost its markers.
        text = redact(data, {}, *unmarked_texts(engine, actor, wiki.name, page, data, ()))
        at = datetime.fromtimestamp(changed / 1e9, UTC)
        for number, (section, counts) in enumerate(_parsed(text)):
            fact = Fact(
                id=str(uuid5(NAMESPACE_URL, f"{wiki.name}/{page}#{number}")),
                text=section,
                wiki=wiki.name,
                page=page,
                kind="section",
                owner=wiki.owner,
                sender=wiki.owner,
                allow=wiki.shared_with,
                created=at,
                valid_from=at,
            )
            yield fact, counts


@lru_cache(maxsize=4096)
def _parsed(text: str) -> list[tuple[str, Counter[str]]]:
    parts = (part.strip() for part in _HEADING.split(_FRONT_MATTER.sub("", text)))
    return [(part, Counter(index_terms(part.replace(REDACTED, "")))) for part in parts if part]
