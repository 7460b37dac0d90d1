"""Export, archives, backups, and the files of other tools."""

import io
import json

import pytest

from mwe_core import AccessDenied, InvalidInput, Memory, WikiError
from mwe_core.seams import hookimpl
from support import KILN, page_of, snapshot, start, texts


@pytest.fixture
def lived_in(ana, ben, team):
    first = ana.capture(KILN, wiki=team, page="kiln.md", topics=["kiln"], valid_to="2999-01-01")
    page = page_of(ana, "kiln.md", team)
    page.write_bytes(b"\xef\xbb\xbf# Caf\xe9\r\n" + page.read_bytes())
    ben.capture(KILN, wiki=team, topics=["again"], valid_to="2999-01-01")
    ben.supersede(first.fact_id, "The kiln is serviced on Mondays", reason="changed")
    secret = ben.capture("The code is zebra", wiki=team, page="kiln.md", private=True)
    ben.edit(secret.fact_id, "The code is quartz")
    ben.capture("For Ana", page="zebra-plan.md", allow=["ana"])
    ana.forget(ana.capture("Gone").fact_id, purge=True)
    for text in ("Keep 5 keys", "Keep 6 keys", "Keep 6 keys"):
        ana.capture(text, dedup=text.endswith("5 keys"))
    ana.consolidate()
    ana.link("links.md", "kiln")
    ana.upkeep()
    ana.ingest("Waiting")
    return ana


def archive(memory, **options):
    stream = io.BytesIO()
    memory.export(stream, **options)
    return stream.getvalue()


def test_export_import_export_gives_the_same_archive(lived_in, ben, tmp_path, new_store):
    class RefusesAll:
        @hookimpl
        def mwe_veto(self):
            return "no"

    first = archive(lived_in, all=True)
    (tmp_path / "a.jsonl").write_bytes(first)
    # On Postgres this goes to SQLite, back to Postgres, and to SQLite again.
    for number, store in enumerate(["sqlite", new_store, "sqlite"]):
        options = {"user": "operator", "store": store, "plugins": [RefusesAll()]}
        with Memory.open(tmp_path / f"copy{number}", **options) as copy:
            assert copy.import_file(tmp_path / "a.jsonl").captured == 10
            assert copy.import_file(tmp_path / "a.jsonl").captured == 0
            assert (archive(copy, all=True), copy.doctor()) == (first, [])
            assert copy.as_user("ben").list(all=True) == ben.list(all=True)
            assert copy.as_user("ben").search("quartz") == ben.search("quartz")
            assert copy.as_user("ana").runs() == lived_in.runs()
            (tmp_path / "a.jsonl").write_bytes(archive(copy, all=True))


def test_an_export_is_the_same_in_small_batches(lived_in, monkeypatch):
    whole = archive(lived_in, all=True), archive(lived_in)
    monkeypatch.setattr("mwe_core.operations.upkeep.batches._AT_ONCE", 2)
    assert (archive(lived_in, all=True), archive(lived_in), lived_in.doctor()) == (*whole, [])


def test_an_export_holds_only_what_the_user_may_read(lived_in, tmp_path):
    lived_in.export(tmp_path / "own.jsonl")
    lived_in.export(tmp_path / "pages", format="markdown")
    pages = snapshot(tmp_path / "pages")
    everything = b"".join(
        [(tmp_path / "own.jsonl").read_bytes(), *pages.values(), str(pages).encode()]
    )
    assert (b"zebra" in everything, b"quartz" in everything) == (False, False)
    fact = lived_in.list(wiki="team")[0]
    marker = (
        f"{{{{owner=group:team allow=group:team sender=user:ben f={fact.id}}}}}{fact.text}{{{{/}}}}"
    )
    assert marker.encode() in pages["team/kiln.md"]
    with Memory.open(tmp_path / "copy", store="sqlite") as copy:
        copy.import_file(tmp_path / "own.jsonl")
        assert (texts(copy.list()), copy.doctor()) == (texts(lived_in.list()), [])
    with pytest.raises(InvalidInput, match="there already"):
        lived_in.export(tmp_path / "own.jsonl")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'{"end":true}\n', b"", "cut short"),
        (b'"mwe_archive":1', b'"mwe_archive":2', "newer release"),
        (b'"page":"links.md"', b'"page":"../links.md"', "unsafe"),
        (b'"owner":"user:ana"', b'"owner":"ana"', "principal"),
        (b'"text":"Waiting"', b'"text":7', "Line"),
        (b'"text":"Waiting"', b'"words":"Waiting"', "lacks 'text'"),
        (b'"text":"Waiting"', b'"text":"Waiting","x":1', "unknown key 'x'"),
        (b'"reason":"changed"', b'"reason":["changed"]', "wrong type"),
    ],
)
def test_a_damaged_archive_changes_nothing(lived_in, tmp_path, old, new, cause):
    damaged = io.BytesIO(archive(lived_in, all=True).replace(old, new))
    with (
        Memory.open(tmp_path / "copy", store="sqlite") as copy,
        pytest.raises(InvalidInput, match=cause),
    ):
        copy.import_file(damaged, format="archive")
    assert not (tmp_path / "copy").exists()


