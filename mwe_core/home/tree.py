"""A home's page tree. Whoever changes it holds `lock`, and takes that before the store's."""

import json
import logging
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from mwe_core.home import editing, files, markers, paths
from mwe_core.home.files import Stamp
from mwe_core.home.inbox import Inbox
from mwe_core.home.loose_text import LooseTexts
from mwe_core.home.rendered import Placement, RenderRecord, link
from mwe_core.home.residents import Residents
from mwe_core.model import limits
from mwe_core.model.errors import LimitExceeded, WikiError
from mwe_core.model.facts import Fact

_FEW_FACTS = 500
_SMART = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*---(?:(?![\r\n]---).)*?"
    rb"[\r\n](?:smart|companion) *: *[\"']?(?:true|yes)\b",
    re.DOTALL | re.IGNORECASE,
)

log = logging.getLogger("mwe")


class PageTree:
    def __init__(self, home: Path) -> None:
        self._wikis = str(home / "wikis")
        self._lock = str(home / ".mwe" / "pages.lock")
        self._inboxes: dict[str, Inbox] = {}
        self._created: set[str] = set()
        self._compiled = home / ".mwe" / "compiled.json"
        self.residents = Residents(str(home / ".mwe" / "users"))
        self.record = RenderRecord(str(home / ".mwe" / "rendered"))

    def lock(self) -> AbstractContextManager[None]:
        return files.locked(self._lock)

    def folder(self, wiki: str) -> str:
        return f"{self._wikis}{os.sep}{wiki}"

    def locator(self, wiki: str) -> paths.Locator:
        return paths.Locator(self.folder(wiki))

    def inbox(self, wiki: str) -> Inbox:
        if wiki not in self._inboxes:
            self._inboxes[wiki] = Inbox(self.folder(wiki))
        return self._inboxes[wiki]

    def is_smart(self, wiki: str) -> bool:
        """Whether `_meta.md` says that the wiki is written by hand."""
        try:
            return bool(_SMART.match(files.read(self._meta(wiki), limits.NOTE_BYTES)))
        except (OSError, LimitExceeded):
            return False

    def smart_wikis(self) -> list[str]:
        return list(filter(self.is_smart, self._wiki_names()))

    def require_writable(self, wiki: str) -> None:
        if self.is_smart(wiki):
            raise WikiError(
                f"The wiki {wiki!r} is marked smart in its _meta.md, so it is written by hand. "
                "Edit its pages, or write to another wiki."
            )

    def files(self, wiki: str, meta: bool = False) -> dict[str, Stamp]:
        """Every Markdown file of a wiki, whatever its name, less links and hidden ones."""
        found = dict(files.walk(self.folder(wiki)))
        names = (name for name in sorted(found) if meta or name != "_meta.md")
        return {name: found[name] for name in names if name.endswith(".md")}

    def pages(self, wiki: str) -> list[str]:
        return list(filter(paths.is_page_path, self.files(wiki)))

    def stamps(self, tidy: bool = True) -> dict[str, dict[str, Stamp]]:
        """Of every page. `tidy` also removes what a killed writer left half written."""
        stamps: dict[str, dict[str, Stamp]] = {}
        for wiki in self._wiki_names():
            found = dict(files.walk(self.folder(wiki)))
            stamps[wiki] = {
                name: stamp for name, stamp in found.items() if paths.is_page_path(name)
            }
            for name in found if tidy else ():
                if name.endswith(files.TEMPORARY):
                    with self.lock(), suppress(OSError):
                        os.unlink(f"{self.folder(wiki)}{os.sep}{name}")
        return stamps

    def last_compiled(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._compiled.read_bytes()))
        except (OSError, ValueError):
            return {}

    def save_compiled(self, state: Mapping[str, Any]) -> None:
        with _best_effort("the home", "upkeep"):
            files.replace(str(self._compiled), json.dumps(state).encode())

    def read(self, wiki: str, page: str) -> bytes | None:
        try:
            data = files.read(self._path(wiki, page), limits.PAGE_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise _failure("read", wiki, page, error) from error
        if b"\0" in data:  # UTF-16, in which no marker would be seen and no fact hidden.
            raise WikiError(f"The page {wiki}/{page} is not UTF-8 text. Save it as UTF-8.")
        return data

    def write(self, wiki: str, page: str, data: bytes) -> None:
        limits.require_within(len(data), limits.PAGE_BYTES, f"The page {page}", "bytes")
        try:
            files.replace(self._path(wiki, page), data)
        except OSError as error:
            raise _failure("write", wiki, page, error) from error
        if wiki not in self._created:
            self.create(wiki)

    def create(self, wiki: str) -> None:
        meta = self._meta(wiki)
        with _best_effort(wiki, "_meta.md"):
            if not os.path.exists(meta):
                files.replace(meta, f'---\nname: "{wiki}"\n---\n'.encode())
            self._created.add(wiki)

    def render(
        self, wiki: str, page: str, facts: Sequence[Fact], earlier: Sequence[Fact] = ()
    ) -> None:
        """Make a page agree with these facts: show those that belong on it and cut the rest.

        `earlier` holds what they were before an edit, so that it is not taken for a hand edit.
        """
        wanted = {
            fact.id: fact.text if fact.status == "active" and fact.page == page else None
            for fact in facts
        }
        old = self.read(wiki, page) or b""
        texts = {fact_id: text for fact_id, text in wanted.items() if text is not None}
        if len(texts) == len(wanted) and not _may_hold(old, texts):
            # The usual capture, which need not parse the page or read its record.
            new, placements = editing.append(old, texts)
            self.write(wiki, page, new)
            with _best_effort(wiki, page):
                self.record.add(wiki, page, placements)
            return
        expendable: dict[str, list[str]] = {}
        for fact in (*facts, *earlier):
            expendable.setdefault(fact.id, []).append(fact.text)
        recorded = self.record.read(wiki, page)
        unmarked = _without_unmarked(old, recorded, expendable)
        self._commit(wiki, page, old, *editing.rewrite(unmarked, wanted, recorded, expendable))

    def respell(self, wiki: str, old: str, new: str) -> None:
        source, target = self._path(wiki, old), self._path(wiki, new)
        with _best_effort(wiki, new):
            if not os.path.exists(target) or os.path.samefile(source, target):
                recorded = self.record.read(wiki, old)
                os.renames(source, target)
                self.record.replace(wiki, old, {})
                self.record.replace(wiki, new, recorded)

    def reconcile(
        self,
        wiki: str,
        page: str,
        old: bytes | None,
        wanted: Mapping[str, str | None],
        versions: Mapping[str, Collection[str]],
    ) -> tuple[Stamp | None, int, int]:
        """Make a page hold exactly the `wanted` texts, once its hand edits have been taken in.

        Returns its stamp if it is known to be in order, and the regions written and cut.
        """
        recorded = self.record.read(wiki, page)
        shown = {
            one.fact_id: markers.with_line_feeds(one.body) for one in markers.regions(old or b"")
        }
        texts = {fact_id: text for fact_id, text in wanted.items() if text is not None}
        new, placements = editing.rewrite(
            _without_unmarked(old or b"", recorded, versions), wanted, recorded, None
        )
        # All that are left stand on the page together, so each vouches for those before it.
        kept = [id_ for id_ in placements if id_ in texts or (id_ in shown and id_ not in wanted)]
        links = zip(kept, ["", *map(link, kept)], strict=False)
        placements = {id_: placements[id_]._replace(after=after) for id_, after in links}
        stamp = files.stamp(self._path(wiki, page)) if old is not None else None
        if old is not None and self.read(wiki, page) != old:
            return None, 0, 0  # Saved again in this very moment: the next run has it.
        self._commit(wiki, page, old or b"", new, placements)
        if new != (old or b""):
            stamp = files.stamp(self._path(wiki, page))
        written = sum(shown.get(fact_id) != text.encode() for fact_id, text in texts.items())
        return stamp, written, len(shown.keys() & (wanted.keys() - texts.keys()))

    def wipe(self, wiki: str, page: str, texts: Mapping[str, Collection[str]]) -> bytes:
        """Take these facts off a page, edited or not. Returns what is left of it."""
        with suppress(OSError):
            os.unlink(os.path.join(os.path.dirname(self._path(wiki, page)), files.TEMPORARY))
        old = self.read(wiki, page) or b""
        recorded = self.record.read(wiki, page)
        new, placements = editing.rewrite(old, dict.fromkeys(texts), recorded, None)
        # Still on record with no region to cut: its markers are broken or gone.
        if lost := [fact_id for fact_id in texts if placements.pop(fact_id, None)]:
            new = re.sub(rb"\{\{f=(?:%b)\}\}" % "|".join(lost).encode(), b"", new)
            new, placements = editing.rewrite(
                _without_unmarked(new, lost, texts), {}, placements, None
            )
        if placements != recorded or new != old:
            self._commit(wiki, page, old, new, placements)
        return new

    def _commit(
        self, wiki: str, page: str, old: bytes, new: bytes, placements: Mapping[str, Placement]
    ) -> None:
        if new != old:
            self.write(wiki, page, new)
        with _best_effort(wiki, page):
            self.record.replace(wiki, page, placements)

    def _meta(self, wiki: str) -> str:
        return f"{self.folder(wiki)}{os.sep}_meta.md"

    def _wiki_names(self) -> list[str]:
        return os.listdir(self._wikis) if os.path.isdir(self._wikis) else []

    def _path(self, wiki: str, page: str) -> str:
        folder = self.folder(wiki)
        return f"{folder}{os.sep}{paths.resolve(folder, page)}"


def _without_unmarked(
    page: bytes, recorded: Collection[str], texts: Mapping[str, Collection[str]]
) -> bytes:
    """Blot the lines of those of these facts that were rendered here and lost their markers."""
    lost = [id_ for id_ in texts if id_ in recorded and b"{{f=%b}}" % id_.encode() not in page]
    loose = [text for fact_id in lost for text in texts[fact_id]]
    return LooseTexts(loose, whole_lines=True).blot_page(page) if loose else page


def _may_hold(page: bytes, fact_ids: Collection[str]) -> bool:
    if len(fact_ids) > _FEW_FACTS:  # One parse is then quicker than a search for each.
        return bool(page)
    return any(fact_id.encode() in page for fact_id in fact_ids)


def _failure(verb: str, wiki: str, page: str, error: OSError) -> WikiError:
    return WikiError(
        f"Cannot {verb} the page {wiki}/{page}: {error.strerror or error}. Check the file and "
        "the free disk space, then try again."
    )


@contextmanager
def _best_effort(wiki: str, page: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        log.warning("The bookkeeping for %s/%s was not written: %s", wiki, page, error)
