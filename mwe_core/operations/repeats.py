"""Skipped and merged texts, which rely on the fact that they repeat.

They follow it when it loses readers, and become facts when it passes out of their senders' reach.
"""

from collections.abc import Collection, Iterable, Sequence

from attrs import evolve

from mwe_core.model.facts import Action, Fact
from mwe_core.operations.change import Change
from mwe_core.operations.drafting import placed, with_usable_page
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, JournalQuery

_OUT_OF_REACH = "the fact that it repeated is out of its sender's reach"


def of(change: Change, ids: Collection[str]) -> dict[str, list[Fact]]:
    """For each of these facts that has any, its repeats and theirs, whoever may read them."""
    found: dict[str, list[Fact]] = {}
    heads = {fact_id: fact_id for fact_id in ids}
    while ids:
        query = JournalQuery(readers=None, about=ids, actions=["skipped", "superseded", "similar"])
        named = {entry.fact_id or "" for entry in change.transaction.journal(query)}
        others, ids = _rows(change, named - heads.keys()), []
        for other in others:
            if other.is_repeat and other.superseded_by in heads:
                heads[other.id] = heads[other.superseded_by]
                found.setdefault(heads[other.id], []).append(other)
                ids.append(other.id)
    return found


def repeated_by(change: Change, facts: Iterable[Fact]) -> list[Fact]:
    """The facts that stand for these repeats."""
    heads: list[Fact] = []
    seen: set[str] = set()
    while ids := {fact.superseded_by or "" for fact in facts if fact.is_repeat} - seen:
        seen |= ids
        facts = _rows(change, ids)
        heads += [fact for fact in facts if not fact.is_repeat]
    return heads


def follow(engine: Engine, change: Change, facts: Sequence[Fact]) -> None:
    """Bring the repeats of these facts into line with who now reads them."""
    found = of(change, [fact.id for fact in facts])
    for fact in facts:
        stranded = []
        for repeat in found.get(fact.id, ()):
            if change.reads(repeat.sender, fact):
                narrow(change, repeat, fact)
            else:
                stranded.append(repeat)
        release(engine, change, fact, stranded)


def follow_correction(engine: Engine, change: Change, old: Fact, new: Fact) -> None:
    """Give their own text back to those who repeated a fact and cannot read its correction."""
    if not all(change.reads(reader, new) for reader in old.readers):
        found = of(change, [old.id]).get(old.id, ())
        stranded = [repeat for repeat in found if not change.reads(repeat.sender, new)]
        release(engine, change, old, stranded, is_corrected=True)


def narrow(change: Change, copy: Fact, fact: Fact) -> None:
    """Take off a copy of a fact's text those who cannot read the fact."""
    owner = copy.owner if change.reads(copy.owner, fact) else copy.sender
    allow = tuple(one for one in copy.allow if change.reads(one, fact))
    if (owner, allow) != (copy.owner, copy.allow):
        change.update(copy, "shared", {"owner": owner, "allow": allow})


def release(
    engine: Engine,
    change: Change,
    match: Fact,
    stranded: Sequence[Fact],
    is_corrected: bool = False,
) -> None:
    """Make facts of the repeats that can no longer rely on their match.

    The repeats of a retired fact were retired with it, and stay as they are.
    """
    if match.status != "active" or not stranded:
        return
    edits = change.transaction.journal(
        JournalQuery(readers=None, about=[match.id], actions=["edited"])
    )
    missed = {one.id: sum(edit.at > one.created for edit in edits) for one in stranded}
    released: list[Fact] = []
    for repeat in sorted(stranded, key=lambda one: missed[one.id]):  # The latest wording first.
        if repeat.status == "forgotten" or repeat.decay_reason not in (None, "duplicate"):
            continue  # Purged, withdrawn by its sender, or a page's text that nobody has said.
        # Others have no use for a text that was corrected since, that was purged from among them
        # in its sender's very words, or whose sender has left them.
        is_outdated = is_corrected or missed[repeat.id]
        if (
            is_outdated
            or repeat.sender == match.sender
            or not change.has_access(repeat.wiki, repeat.sender)
        ):
            repeat = change.update(repeat, "shared", {"owner": repeat.sender, "allow": ()})
            change.restricted.add(repeat.id)
        twin = next((one for one in released if _stands_for(change, one, repeat)), None)
        if twin:
            point_at(change, repeat, twin)
            change.add_topics(twin, repeat)
            continue
        released.append(bring_back(engine, change, repeat, _OUT_OF_REACH))
        user = change.principal
        is_shown = change.reads(user, repeat) and change.has_access(repeat.wiki, user)
        if not (engine.serves_everyone or is_shown):
            change.left_to_upkeep.add(repeat.id)


def point_at(change: Change, repeat: Fact, fact: Fact) -> Fact:
    """Let a repeat rely on another fact."""
    action: Action = "skipped" if repeat.status == "skipped" else "superseded"
    values = {"status": repeat.status, "superseded_by": fact.id}
    return change.update(repeat, action, values, other_id=fact.id)


def bring_back(engine: Engine, change: Change, fact: Fact, reason: str | None = None) -> Fact:
    """Undo a fact's last retirement, or capture a skipped text under its own id."""
    page = placed(engine, {0: with_usable_page(engine, fact)})[0].page
    if fact.status == "skipped":
        values = {"status": "active", "superseded_by": None, "decay_reason": None, "page": page}
        return change.update(fact, "restored", values, reason)
    fact = change.put_back(fact, reason)
    if fact.status == "active" and page != fact.page:
        return change.update(fact, "moved", {"page": page}, "its page cannot be made again")
    return fact


def take_back_topics(change: Change, lenders: Sequence[Fact]) -> None:
    """Take from each match the topics that it had only from these repeats."""
    topics_of = {fact.id: fact.topics for fact in lenders}
    query = JournalQuery(readers=None, about=topics_of, actions=["tagged"])
    lent: dict[str, set[str]] = {}
    for entry in change.transaction.journal(query):
        if entry.other_id in topics_of and entry.fact_id and entry.before:
            own = {*topics_of[entry.other_id]} - {*entry.before["topics"]}
            lent.setdefault(entry.fact_id, set()).update(own)
    for match in _rows(change, lent.keys() - topics_of.keys()):
        topics = tuple(topic for topic in match.topics if topic not in lent[match.id])
        if topics != match.topics and change.may_change(match):
            change.update(match, "tagged", {"topics": topics})


def _stands_for(change: Change, fact: Fact, repeat: Fact) -> bool:
    is_for_itself = repeat.readers == {fact.sender} and not repeat.topics
    has_its_readers = evolve(fact, sender=repeat.sender).readers == repeat.readers
    return (is_for_itself or has_its_readers) and change.reads(repeat.sender, fact)


def _rows(change: Change, ids: Collection[str]) -> list[Fact]:
    return list(map(change.current, change.transaction.facts(FactQuery(readers=None, ids=ids))))
