"""A purge reaches a fact's region in every file of the home, or names the file."""

import json
import os

import pytest

from mwe_core import Tended
from support import page_of


@pytest.fixture
def secret(ana):
    return ana.capture("Ben has diabetes", page="health.md").fact_id


def put(home, path, data):
    (home / path).parent.mkdir(parents=True, exist_ok=True)
    (home / path).write_bytes(data)
    return home / path


def purge(memory, fact_id):
    """What it says of files."""
    unreached = memory.forget(fact_id, purge=True).unreached
    return [one for one in unreached if "purge again" in one or "same words" in one]


def test_a_purge_cuts_the_region_from_every_copy(ana, ben, home, secret):
    ben.capture("Order clay")
    ana.create_wiki("office")
    ana.create_wiki("manual")
    put(home, "wikis/manual/_meta.md", b"---\nsmart: true\n---\n")
    region = page_of(ana, "health.md").read_bytes()
    in_wikis = ["office/a.md", "ben/a.md", "manual/a.md", "no-wiki/a.md", "a.md", "ana/_meta.md"]
    beside = ["My plans.md", "a.md~", "a.bak", "a.md.orig", ".trash/a.md", os.fsdecode(b"\xe9.md")]
    paths = ["old/a.txt", *(f"wikis/{one}" for one in in_wikis + [f"ana/{n}" for n in beside])]
    copies = [put(home, path, b"Before\n" + region + b"After\n") for path in paths]
    assert purge(ana, secret) == []
    assert {copy.read_bytes() for copy in copies} == {b"Before\nAfter\n"}
    assert secret not in "".join(path.read_text() for path in home.rglob("*.offsets"))


def test_a_purge_blots_a_copy_whose_marker_is_broken(ana, home, secret):
    region = page_of(ana, "health.md").read_bytes()
    copy = put(home, "wikis/ana/a.md~", region.replace(b"{{/}}", b""))
    assert (purge(ana, secret), copy.read_text()) == ([], "[redacted]\n")


def test_a_purge_names_the_copies_that_it_cannot_rewrite(ana, home, secret):
    region = page_of(ana, "health.md").read_text()
    copies = {
        "wikis/ana/.health.md.swp": b"\0\0" + region.encode(),
        "wikis/ana/wide.md": region.encode("utf-16"),
        "wikis/ana/locked.md": region.encode(),
        "saved.json": json.dumps({"page": region}).encode(),
        "saved.bin": f"\0{secret}\0Ben has diabetes".encode(),
    }
    for path, data in copies.items():
        put(home, path, data)
    page_of(ana, "locked.md").chmod(0o400)
    named = " ".join(purge(ana, secret))
    for path, data in copies.items():
        assert (path.removeprefix("wikis/") in named, (home / path).read_bytes()) == (True, data)


def test_a_purge_names_nothing_that_is_not_for_the_user(ana, ben, team, home, secret):
    region = page_of(ana, "health.md").read_bytes()
    ben.capture("I see a lawyer", wiki=team, page="divorce.md", private=True)
    private = page_of(ana, "divorce.md", team)
    put(home, "wikis/team/My divorce.md", private.read_bytes())
    private.write_text(private.read_text(), "utf-16")
    put(home, "wikis/ben/diary.md", b"Ben has diabetes\n")
    assert purge(ana, secret) == []
    put(home, "wikis/ben/affair.md", region).chmod(0o400)
    (left,) = purge(ana, secret)
    assert left.startswith("a page of a wiki that is closed to you,")


def test_a_purged_region_that_a_checkout_brings_back_is_swept(ana, secret):
    page = page_of(ana, "health.md")
    old = page.read_text()
    ana.forget(secret, purge=True)
    for text in (old, old.replace("diabetes", "type 2 diabetes")):
        page.write_text(text)
        assert ana.read("health.md").text == "[redacted]\n"
        assert (ana.upkeep(), ana.review(), page.read_text()) == (Tended(swept=1), [], "")
