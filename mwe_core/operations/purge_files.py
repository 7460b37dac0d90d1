"""The part of a purge that clears files: the pages, and copies of them anywhere in the home."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress

from mwe_core.home import editing, files, markers
from mwe_core.home.contents import contents
from mwe_core.home.loose_text import LooseTexts
from mwe_core.home.paths import is_page_path
from mwe_core.model.errors import MweError
from mwe_core.model.limits import PAGE_BYTES
from mwe_core.operations.actor import NAMES
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine

_UNREADABLE = "{}, which cannot be read: see `mwe doctor`, mend it and purge again"
_UNWRITABLE = "{}, which cannot be rewritten: mend or delete it, and purge again"
_SAME_WORDS = "the prose of {}, where someone typed the same words"


def purge_files(engine: Engine, user: str, texts: Mapping[str, Collection[str]]) -> list[str]:
    """Wipe these facts' regions from every file of the home, and say what is left.

    `texts` holds every text that each fact has had, by id. A wiki's file is named only to a user
    with access, and only if it holds one of the texts, since any other name may be private.
    """
    with reading(engine, user) as actor:
        wikis, open_wikis = set(actor.transaction.records(NAMES)), set(actor.wiki_names())
    wiper, unreached = _Wiper(engine, texts), []
    with engine.tree.lock():
        for path in contents(engine.home):
            wiki, _, page = path.removeprefix("wikis/").partition("/")
            in_wiki = path.startswith("wikis/") and wiki in wikis
            is_closed = in_wiki and wiki not in open_wikis
            left = wiper.wipe(path, (wiki, page) if in_wiki and is_page_path(page) else None)
            # To report bare words in a closed wiki would let anyone test a guess at its prose.
            if left is None or (is_closed and left == _SAME_WORDS):
                continue
            if is_closed:
                name = "a page of a wiki that is closed to you"
            elif in_wiki:
                name = f"a file of {wiki}" if left == _UNREADABLE else f"{wiki}/{page}"
            else:
                name = f"{path} in the home"
            unreached.append(left.format(files.printable(name)))
    return list(dict.fromkeys(unreached))


class _Wiper:
    def __init__(self, engine: Engine, texts: Mapping[str, Collection[str]]) -> None:
        self._engine, self._texts = engine, texts
        self._wording = LooseTexts((text for own in texts.values() for text in own), False)

    def wipe(self, path: str, page: tuple[str, str] | None) -> str | None:
        """Returns the sentence for what the file still holds, if anything."""
        file = str(self._engine.home / path)
        if path.startswith("wikis/") and path.endswith(f"/{files.TEMPORARY}"):
            with suppress(OSError):  # What a killed writer left.
                os.unlink(file)
        try:
            data = files.read(file, PAGE_BYTES)
        except FileNotFoundError:
            return None
        except OSError, MweError:
            return _UNREADABLE
        is_markdown = ".md" in os.path.basename(path).lower()
        if b"\0" in data:  # UTF-16, an editor's swap file, or a copy of the database.
            data = data.replace(b"\0", b"")
            if not is_markdown:
                return _UNWRITABLE if self._quotes(data) else None
        elif is_markdown or self._has_region_lines(data):
            try:
                data = self._wiped(file, page, data)
            except OSError, MweError:
                return _UNWRITABLE
        if any(fact_id in self._texts for fact_id in markers.opened_ids(data)):
            return _UNWRITABLE
        return _SAME_WORDS if self._wording.blot_page(data) != data else None

    def _wiped(self, file: str, page: tuple[str, str] | None, data: bytes) -> bytes:
        if page:
            return self._engine.tree.wipe(*page, data, self._texts)
        left, _ = editing.wipe(data, self._texts, {})
        if left != data:
            files.replace(file, left)
        return left

    def _has_region_lines(self, data: bytes) -> bool:
        """Whether it is laid out like a page. A cut could damage any other kind of file."""
        own = [one for one in markers.regions(data) if one.fact_id in self._texts]
        return bool(own) and all(markers.line_span(data, one)[1] > one.end for one in own)

    def _quotes(self, data: bytes) -> bool:
        """Whether bytes hold both a fact's id and its text. A short text alone may be chance."""
        cited = (fact_id for fact_id in markers.cited_ids(data) if fact_id in self._texts)
        return any(text and text.encode() in data for id_ in cited for text in self._texts[id_])
