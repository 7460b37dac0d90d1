"""Every operation in any order, against a model: after each step, who can read what?"""

import os
import re
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memory_model import USERS, Model, name
from mwe_core import AccessDenied, FactNotFound, InvalidInput, Memory, WikiError
from mwe_core.operations.actor import Actor
from mwe_core.seams import FactQuery, JournalQuery
from support import page_of, regions

EXAMPLES = int(os.environ.get("TEST_MODEL_EXAMPLES", 4))
SENTENCES = {"kiln": "The kiln is hot", "van": "Book a van for Monday", "clay": "Order more clay"}
PAGES = ("inbox.md", "plans/may.md", "rules.md")
WIKIS = ("team", "ana", "ben", "lab")
REFUSALS = (AccessDenied, FactNotFound, InvalidInput, WikiError)
EXERCISED = {
    *("capture", "skip", "ingest", "upkeep", "supersede", "edit", "move", "share", "forget"),
    *("purge", "restore", "add_to_group", "share_wiki", "merge", "undo", "hand edit", "refusal"),
}

users = st.sampled_from(USERS)
sentences = st.sampled_from([form for one in SENTENCES.values() for form in (one, f"{one}.")])
actors = st.sampled_from([None, None, None, *USERS])  # None is someone who is likely to succeed.
pages = st.sampled_from(PAGES)
principals = st.frozensets(
    st.sampled_from(["user:ana", "user:ben", "user:cy", "group:team", "global"]), max_size=2
)
# Small numbers are likelier, and pick the first of a list in which those that can work come first.
picks = st.integers(0, 11)
has_rows = precondition(lambda self: self.model.rows)
has_active_rows = precondition(lambda self: self.model.active())


def audience(allow):
    return {} if allow is None else {"allow": sorted(allow)} if allow else {"private": True}


