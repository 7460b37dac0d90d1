"""The readers that a fact is left with, once some of them have lost access to its wiki."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from attrs import evolve

from mwe_core.model.facts import Fact
from mwe_core.operations.actor import Actor
from mwe_core.seams import JournalQuery


def without(actor: Actor, fact: Fact, gone: Collection[str], writer: str) -> dict[str, Any]:
    """The fields that change when `gone` leave a fact whose text is `writer`'s.

    A sender always reads, so one who is gone stays the sender only of a text that they wrote.
    Nobody becomes a reader by it, and a fact that nobody else reads stays as it is.
    """
    staying = sorted(fact.readers.difference(gone))
    if not staying:
        return {"allow": ()} if fact.allow else {}
    rest = evolve(fact, owner=staying[0], sender=staying[0], allow=tuple(staying))
    wiki = actor.any_wiki(fact.wiki)
    owner, sender = fact.owner, fact.sender
    if owner in gone:
        owner = wiki.owner if wiki and actor.reads(wiki.owner, rest) else sender
    if sender in gone and writer != sender:
        heirs = (writer, owner, *staying)
        sender = next(one for one in heirs if one not in gone and actor.reads(one, rest))
        owner = sender if owner in gone else owner
    wanted = {
        "allow": tuple(one for one in fact.allow if one not in gone),
        "owner": owner,
        "sender": sender,
    }
    return {name: value for name, value in wanted.items() if value != getattr(fact, name)}


def for_new_text(actor: Actor, fact: Fact) -> dict[str, Any]:
    """The fields that change so that nobody who has lost access reads the user's new text."""
    outsiders = {one for one in fact.readers if not actor.has_access(fact.wiki, one)}
    gone = outsiders & {fact.sender}
    if outsiders - gone:
        gone |= _lost_since_granted(actor, fact, outsiders)
    if not gone:
        return {}
    # Whoever runs upkeep takes in a hand edit, and may be the very one who has left.
    wiki = actor.any_wiki(fact.wiki)
    writer = wiki.owner if wiki and not actor.has_access(fact.wiki) else actor.principal
    return without(actor, fact, gone, writer)


def _lost_since_granted(actor: Actor, fact: Fact, outsiders: set[str]) -> set[str]:
    """Those who lost access after they became readers. Earlier releases left them on its list."""
    journal, wiki = actor.transaction.journal, actor.any_wiki(fact.wiki)
    lost: dict[str, datetime] = {}
    for entry in journal(JournalQuery(readers=None, actions=["wiki-shared", "group-changed"])):
        before = entry.before or {}
        if entry.wiki == fact.wiki:
            lost |= dict.fromkeys(before.get("shared_with", ()), entry.at)
        if wiki and f"group:{entry.wiki}" in wiki.audience:
            lost |= dict.fromkeys((f"user:{one}" for one in before.get("members", ())), entry.at)
    grants = ["captured", "staged", "skipped", "shared"]
    for entry in journal(JournalQuery(readers=None, about=[fact.id], actions=grants)):
        had = (entry.before or {}).get("allow", ())
        if entry.fact_id == fact.id:
            lost = {one: at for one, at in lost.items() if at > entry.at or one in had}
    return outsiders & lost.keys()
