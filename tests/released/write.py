"""Wrote `sqlite/` and `postgres/` beside it, with commit 4f97790 installed. Never run it on them
again: they stand for what users have. A later release that changes a format adds its own folders.

    PYTHONPATH=tests faketime 2025-03-01 python tests/released/write.py FOLDER

The clock is set back so that the facts have begun on any machine that runs the tests.

| File | Holds |
|---|---|
| `folders.tar.gz` | `home/` and `notes/`, packed since git would drop a notes folder's `.mwe/` |
| `archive.jsonl` | `mwe export --all` |
| `dump.sql` | `pg_dump` of the Postgres store |
| `read.json` | What the release read for each user, and the ids and secrets that the tests use |
"""

import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import postgres_server
from mwe_core import Memory

USERS = ("ana", "ben", "cleo", "dan")
QUERIES = ("kiln", "door code", "glaze", "ceramics", "盘点")
UNFINISHED = "Crate 1 holds cones\nCrate 2 holds stilts"


class Words:
    """An embedder that needs no model. It takes "ceramics" for "clay", which keywords cannot."""

    model = "words"

    def embed(self, batch):
        vectors = [[0.0] * 16 for _ in batch]
        for vector, text in zip(vectors, batch, strict=True):
            for word in re.findall(r"\w+", text.lower().replace("ceramics", "clay")):
                vector[crc32(word.encode()) % 16] += 1
        return vectors


def reading(memory):
    """What one user gets. Facts are named by id, since the archive has their fields."""
    return {
        "current": [fact.id for fact in memory.list()],
        "all": {fact.id: fact.text for fact in memory.list(all=True)},
        "as_of": [fact.id for fact in memory.list(as_of="2020-06-01")],
        "log": [f"{one.entry.action} {(one.entry.fact_id or '')[-8:]}" for one in memory.log()],
        "review": sorted([pair.a, pair.b] for pair in memory.review()),
        "runs": [run.id for run in memory.runs()],
        "wikis": {wiki.name: [wiki.owner, *wiki.shared_with] for wiki in memory.wikis()},
        "groups": {group.name: list(group.members) for group in memory.groups()},
        "tokens": [token.id for token in memory.tokens.list() if token.expires is None],
        "found": {query: [hit.fact.id for hit in memory.search(query, 2)] for query in QUERIES},
    }


def _people(ana, ben, cleo, dan):
    ana.add_to_group("team", ["ana", "ben", "dan"])
    ana.create_wiki("studio", ["user:ben", "user:cleo"])
    ids = {
        "kiln": ana.capture(
            "The kiln is serviced on Fridays", wiki="team", page="kiln.md", topics=["kiln"]
        ),
        "private": ben.capture("I see a lawyer on Monday", wiki="team", private=True),
        "for_ana": ben.capture("The spare key is under the mat", allow=["ana"]),
        "global": ana.capture("The shop opens at nine", allow=["global"]),
        "by_former_member": dan.capture("The door code is 1111", wiki="team"),
        "by_guest": cleo.capture("The wheel squeaks", wiki="studio"),
        "read_by_guest": ana.capture("The alarm code is 4321", wiki="studio"),
    }
    ana.remove_from_group("team", ["dan"])
    ana.share_wiki("studio", revoke=["cleo"])
    return ids


def _changes(ana, ben):
    ids = {
        "superseded": ana.capture("The rent is 900", valid_from="2020-01-01"),
        "forgotten": ana.capture("Call the plumber"),
        "purged": ana.capture("The safe holds the zebraquartz"),
        "ended": ana.capture("The sale is on", valid_from="2020-01-01", valid_to="2020-12-31"),
        "lasting": ana.capture("The lease runs on", valid_to="2999-01-01", kind="decision"),
        "edited": ana.capture("Order clay"),
        "moved": ana.capture("Mara paints", kind="person"),
        "restored": ana.capture("Sweep the floor", kind="work-state"),
        "rule": ana.capture("Never fire alone", page="rules.md"),
        "lines": ana.capture("Café 盘点库存:\n\n- cones\n- stilts", page="plans/stock.md"),
        "skipped": ben.capture("the kiln is serviced on Fridays.", wiki="team"),
    }
    ana.supersede(ids["superseded"].fact_id, "The rent is 950", reason="a new lease")
    ana.forget(ids["forgotten"].fact_id, ids["restored"].fact_id, reason="done")
    ana.restore(ids["restored"].fact_id)
    ana.edit(ids["edited"].fact_id, "Order more clay")
    ana.edit(ids["edited"].fact_id, "Order white clay")
    ana.move(ids["moved"].fact_id, "people.md")
    ana.share(ids["moved"].fact_id, ["ben"])
    ana.verify(ids["moved"].fact_id)
    ana.link("people.md", "plans/stock")
    # A purge moves the keys so far into blocks. Those of later facts stay among the recent ones.
    ana.forget(ids["purged"].fact_id, purge=True)
    ana.reindex()
    ana.forget(ana.capture("The second zebraquartz").fact_id, purge=True)
    return ids


