"""Supersede, edit, move, verify, forget, purge and restore."""

import pytest

from mwe_core import FactNotFound, InvalidInput, Memory, PreviousFactNotFound
from support import KILN, WordCounts, assert_pages_agree, at_once, import_lines, page_of, texts


def test_a_successor_inherits_and_the_old_fact_is_closed(ana):
    old = ana.capture(KILN, page="a.md", kind="decision", allow=["user:ben"], topics=["kiln"]).fact
    new = ana.supersede(old.id[-8:], KILN + ".", reason="typo").fact
    assert (new.page, new.kind, new.allow, new.topics) == ("a.md", "decision", old.allow, ("kiln",))
    closed = ana.show(old.id)
    assert (closed.fact.status, closed.fact.superseded_by) == ("superseded", new.id)
    assert closed.fact.decay_reason == "contradicted"
    assert closed.fact.valid_to == closed.history[-1].at == new.valid_from
    assert closed.history[-1].reason == "typo"
    assert_pages_agree(ana)


def test_supersede_keeps_an_earlier_end(ana):
    old = ana.capture(KILN, valid_to="2020-01-01").fact
    assert ana.supersede(old.id, "Later", page="b.md").fact.valid_to is None
    assert ana.show(old.id).fact.valid_to == old.valid_to
    assert_pages_agree(ana)


def test_superseding_an_unknown_or_retired_fact_fails(ana):
    first = ana.capture("One").fact_id
    last = ana.supersede(ana.supersede(first, "Two").fact_id, "Three").fact_id
    with pytest.raises(PreviousFactNotFound, match=last):
        ana.supersede(first, "Four")
    with pytest.raises(PreviousFactNotFound):
        ana.supersede("no such id", "Four")
    assert len(ana.list(all=True)) == 3


@pytest.mark.slow
def test_of_racing_supersedes_one_wins(ana):
    old = ana.capture(KILN).fact_id
    code = f"""
from mwe_core import PreviousFactNotFound
try:
    print(memory.supersede({old!r}, sys.argv[1]).action)
except PreviousFactNotFound:
    print("late")
"""
    assert sorted(at_once(code, 3)) == ["late", "late", "superseded"]
    assert len(ana.list(all=True)) == 2


def test_a_captured_correction_can_supersede(ana):
    old, new = ana.capture("Keep 5 keys").fact_id, ana.capture("Keep 6 keys").fact_id
    with pytest.raises(InvalidInput):
        ana.supersede(old, by=old)
    ana.supersede(old, by=new)
    assert (texts(ana.list()), ana.status().pairs_to_review) == (["Keep 6 keys"], 0)
    assert_pages_agree(ana)


def test_edit_move_and_verify_keep_the_id_and_history(ana):
    fact_id = ana.capture(KILN).fact_id
    ana.edit(fact_id, "Glazes are mixed weekly")
    ana.move(fact_id, "studio/glazes.md")
    assert ana.verify(fact_id).fact.verified
    assert ana.edit(fact_id, "Glazes are mixed weekly").action == "unchanged"
    history = ana.show(fact_id).history
    assert [entry.action for entry in history] == ["captured", "edited", "moved", "verified"]
    assert [entry.before for entry in history[1:3]] == [{"text": KILN}, {"page": "inbox.md"}]
    assert (ana.search("kiln"), len(ana.search("glaze"))) == ([], 1)
    assert ana.capture("glazes are mixed weekly").matched_fact_id == fact_id
    assert ana.capture(KILN).action == "captured"
    assert_pages_agree(ana)


def test_forget_is_all_or_nothing_and_harmless_twice(ana):
    one, other = ana.capture("One").fact_id, ana.capture("Other").fact_id
    with pytest.raises(FactNotFound):
        ana.forget(one, "ffffffffffff")
    page_of(ana).unlink()
    assert ana.forget(one, other).count == 2
    again = ana.forget(one)
    assert (again.action, again.count, again.unchanged) == ("unchanged", 0, (one,))
    assert not page_of(ana).exists()


def test_restore_puts_a_fact_back_as_it_was(ana):
    fact = ana.capture(KILN, valid_to="2999-01-01").fact
    successor = ana.supersede(fact.id, "Other").fact
    ana.forget(fact.id)
    assert ana.restore(fact.id).fact.status == "superseded"
    assert ana.restore(fact.id).fact == fact
    assert ana.restore(fact.id).action == "unchanged"
    assert ana.list() == [fact, successor]
    assert texts(ana.search("kiln")) == [KILN]
    assert_pages_agree(ana)


def test_a_skipped_text_is_restored_under_its_id(ana):
    ana.capture(KILN)
    skip = ana.capture(KILN.upper())
    assert ana.log()[-1].text == KILN.upper()
    restored = ana.restore(skip.fact_id).fact
    assert (restored.id, restored.page, restored.superseded_by) == (skip.fact_id, "inbox.md", None)
    assert_pages_agree(ana)


