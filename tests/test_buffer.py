import random

import pytest

from mwe_core import FactNotFound, Memory, PreviousFactNotFound, WikiError
from support import KILN, assert_pages_agree, page_of, regions, snapshot, start, texts


def test_a_staged_claim_is_known_but_on_no_page_until_upkeep(ana, ben, mwe):
    staged = ana.ingest(KILN, page="kiln.md")
    (hit,) = mwe("search", "kiln", "--json").json
    assert (hit["id"], hit["fresh"], ana.show(staged.fact_id).fact.fresh) == (
        staged.fact_id,
        True,
        True,
    )
    assert (ana.list(), ana.pages(), ben.search("kiln")) == ([], [], [])
    with pytest.raises(FactNotFound, match="upkeep"):
        ana.edit(staged.fact_id, "Other")
    assert (ben.upkeep().promoted, ana.upkeep().promoted) == (1, 0)
    assert regions(ana) == [(staged.fact_id, KILN)]


def test_a_requested_container_is_captured_at_once(ana):
    first = ana.ingest("Milk", page="shopping.md", container=True)
    second = ana.ingest("Oat milk", container=True, supersedes=first.fact_id)
    assert (first.action, second.action) == ("captured", "superseded")
    assert ana.read("shopping.md").text == "Oat milk\n"


def test_a_forgotten_claim_is_never_promoted(ana):
    staged = ana.ingest(KILN)
    assert ana.forget(staged.fact_id).count == 1
    assert (ana.upkeep().promoted, ana.search("kiln")) == (0, [])
    ana.restore(staged.fact_id)
    assert ana.upkeep().promoted == 1


def test_a_buffered_claim_gets_the_verdict_of_a_live_one(ana, team, tmp_path):
    generator = random.Random(5)
    with Memory.open(tmp_path / "live", store="sqlite") as live:
        live.add_to_group(team, ["ana", "ben"])
        for _ in range(80):
            user = generator.choice(["ana", "ana", "ben"])
            text = generator.choice([str, str.upper])(f"Keep {generator.randrange(8)} keys")
            options = {"wiki": team, "private": generator.random() < 0.3}
            live.as_user(user).capture(text, **options)
            ana.as_user(user).ingest(text, **options)
        assert ana.upkeep().repeats > 40
        for user in ("ana", "ben"):
            assert texts(ana.as_user(user).list()) == texts(live.as_user(user).list())
            assert len(ana.as_user(user).review()) == len(live.as_user(user).review())


def test_a_hint_supersedes_at_promotion(ana):
    old = ana.capture(KILN, page="kiln.md", kind="decision").fact_id
    staged = ana.ingest(KILN + ".", supersedes=old)
    assert texts(ana.list()) == [KILN]
    ana.upkeep()
    (new,) = ana.list()
    assert (new.id, new.page, new.kind) == (staged.fact_id, "kiln.md", "decision")
    assert ana.show(old).fact.superseded_by == new.id
    assert_pages_agree(ana)
    with pytest.raises(PreviousFactNotFound):
        ana.ingest("Other", supersedes="ffffffffffff")


@pytest.mark.parametrize("gone", [("forget",), ("supersede", "Someone else's correction")])
def test_a_hint_whose_target_is_gone_keeps_the_new_fact(ana, gone):
    old = ana.capture(KILN).fact_id
    staged = ana.ingest("The kiln is serviced on Mondays", supersedes=old)
    getattr(ana, gone[0])(old, *gone[1:])
    ana.upkeep()
    assert (ana.show(staged.fact_id).fact.status, len(ana.list())) == ("active", len(gone))


def test_a_promotion_that_is_killed_is_harmless_to_retry(ana):
    ana.capture("First")
    ana.ingest(KILN)
    assert start("os.replace = lambda *a: os._exit(9); memory.upkeep()").wait() == 9
    assert (ana.upkeep().rendered, texts(ana.list()), ana.doctor()) == (1, ["First", KILN], [])


@pytest.mark.parametrize("flag", ["smart: true", "Companion: yes"])
def test_a_smart_wiki_is_searched_but_never_written(ana, ben, flag):
    ana.create_wiki("manual", ["user:ben"])
    secret = ana.capture("The glaze recipe is secret", wiki="manual", page="a.md", private=True)
    page_of(ana, "_meta.md", "manual").write_text(f"\ufeff---\r\n{flag}\r\n---\r\n")
    page_of(ana, "My glazes.md", "manual").write_text(
        "---\nx: clay\n---\n# Clay\nDig\n# Glaze\nMix it"
    )
    before = snapshot(ana.home)
    for write in (ana.capture, ana.ingest, lambda text, wiki: ana.link("a.md", text, wiki=wiki)):
        with pytest.raises(WikiError, match="by hand"):
            write("More", wiki="manual")
    with pytest.raises(WikiError):
        ana.edit(secret.fact_id, "Other")
    (hit,) = ben.search("glaze recipe")
    assert (hit.fact.text, hit.fact.page, hit.fact.kind) == (
        "# Glaze\nMix it",
        "My glazes.md",
        "section",
    )
    assert ana.as_user("cy").search("glaze") == []
    ana.forget(secret.fact_id)
    ana.upkeep()
    assert (snapshot(ana.home), ana.search("recipe")) == (before, [])


