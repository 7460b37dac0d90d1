"""Forgetting, which can be undone, and purging, which cannot."""

from collections.abc import Sequence

from mwe_core.model.facts import Fact
from mwe_core.model.results import Forgotten
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.purge_files import purge_files
from mwe_core.operations.tending import purged, sync_state
from mwe_core.seams import FactQuery, JournalQuery

_ALWAYS_UNREACHED = "backups, exports, git history and other copies of the home"


def forget(
    engine: Engine, user: str, endings: Sequence[str], purge: bool, reason: str | None
) -> Forgotten:
    with reading(engine, user) as actor:
        ids = list(dict.fromkeys(actor.find(ending).id for ending in endings))
    if not ids:
        return Forgotten(0, (), (), "unchanged")
    with changing(engine, user) as change:
        facts = change.facts(ids=ids)
        for fact in facts:
            change.require_change(fact)
        if purge:
            texts, unreached = _purge_rows(change, facts)
        else:
            for fact in facts:
                if fact.status in ("active", "superseded", "staged"):
                    change.update(fact, "forgotten", {"status": "forgotten"}, reason)
    changed = tuple(fact_id for fact_id in ids if fact_id in change.updated)
    unchanged = tuple(fact_id for fact_id in ids if fact_id not in change.updated)
    if not purge:
        return Forgotten(len(changed), changed, unchanged, "forgotten" if changed else "unchanged")
    # Even if no row changed, since an earlier purge may have been cut short here.
    unreached += purge_files(engine, user, texts)
    unreached += sync_state.purge(engine, [*facts, *change.updated.values()])
    unreached += (*engine.store.scrub(), _ALWAYS_UNREACHED)
    action = "purged" if changed else "unchanged"
    return Forgotten(len(changed), changed, unchanged, action, tuple(unreached))


def _purge_rows(change: Change, facts: list[Fact]) -> tuple[dict[str, list[str]], list[str]]:
    """Returns every text that each fact has had, by id, and the facts left behind."""
    transaction = change.transaction
    doomed = {fact.id: fact for fact in facts}
    texts: dict[str, list[str]] = {}
    predecessors: list[Fact] = []
    while facts:
        texts |= {fact.id: [fact.text] for fact in facts}
        ids = {fact.id for fact in facts}
        entries = transaction.journal(JournalQuery(readers=None, about=ids))
        for entry in entries:
            if entry.fact_id in ids and entry.before and "text" in entry.before:
                texts[entry.fact_id].append(entry.before["text"])
        pointing = {entry.fact_id for entry in entries if entry.fact_id and entry.other_id in ids}
        facts = []
        for other in transaction.facts(FactQuery(readers=None, ids=pointing - doomed.keys())):
            if other.superseded_by not in ids or not other.text:
                continue
            # A skip or a merged duplicate is the same text. A corrected fact is another.
            if other.status == "skipped" or other.decay_reason == "duplicate":
                doomed[other.id] = other
                facts.append(other)
            elif not change.principals.isdisjoint(other.readers):
                predecessors.append(other)
    transaction.erase(doomed)
    for fact in doomed.values():
        external_id = purged.digest(fact.external_id)
        if fact.text or fact.external_id != external_id:
            status = "skipped" if fact.status == "skipped" else "forgotten"
            values = {"text": "", "topics": (), "status": status, "decay_reason": "purged"}
            change.update(fact, "purged", values | {"external_id": external_id})
    return texts, [
        f"the superseded fact {fact.id}, which has its own text: purge it too if need be"
        for fact in predecessors
    ]
