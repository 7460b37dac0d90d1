"""An earlier copy of the pages, as from git or an editor, forgets and reverts nothing."""

import random
import shutil

import pytest

from mwe_core import Tended
from support import assert_pages_agree, page_of, slow, snapshot, texts

PAGES = ["a.md", "b.md"]


def delete_line(page, text):
    lines = page.read_text().splitlines(keepends=True)
    page.write_text("".join(line for line in lines if text not in line))


class History:
    """Random changes, with a copy of the pages after each."""

    def __init__(self, memory, seed):
        self.memory, self.random = memory, random.Random(seed)
        self.folder, self.copies = page_of(memory).parent, []

    def step(self, number):
        memory, choose = self.memory, self.random.choice
        facts, text = memory.list(all=True), f"Shelf {number:03}"
        active = [fact.id for fact in facts if fact.status == "active"]
        retired = [fact.id for fact in facts if fact.status != "active"]
        steps = [lambda: memory.capture(text, page=choose(PAGES), dedup=False)] * 3
        if active:
            steps += [
                lambda: memory.edit(choose(active), text),
                lambda: memory.supersede(choose(active), text),
                lambda: memory.forget(choose(active)),
                lambda: memory.move(choose(active), choose(PAGES)),
                lambda: (self.folder / choose(PAGES)).unlink(missing_ok=True),
                self.lose_records,
                *[self.put_back, self.upkeep] * 2,
            ]
        steps += [lambda: memory.restore(choose(retired))] * 2 if retired else []
        choose(steps)()
        self.copies.append({name: snapshot(self.folder).get(name) for name in PAGES})

    def put_back(self):
        copy = self.random.choice(self.copies)
        for name in self.random.choice([PAGES, PAGES[:1], PAGES[1:]]):
            (self.folder / name).unlink(missing_ok=True)
            if copy[name] is not None:
                (self.folder / name).write_bytes(copy[name])

    def lose_records(self):
        self.upkeep()
        shutil.rmtree(self.memory.home / ".mwe" / "rendered")

    def upkeep(self):
        before = self.memory.list(all=True)
        assert self.memory.upkeep().problems == ()
        assert self.memory.list(all=True) == before
        assert_pages_agree(self.memory)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("seed", [0, 1, *map(slow, range(2, 12))])
def test_any_earlier_copy_of_the_pages_changes_no_fact(ana, seed):
    history = History(ana, seed)
    for number in range(50):
        history.step(number)
    for _ in range(8):
        history.put_back()
        history.upkeep()


@pytest.mark.parametrize("then_capture", [False, True])
@pytest.mark.parametrize("away", ["forget", "supersede", "move"])
def test_a_region_that_returned_does_not_date_its_page(ana, away, then_capture):
    clay = ana.capture("Order clay").fact_id
    old = page_of(ana).read_bytes()
    ana.capture("Pay the rent")
    ana.capture("Call cleo")
    if away == "move":
        ana.move(clay, "other.md")
        ana.move(clay, "inbox.md")
    else:
        ana.forget(clay) if away == "forget" else ana.supersede(clay, "Order grog")
        ana.restore(clay)
    page_of(ana).write_bytes(old)
    if then_capture:
        ana.capture("Fire the kiln")
    before = ana.list()
    assert (ana.upkeep().forgotten, ana.list()) == (0, before)
    assert_pages_agree(ana)


@pytest.mark.parametrize("upkeep_first", [False, True])
def test_a_deletion_before_a_later_capture_is_still_a_forget(ana, upkeep_first):
    clay = ana.capture("Order clay").fact_id
    ana.capture("Pay the rent")
    ana.forget(clay)
    ana.restore(clay)
    ana.capture("Call cleo")
    if upkeep_first:
        ana.upkeep()
    delete_line(page_of(ana), "rent")
    delete_line(page_of(ana), "clay")
    assert (ana.upkeep(), texts(ana.list())) == (Tended(forgotten=2), ["Call cleo"])


def test_a_deletion_from_a_page_that_was_made_again_is_still_a_forget(ana):
    ana.capture("Order clay")
    ana.capture("Pay the rent")
    page_of(ana).unlink()
    ana.upkeep()
    delete_line(page_of(ana), "clay")
    assert ana.upkeep() == Tended(forgotten=1)


def test_a_record_of_the_first_release_does_not_date_a_page_by_a_restored_region(ana, home):
    clay, rent = (ana.capture(text).fact_id for text in ("Order clay", "Pay the rent"))
    old = page_of(ana).read_text().splitlines(keepends=True)[0]
    ana.forget(clay)
    ana.restore(clay)
    record = home / ".mwe" / "rendered" / "ana" / "inbox.md.offsets"
    record.write_text(record.read_text().replace(" again\n", f" {rent[-12:]}\n"))
    page_of(ana).write_text(old)
    assert ana.upkeep() == Tended(to_review=1, rendered=1)