@pytest.mark.parametrize("staged_first", [False, True])
@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda ana, old: ana.supersede(old, "The rent is 950"), ["The rent is 950"]),
        (lambda ana, old: ana.edit(old, "The rent is 950"), ["The rent is 950"]),
        (lambda ana, old: ana.forget(old), []),
        (lambda ana, old: ana.forget(old, purge=True), []),
    ],
)
def test_a_staged_repeat_undoes_no_later_change(ana, staged_first, change, left):
    if staged_first:
        ana.ingest("the rent is 900.")
    old = ana.capture("The rent is 900").fact_id
    ana.ingest("The rent is 900")
    change(ana, old)
    assert (ana.upkeep().promoted, texts(ana.list())) == (0, left)
    ana.ingest("The rent is 900")  # Said after the change, it is news.
    assert ana.upkeep().promoted == 1


@pytest.mark.parametrize("container", [False, True])
@pytest.mark.parametrize("upkeep_between", [False, True])
def test_a_hint_that_names_a_repeat_corrects_its_match(ana, container, upkeep_between):
    ana.capture("The rent is 900")
    repeat = ana.ingest("The rent is 900").fact_id
    if upkeep_between:
        ana.upkeep()
    for rent in (950, 990):
        ana.ingest(f"The rent is {rent}", supersedes=repeat, container=container)
    ana.upkeep()
    assert texts(ana.list()) == ["The rent is 990"]


@pytest.mark.parametrize("later", ["edit", "supersede"])
def test_a_staged_correction_does_not_retire_a_later_one(ana, later):
    old = ana.capture("The rent is 900").fact_id
    staged = ana.ingest("It went up to 950", supersedes=old).fact_id
    newest = getattr(ana, later)(old, "The rent is 990").fact_id
    ana.upkeep()
    assert [(pair.a, pair.b) for pair in ana.review()] == [(newest, staged)]


@pytest.mark.parametrize("how", ["leave", "purge", "go private", "correct in private"])
def test_anothers_staged_repeat_undoes_no_correction(ana, ben, team, how):
    old = ana.capture("The rent is 900", wiki=team).fact_id
    ben.ingest("The rent is 900", wiki=team)
    if how == "go private":
        ana.share(ana.edit(old, "The rent is 950").fact_id, private=True)
    else:
        ana.supersede(old, "The rent is 950", private=how == "correct in private")
    if how == "leave":
        ana.remove_from_group(team, ["ben"])
    elif how == "purge":
        ana.forget(old, purge=True)
    ben.upkeep()
    his = "The rent is 950" if how == "purge" else "The rent is 900"
    assert (texts(ana.list()), texts(ben.list())) == (["The rent is 950"], [his])


def test_the_claims_of_someone_who_left_double_and_retire_nothing(ana, ben, team):
    old = ana.capture("The rent is 900", wiki=team).fact_id
    ana.capture(KILN, wiki=team)
    new = ben.ingest("It went up to 950", supersedes=old).fact_id
    ben.ingest(KILN, wiki=team)
    ana.remove_from_group(team, ["ben"])
    ben.upkeep()
    assert (texts(ana.list()).count(KILN), texts(ben.list()).count(KILN)) == (1, 1)
    assert [(pair.a, pair.b) for pair in ana.review()] == [(old, new)]


def test_a_staged_correction_loses_no_reader_or_topic_that_came_since(ana, ben):
    rent, van = ana.capture("The rent is 900").fact_id, ana.capture("The van is red").fact_id
    ana.ingest("The rent is 950", supersedes=rent)
    ana.ingest("The van is blue", supersedes=van)
    ana.share(rent, ["user:ben"])
    ana.capture("The van is red", topics=["fleet"])
    ana.upkeep()
    assert texts(ben.list()) == ["The rent is 900"]
    assert texts(ana.list(topic="fleet")) == ["The van is blue"]


@pytest.mark.sqlite_only
def test_a_hint_may_name_a_claim_that_waits_in_another_home(tmp_path):
    store = f"sqlite:///{tmp_path}/shared.db"
    with (
        Memory.open(tmp_path / "a", user="ana", store=store) as ana,
        Memory.open(tmp_path / "b", user="ben", store=store) as ben,
    ):
        ana.add_to_group("team", ["ana", "ben"])
        ana.ingest("It went up", supersedes=ben.ingest("The rent is 900", wiki="team").fact_id)
        assert (ana.upkeep().promoted, ben.upkeep().promoted) == (1, 0)
        assert texts(ben.list()) == ["It went up"]
