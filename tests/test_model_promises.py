"""Sharing, revoking, leaving, skips, the buffer and purge in any order, under two promises.

Unlike `test_model.py`, it predicts nothing. Each text has a word of its own, so that it can be
traced through all that each user can get out of the memory.
"""

import io
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from mwe_core import AccessDenied, FactNotFound, InvalidInput, Memory, WikiError
from mwe_core.operations import former_readers, repeats

EXAMPLES = int(os.environ.get("TEST_MODEL_EXAMPLES", 4))
USERS = ("ana", "ben", "cy")
users, picks = st.sampled_from(USERS), st.integers(0, 9)


class Said(NamedTuple):
    id: str
    user: str
    wiki: str
    text: str
    is_edit: bool


class Machine(RuleBasedStateMachine):
    def __init__(self, server, done):
        super().__init__()
        self.stack, self.done, self.numbers = ExitStack(), done, count()
        home = self.stack.enter_context(tempfile.TemporaryDirectory())
        store = self.stack.enter_context(server.database("blank")) if server else "sqlite"
        self.ana = self.stack.enter_context(Memory.open(home, user="ana", store=store))
        self.members, self.guests = {"ana"}, set()
        self.said = []
        self.writers = defaultdict(set)
        self.retired = set()
        """The ids that someone forgot, corrected or purged on purpose."""
        self.purged = set()
        """Pairs of a user and a text that they purged."""

    def teardown(self):
        self.stack.close()

    def has_access(self, user, wiki):
        if wiki == "team":
            return user in self.members
        ways = {f"user:{user}", "global", *(["group:team"] if user in self.members else [])}
        return user == "ana" or bool(ways & self.guests)

    def word(self, user, wiki):
        word = f"{wiki}word{next(self.numbers)}"
        self.writers[word].add(user)
        return word

    def attempt(self, user, method, *arguments, **options):
        try:
            result = getattr(self.ana.as_user(user), method)(*arguments, **options)
        except AccessDenied, FactNotFound, InvalidInput, WikiError:
            return None
        self.done[getattr(result, "action", method)] += 1
        return result

    def say(self, user, wiki, text, method, /, *arguments, **options):
        if result := self.attempt(user, method, *arguments, text, **options):
            assert self.has_access(user, wiki)
            self.writers[text].add(user)
            self.said.append(Said(result.fact_id, user, wiki, text, method == "edit"))
        return result

    def aim(self, pick, user=None):
        said = self.said[-1 - pick % len(self.said)]
        return said, user or said.user

    def archive(self, user, **options):
        stream = io.BytesIO()
        self.ana.as_user(user).export(stream, **options)
        return stream.getvalue().decode()

    def rows(self):
        lines = map(json.loads, self.archive("ana", all=True).splitlines())
        return {line["fact"]["id"]: line["fact"] for line in lines if "fact" in line}

    @initialize()
    def begin(self):
        self.ana.add_to_group("team", ["ana"])
        for user in USERS[1:]:
            self.join_or_leave(user, True)
            self.share_or_revoke(f"user:{user}", True, False)
        for wiki, user in (("team", "ana"), ("ana", "ben"), ("team", "ben"), ("ana", "ana")):
            self.capture(user, wiki, "capture", False)
            self.repeat(0, "cy", "capture", False)

    @rule(
        user=users,
        wiki=st.sampled_from(["team", "ana"]),
        method=st.sampled_from(["capture", "ingest"]),
        private=st.booleans(),
    )
    def capture(self, user, wiki, method, private):
        self.say(user, wiki, self.word(user, wiki), method, wiki=wiki, private=private)

    @rule(
        pick=picks,
        user=users,
        how=st.sampled_from(["capture", "ingest", "twin"]),
        private=st.booleans(),
    )
    def repeat(self, pick, user, how, private):
        said, _ = self.aim(pick)
        options = {"wiki": said.wiki, "private": private}
        topic = self.word(user, said.wiki)
        # It may become part of anyone's fact, but not of someone who has left already.
        self.writers[topic].update(one for one in USERS if self.has_access(one, said.wiki))
        options |= {"dedup": False} if how == "twin" else {"topics": [topic]}
        self.say(user, said.wiki, said.text, how.replace("twin", "capture"), **options)

    @rule(pick=picks, user=users, method=st.sampled_from(["supersede", "edit", "ingest"]))
    def correct(self, pick, user, method):
        old, _ = self.aim(pick)
        text = self.word(user, old.wiki)
        if method == "ingest":
            self.say(user, old.wiki, text, method, supersedes=old.id)
        elif self.say(user, old.wiki, text, method, old.id, reason=self.word(user, old.wiki)):
            self.retired.add(old.id)

    @rule(pick=picks, who=st.none() | users, purge=st.booleans())
    def forget(self, pick, who, purge):
        said, user = self.aim(pick, who)
        if self.attempt(user, "forget", said.id, purge=purge, reason=self.word(user, said.wiki)):
            self.retired.add(said.id)
            texts = (one.text for one in self.said if one.id == said.id and purge)
            self.purged.update((user, text) for text in texts)

    @rule(pick=picks, who=st.none() | users)
    def restore(self, pick, who):
        said, user = self.aim(pick, who)
        self.attempt(user, "restore", said.id)

    @rule(pick=picks)
    def go_private(self, pick):
        said, user = self.aim(pick)
        if result := self.attempt(user, "share", said.id, private=True):
            assert result.fact.readers == {f"user:{user}"}

    @rule(user=st.sampled_from(USERS[1:]), joins=st.booleans())
    def join_or_leave(self, user, joins):
        if self.attempt("ana", "add_to_group" if joins else "remove_from_group", "team", [user]):
            (self.members.add if joins else self.members.discard)(user)

    @rule(
        guest=st.sampled_from(["user:ben", "user:cy", "group:team", "global"]),
        shares=st.booleans(),
        existing=st.booleans(),
    )
    def share_or_revoke(self, guest, shares, existing):
        options = {"allow": [guest], "existing": existing} if shares else {"revoke": [guest]}
        self.guests = set(self.ana.share_wiki("ana", **options).shared_with)
        self.done["share" if shares else "revoke"] += 1

    @rule(user=users, consolidate=st.booleans())
    def upkeep(self, user, consolidate):
        assert self.attempt(user, "upkeep", consolidate=consolidate).problems == ()
        assert self.ana.doctor() == []

    @invariant()
    def whoever_lost_access_reads_only_what_they_wrote(self):
        for user in USERS:
            memory = self.ana.as_user(user)
            seen = self.archive(user) + repr([memory.log(), memory.review(), memory.pages()])
            for word, wiki in set(re.findall(r"((team|ana)word\d+)", seen)):
                assert self.has_access(user, wiki) or user in self.writers[word], (user, word)

    @invariant()
    def every_acknowledged_text_is_current_retired_on_purpose_or_covered(self):
        rows = self.rows()
        listed = {user: self.ana.as_user(user).list(all=True) for user in USERS}
        for said in self.said:
            row = own = rows[said.id]
            path = {said.id}
            while row["status"] == "skipped" or row["decay_reason"] == "duplicate":
                row = rows[row["superseded_by"]]
                path.add(row["id"])
            if not own["text"]:  # Its words are gone, which only a purge of them may do.
                is_twin = any((said.user, one.text) in self.purged for one in self.said)
                assert said.id in self.retired or is_twin, said
            elif row["status"] == "superseded":
                assert rows[row["superseded_by"]]["id"] in {one.id for one in self.said}, said
            elif row["status"] == "forgotten":
                assert path & self.retired or not row["text"], said
            elif row["text"] == said.text or not path & self.retired:
                assert row["text"] == said.text, said
                is_readable = row["id"] in {fact.id for fact in listed[said.user]}
                # An edit is current in someone else's fact, whoever may read that.
                assert is_readable or (row is own and said.is_edit), said


