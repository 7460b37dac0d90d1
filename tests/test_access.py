"""Going private, losing access, and ids that differ only by case."""

import io

import pytest

from mwe_core import AccessDenied, InvalidInput, Memory, WikiError
from support import KILN, WordCounts, assert_pages_agree, page_of, texts


def everything(memory):
    """All that a user can get out of the memory."""
    archive = io.BytesIO()
    memory.export(archive)
    return repr([memory.list(all=True), memory.log(), memory.review(), archive.getvalue()])


@pytest.fixture(params=["guest", "member", "member of a guest", "one of everyone"])
def shared(request, ana):
    """A wiki that Ben has access to, and the call that ends it."""
    ana.add_to_group("team", ["ana", "ben"])
    if request.param == "member":
        return "team", lambda owner: owner.remove_from_group("team", ["ben"])
    guest = {"guest": "ben", "member of a guest": "team", "one of everyone": "global"}
    ana.share_wiki("ana", [guest[request.param]])
    return "ana", lambda owner: owner.share_wiki("ana", revoke=[guest[request.param]])


def test_private_means_the_sender_alone(ana, ben, shared):
    wiki, _ = shared
    ben.capture("I plan a party", wiki=wiki, private=True)
    ben.ingest("I plan a cake", wiki=wiki, private=True)
    ben.supersede(ben.capture("Old", wiki=wiki).fact_id, "I plan a song", private=True)
    later = ben.capture("I plan to leave", wiki=wiki).fact_id
    ben.capture("I plan to leave.", wiki=wiki)
    ben.ingest("I plan to leave!", wiki=wiki)
    ben.ingest("I plan to leave in May", supersedes=later)
    with pytest.raises(AccessDenied, match="sender"):
        ana.share(later, private=True)
    assert ben.share(later, private=True).fact.readers == {"user:ben"}
    assert ben.capture("I plan to leave", wiki=wiki, private=True).matched_fact_id == later
    assert "I plan" not in everything(ana)
    ana.upkeep()
    assert ("I plan" in everything(ana), len(ben.list()), ana.doctor()) == (False, 4, [])


def test_a_call_that_would_leave_a_reader_is_refused(ana, team):
    fact_id = ana.capture(KILN, wiki=team).fact_id
    for reader in ("team", "ben"):
        with pytest.raises(InvalidInput, match="still read"):
            ana.share(fact_id, revoke=[reader])
    with pytest.raises(InvalidInput, match="owner"):
        ana.capture("Mine", wiki=team, owner=team, private=True)


def test_whoever_lost_access_reads_only_what_they_wrote(ana, ben, shared):
    wiki, end_access = shared
    hers = ana.capture("Her code is 1111", wiki=wiki).fact_id
    named = ana.capture("Her key is blue", wiki=wiki, allow=["ben"]).fact_id
    his, edited, tagged, typed_over, reworded = (
        ben.capture(f"His {thing} is 1111", wiki=wiki).fact_id
        for thing in ("code", "pin", "lock", "safe", "door")
    )
    ana.edit(reworded, "Her wording")
    end_access(ana)
    assert [fact.id for fact in ben.list(all=True)] == [his, edited, tagged, typed_over]
    for attempt in (
        lambda: ben.forget(his),
        lambda: ben.forget(his, purge=True),
        lambda: ben.share(his, private=True),
        lambda: ben.verify(his),
    ):
        with pytest.raises(AccessDenied, match="no longer"):
            attempt()
    ana.supersede(hers, "Her code is zebra")
    ana.edit(named, "Her key is zebra")
    ana.supersede(his, "His code is zebra", reason="zebra")
    ana.edit(edited, "His pin is zebra")
    ana.capture("His lock is 1111", wiki=wiki, topics=["zebra"])
    ana.forget(tagged, reason="zebra")
    page = page_of(ana, wiki=wiki)
    page.write_text(page.read_text().replace("safe is 1111", "safe is zebra"))
    assert ana.upkeep().edited == 1
    assert ("zebra" in everything(ben), "Her " in everything(ben)) == (False, False)
    assert (len(ana.search("zebra")), ana.doctor()) == (5, [])


