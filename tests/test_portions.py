"""Calls that take a part of a large store give what the whole would."""

import pytest

from mwe_core import FactNotFound
from mwe_core.cli import output, read
from mwe_core.home.tree import PageTree
from support import import_lines


def test_a_list_comes_a_limit_at_a_time(ana, ben):
    import_lines(ana, [f"Crate {number}" for number in range(7)])
    hidden = ben.capture("Not for Ana").fact_id
    ana.forget(ana.list()[2].id)
    taken = []
    while more := ana.list(after=taken[-1].id if taken else None, limit=4):
        taken += more
    assert taken == ana.list()
    assert len(taken) == 6
    with pytest.raises(FactNotFound):
        ana.list(after=hidden)


def test_review_gives_the_newest_pairs_or_those_of_one_fact(ana):
    ids = [
        ana.capture(f"The {thing} takes {count} hours").fact_id
        for thing in ("kiln", "glaze", "wheel", "dryer")
        for count in (2, 3)
    ]
    import_lines(ana, [f"{letter * 3} is stocked" for letter in "bcdfghjklmnpqrstvwxz"])
    ana.resolve(ids[6], ids[7], "keep-both")
    ana.edit(ids[2], "The glaze is dry")
    wheel, kiln = ana.review()
    assert [(pair.a, pair.b) for pair in (wheel, kiln)] == [(ids[4], ids[5]), (ids[0], ids[1])]
    assert [ana.review(limit=limit) for limit in (1, 2, 3)] == [[wheel], *[[wheel, kiln]] * 2]
    assert [ana.review(about=ids[at]) for at in (0, 1, 3, 7)] == [[kiln], [kiln], [], []]


def test_a_users_wikis_follow_shares_and_groups(ana, ben):
    def names():
        return [wiki.name for wiki in ben.wikis()]

    ana.create_wiki("open", ["global"])
    ana.create_wiki("shed")
    ana.add_to_group("team", ["ana", "ben"])
    assert names() == ["ben", "open", "team"]
    ana.share_wiki("shed", ["team", "ben"])
    ana.share_wiki("ana", ["ben"])
    ana.remove_from_group("team", ["ben"])
    assert names() == ["ana", "ben", "open", "shed"]
    ana.share_wiki("shed", revoke=["ben"])
    ana.share_wiki("open", revoke=["global"])
    assert names() == ["ana", "ben"]
    assert [wiki.name for wiki in ana.wikis()] == ["ana", "open", "shed", "team"]


@pytest.mark.parametrize("count", [0, 3, 4, 7])
def test_the_command_prints_a_long_list_in_pieces(mwe, monkeypatch, count):
    monkeypatch.setattr(read, "_LISTED_AT_ONCE", 3)
    monkeypatch.setattr(output, "_PRINTED_AT_ONCE", 2)
    texts = [f"Crate {number}" for number in range(count)]
    mwe("import", "-", stdin="\n".join(texts).encode())
    assert [fact["text"] for fact in mwe("list", "--json").json] == texts
    assert [line.split("  ")[1] for line in mwe("list").out.splitlines()] == texts


def test_status_counts_pending_renders_after_an_upkeep(ana, monkeypatch):
    ana.capture("Before the pass", page="a.md")
    ana.upkeep()
    with monkeypatch.context() as patch:
        patch.setattr(PageTree, "render", lambda *arguments: None)  # As after a crash.
        ana.capture("After the pass", page="b.md")
    assert ana.status().pending_renders == 1
    (blocked := ana.home / "wikis" / "ana" / "b.md").write_bytes("Notes".encode("utf-16"))
    assert ana.upkeep().problems
    assert ana.status().pending_renders == 1
    blocked.unlink()
    ana.upkeep()
    assert ana.status().pending_renders == 0
