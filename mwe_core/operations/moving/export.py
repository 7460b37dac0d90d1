"""Everything that a user may read, or all of it, as an archive or as Markdown pages."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import orjson
from attrs import asdict

from mwe_core.formats.archive import VERSION
from mwe_core.home import files, markers
from mwe_core.home.loose_text import REDACTED
from mwe_core.home.redaction import redact
from mwe_core.model.facts import Fact
from mwe_core.operations.actor import NAMES, Actor
from mwe_core.operations.engine import Engine
from mwe_core.operations.history import entry_as_shown
from mwe_core.operations.pages import unmarked_texts
from mwe_core.operations.upkeep.batches import all_entries, fact_batches
from mwe_core.seams import FactQuery, JournalQuery

_WITHOUT_A_PAGE = "shared-with-you.md"


class Export:
    """One snapshot. `everything` is for the operator, and ignores readers."""

    def __init__(self, engine: Engine, actor: Actor, everything: bool) -> None:
        self._engine, self._actor, self._everything = engine, actor, everything
        self._transaction = actor.transaction
        self._readers = None if everything else actor.principals
        self._accounts = {
            name: account
            for name, account in sorted(self._transaction.records(NAMES).items())
            if everything or actor.has_access(name)
        }
        self._places: set[tuple[str, str | None]] = set()
        self.count = 0

    def write_archive(self, stream: IO[bytes]) -> None:
        for line in self._lines():
            stream.write(
                orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SORT_KEYS)
            )

    def write_pages(self, folder: Path) -> None:
        self.count = sum(fact.status == "active" for fact in self._facts())
        for wiki, page, data in self._pages(_with_attributes):
            files.replace(str(folder / wiki / page), data)

    def _lines(self) -> Iterator[dict[str, Any]]:
        yield {"mwe_archive": VERSION}
        for name, account in self._accounts.items():
            shown = {key: value for key, value in account.items() if key != "groups"}
            if not self._everything and account["owner"] not in self._actor.principals:
                shown.pop("members", None)
            yield {"name": shown | {"name": name}}
        for fact in self._facts():
            self.count += 1
            yield {"fact": asdict(fact, recurse=False)}
        query = JournalQuery(
            readers=self._readers, wikis=None if self._everything else self._accounts
        )
        for entry in all_entries(self._transaction, query):
            if self._everything:
                yield {"entry": asdict(entry, recurse=False)}
            elif entry.action != "similar":
                yield {"entry": asdict(entry_as_shown(self._actor, entry), recurse=False)}
        for name in self._accounts:
            if self._everything or name == self._actor.name:
                for key, run in sorted(self._transaction.records(f"runs of {name}").items()):
                    yield {"run": run | {"user": name, "id": key}}
        for wiki, page, data in self._pages(_as_region):
            try:
                content = {"text": data.decode()}
            except UnicodeDecodeError:
                content = {"hex": data.hex()}
            if wiki in self._accounts:
                name = files.printable(page).replace("\\x", "%")  # An import takes no backslash.
                yield {"page": {"wiki": wiki, "page": name} | content}
        yield {"end": True}

    def _facts(self) -> Iterator[Fact]:
        for facts in fact_batches(self._transaction, FactQuery(readers=self._readers)):
            for fact in facts if self._everything else self._actor.shown(facts):
                if fact.status == "active":
                    self._places.add((fact.wiki, fact.page))
                yield fact

    def _pages(self, region: Callable[[Fact], str]) -> Iterator[tuple[str, str, bytes]]:
        """Each page with the facts that belong on it, whether or not this home rendered them."""
        tree = self._engine.tree
        on_disk = {(wiki, page) for wiki in self._accounts for page in tree.files(wiki, meta=True)}
        for wiki, name in sorted(on_disk | self._places, key=lambda one: (one[0], one[1] or "")):
            stored = name and files.printable(name)
            here = FactQuery(readers=self._readers, wiki=wiki, page=stored, statuses=["active"])
            facts = {fact.id: fact for fact in self._transaction.facts(here)}
            page = name or _WITHOUT_A_PAGE
            data = Path(tree.folder(wiki), page).read_bytes() if (wiki, page) in on_disk else b""
            marked = {one.fact_id for one in markers.regions(data)}
            if not (self._everything and region is _as_region):  # That one keeps every byte.
                hidden = unmarked_texts(self._engine, self._actor, wiki, page, data, facts)
                data = b"" if b"\0" in data else redact(data, facts, *hidden, region).encode()
                is_hidden = not (facts or data.replace(REDACTED.encode(), b"").strip())
                if is_hidden and not self._everything:  # Its name alone could tell a secret.
                    continue
            line_end = markers.line_end_of(data)
            owed = (region(fact) + "\n" for fact in facts.values() if fact.id not in marked)
            if lines := "".join(owed).encode():
                data = markers.ended(data) + lines.replace(b"\n", line_end)
            yield wiki, page, data


def _as_region(fact: Fact) -> str:
    return markers.region_bytes(fact.id, fact.text, b"\n").decode()


def _with_attributes(fact: Fact) -> str:
    attributes = f"owner={fact.owner} allow={','.join(fact.allow)} sender={fact.sender}"
    return f"{{{{{attributes} f={fact.id}}}}}{fact.text}{{{{/}}}}"
