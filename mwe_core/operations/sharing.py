"""Changing who reads facts: one fact's readers, or those of a wiki's as its access changes."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

from mwe_core.model.errors import AccessDenied, InvalidInput
from mwe_core.model.facts import Fact
from mwe_core.model.names import Wiki
from mwe_core.model.results import Changed
from mwe_core.operations import former_readers, repeats
from mwe_core.operations.change import Change, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.rekeying import changing_readers
from mwe_core.operations.upkeep.batches import fact_batches
from mwe_core.seams import FactQuery, JournalQuery
from mwe_core.text.forms import forms_of

ACCESS_ENDED = "access to the wiki ended"


def share(
    engine: Engine,
    user: str,
    fact_id: str,
    allow: Sequence[str],
    revoke: Sequence[str],
    private: bool,
) -> Changed:
    with reading(engine, user) as actor:  # An unknown id must not create a home.
        fact_id = actor.find(fact_id).id
    with changing_readers(engine, user) as change:
        fact = change.find(fact_id)
        change.require_change(fact)
        if private and fact.sender != change.principal:
            raise AccessDenied(
                f"A private fact is its sender's alone, so only {fact.sender} can make fact "
                f"{fact.id} private. Use --revoke, or supersede it with --private."
            )
        added = change.principals_named(allow)
        revoked = change.revoked(revoke, fact.allow).difference(added)
        wanted = tuple(sorted({*(() if private else fact.allow), *added} - revoked))
        change.require_no_wider(fact, wanted)
        owner = fact.sender if private else fact.owner
        for principal in sorted(revoked - {fact.sender}):
            if ways := change.principals_of(principal).intersection((owner, *wanted)):
                raise InvalidInput(
                    f"{principal} would still read fact {fact.id}, as {min(ways)}. Make it "
                    "--private, and name those who should read it."
                )
        if private:
            change.note("private", fact.wiki, fact.id)
        if (owner, wanted) == (fact.owner, fact.allow):
            return Changed(fact.id, change.shown([fact])[0], "unchanged")
        values = {"allow": wanted} | ({} if owner == fact.owner else {"owner": owner})
        shared = change.update(fact, "shared", values)
        if not shared.readers >= fact.readers:
            _narrow_copies(engine, change, shared)
        return Changed(fact.id, change.shown([shared])[0], "shared")


def _narrow_copies(engine: Engine, change: Change, fact: Fact) -> None:
    """Its repeats, and its sender's staged twins and corrections, would give the text away."""
    repeats.follow(engine, change, [fact])
    query = JournalQuery(readers=None, about=[fact.id], actions=["staged"])
    corrections = {entry.fact_id for entry in change.transaction.journal(query)}
    staged = [
        one
        for one in change.facts(statuses=["staged"])
        if (one.wiki, one.sender) == (fact.wiki, fact.sender) and one.id != fact.id
    ]
    own, *forms = forms_of([one.text for one in (fact, *staged)]).canonical
    for claim, form in zip(staged, forms, strict=True):
        if claim.id in corrections or form == own:
            repeats.narrow(change, claim, fact)


def end_sharing(engine: Engine, change: Change, was: Wiki, revoked: Collection[str]) -> None:
    """Take the revoked off a wiki's facts, with all who had access only through them."""

    def is_gone(principal: str) -> bool:
        had_access = principal in revoked or change.principals_of(principal) & {*was.audience}
        return bool(had_access) and not change.has_access(was.name, principal)

    _take_off(engine, change, FactQuery(readers=None, wiki=was.name), is_gone, revoked)


def end_membership(engine: Engine, change: Change, wiki: str, member: str) -> None:
    """Take someone who has left a group off the facts of a wiki, if that was their way in."""
    if not change.has_access(wiki, member):
        query = FactQuery(readers=[member], wiki=wiki)
        _take_off(engine, change, query, lambda principal: principal == member, ())


def _take_off(
    engine: Engine,
    change: Change,
    query: FactQuery,
    is_gone: Callable[[str], bool],
    revoked: Collection[str],
) -> None:
    edits = change.transaction.journal(JournalQuery(readers=None, actions=["edited"]))
    writers = {edit.fact_id: edit.actor for edit in edits if edit.wiki == query.wiki}
    relying = []
    for batch in fact_batches(change.transaction, query):
        for fact in map(change.current, batch):
            gone = set(filter(is_gone, fact.readers))
            values = former_readers.without(change, fact, gone, writers.get(fact.id, fact.sender))
            allow = values.get("allow", fact.allow)
            if set(allow).intersection(revoked):  # They may still have access in another way.
                values["allow"] = tuple(one for one in allow if one not in revoked)
            if values:
                fact = change.update(fact, "shared", values, ACCESS_ENDED)
            if fact.is_repeat:
                relying.append(fact)
    repeats.follow(engine, change, repeats.repeated_by(change, relying))


def widen_older_facts(change: Change, wiki: Wiki, added: Collection[str]) -> None:
    """Add readers to the current facts that were for all who had access when they were said.

    A correction counts as said with the fact that it corrects, whose readers it took.
    """
    journal = change.transaction.journal
    shares = journal(JournalQuery(readers=None, actions=["wiki-shared"]))
    earlier = [(one.at, one.before or {}) for one in shares if one.wiki == wiki.name]
    said: dict[str | None, datetime] = {}
    private: set[str | None] = set()
    actions = ["captured", "staged", "skipped", "superseded", "private"]
    for facts in fact_batches(change.transaction, FactQuery(readers=None, wiki=wiki.name)):
        about = [fact.id for fact in facts]
        for entry in journal(JournalQuery(readers=None, about=about, actions=actions)):
            said.setdefault(entry.fact_id, entry.at)
            private.update([entry.fact_id] if entry.action == "private" else ())
            if entry.other_id and entry.action in ("superseded", "staged"):
                pair = entry.fact_id, entry.other_id
                old, new = pair if entry.action == "superseded" else pair[::-1]
                said[new] = min(said.get(one, entry.at) for one in pair)
                private.update([new] if old in private else ())
        for fact in facts:
            at = said.get(fact.id, fact.created)
            then = next((was for when, was in earlier if when > at), {})
            owed = set(then.get("shared_with", wiki.shared_with)).intersection(wiki.shared_with)
            is_for_all = fact.owner == wiki.owner and fact.readers >= owed.difference(added)
            is_private = fact.id in private and not fact.allow
            allow = tuple(sorted({*fact.allow, *added}))
            is_current = fact.status in ("active", "staged")
            if is_current and is_for_all and not is_private and allow != fact.allow:
                change.update(fact, "shared", {"allow": allow})