def test_a_fact_that_a_leaver_owned_passes_to_the_wiki(ana, ben, team):
    ben.share_wiki("ben", ["ana"])
    fact_id = ana.capture(KILN, wiki=team, owner="ben").fact_id
    own = ben.capture("Mine", wiki=team, private=True).fact_id
    ana.remove_from_group(team, ["ben"])
    assert ana.capture(KILN, wiki=team).matched_fact_id == fact_id
    assert (texts(ben.list()), ben.forget(own, purge=True).count) == (["Mine"], 1)


def test_a_reader_who_never_had_the_wiki_gets_corrections(ana, ben):
    ana.share_wiki("ana", ["user:ben", "user:cy"])
    ana.share_wiki("ana", revoke=["ben"])
    fact_id = ana.capture("The code is 1", allow=["ben"]).fact_id
    ana.share_wiki("ana", revoke=["cy"])
    ana.edit(ana.supersede(fact_id, "The code is 2").fact_id, "The code is 3")
    assert texts(ben.list()) == ["The code is 3"]


def test_older_facts_are_shared_only_when_asked_and_never_private_ones(ana, mwe):
    ana.supersede(ana.capture("Plain").fact_id, "Plain, corrected")
    ana.supersede(ana.capture("Private", private=True).fact_id, "Private, corrected")
    ana.share(ana.capture("Private later").fact_id, private=True)
    assert "--existing" in mwe("wiki", "share", "ana", "user:ben,user:dee").out
    ana.capture("For Ben", allow=["ben"])
    ana.capture("For all")
    ana.share_wiki("ana", ["user:cy"])
    assert ana.as_user("cy").list() == []
    mwe("wiki", "share", "ana", "cy", "--existing")
    assert texts(ana.as_user("cy").list()) == ["Plain, corrected", "For all"]


def test_a_skipped_text_becomes_a_fact_when_its_match_is_out_of_reach(home, shared):
    wiki, end_access = shared
    with Memory.open(home, embedder=WordCounts()) as ana:
        ben = ana.as_user("ben")
        said = ["The van is booked", "The door is red", "The kiln is hot", "The bus is late"]
        ids = [ana.capture(text, wiki=wiki).fact_id for text in said]
        for text in said[:3] * 2:
            assert ben.capture(text, wiki=wiki).action == "skipped"
        ben.capture(said[3], wiki=wiki, dedup=False)
        assert ana.consolidate().superseded[0].survivor == ids[3]
        ana.share(ids[0], private=True)
        ana.forget(ids[1], purge=True)
        assert sorted(texts(ben.list())) == sorted(said)
        end_access(ana)
        assert sorted(texts(ben.list())) == sorted(said)
        assert (texts(ana.list()).count(said[2]), ana.upkeep().problems) == (1, ())
        assert ana.doctor() == []


def test_the_repeat_of_a_corrected_fact_does_not_come_back(ana, ben, team):
    old = ana.capture("The rent is 900", wiki=team).fact_id
    skip = ben.capture("The rent is 900", wiki=team).fact_id
    ana.supersede(old, "The rent is 950")
    ana.forget(old, purge=True)
    assert (texts(ben.list()), ben.show(skip).fact.text) == (["The rent is 950"], "The rent is 900")
    assert_pages_agree(ana)


@pytest.mark.parametrize("staged", [False, True])
def test_a_private_correction_leaves_others_their_own_text(ana, ben, team, staged):
    old = ana.capture("The rent is 900", wiki=team).fact_id
    ben.capture("The rent is 900", wiki=team)
    ana.ingest("The rent is 950", supersedes=old, private=True, container=not staged)
    ana.upkeep()
    assert (texts(ana.list()), texts(ben.list())) == (["The rent is 950"], ["The rent is 900"])


def test_two_spellings_never_reach_one_memory(ana):
    first = ana.as_user("cus_AbC")
    first.capture("My card ends in 4242")
    ana.share_wiki("ana", ["user:cus_XyZ"])
    ana.capture(KILN, allow=["user:cus_QrS"])
    for other in ("cus_abc", "Cus_AbC", "cus_xyz", "cus_qrs", "ANA"):
        for call in (Memory.list, Memory.status, Memory.runs, lambda one: one.tokens.create()):
            with pytest.raises(AccessDenied, match="letter case"):
                call(ana.as_user(other))
    with pytest.raises(AccessDenied, match="cus_AbC"):
        ana.capture("For another", allow=["user:cus_ABC"])
    secret = first.tokens.create().secret
    assert len(ana.as_user(ana.tokens.user_of(secret)).list()) == 1
    assert len(ana.as_user("user:cus_QrS").list()) == 1


