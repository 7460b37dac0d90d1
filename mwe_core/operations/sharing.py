"""Changing who reads facts: one fact's readers, or those of a wiki's as its access changes."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

from mwe_core.model.errors import AccessDenied, InvalidInput
from mwe_core.model.facts import AUTHOR, Fact
from mwe_core.model.names import Wiki, name_of
from mwe_core.model.results import Changed
from mwe_core.operations import former_readers, repeats
from mwe_core.operations.change import Change, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.rekeying import changing_readers
from mwe_core.operations.upkeep.batches import fact_batches
from mwe_core.seams import FactQuery, JournalQuery
from mwe_core.text.authors import author_topics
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
        if private or revoked.intersection(fact.allow):
            change.note("restricted", fact.wiki, fact.id)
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
    waiting = [
        one
        for one in change.facts(statuses=["staged", "forgotten"])  # It may be restored.
        if (one.wiki, one.sender) == (fact.wiki, fact.sender) and one.id != fact.id
    ]
    query = JournalQuery(readers=None, about=[one.id for one in waiting], actions=["staged"])
    hints = {entry.fact_id: entry.other_id for entry in change.transaction.journal(query)}
    own, *forms = forms_of([one.text for one in (fact, *waiting)]).canonical
    narrowed = {fact.id}
    for claim, form in zip(waiting, forms, strict=True):
        if form == own or hints.get(claim.id) in narrowed:
            narrowed.add(claim.id)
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
            if "sender" in values and not any(one.startswith(AUTHOR) for one in fact.topics):
                said_by = author_topics(name_of(fact.sender), fact.text)  # "I" is still they.
                values |= {"topics": (*fact.topics, *said_by)} if said_by else {}
            if values:
                fact = change.update(fact, "shared", values, ACCESS_ENDED)
            if fact.is_repeat:
                relying.append(fact)
    repeats.follow(engine, change, repeats.repeated_by(change, relying))


def widen_older_facts(change: Change, wiki: Wiki, added: Collection[str]) -> None:
    """Add readers to the current facts that were for all who had access when they were said.

    Not to one whose readers someone chose, or that took a topic from such a repeat. Earlier
    releases did not mark those, so its readers must also cover the wiki's of that time. A
    correction counts as said with the fact whose readers it took.
    """
    journal = change.transaction.journal
    shares = journal(JournalQuery(readers=None, actions=["wiki-shared"]))
    earlier = [(one.at, one.before or {}) for one in shares if one.wiki == wiki.name]
    said: dict[str | None, datetime] = {}
    marks = journal(JournalQuery(readers=None, actions=["restricted"]))
    restricted = {entry.fact_id for entry in marks}
    actions = ["captured", "staged", "skipped", "superseded", "tagged"]
    for facts in fact_batches(change.transaction, FactQuery(readers=None, wiki=wiki.name)):
        about = [fact.id for fact in facts]
        for entry in journal(JournalQuery(readers=None, about=about, actions=actions)):
            said.setdefault(entry.fact_id, entry.at)
            if entry.action == "tagged" and entry.other_id in restricted:
                restricted.add(entry.fact_id)
            if entry.other_id and entry.action in ("superseded", "staged"):
                pair = entry.fact_id, entry.other_id
                old, new = pair if entry.action == "superseded" else pair[::-1]
                said[new] = min(said.get(one, entry.at) for one in pair)
                restricted.update([new] if old in restricted else ())
        for fact in facts:
            at = said.get(fact.id, fact.created)
            then = next((was for when, was in earlier if when > at), {})
            owed = set(then.get("shared_with", wiki.shared_with)).intersection(wiki.shared_with)
            is_for_all = fact.owner == wiki.owner and fact.readers >= owed.difference(added)
            allow = tuple(sorted({*fact.allow, *added}))
            is_current = fact.status in ("active", "staged")
            if is_current and is_for_all and fact.id not in restricted and allow != fact.allow:
                change.update(fact, "shared", {"allow": allow})