def run(server, done, number):
    sizes = settings(
        max_examples=EXAMPLES, stateful_step_count=30, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(number)(lambda: Machine(server, done)), settings=sizes)


@pytest.mark.usefixtures("home")  # On each store.
def test_nobody_reads_after_losing_access_and_nothing_said_is_lost(request, store_name):
    server = request.getfixturevalue("postgres") if store_name == "postgres" else None
    done = Counter()
    exercised = {
        *("captured", "skipped", "staged", "superseded", "edited", "forgotten", "purged"),
        *("restored", "shared", "share", "revoke", "remove_from_group", "upkeep"),
    }
    for number in range(20):  # Hypothesis leaves some rules out of each run.
        run(server, done, number)
        if done.keys() >= exercised:
            break
    assert done.keys() >= exercised


@pytest.mark.parametrize(
    ("module", "name", "broken", "promise"),
    [
        (former_readers, "without", {}, "whoever_lost_access_reads_only_what_they_wrote"),
        (
            repeats,
            "release",
            [],
            "every_acknowledged_text_is_current_retired_on_purpose_or_covered",
        ),
    ],
)
def test_each_promise_catches_its_fault(monkeypatch, module, name, broken, promise):
    machine = Machine(None, Counter())
    with machine.stack:
        machine.begin()
        machine.correct(3, "ana", "edit")
        getattr(machine, promise)()
        monkeypatch.setattr(module, name, lambda *arguments: broken)
        for user in USERS[1:]:
            machine.join_or_leave(user, False)
        with pytest.raises(AssertionError):
            getattr(machine, promise)()