def test_an_archive_does_not_join_a_strangers_group(lived_in, tmp_path):
    with Memory.open(tmp_path / "copy", user="cy", store="sqlite") as copy:
        copy.add_to_group("team", ["cy"])
        with pytest.raises(WikiError, match="team"):
            copy.import_file(io.BytesIO(archive(lived_in, all=True)), format="archive")
        assert copy.list() == []


@pytest.mark.parametrize("importer", ["ben", "ana"])
def test_a_wiki_that_the_exporter_has_left_does_not_become_theirs(
    ana, ben, team, tmp_path, new_store, importer
):
    ana.share_wiki("ana", ["user:ben"])
    for wiki in ("ana", team):
        ben.capture(f"Said in {wiki}", wiki=wiki, private=True)
    ana.share_wiki("ana", revoke=["ben"])
    ana.remove_from_group(team, ["ben"])
    with Memory.open(tmp_path / "copy", user=importer, store=new_store) as copy:
        assert copy.import_file(io.BytesIO(archive(ben)), format="archive").captured == 2
        guest, host = copy.as_user("ben"), copy.as_user("ana")
        assert (guest.list(), copy.doctor()) == (ben.list(), [])
        assert [wiki.name for wiki in guest.wikis()] == ["ben"]
        host.capture("Mine")
        host.add_to_group(team, ["ana"])
        assert (texts(host.list()), copy.upkeep().problems) == (["Mine"], ())
        guest.forget(*(fact.id for fact in guest.list()), purge=True)
        assert (guest.list(), copy.doctor()) == ([], [])


def test_an_importer_who_is_a_group_in_the_archive_imports_nothing(lived_in, tmp_path):
    with Memory.open(tmp_path / "copy", user="team", store="sqlite") as copy:
        with pytest.raises(AccessDenied, match="names a group"):
            copy.import_file(io.BytesIO(archive(lived_in, all=True)), format="archive")
        assert copy.as_user("ana").list() == []


@pytest.mark.slow
def test_a_backup_taken_while_writers_run_restores_whole(ana, tmp_path):
    ana.capture("First")
    code = "for n in range(300): print(memory.capture(f'Note {n}').fact_id, flush=True)"
    writer = start(code)
    acknowledged = {writer.stdout.readline().strip() for _ in range(20)}
    result = ana.backup(tmp_path / "backup")
    writer.communicate()
    folder = tmp_path / ("backup" if result.format == "home" else "restored")
    with Memory.open(folder, store="sqlite") as restored:
        if result.format == "archive":
            restored.import_file(tmp_path / "backup" / "archive.jsonl")
        assert acknowledged <= {fact.id for fact in restored.list()}
        assert (len(restored.list()), restored.doctor()) == (result.facts, [])
        assert restored.capture("first").action == "skipped"


def test_mem0(ana, tmp_path):
    memories = [
        {
            "id": "1",
            "memory": "Likes tea",
            "user_id": user,
            "created_at": "2024-07-26T10:00:00-07:00",
        }
        for user in ("ana", "ben")
    ]
    memories[1] |= {"updated_at": "2025-01-01T00:00:00+00:00", "expiration_date": "2999-01-01"}
    memories[0]["metadata"] = {"score": float("nan")}
    (tmp_path / "mem0.json").write_text(json.dumps({"results": [*memories, {"id": "3"}]}, indent=1))
    assert ana.import_file(tmp_path / "mem0.json").refused == 1
    one, other = ana.list()
    assert (one.text, one.created.isoformat()) == ("ana: Likes tea", "2024-07-26T17:00:00+00:00")
    assert (other.verified.year, other.valid_to.day, other.valid_to.hour) == (2025, 1, 23)


def test_the_mcp_memory_server(ana, tmp_path):
    lines = [
        {
            "type": "entity",
            "name": "Mara",
            "entityType": "person",
            "observations": ["Paints", "Rows"],
        },
        {"type": "entity", "name": "Studio", "entityType": "place", "observations": []},
        {"type": "relation", "from": "Mara", "to": "Studio", "relationType": "works_at"},
        {"type": "other"},
    ]
    (tmp_path / "memory.json").write_text("\n".join(map(json.dumps, lines)))
    assert [one.line for one in ana.import_file(tmp_path / "memory.json").refusals] == [4]
    assert texts(ana.list()) == [
        "Mara: Paints",
        "Mara: Rows",
        "Studio: place",
        "Mara works at Studio",
    ]
    assert texts(ana.list(kind="person", topic="mara")) == ["Mara: Paints", "Mara: Rows"]