class Machine(RuleBasedStateMachine):
    def __init__(self, server, done):
        super().__init__()
        self.stack, self.done = ExitStack(), done
        home = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        store = self.stack.enter_context(server.database("blank")) if server else "sqlite"
        self.ana = self.stack.enter_context(Memory.open(home, user="ana", store=store))
        self.model = Model(serves_everyone=server is None)
        self.runs = []

    def teardown(self):
        self.stack.close()

    def attempt(self, allowed, user, method, *arguments, **options):
        """The result, or None after the refusal that the model expects."""
        call = getattr(self.ana.as_user(user), method)
        if allowed:
            self.done[method] += 1
            return call(*arguments, **options)
        with pytest.raises(REFUSALS):
            call(*arguments, **options)
        self.done["refusal"] += 1
        return None

    def aim(self, pick, who, *statuses):
        """A row and a user, mostly such that the operation can work."""
        rows = sorted(self.model.rows, key=lambda row: row.status in statuses)[::-1]
        likely = sum(row.status in statuses for row in rows) or len(rows)
        row = rows[pick % (likely if pick < 10 else len(rows))]
        return row, who or (name(row.sender) if row.sender.startswith("user:") else "ana")

    def store(self, row, result):
        row.id = result.fact_id
        row.day = self.shown(name(row.sender), row.id).created.toordinal()
        row.said_at = next(self.model.clock)
        self.model.rows.append(row)

    def stored(self):
        with self.ana._engine.store.reading() as transaction:
            return {fact.id: fact for fact in transaction.facts(FactQuery(readers=None))}

    def follow_copies(self, *statuses):
        """Take over what became of repeats and twins, which `test_model_promises.py` judges."""
        stored, rows = self.stored(), {row.id: row for row in self.model.rows}
        for row in rows.values():
            if row.is_repeat or row.status in statuses:
                fact = stored[row.id]
                assert fact.readers <= row.readers and fact.text in (row.text, "")
                if fact.status == "active":
                    self.model.restore(row)
                    row.on_page = row.id in dict(regions(self.ana))
                row.text, row.status, row.owner = fact.text, fact.status, fact.owner
                row.allow, row.successor = frozenset(fact.allow), rows.get(fact.superseded_by)
                row.is_duplicate = fact.decay_reason == "duplicate"

    def lose_access(self, change, revoked=frozenset(), wiki=None):
        """Make a change to the model's access, and take whoever loses by it off the facts."""
        model, everyone = self.model, [*(f"user:{user}" for user in USERS), "group:team", "global"]
        had = {at: {one for one in everyone if model.is_inside(one, at)} for at in model.wikis}
        change()
        for row in model.rows:
            named = revoked if row.wiki == wiki else frozenset()
            gone = {one for one in had[row.wiki] | named if not model.is_inside(one, row.wiki)}
            before = row.owner, row.sender, row.allow
            model.take_off(row, gone, row.writer or row.sender)
            row.allow -= named
            if before != (row.owner, row.sender, row.allow):
                row.shared_at = next(model.clock)
        self.follow_copies()

    def shown(self, user, fact_id):
        return self.ana.as_user(user).show(fact_id).fact

    def judge(self, row, dedup=True):
        """Of several matches, the model accepts whichever the engine names."""
        found = self.model.repeats_retired(row) or self.model.repeated_by(row)
        matches = {match.id: match for match in found if match is not row}
        row.status = "active"
        if matches and dedup:
            fact = self.shown(name(row.sender), row.id)
            assert fact.status == "skipped" and fact.superseded_by in matches
            row.status, row.successor = "skipped", matches[fact.superseded_by]
            self.done["skip"] += 1

    @initialize(text=sentences)
    def begin(self, text):
        self.change_group("ana", "team", "ana", True)
        self.change_group("ana", "team", "ben", True)
        for user in USERS:
            self.capture(user, text, 0, "inbox.md", None, dedup=False)
        self.consolidate("ana")
        for how in ("twin", "capture", "ingest", "twin"):
            self.repeat(0, None, how)
        self.supersede(1, None, text, staged=False)

    @rule(
        user=users,
        text=sentences,
        pick=picks,
        page=pages,
        allow=st.none() | principals,
        dedup=st.booleans(),
        how=st.sampled_from(["capture", "ingest", "container"]),
    )
    def capture(self, user, text, pick, page, allow, dedup, how="capture"):
        open_ones = [wiki for wiki in (*WIKIS, user) if self.model.has_access(user, wiki)]
        wiki = open_ones[pick % len(open_ones)] if pick < 10 else WIKIS[pick % len(WIKIS)]
        options = {"dedup": dedup} if how == "capture" else {"container": how == "container"}
        options |= {"wiki": wiki, "page": page, **audience(allow)}
        method = "capture" if how == "capture" else "ingest"
        if result := self.attempt(wiki in open_ones, user, method, text, **options):
            row = self.model.draft(user, text, wiki, page, allow)
            row.status = "staged"
            self.store(row, result)
            if how != "ingest":
                self.judge(row, dedup or how == "container")

    @has_rows
    @rule(pick=picks, who=actors, how=st.sampled_from(["capture", "twin", "ingest"]))
    def repeat(self, pick, who, how):
        old, user = self.aim(pick, who, "active")
        open_ones = [wiki for wiki in (*WIKIS, user) if self.model.has_access(user, wiki)]
        if old.text and old.wiki in open_ones:
            at, method = open_ones.index(old.wiki), how.replace("twin", "capture")
            self.capture(user, old.text, at, old.page, old.allow, how != "twin", method)

    @has_rows
    @rule(pick=picks, who=actors, text=sentences, staged=st.booleans())
    def supersede(self, pick, who, text, staged):
        old, user = self.aim(pick, who, "active", "staged")
        new = self.model.correction(user, old, text)
        allowed = self.model.may_write(user, old) and self.model.may_allow(user, old, new.allow)
        if staged:
            new.status, new.hint = "staged", old
            result = self.attempt(allowed, user, "ingest", text, supersedes=old.id)
        elif result := self.attempt(
            allowed and old.status == "active", user, "supersede", old.id, text
        ):
            self.model.end(old)
            self.model.supersede(old, new)
        if result:
            self.store(new, result)
            self.follow_copies()

    @rule(user=users)
    def upkeep(self, user):
        assert self.attempt(True, user, "upkeep").problems == ()
        stored = self.stored()
        for row in self.model.rows:  # The other test judges which claims are left to their senders.
            if row.status == "staged" and stored[row.id].readers == {row.sender}:
                row.owner, row.allow = row.sender, frozenset()
        for row in [row for row in self.model.rows if row.status == "staged"]:
            if old := self.model.target(row):
                row.status = "active"
                self.model.supersede(old, row)
            else:
                self.judge(row)
        self.follow_copies()
        for row in self.model.rows:
            row.on_page = self.model.belongs_on_page(row)
        assert self.ana.doctor() == []

    @has_rows
    @rule(pick=picks, who=actors, text=sentences)
    def edit(self, pick, who, text):
        row, user = self.aim(pick, who, "active")
        allowed = self.model.may_write(user, row) and row.status == "active"
        if self.attempt(allowed, user, "edit", row.id, text) and text != row.text:
            self.model.edit(row, user, text)
            row.on_page = True

    @has_rows
    @rule(pick=picks, who=actors, page=pages)
    def move(self, pick, who, page):
        row, user = self.aim(pick, who, "active")
        allowed = self.model.may_write(user, row) and row.status == "active"
        if self.attempt(allowed, user, "move", row.id, page) and page != row.page:
            row.past.add(row.page)
            row.page, row.on_page = page, True

    @has_rows
    @rule(pick=picks, who=actors, add=principals, revoke=principals, anew=st.booleans())
    def share(self, pick, who, add, revoke, anew):
        row, user = self.aim(pick, who, "active", "staged")
        allow = add if anew else row.allow - revoke | add
        allowed = self.model.may_change(user, row) and self.model.may_allow(user, row, allow)
        owner = row.sender if anew else row.owner
        stay = (self.model.stands_for(one) for one in revoke - add - {row.sender})
        allowed &= not any(ways & {owner, *allow} for ways in stay)
        allowed &= not anew or row.sender == f"user:{user}"
        options = {"revoke": sorted(revoke), "private": anew}
        if self.attempt(allowed, user, "share", row.id, sorted(add), **options):
            if (owner, allow) != (row.owner, row.allow):
                row.shared_at = next(self.model.clock)
            row.owner, row.allow = owner, allow
            self.follow_copies("staged", "forgotten")

    @has_rows
    @rule(pick=picks, who=actors, purge=st.booleans())
    def forget(self, pick, who, purge):
        row, user = self.aim(pick, who, "active", "staged", "superseded")
        if self.attempt(self.model.may_forget(user, row), user, "forget", row.id, purge=purge):
            (self.model.purge if purge else self.model.forget)(row)
            self.done["purge"] += purge
            if purge:
                self.follow_copies("staged", "forgotten")

    @has_rows
    @rule(pick=picks, who=actors)
    def restore(self, pick, who):
        row, user = self.aim(pick, who, "forgotten", "superseded", "skipped")
        if self.attempt(self.model.may_write(user, row) and row.text, user, "restore", row.id):
            self.model.restore(row)
            self.follow_copies()

    @rule(user=users, group=st.just("team"), member=users, joins=st.booleans())
    def change_group(self, user, group, member, joins):
        before = self.model.groups.get(group, set())
        after = before | {member} if joins else before - {member}
        allowed = (user in before or not before) and after and (joins or member in before)
        method = "add_to_group" if joins else "remove_from_group"
        if self.attempt(allowed, user, method, group, [member]):
            self.lose_access(lambda: self.model.groups.update({group: after}))
            self.model.wikis.setdefault(group, (f"group:{group}", frozenset([f"group:{group}"])))

    @rule(who=actors, wiki=st.sampled_from(WIKIS), add=principals, revoke=principals)
    def change_wiki(self, who, wiki, add, revoke):
        if wiki not in self.model.wikis:
            self.attempt(True, who or "cy", "create_wiki", wiki, sorted(add))
            self.model.wikis[wiki] = f"user:{who or 'cy'}", add
            return
        owner, shared_with = self.model.wikis[wiki]
        owners = [user for user in USERS if owner in self.model.principals(user)]
        user = who or owners[0]
        options = {"revoke": sorted(revoke)}
        if self.attempt(user in owners, user, "share_wiki", wiki, sorted(add), **options):
            changed = {wiki: (owner, shared_with - revoke | add)}
            self.lose_access(lambda: self.model.wikis.update(changed), revoke - add - {owner}, wiki)

    @rule(user=users)
    def consolidate(self, user):
        result = self.attempt(True, user, "consolidate")
        merged = {merge.id: merge.survivor for merge in result.superseded}
        survivors, losers = {}, {}
        for row in sorted(self.model.active(), key=lambda row: (-row.day, row.id)):
            if not self.model.may_change(user, row):
                continue
            fit = {id_ for id_, kept in survivors.items() if self.model.interchangeable(kept, row)}
            if fit:
                assert merged.pop(row.id, None) in fit
                losers[row] = survivors[self.shown(user, row.id).superseded_by]
                self.model.supersede(row, losers[row], is_duplicate=True)
            else:
                survivors[row.id] = row
        assert merged == {} and bool(result.run_id) == bool(losers)
        if losers:
            self.runs.append((user, result.run_id, losers, next(self.model.clock)))
            self.done["merge"] += 1

    @precondition(lambda self: self.runs)
    @rule(pick=picks, who=actors)
    def undo(self, pick, who):
        user, run_id, losers, at = self.runs[-1 - pick % len(self.runs)]
        if self.attempt(who in (None, user), who or user, "undo", run_id):
            for row, survivor in losers.items():
                is_as_left = (row.status, row.successor) == ("superseded", survivor)
                is_as_left &= survivor.edited_at < at
                is_as_left &= survivor.status != "superseded" or survivor.is_duplicate
                if is_as_left and row.is_duplicate and self.model.may_change(user, row):
                    self.model.restore(row)

    @has_active_rows
    @rule(
        pick=picks,
        how=st.sampled_from(["retype", "move", "delete", "copy", "remove page"]),
        text=sentences,
        page=pages,
        user=users,
    )
    def hand_edit(self, pick, how, text, page, user):
        self.upkeep(user)
        rows = [row for row in self.model.active() if row.on_page]
        if not rows:
            return
        row = rows[pick % len(rows)]
        source, target = (page_of(self.ana, one, row.wiki) for one in (row.page, page))
        line, before = f"{{{{f={row.id}}}}}{row.text}{{{{/}}}}\n", source.read_text()
        assert line in before
        if how == "remove page":
            source.unlink()
        elif how == "retype":
            if row.past.difference(PAGES) and text not in row.past:
                return  # It goes to review if it is nearer to an earlier text.
            source.write_text(before.replace(line, line.replace(row.text, text)))
            if text not in (*row.past, row.text):  # An earlier text is a stale save.
                self.model.edit(row, user, text)
        elif how == "delete":
            source.write_text(before.replace(line, ""))
            if self.is_vouched_for(row, before, user, "forgotten"):
                self.model.forget(row)
        elif page != row.page:
            source.write_text(before.replace(line, "") if how == "move" else before)
            target.parent.mkdir(exist_ok=True)
            with target.open("a") as file:
                file.write(line)
            if how == "move" and (
                page not in row.past or self.is_vouched_for(row, before, user, "moved")
            ):
                row.past.add(row.page)
                row.page = page
        self.done["hand edit"] += 1
        self.upkeep(user)

    def is_vouched_for(self, row, page, user, count):
        """Whether a region that is gone was taken away, and not lost in a stale save.

        Never if it was last, and always if a later one has only ever been captured. Where all the
        later ones have a history, either is right.
        """
        later = re.findall(r"f=(.{36})", page.partition(row.id)[2])
        with self.ana._engine.store.reading() as transaction:
            entries = transaction.journal(JournalQuery(readers=None, about=[row.id, *later]))
        named = [entry.fact_id for entry in entries]
        since = named[len(named) - named[::-1].index(row.id) :]
        if any(named.count(one) == since.count(one) == 1 for one in later):
            return True
        return bool(later and getattr(self.ana.as_user(user).upkeep(), count))

    @invariant()
    def each_user_reads_what_the_model_says(self):
        model = self.model
        on_pages = [row for row in model.active() if row.on_page]
        assert sorted(regions(self.ana)) == sorted((row.id, row.text) for row in on_pages)
        for user in USERS:
            memory = self.ana.as_user(user)
            own = [row for row in model.rows if model.reads(user, row)]
            assert {
                fact.id: (fact.text, fact.status, fact.page, fact.readers)
                for fact in memory.list(all=True)
            } == {
                row.id: (
                    row.text,
                    row.status,
                    row.page if model.has_access(user, row.wiki) else None,
                    row.readers,
                )
                for row in own
                if row.status != "skipped"
            }
            assert [fact.id for fact in memory.list()] == [
                row.id for row in own if row.status == "active"
            ]
            for word in SENTENCES:
                assert sorted(hit.fact.id for hit in memory.search(word, 1000)) == sorted(
                    row.id for row in own if row.status in ("active", "staged") and word in row.text
                )
            for wiki, page in sorted({(row.wiki, row.page) for row in on_pages}):
                if not model.has_access(user, wiki):
                    with pytest.raises(AccessDenied):
                        memory.read(page, wiki=wiki)
                    continue
                if page != "inbox.md" and (wiki, page) not in {(row.wiki, row.page) for row in own}:
                    with pytest.raises(WikiError, match="no page"):
                        memory.read(page, wiki=wiki)
                    continue
                assert sorted(re.findall(".+", memory.read(page, wiki=wiki).text)) == sorted(
                    row.text if row in own else "[redacted]"
                    for row in on_pages
                    if (row.wiki, row.page) == (wiki, page)
                )


@pytest.mark.usefixtures("home")  # On each store.
@pytest.mark.slow
def test_every_operation_against_the_model(request, store_name):
    server = request.getfixturevalue("postgres") if store_name == "postgres" else None
    done = Counter()
    sizes = settings(
        max_examples=EXAMPLES, stateful_step_count=40, suppress_health_check=list(HealthCheck)
    )
    # Hypothesis leaves some rules out of each run, so seeds follow until every one has worked.
    for number in range(20):
        run_state_machine_as_test(seed(number)(lambda: Machine(server, done)), settings=sizes)
        if (+done).keys() >= EXERCISED:
            break
    print(dict(done))
    assert (+done).keys() >= EXERCISED


def test_the_model_catches_a_read_that_is_not_filtered(monkeypatch):
    machine = Machine(None, Counter())
    with machine.stack:
        machine.begin(SENTENCES["kiln"])
        machine.each_user_reads_what_the_model_says()
        monkeypatch.setattr(Actor, "query", lambda self, **more: FactQuery(readers=None, **more))
        with pytest.raises(AssertionError):
            machine.each_user_reads_what_the_model_says()
