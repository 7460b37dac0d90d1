import pytest

from mwe_core import AccessDenied, FactNotFound, InvalidInput, Memory, Wiki, WikiError
from support import KILN, texts


def test_nothing_shows_that_a_private_fact_exists(ana, ben, tmp_path):
    def seen_by(ben):
        own = ben.capture(KILN, wiki="ana", private=True)
        ben.capture("The kiln is old", wiki="ana")
        status = ben.status()
        return (
            (own.action, own.similar, texts(ben.list(all=True))),
            [(hit.fact.text, hit.score) for hit in ben.search("kiln serviced")],
            [(logged.entry.action, logged.text) for logged in ben.log()],
            (status.counts, status.pairs_to_review, status.pending_renders),
        )

    ana.share_wiki("ana", ["user:ben"])
    for text in (KILN, KILN, "The kiln is not serviced on Fridays"):
        ana.capture(text, private=True)
    with Memory.open(tmp_path / "without", store="sqlite") as without:
        without.share_wiki("ana", ["user:ben"])
        assert seen_by(ben) == seen_by(without.as_user("ben"))


@pytest.mark.parametrize(
    "call",
    [
        ("show",),
        ("log",),
        ("verify",),
        ("restore",),
        ("forget",),
        ("share", ["global"]),
        ("edit", "x"),
        ("move", "x.md"),
        ("supersede", "x"),
    ],
)
def test_an_unreadable_id_answers_like_an_unknown_one(ana, ben, call):
    def answer(fact_id):
        with pytest.raises(FactNotFound) as caught:
            getattr(ben, call[0])(fact_id, *call[1:])
        return type(caught.value), str(caught.value).replace(fact_id, "ID")

    assert answer(ana.capture(KILN).fact_id[-12:]) == answer("0" * 12)


def test_a_reader_without_the_wiki_gets_no_page_and_no_say(ana, ben):
    fact_id = ana.capture(KILN, page="secret-plan.md", allow=["user:ben"]).fact_id
    ana.move(fact_id, "secret-plot.md")
    assert texts(ben.search("kiln")) == [KILN]
    assert "secret" not in repr([ben.list(), ben.search("kiln"), ben.show(fact_id), ben.log()])
    assert ben.pages() == []
    for attempt in (
        lambda: ben.read("secret-plot.md", wiki="ana"),
        lambda: ben.read("missing.md", wiki="ana"),
        lambda: ben.link("a.md", "b", wiki="ana"),
        lambda: ben.capture("Mine", wiki="ana"),
        lambda: ben.forget(fact_id),
        lambda: ben.edit(fact_id, "Mine"),
        lambda: ben.supersede(fact_id, "Mine"),
        lambda: ben.share(fact_id, revoke=["ben"]),
    ):
        with pytest.raises(AccessDenied):
            attempt()


def test_a_hidden_successor_is_not_named(ana, ben):
    ana.share_wiki("ana", ["user:ben"])
    old = ben.capture(KILN, wiki="ana").fact_id
    new = ana.supersede(old, "Hidden", private=True).fact_id
    with pytest.raises(FactNotFound) as caught:
        ben.supersede(old, "Again")
    seen = [caught.value, ben.list(all=True), ben.show(old), ben.log()]
    assert new not in repr([*seen, ben.restore(old), ben.log()])


def test_a_later_reader_is_not_shown_an_earlier_text(ana, ben):
    fact_id = ana.capture("The code is 1234").fact_id
    ana.edit(fact_id, "The code is in the safe")
    ana.share(fact_id, ["user:ben"])
    assert "is 1234" in repr(ana.show(fact_id))
    assert "is 1234" not in repr([ben.show(fact_id), ben.log()])


def test_only_the_owner_widens(ana, ben):
    ana.share_wiki("ana", ["user:ben", "user:cy"])
    fact_id = ben.capture(KILN, wiki="ana").fact_id
    with pytest.raises(AccessDenied):
        ben.share(fact_id, ["global"])
    with pytest.raises(AccessDenied):
        ben.supersede(fact_id, "Wider", allow=["global"])
    with pytest.raises(AccessDenied):
        ben.share_wiki("ana", ["global"])
    assert ben.share(fact_id, revoke=["cy"]).fact.allow == ("user:ben",)
    ana.share(fact_id, ["global"])
    assert texts(ana.as_user("anyone").list()) == [KILN]


def test_the_first_sender_reads_the_correction(ana, ben):
    ana.share_wiki("ana", ["user:ben"])
    ana.supersede(ben.capture(KILN, wiki="ana", allow=[]).fact_id, "Corrected")
    assert texts(ben.list()) == ["Corrected"]
    old = ben.capture("The code is 1", wiki="ana", allow=[]).fact_id
    ana.share_wiki("ana", revoke=["ben"])
    assert ana.supersede(old, "The code is 2").fact.readers == {"user:ana"}


def test_writing_for_someone_else_takes_access_to_their_wiki(ana, ben, team):
    with pytest.raises(AccessDenied):
        ben.capture(KILN, wiki=team, owner="ana")
    ana.share_wiki("ana", ["ben"])
    assert ben.capture(KILN, wiki=team, owner="ana").fact.owner == "user:ana"


def test_a_shared_wiki_is_enough_to_write_in_it(ana, ben):
    assert ana.create_wiki("Studio", ["user:Ben"]) == Wiki("studio", "user:ana", ("user:ben",))
    assert ben.capture(KILN, wiki="STUDIO").fact.readers == {"user:ana", "user:ben"}
    assert [wiki.name for wiki in ben.wikis()] == ["ben", "studio"]


def test_membership_decides_what_is_read_now(ana, ben, team):
    cy = ana.as_user("cy")
    fact_id = ana.capture(KILN, wiki=team).fact_id
    with pytest.raises(AccessDenied):
        cy.add_to_group(team, ["cy"])
    ben.add_to_group(team, ["cy"])
    cy.edit(fact_id, "Any member edits")
    cy.remove_from_group(team, ["ben"])
    assert (ben.list(), ben.groups(), ben.log()) == ([], [], [])
    with pytest.raises(InvalidInput):
        cy.remove_from_group(team, ["ana", "cy"])


def test_users_groups_and_wikis_share_one_namespace(ana, team):
    ana.create_wiki("studio")
    for taken in ("TEAM", "ben", "ana", "studio"):
        with pytest.raises(WikiError):
            ana.create_wiki(taken)
    for name, members in (("studio", ["ana"]), ("ben", ["ana"]), ("crew", ["team"])):
        with pytest.raises(WikiError):
            ana.add_to_group(name, members)
    with pytest.raises(AccessDenied):
        ana.as_user("team").list()
    with pytest.raises(WikiError, match="mwe wiki create"):
        ana.capture(KILN, wiki="nowhere")