def _tending(ana):
    ids = {
        "older": ana.capture("Keep 5 spare shelves"),
        "newer": ana.capture("Keep 6 spare shelves"),
        "merged": ana.capture("Buy more sponges"),
        "twin": ana.capture("Buy more sponges", dedup=False),
        "held": ana.capture("The van is blue", page="van.md"),
    }
    kept = [ana.capture(f"Class starts at {hour}").fact_id for hour in (4, 7)]
    ana.resolve(*kept, "keep-both")
    assert ana.consolidate().superseded
    page = ana.home / "wikis" / "ana" / "van.md"
    page.write_text("# Van\n\nAsk [[people]] first.\n\n" + page.read_text().replace("blue", "red"))
    ana.edit(ids["held"].fact_id, "The van is green")
    assert ana.upkeep().to_review == 1
    return ids


def _notes(ana, notes):
    for name, created, text in [
        ("glaze-a", "2024-01-05", "The glaze is mixed weekly"),
        ("glaze-b", "2024-03-01", "The glaze is mixed weekly"),
        ("cone-a", "2024-01-05", "Fire to cone 6"),
        ("cone-b", "2024-03-01", "Fire to cone 8"),
    ]:
        (notes / "memory").mkdir(parents=True, exist_ok=True)
        head = f"---\nid: {name}\nkind: memory\ncreated: {created}\n---\n"
        (notes / "memory" / f"{name}.md").write_text(f"{head}{text}\n")
    assert ana.consolidate(notes=notes).superseded
    ana.resolve("cone-a", "cone-b", "keep-both", notes=notes)
    synced = ana.sync(notes, wiki="team")
    assert synced.received and synced.sent and synced.withheld == 0


def _waiting(ana):
    """Work that is left for the next release to finish."""

    def interrupt(rows):
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        ana.import_file(io.StringIO(UNFINISHED), format="lines", dedup=False, progress=interrupt)
    hinted = ana.capture("The fair is in May")
    return {
        "hinted": hinted,
        "staged": ana.ingest("The boiler was replaced"),
        "staged_with_hint": ana.ingest("The fair is in June", supersedes=hinted.fact_id),
    }


def _without_owner(member):
    return member.replace(uname="", gname="", deep=False)


def _fill(folder, store, target):
    with Memory.open(folder / "home", user="ana", store=store, embedder=Words()) as ana:
        ana.configure("curator", "careful")
        users = [ana.as_user(name) for name in USERS]
        made = _people(*users) | _changes(*users[:2]) | _tending(ana)
        _notes(ana, folder / "notes")
        made |= _waiting(ana)
        token = users[1].tokens.create("laptop").secret
        ana.tokens.sign_in(token)
        ana.tokens.create_link()
        assert ana.doctor() == []
        ana.export(target / "archive.jsonl", all=True)
        read = {
            "ids": {name: result.fact_id for name, result in made.items()},
            "token": token,
            "users": {memory.user: reading(memory) for memory in users},
            "pages": {one.page: ana.read(one.page).text for one in ana.pages("ana")},
        }
    (target / "read.json").write_text(json.dumps(read, ensure_ascii=False, indent=1) + "\n")
    with tarfile.open(target / "folders.tar.gz", "w:gz", format=tarfile.GNU_FORMAT) as packed:
        for name in ("home", "notes"):
            packed.add(folder / name, name, filter=_without_owner)


def main(target):
    with tempfile.TemporaryDirectory() as scratch:
        _fill(Path(scratch, "sqlite"), "sqlite", target / "sqlite")
        programs = postgres_server.find_programs()
        with postgres_server.running(programs, durable=False) as server, server.database() as url:
            _fill(Path(scratch, "postgres"), url, target / "postgres")
            dump = ["--no-owner", "--inserts", "--file", target / "postgres" / "dump.sql", url]
            subprocess.run([programs / "pg_dump", *dump], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
