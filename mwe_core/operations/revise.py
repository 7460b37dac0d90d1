"""Changes that put a text on a page without dedup: supersede, edit and restore."""

from attrs import evolve

from mwe_core.model.errors import InvalidInput, PreviousFactNotFound
from mwe_core.model.facts import Claim, Fact, clean_text
from mwe_core.model.results import Changed, Superseded
from mwe_core.operations import former_readers, index_record, repeats
from mwe_core.operations.actor import Actor
from mwe_core.operations.amend import require_active
from mwe_core.operations.capture import insert
from mwe_core.operations.change import changing, reading
from mwe_core.operations.drafting import Drafter
from mwe_core.operations.engine import Engine
from mwe_core.operations.indexing import index
from mwe_core.operations.rekeying import changing_readers


def supersede(
    engine: Engine, user: str, fact_id: str, claim: Claim, reason: str | None
) -> Superseded:
    while True:
        with reading(engine, user) as actor:
            old = actor.find(fact_id, PreviousFactNotFound)
            require_active(actor, old, PreviousFactNotFound)
            actor.require_write(old)
            new = draft_correction(engine, actor, old, claim)
            build = index_record.read(actor.transaction)
        if not claim.force:
            engine.registry.veto(new)
        indexed = index(engine, build, [new])
        with changing_readers(engine, user) as change:
            if change.facts(ids=[old.id]) == [old]:
                change.take_over(actor)
                change.now = new.created  # One ends at the instant that the other starts.
                insert(engine, change, [new], indexed, {})
                change.supersede(old, new.id, reason)
                repeats.follow_correction(engine, change, old, new)
                return Superseded(new.id, old.id, change.added[0])


def draft_correction(engine: Engine, actor: Actor, old: Fact, claim: Claim) -> Fact:
    new = Drafter(engine, actor).draft(inherit(actor, old, claim))
    actor.require_no_wider(old, new.allow)
    if claim.allow is None and not claim.private:
        actor.restricted.discard(new.id)  # Its readers are restricted only if the old fact's were.
    return new


def inherit(actor: Actor, old: Fact, claim: Claim) -> Claim:
    allow, old = claim.allow, evolve(old, **former_readers.for_new_text(actor, old))
    if allow is None and not claim.private:
        # The new fact has a new sender. The old one must not be left without the correction.
        left_out = not actor.reads(old.sender, evolve(old, sender=actor.principal))
        allow = (*old.allow, old.sender) if left_out else old.allow
    return evolve(
        claim,
        wiki=old.wiki,
        page=old.page if claim.page is None else claim.page,
        kind=old.kind if claim.kind is None else claim.kind,
        owner=None if claim.private else old.owner,
        allow=allow,
        topics=old.topics if claim.topics is None else claim.topics,
    )


def edit(
    engine: Engine, user: str, fact_id: str, text: str, reason: str | None, force: bool
) -> Changed:
    text = clean_text(text)
    while True:
        with reading(engine, user) as actor:
            old = actor.find(fact_id)
            require_active(actor, old)
            actor.require_write(old)
            engine.tree.require_writable(old.wiki)
            build = index_record.read(actor.transaction)
            new = evolve(old, text=text, **former_readers.for_new_text(actor, old))
        if text == old.text:
            return Changed(old.id, old, "unchanged")
        if not force:
            engine.registry.veto(new)
        indexed = index(engine, build, [new])
        with changing(engine, user) as change:
            if change.facts(ids=[old.id]) == [old]:
                new = change.update(old, "edited", {"text": text}, reason)
                indexed.write(change.transaction, {0: new})
                return Changed(new.id, new, "edited")


def restore(engine: Engine, user: str, fact_id: str) -> Changed:
    while True:
        with reading(engine, user) as actor:
            old = actor.find(fact_id)
            actor.require_write(old)
            engine.tree.require_writable(old.wiki)
            build = index_record.read(actor.transaction)
        if old.status in ("active", "staged"):
            return Changed(old.id, old, "unchanged")
        if not old.text:
            raise InvalidInput(f"Fact {old.id} was purged, and its text is gone. Capture it anew.")
        indexed = index(engine, build, [old])
        with changing_readers(engine, user) as change:
            if change.facts(ids=[old.id]) != [old]:
                continue
            new = repeats.bring_back(engine, change, old)
            indexed.write(change.transaction, {0: new})
            repeats.follow(engine, change, [new])  # It may have gone private while it was retired.
            return Changed(new.id, change.shown([new])[0], "restored")
