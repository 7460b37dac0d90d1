"""Consolidating a folder of notes in place."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mwe_core import InvalidInput
from mwe_core.notes import front_matter
from support import KILN, SHARED, merges, snapshot, start, write_note


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


def test_only_two_fields_change_and_undo_gives_back_every_byte(ana, home, notes):
    head = "\ufeff---\r\n# Café 🔥\r\nticket: 0123\r\nstatus:  active # mine\r\nversion: 1.10\r\n"
    head += "tags: [no, 007]\r\ncreated: 2020-01-01\r\n"
    old = write_note(notes, "memory/a.md", "")
    old.write_bytes(f"{head}---\r\n{KILN}".encode())
    write_note(notes, "memory/b.md", KILN, id="'007'", created=1700000000000)
    before = snapshot(notes)
    assert merges(ana.consolidate(notes=notes, dry_run=True)) == [("a", "007")]
    assert (snapshot(notes), (notes / ".mwe").exists()) == (before, False)
    run = ana.consolidate(notes=notes).run_id
    expected = f'{head.replace("active", "superseded")}superseded_by: "007"\r\n---\r\n{KILN}'
    assert old.read_bytes() == expected.encode()
    assert (notes / ".mwe" / ".gitignore").read_text() == "*\n"
    assert ana.undo(run, notes=notes).restored == ("a",)
    assert (snapshot(notes), merges(ana.consolidate(notes=notes))) == (before, [])
    assert not home.exists()


def test_undo_leaves_a_note_that_has_changed_since(ana, notes):
    for name in "abc":
        write_note(notes, f"memory/{name}.md", KILN)
    ana.consolidate(notes=notes)
    with (notes / "memory/b.md").open("a") as file:
        file.write("More")
    undone = ana.undo("last", notes=notes)
    assert (undone.restored, undone.left_alone[0].name) == (("c",), "memory/b.md")


def test_no_note_yields_to_one_that_it_does_not_match(ana, notes):
    words = [f"word{letter}{other}" for letter in "abc" for other in "abcdefghijklmnopqrst"]
    sets = {f"n{at:02}": set(words[at : at + 30]) for at in range(21)}
    for name, own in sets.items():
        write_note(notes, f"memory/{name}.md", " ".join(sorted(own)))
    found = merges(ana.consolidate(notes=notes, metric="token-jaccard", curator="threshold"))
    assert len(found) == 10
    assert all(len(sets[a] & sets[b]) / len(sets[a] | sets[b]) >= 0.9 for a, b in found)
    assert {loser for loser, _ in found}.isdisjoint(survivor for _, survivor in found)


@pytest.mark.parametrize("parts", [{}, {"metric": "token-jaccard", "curator": "threshold"}])
def test_other_scripts(ana, notes, parts):
    bodies = [
        "Склад закрыт API",
        "Склад закрыт API",
        "Офис открыт API",
        "API 密钥轮换",
        "API 文档网站",
    ]
    for name, body in zip("abcde", bodies, strict=True):
        write_note(notes, f"memory/{name}.md", body)
    assert merges(ana.consolidate(notes=notes, **parts)) == [("b", "a")]


@pytest.mark.parametrize(
    "content",
    [
        b"---\ntitle: [open\n---\nText",
        b"---\ntitle: never closed\nText",
        b"---\n- a list\n---\nText",
        b"---\nstatus: a\nstatus: b\n---\nText",
        b"---\ncreated: 01/02/2024\n---\nText",
        b"---\nid: a\n---\nText",
        b"<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> theirs\n",
        b"caf\xe9",
        b"---\nx: " + b"[" * 100_000 + b"\n---\n",
        b"---\n{created: 2000-01-01}\n---\n" + KILN.encode(),
    ],
    ids=range(10),
)
def test_a_bad_note_is_named_and_left_alone(ana, notes, content):
    for name in "ab":
        write_note(notes, f"memory/{name}.md", KILN, id=name, created="2020-01-01")
    (notes / "memory/x.md").write_bytes(content)
    result = ana.consolidate(notes=notes)
    assert (merges(result), [one.name for one in result.problems]) == (
        [("b", "a")],
        ["memory/x.md"],
    )
    assert (notes / "memory/x.md").read_bytes() == content


def test_what_is_no_note_and_what_is_passed_over(ana, notes):
    for path in ("INDEX.md", "staging/a.md", "index/b.md", "x/node_modules/c.md", ".git/d.md"):
        write_note(notes, path, KILN, kind="memory")
    for path in ("loose/e.md", "other/e.md", "people/f.md"):
        write_note(notes, path, KILN)
    for name in "gh":
        write_note(notes, f"memory/{name}.md", "## Meetings\n\n![[Meetings.base]]")
    result = ana.consolidate(notes=notes)
    assert (result.compared, sorted(result.passed_over.values())) == (0, [1, 2, 2])
    assert merges(ana.consolidate(notes=notes, kind="memory")) == [("other/e", "loose/e")]


@pytest.mark.parametrize(
    ("older", "newer", "merged"),
    [
        ({"status": "accepted"}, {"status": "proposed"}, False),
        ({"status": "proposed"}, {"status": "accepted"}, True),
        ({}, {"status": "stale"}, False),
        ({"status": "rejected"}, {"status": "accepted"}, False),
        ({"project": "x"}, {"project": "y"}, False),
        ({"source": "x"}, {"project": "x", "source": "y"}, True),
        ({"valid_to": "2999-01-01"}, {}, False),
        ({"author": "ana"}, {"author": "ben"}, True),
        ({"title": "Tier 1"}, {"title": "Tier 2"}, False),
    ],
)
def test_a_pair_that_may_not_merge_goes_to_review(ana, notes, older, newer, merged):
    write_note(notes, "decisions/a.md", KILN, created="2020-01-01", **older)
    write_note(notes, "decisions/b.md", KILN, created="2021-01-01", **newer)
    result = ana.consolidate(notes=notes)
    assert (len(result.superseded), len(result.review)) == (merged, not merged)


def test_review_of_notes(mwe, notes):
    for name, text in {"a": "Keep 5 keys", "b": "Keep 6 keys", "c": "Buy 1", "d": "Buy 2"}.items():
        write_note(notes, f"{name}.md", text)
    assert "2 pairs to review" in mwe("consolidate", "--notes", notes, "--kind", "memory").out
    assert len(mwe("review", "--notes", notes, "--json").json) == 2
    assert mwe("review", "a", "b", "--supersede", "--notes", notes).code == 0
    assert mwe("review", "c", "d", "--keep-both", "--notes", notes).code == 0
    assert "superseded_by: b" in (notes / "a.md").read_text()
    assert mwe("review", "--notes", notes, "--json").json == []


def test_a_ring_of_successors_is_mended(ana, notes):
    write_note(notes, "memory/a.md", "One", status="superseded", superseded_by="b")
    ring = write_note(
        notes, "memory/b.md", "Two", status="superseded", superseded_by="a", created="2020-01-01"
    )
    assert ana.consolidate(notes=notes).mended == ("b",)
    assert ring.read_text() == "---\nstatus: active\ncreated: 2020-01-01\n---\nTwo\n"


def test_the_commonwealth_lock_is_honoured(ana, notes):
    lock = notes / ".commonwealth" / "sync.lock"
    lock.parent.mkdir()
    lock.write_text(str(os.getpid()))
    assert ana.consolidate(notes=notes).skipped
    dead = start("pass")
    dead.wait()
    lock.write_text(str(dead.pid))
    assert (ana.consolidate(notes=notes).skipped, lock.exists()) == (None, False)


@pytest.mark.parametrize("then", ["consolidate", "undo"])
def test_a_killed_run_can_be_finished_or_undone(ana, notes, then):
    for name in "abcd":
        write_note(notes, f"memory/{name}.md", KILN)
    before = snapshot(notes)
    code = """