def test_a_named_user_keeps_the_spelling_that_they_first_act_under(ana):
    ana.add_to_group("crew", ["Ana", "Dee"])
    assert ana.as_user("dee").groups() == ana.groups()
    with pytest.raises(AccessDenied):
        ana.as_user("Dee").list()


def test_a_page_is_named_only_to_those_for_whom_it_holds_something(ana, ben, team):
    fact_id = ana.capture("I see a lawyer", wiki=team, private=True, page="divorce.md").fact_id
    ana.capture("Hidden", wiki=team, private=True, page="mixed.md")
    ana.capture(KILN, wiki=team, page="mixed.md")
    ana.link("prose.md", "kiln", wiki=team)
    assert len(ana.pages(team)) == 3
    for _ in ("while it is there", "and once it is empty"):
        assert [name.page for name in ben.pages()] == ["mixed.md", "prose.md"]
        for guess in ("divorce.md", "Divorce.md", "other.md"):
            with pytest.raises(WikiError, match=f"no page {guess}"):
                ben.read(guess, wiki=team)
        assert "divorce" not in everything(ben)
        ana.move(fact_id, "mixed.md")
        ana.share(fact_id, [team])


def test_facts_whose_readers_were_chosen_are_never_shared_with_the_wiki(ana, ben):
    ana.share(ana.capture("Private, then for Cy", private=True).fact_id, ["user:cy"])
    ana.capture(KILN)
    ana.capture(KILN, private=True, topics=["divorce"])
    ana.share_wiki("ana", ["user:ben"])
    ana.capture("A party for Ben", allow=["user:dee"])
    ana.share(ana.capture("Taken from Ben").fact_id, revoke=["ben"])
    ana.share_wiki("ana", revoke=["ben"])
    ana.share_wiki("ana", ["ben"], existing=True)
    assert ben.list() == []


@pytest.mark.parametrize("copied", [False, True])
def test_a_former_member_who_runs_upkeep_reads_no_hand_edit(ana, ben, team, copied):
    ben.capture("The door code is 1111", wiki=team)
    ana.remove_from_group(team, ["ben"])
    ana.configure("everyone", "true")
    page = page_of(ana, wiki=team)
    page.write_text(page.read_text() * copied + page.read_text().replace("is 1111", "is zebra"))
    ben.upkeep()
    assert ("zebra" in everything(ana), "zebra" in everything(ben)) == (True, False)


def test_staged_corrections_go_private_with_their_fact(ana, ben, team):
    fact_id = ana.capture("The code is 1", wiki=team).fact_id
    first = ana.ingest("The code is zebra", supersedes=fact_id).fact_id
    ana.forget(second := ana.ingest("The code is zebra 2", supersedes=first).fact_id)
    ana.share(fact_id, private=True)
    ana.restore(second)
    ana.upkeep()
    assert (texts(ana.list()), "zebra" in everything(ben)) == (["The code is zebra 2"], False)


def test_a_later_reader_gets_no_topic_or_reason_that_was_not_for_them(ana, ben):
    ana.share_wiki("ana", ["user:ben"])
    ben.capture(KILN, wiki="ana", allow=[])
    ana.capture(KILN, private=True, topics=["zebra"])
    fact_id = ana.capture("The code is zebra", private=True).fact_id
    ana.edit(fact_id, "The code is safe", reason="took out zebra")
    ana.share(fact_id, ["ben"])
    assert "zebra" not in everything(ben)


def test_a_leaver_keeps_their_latest_wording_and_the_team_whose_i_it_is(ana, ben, team):
    rent = ana.capture("The rent is 900", wiki=team).fact_id
    ben.capture("The rent is 900", wiki=team)
    ana.edit(rent, "The rent is 950")
    ben.capture("The rent is 950", wiki=team)
    ana.edit(ben.capture("I am alergic", wiki=team).fact_id, "I am allergic")
    ana.remove_from_group(team, ["ben"])
    assert (texts(ben.list()), texts(ana.list(topic="author:ben"))) == (
        ["The rent is 950"],
        ["I am allergic"],
    )


def test_a_skip_that_its_sender_forgot_never_becomes_a_fact(ana, ben, team):
    fact_id = ana.capture(KILN, wiki=team).fact_id
    assert ben.forget(ben.capture(KILN, wiki=team).fact_id).count == 1
    ana.forget(fact_id, purge=True)
    assert ben.list() == []
