"""`Memory`: every operation, as one user."""

import builtins
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Self

from mwe_core.formats.lines import Source
from mwe_core.home import settings
from mwe_core.model import results
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim, Fact, clean_label
from mwe_core.model.names import Group, Wiki, user_name
from mwe_core.model.times import When
from mwe_core.operations import amend, directory, forget, history, lookup, pages, sharing
from mwe_core.operations.engine import Engine
from mwe_core.operations.tokens import Tokens
from mwe_core.seams import Curator, Embedder, Metric, Reranker, Store

# Operations that write text are imported where they are called: they need NumPy, and a search
# should not wait for it.

Folder = str | os.PathLike[str]
Progress = Callable[[int], None]


class Memory:
    """A home, as one user sees it. Threads may share it. An id may be cut to a unique ending."""

    def __init__(self, engine: Engine, user: str) -> None:
        self._engine = engine
        self.user = user_name(user)

    @classmethod
    def open(
        cls,
        home: str | os.PathLike[str] | None = None,
        *,
        user: str | None = None,
        store: str | Store | None = None,
        metric: str | Metric | None = None,
        curator: str | Curator | None = None,
        embedder: str | Embedder | None = None,
        reranker: str | Reranker | None = None,
        plugins: Iterable[object] = (),
    ) -> Self:
        """Open a home, which the first write creates.

        Each seam takes a plugin's name or a ready object, and overrides the environment and
        `mwe.toml`. `plugins` are objects with hooks, used beside the installed ones.
        """
        chosen = {
            "store": store,
            "metric": metric,
            "curator": curator,
            "embedder": embedder,
            "reranker": reranker,
        }
        engine = Engine(settings.find_home(home), chosen, plugins)
        return cls(engine, settings.default_user() if user is None else user)

    def as_user(self, user: str) -> Self:
        """The same open home, as someone else."""
        return type(self)(self._engine, user)

    @property
    def home(self) -> Path:
        return self._engine.home

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def capture(
        self,
        text: str,
        *,
        wiki: str | None = None,
        page: str | None = None,
        kind: str | None = None,
        owner: str | None = None,
        allow: Sequence[str] | None = None,
        private: bool = False,
        topics: Sequence[str] | None = None,
        valid_from: When | None = None,
        valid_to: When | None = None,
        dedup: bool = True,
        threshold: float | None = None,
        curator: str | None = None,
        force: bool = False,
    ) -> results.Captured | results.Skipped:
        """Remember a text, unless it repeats a fact that is there. `force` overrides a veto."""
        from mwe_core.operations.capture import capture

        claim = Claim(
            text, wiki, page, kind, owner, allow, private, topics, valid_from, valid_to, force=force
        )
        matcher = self._engine.matcher(threshold, curator) if dedup else None
        return capture(self._engine, self.user, claim, matcher)

    def import_file(
        self,
        source: Source,
        *,
        format: str | None = None,
        encoding: str | None = None,
        column: str | None = None,
        text_only: bool = False,
        dedup: bool = True,
        threshold: float | None = None,
        curator: str | None = None,
        progress: Progress = lambda rows: None,
        **defaults: object,
    ) -> results.Imported:
        """Capture each row of a file or stream or each note of a folder, or take in an archive.

        `defaults` are the fields that `capture` takes, for rows that have none of their own.
        """
        from mwe_core.operations.moving.sources import Reading, import_source

        common = Claim("-", **defaults)  # type: ignore[arg-type]
        matcher = self._engine.matcher(threshold, curator) if dedup else None
        how = Reading(format, encoding, column, text_only)
        return import_source(self._engine, self.user, source, how, common, matcher, progress)

    def ingest(
        self, text: str, *, container: bool = False, supersedes: str | None = None, **fields: object
    ) -> results.Staged | results.Captured | results.Skipped | results.Superseded:
        """Stage a claim for upkeep, or capture it at once if it is for a requested `container`.

        `fields` are those that `capture` takes. `supersedes` names the fact that it corrects.
        """
        from mwe_core.operations.upkeep.buffer import ingest

        claim = Claim(text, **fields)  # type: ignore[arg-type]
        return ingest(self._engine, self.user, claim, container, supersedes)

    def supersede(
        self,
        fact_id: str,
        text: str | None = None,
        *,
        by: str | None = None,
        page: str | None = None,
        kind: str | None = None,
        allow: Sequence[str] | None = None,
        private: bool = False,
        topics: Sequence[str] | None = None,
        valid_from: When | None = None,
        valid_to: When | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> results.Superseded:
        """Replace a fact with a correction, which inherits its place, kind, topics and readers.

        `by` names a correction that is already captured, in place of a text.
        """
        from mwe_core.operations.revise import supersede

        fields = (None, page, kind, None, allow, private, topics, valid_from, valid_to)
        if by is not None:
            if text is not None or any(fields):
                raise InvalidInput("A fact that is already captured takes no text or other field.")
            return amend.supersede_by(self._engine, self.user, fact_id, by, _reason(reason))
        claim = Claim(text or "", *fields, force=force)
        return supersede(self._engine, self.user, fact_id, claim, _reason(reason))

    def edit(
        self, fact_id: str, text: str, *, reason: str | None = None, force: bool = False
    ) -> results.Changed:
        """Reword a fact under the same id. The earlier text stays in its history."""
        from mwe_core.operations.revise import edit

        return edit(self._engine, self.user, fact_id, text, _reason(reason), force)

    def restore(self, fact_id: str) -> results.Changed:
        """Undo a fact's last forgetting or superseding, or capture a skipped text after all."""
        from mwe_core.operations.revise import restore

        return restore(self._engine, self.user, fact_id)

    def move(self, fact_id: str, page: str) -> results.Changed:
        """Put a fact on another page of its wiki."""
        return amend.move(self._engine, self.user, fact_id, page)

    def share(
        self,
        fact_id: str,
        allow: Sequence[str] = (),
        *,
        revoke: Sequence[str] = (),
        private: bool = False,
    ) -> results.Changed:
        """Add to a fact's allow list and take from it. `private` first leaves it to its sender."""
        return sharing.share(self._engine, self.user, fact_id, allow, revoke, private)

    def verify(self, fact_id: str) -> results.Changed:
        """Record that a fact still holds."""
        return amend.verify(self._engine, self.user, fact_id)

    def forget(
        self, *fact_ids: str | Iterable[str], purge: bool = False, reason: str | None = None
    ) -> results.Forgotten:
        """Retire facts, all or none. `purge` also wipes their text, beyond restoring."""
        ids: builtins.list[Any] = []
        for given in fact_ids:
            ids += given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return forget.forget(self._engine, self.user, ids, purge, _reason(reason))

    def link(self, page: str, target: str, *, wiki: str | None = None) -> results.Linked:
        """Append `[[target]]` to a page that does not have it."""
        return pages.link(self._engine, self.user, wiki, page, target)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        wiki: str | None = None,
        kind: str | None = None,
        topic: str | None = None,
        as_of: When | None = None,
    ) -> builtins.list[results.Hit]:
        """The facts that best match the query's words and, if there is an embedder, its meaning."""
        where = lookup.Filter(wiki, kind, topic, as_of)
        return lookup.search(self._engine, self.user, query, limit, where)

    def list(
        self,
        *,
        wiki: str | None = None,
        kind: str | None = None,
        topic: str | None = None,
        as_of: When | None = None,
        all: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[Fact]:
        """Every current fact, oldest first. `all` adds those that are retired or have ended.

        To take them a `limit` at a time, give the last one's id as `after`.
        """
        where = lookup.Filter(wiki, kind, topic, as_of)
        return lookup.list_facts(self._engine, self.user, where, all, after, limit)

    def rules(self) -> builtins.list[Fact]:
        """The facts on a `rules.md` that this user or their groups own, not those merely shared."""
        return lookup.rules(self._engine, self.user)

    def show(self, fact_id: str) -> results.Details:
        """A fact of any status, with its history."""
        return history.show(self._engine, self.user, fact_id)

    def log(
        self, fact_id: str | None = None, *, limit: int | None = None
    ) -> builtins.list[results.Logged]:
        """The journal, or its last `limit` entries, oldest first."""
        return history.log(self._engine, self.user, fact_id, limit)

    def read(self, page: str, *, wiki: str | None = None) -> results.Page:
        """A page, with `[redacted]` for what this user may not see."""
        return pages.read(self._engine, self.user, wiki, page)

    def pages(self, wiki: str | None = None) -> builtins.list[results.PageName]:
        """The pages of one wiki, or of all that this user has access to."""
        return pages.list_pages(self._engine, self.user, wiki)

    def backlinks(self, target: str, *, wiki: str | None = None) -> builtins.list[results.PageName]:
        """The pages on which this user can see a link to the target."""
        return pages.backlinks(self._engine, self.user, target, wiki)

    def consolidate(
        self,
        *,
        notes: Folder | None = None,
        wiki: str | None = None,
        kind: str | None = None,
        dry_run: bool = False,
        threshold: float | None = None,
        metric: str | None = None,
        curator: str | None = None,
    ) -> results.Consolidated:
        """Merge duplicates in the store, or in a folder of `notes`, by superseding."""
        from mwe_core.operations.tending import tasks

        options = {"kind": kind, "threshold": threshold, "metric": metric, "curator": curator}
        return tasks.consolidate(self._engine, self.user, notes, wiki, dry_run, **options)

    def runs(self, *, notes: Folder | None = None) -> builtins.list[results.Run]:
        """This user's consolidations that merged anything, oldest first."""
        from mwe_core.operations.tending import tasks

        return tasks.collection(self._engine, self.user, notes).runs()

    def undo(self, run: str, *, notes: Folder | None = None) -> results.Undone:
        """Put back what a run, or the `last` one, merged, unless it has changed since."""
        from mwe_core.operations.tending import consolidation, tasks

        return consolidation.undo(tasks.collection(self._engine, self.user, notes), run)

    def review(
        self,
        *,
        notes: Folder | None = None,
        wiki: str | None = None,
        about: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[results.ReviewPair]:
        """The near matches that wait for a decision: all, the newest, or those `about` a fact."""
        from mwe_core.operations.tending import tasks

        return tasks.review(self._engine, self.user, notes, wiki, about, limit)

    def resolve(
        self, a: str, b: str, decision: str, *, notes: Folder | None = None
    ) -> results.Resolved:
        """Settle a pair: `keep-both`, `merge`, or `supersede`, in which `b` replaces `a`."""
        from mwe_core.operations.tending import tasks

        return tasks.resolve(self._engine, self.user, notes, a, b, decision)

    def sync(
        self,
        folder: Folder,
        *,
        wiki: str | None = None,
        private: bool = False,
        kind: str | None = None,
    ) -> results.Synced:
        """Exchange a wiki's facts with a folder of notes, both ways."""
        from mwe_core.operations.tending.sync import sync

        return sync(self._engine, self.user, folder, wiki, private, kind)

    def upkeep(self, *, consolidate: bool = False) -> results.Tended:
        """Promote the buffer, take in hand edits, and bring the pages up to date."""
        from mwe_core.operations.upkeep.routine import upkeep

        return upkeep(self._engine, self.user, consolidate)

    def doctor(self, *, fix: bool = False) -> builtins.list[results.Finding]:
        """Compare rows, indexes and pages. An empty list means that they agree."""
        from mwe_core.operations.upkeep.doctor import doctor

        return doctor(self._engine, self.user, fix)

    def export(
        self, target: Folder | IO[bytes], *, format: str = "archive", all: bool = False
    ) -> results.Exported:
        """Write an `archive` or `markdown` pages of what this user may read, or of `all`."""
        from mwe_core.operations.moving.tasks import export

        return export(self._engine, self.user, target, format, all)

    def backup(self, folder: Folder) -> results.Exported:
        """Copy the whole home to a new folder, while it is in use."""
        from mwe_core.operations.moving.tasks import backup

        return backup(self._engine, self.user, folder)

    def status(self) -> results.Overview:
        from mwe_core.operations.overview import status

        return status(self._engine, self.user)

    def wikis(self) -> builtins.list[Wiki]:
        """The wikis that this user has access to."""
        return directory.wikis(self._engine, self.user)

    def create_wiki(self, name: str, shared_with: Sequence[str] = ()) -> Wiki:
        return directory.create_wiki(self._engine, self.user, name, shared_with)

    def share_wiki(
        self,
        name: str,
        allow: Sequence[str] = (),
        *,
        revoke: Sequence[str] = (),
        existing: bool = False,
    ) -> Wiki:
        """Change who has access. Newcomers read new facts, and with `existing` the older ones too.

        Whoever is revoked is taken off the wiki's facts.
        """
        return directory.share_wiki(self._engine, self.user, name, allow, revoke, existing)

    def groups(self) -> builtins.list[Group]:
        """The groups that this user is in."""
        return directory.groups(self._engine, self.user)

    def add_to_group(self, name: str, members: Sequence[str]) -> Group:
        """Add members, making the group and its wiki if need be."""
        return directory.change_group(self._engine, self.user, name, members, ())

    def remove_from_group(self, name: str, members: Sequence[str]) -> Group:
        return directory.change_group(self._engine, self.user, name, (), members)

    @property
    def tokens(self) -> Tokens:
        """The tokens that say who acts through `mwe serve`."""
        return Tokens(self._engine, self.user)

    def settings(self, key: str | None = None) -> Mapping[str, object]:
        """The settings in force, or one of them, without secrets."""
        shown = self._engine.settings.shown()
        if key is None:
            return shown
        settings.check_key(key.lower())
        return {key.lower(): shown.get(key.lower())}

    def configure(self, key: str, value: str | None) -> None:
        """Save a setting in `mwe.toml`, or remove it for None."""
        self._engine.configure(key, value)

    def reindex(self, progress: Progress = lambda facts: None) -> int:
        """Rebuild keys and vectors for the settings in force. Returns the number of facts."""
        from mwe_core.operations.indexing import reindex

        return reindex(self._engine, self.user, progress)

    def plugins(self) -> builtins.list[results.PluginInfo]:
        return self._engine.registry.plugins()


def _reason(reason: str | None) -> str | None:
    return None if reason is None else clean_label(reason, "The reason")
