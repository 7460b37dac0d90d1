"""Forgetting, which can be undone, and purging, which cannot."""

from collections.abc import Sequence

from mwe_core.home.loose_text import LooseTexts
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact
from mwe_core.model.results import Forgotten
from mwe_core.operations.change import Change, changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.upkeep import suspects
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
    open_wikis = {wiki for wiki in texts if change.has_access(wiki)}
    unreached += _purge_pages(engine, texts, open_wikis)
    unreached += (*engine.store.scrub(), _ALWAYS_UNREACHED)
    action = "purged" if changed else "unchanged"
    return Forgotten(len(changed), changed, unchanged, action, tuple(unreached))


def _purge_rows(
    change: Change, facts: list[Fact]
) -> tuple[dict[str, dict[str, list[str]]], list[str]]:
    """Returns every text that each fact has had, by wiki and id, and the facts left behind."""
    transaction = change.transaction
    doomed = {fact.id: fact for fact in facts}
    texts: dict[str, dict[str, list[str]]] = {}
    predecessors: list[Fact] = []
    while facts:
        for fact in facts:
            texts.setdefault(fact.wiki, {})[fact.id] = [fact.text]
            change.has_access(fact.wiki)  # Looked up while the transaction is open.
        ids = {fact.id for fact in facts}
        entries = transaction.journal(JournalQuery(readers=None, about=ids))
        for entry in entries:
            if entry.fact_id in ids and entry.before and "text" in entry.before:
                texts[entry.wiki][entry.fact_id].append(entry.before["text"])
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
        if fact.text:
            status = "skipped" if fact.status == "skipped" else "forgotten"
            values = {"text": "", "topics": (), "status": status, "decay_reason": "purged"}
            change.update(fact, "purged", values)
    return texts, [
        f"the superseded fact {fact.id}, which has its own text: purge it too if need be"
        for fact in predecessors
    ]


def _purge_pages(
    engine: Engine, texts: dict[str, dict[str, list[str]]], open_wikis: set[str]
) -> list[str]:
    """Every page is looked at, since a region may have been moved or copied by hand."""
    unreached = []
    with engine.tree.lock():
        for wiki, own in texts.items():
            wording = LooseTexts((text for group in own.values() for text in group), False)
            for page in engine.tree.pages(wiki):
                name = f"{wiki}/{page}" if wiki in open_wikis else f"a page of {wiki}"
                try:
                    left = engine.tree.wipe(wiki, page, own)
                    if wiki in open_wikis and wording.blot_page(left) != left:
                        unreached.append(f"the prose of {name}, where someone typed the same words")
                except MweError:
                    unreached.append(f"{name}, which cannot be rewritten: mend it and purge again")
            for file, _ in suspects.misnamed(engine, wiki, engine.tree.files(wiki)):
                name = f"{wiki}/{file}" if wiki in open_wikis else f"a file of {wiki}"
                unreached.append(f"{name}, whose name is no page's: rename it and purge again")
    return unreached