def test_an_ambiguous_ending_is_refused(ana):
    import_lines(ana, map(str, range(17)))
    endings = [fact.id[-1] for fact in ana.list()]
    with pytest.raises(InvalidInput, match="Several"):
        ana.show(max(endings, key=endings.count))


def files_holding(home, *words):
    found = [path for path in home.rglob("*") if path.is_file()]
    return [path for path in found if any(word in path.read_bytes().lower() for word in words)]


def test_a_purge_leaves_no_byte_behind(home):
    with Memory.open(home, embedder=WordCounts()) as ana:
        import_lines(ana, [f"An unrelated note {number}" for number in range(300)])
        lines = [f"Vault {number} opens with zebra-quartz" for number in range(250)]
        ids = [ana.capture(line, topics=["zebra"]).fact_id for line in lines]
        near = ana.capture("Vault 7 opens with nothing-else", dedup=False).fact_id
        ana.capture(lines[0].upper())
        ana.edit(ids[1], "Reworded", reason="it said zebra")
        ana.move(ids[2], "moved.md")
        ana.supersede(ids[3], by=near)
        ana.forget(ids[4])
        page_of(ana, "copy.md").write_text(page_of(ana, "moved.md").read_text().replace("Va", "va"))
        assert files_holding(home, b"zebra")
        result = ana.forget(ids, purge=True)
        assert (result.count, "backups" in result.unreached[-1]) == (250, True)
        assert files_holding(home, b"zebra", b"quartz") == []
        assert texts(ana.search("unrelated 299", 1)) == ["An unrelated note 299"]
        assert ana.forget(ids, purge=True).count == 0
        assert_pages_agree(ana)
        with pytest.raises(InvalidInput, match="purged"):
            ana.restore(ids[0])


def test_a_purge_reaches_a_text_that_lost_its_markers(ana, home):
    fact = ana.capture("The word is zebra").fact
    page_of(ana).write_text("The word is zebrawood\nThe word is zebra\n")
    ana.forget(fact.id, purge=True)
    assert page_of(ana).read_text() == "The word is zebrawood\n[redacted]\n"


def test_a_purge_names_what_it_leaves(ana):
    old = ana.capture("The word is tiger").fact_id
    new = ana.supersede(old, "The word is zebra").fact_id
    page_of(ana, "diary.md").write_text("I wrote: The word is zebra")
    unreached = " ".join(ana.forget(new, purge=True).unreached)
    assert old in unreached
    assert "ana/diary.md" in unreached
    assert ana.restore(old).fact.text == "The word is tiger"


def test_a_correction_that_some_readers_could_not_read_is_refused(ana, ben, team):
    old = ana.capture("The kiln is fired on Fridays", wiki="team").fact_id
    new = ben.capture("The kiln is fired on Mondays", private=True).fact_id
    with pytest.raises(InvalidInput, match=f"mwe share {new} group:team"):
        ben.supersede(old, by=new)
    assert [fact.id for fact in ana.list()] == [old]
    ben.share(new, ["team"])
    ben.supersede(old, by=new)
    assert [fact.id for fact in ana.list()] == [new]


def test_a_purge_wipes_forgotten_and_staged_twins_in_any_wiki(ana, home):
    ana.create_wiki("office")
    for wiki in ("ana", "office"):
        ana.forget(ana.capture("Ben has zebra fever", wiki=wiki).fact_id)
        ana.ingest("ben has zebra fever.", wiki=wiki)
    ana.ingest("Ben has a zebra fever!")
    fact_id = ana.capture("Ben has zebra fever").fact_id
    ana.edit(fact_id, "Ben is unwell")
    assert ana.forget(fact_id, purge=True).count == 1
    assert (files_holding(home, b"zebra"), ana.upkeep().promoted) == ([], 0)
    assert set(texts(ana.list(all=True))) == {""}


def test_a_purge_names_the_twins_that_it_leaves(ana, ben, team):
    left = [ana.capture("The dose is 50 mg", dedup=False).fact_id for _ in range(3)]
    ana.supersede(left[1], "The dose is higher")
    ana.edit(left[2], "Reworded")
    left.append(ana.capture("The dose is 5.0 mg").fact_id)
    ana.forget(left[3])
    fact_id = ana.capture("The dose is 50 mg", wiki=team).fact_id
    left.append(ben.capture("The dose is 50 mg", wiki=team).fact_id)
    hidden = ben.capture("The dose is 50 mg").fact_id
    unreached = " ".join(ana.forget(fact_id, purge=True).unreached)
    assert [one in unreached for one in (*left, hidden)] == [True] * 5 + [False]
    assert all(ana.show(one).fact.text for one in left)