replace = os.replace
os.replace = lambda draft, path: os._exit(9) if path.endswith("c.md") else replace(draft, path)
memory.consolidate(notes=sys.argv[1])
"""
    assert start(code, notes).wait() == 9
    if then == "undo":
        assert (ana.undo("last", notes=notes).restored, snapshot(notes)) == (("b",), before)
    else:
        assert merges(ana.consolidate(notes=notes)) == [("c", "a"), ("d", "a")]


def test_a_link_cannot_lead_a_write_out_of_the_folder(ana, notes, tmp_path):
    (tmp_path / "outside").mkdir()
    (notes / ".mwe").symlink_to(tmp_path / "outside")
    with pytest.raises(InvalidInput, match="link"):
        ana.consolidate(notes=notes)
    assert list((tmp_path / "outside").iterdir()) == []


NOTES = st.fixed_dictionaries(
    {
        "body": st.sampled_from([KILN, KILN + ".", KILN + " now", KILN + " now too", "Other"]),
        "created": st.sampled_from(["2020-01-01", "2021-01-01T10:00:00Z", 1609495200]),
        "verified": st.sampled_from(["", "2022-01-01"]),
        "status": st.sampled_from(["active", "stale"]),
    }
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(NOTES, max_size=8), st.randoms(), st.sampled_from(["careful", "threshold"]))
def test_order_does_not_matter_and_a_second_run_changes_nothing(ana, rows, random, curator):
    outcomes = []
    for _ in range(2):
        with tempfile.TemporaryDirectory() as name:
            options = {"notes": Path(name), "curator": curator, "threshold": 0.85}
            for number, file in enumerate(random.sample(range(len(rows)), len(rows))):
                write_note(Path(name), f"memory/{file}.md", id=f"n{number}", **rows[number])
            before = snapshot(Path(name))
            result = ana.consolidate(**options)
            outcomes.append((result.superseded, result.review))
            assert ana.consolidate(**options).run_id is None
            if result.run_id:
                ana.undo(result.run_id, notes=name)
            assert snapshot(Path(name)) == before
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    "head",
    [
        "status:\n",
        "status: 'x' # c\n",
        "status:\n  - a\n  - b\n# c\n",
        "status: |\n  x\n",
        "é🔥: 1\nStatus: [a]\n",
        "created: {{date}}\n",
        "",
    ],
)
@given(value=st.text(min_size=1).filter(lambda text: text == text.strip()))
@settings(max_examples=25)
def test_any_value_can_be_set_in_any_style(head, value):
    edited = front_matter.changed(f"---\n{head}last: 1\n---\nBody", {"status": value})
    new_head, body = front_matter.split(edited)
    assert front_matter.fields(new_head).items() >= {"status": value, "last": "1"}.items()
    assert (body, edited.count("# c") >= head.count("# c")) == ("Body", True)


@pytest.mark.skipif(not (SHARED / "data").exists(), reason="needs the public data")
@pytest.mark.parametrize("name", ["madr", "kepano-obsidian"])
def test_real_folders_are_read_whole_and_only_two_fields_change(ana, notes, name):
    for path in (SHARED / "data" / "notes" / name).rglob("*.md"):
        shutil.copyfile(path, notes / f"{path.parent.name} {path.name}")
    first = ana.consolidate(notes=notes, kind="memory")
    assert (first.problems, first.superseded) == ((), ())
    assert first.compared + sum(first.passed_over.values()) == len(snapshot(notes))
    (notes / "z").mkdir()
    for path in list(notes.glob("*.md")):
        shutil.copyfile(path, notes / "z" / path.name)
    before = snapshot(notes)
    assert len(ana.consolidate(notes=notes, kind="memory").superseded) == first.compared > 0
    for path, data in snapshot(notes).items():
        added = set(data.splitlines()) - set(before[path].splitlines()) - {b"---"}
        assert {line.split(b":")[0] for line in added} <= {b"status", b"superseded_by"}
        assert data.endswith(front_matter.split(before[path].decode())[1].encode())
