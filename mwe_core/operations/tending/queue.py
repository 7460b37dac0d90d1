"""The store's review queue, which is read from the journal."""

from typing import Any

from mwe_core.model import times
from mwe_core.model.facts import PAGE_EDIT, Entry
from mwe_core.model.results import ReviewPair
from mwe_core.operations.actor import Actor
from mwe_core.operations.tending.apart import Apart, clusters
from mwe_core.seams import JournalQuery

_WIDENING = 4


def kept_apart(actor: Actor) -> Apart:
    """To restore a fact, by an undo or on its own, is to keep it beside its successor."""
    query = JournalQuery(readers=None, actions=["kept-both", "restored"])
    pairs, restored = [], []
    for entry in actor.transaction.journal(query):
        if entry.fact_id and entry.other_id:
            pairs.append([entry.fact_id, entry.other_id])
        elif entry.fact_id and (successor := (entry.before or {}).get("superseded_by")):
            restored.append((entry.fact_id, successor))
    return Apart(pairs + clusters(restored))


def noted_pairs(actor: Actor, **among: Any) -> dict[frozenset[str | None], Entry]:
    """The near matches that were not settled, nor either text edited, since they were noted."""
    actions = ["similar", "edited", "kept-both"]
    query = JournalQuery(readers=actor.principals, actions=actions, **among)
    entries = actor.transaction.journal(query)
    edited = {entry.fact_id: at for at, entry in enumerate(entries) if entry.action == "edited"}
    noted: dict[frozenset[str | None], Entry] = {}
    for at, entry in enumerate(entries):
        is_later = at > max(edited.get(entry.fact_id, -1), edited.get(entry.other_id, -1))
        # A hand edit that is held has no score, and waits whatever becomes of its fact.
        if is_later or (entry.action != "edited" and entry.similarity is None):
            noted.pop(pair := frozenset((entry.fact_id, entry.other_id)), None)
            if entry.action == "similar":
                noted[pair] = entry
    return noted


def open_pairs(
    actor: Actor, wiki: str | None = None, about: str | None = None, limit: int | None = None
) -> list[ReviewPair]:
    """Contradictions first, then the newest. A `limit` keeps the newest."""
    if about is not None:
        own = actor.find(about).id
        # The other fact's edits count too.
        ids = {fact_id for pair in noted_pairs(actor, about=[own]) for fact_id in pair}
        noted = {pair: one for pair, one in noted_pairs(actor, about=ids).items() if own in pair}
        pairs = _still_open(actor, noted, wiki)
    else:
        # Only what came after a pair can settle it, so the journal's end may be read alone.
        last = actor.transaction.revision()
        span = last if limit is None else limit
        while True:
            pairs = _still_open(actor, noted_pairs(actor, since=max(0, last - span)), wiki)
            if span >= last or (limit is not None and len(pairs) >= limit):
                break
            span *= _WIDENING
    return sorted(pairs[:limit], key=lambda pair: not pair.reason.startswith("contradiction"))


def _still_open(
    actor: Actor, noted: dict[frozenset[str | None], Entry], wiki: str | None
) -> list[ReviewPair]:
    if not noted:
        return []
    apart, now = kept_apart(actor), times.now()
    ids = {fact_id for pair in noted for fact_id in pair}
    found = actor.facts(ids=ids, wiki=None if wiki is None else actor.wiki(wiki).name)
    facts = {fact.id: fact for fact in found}
    current = {fact.id for fact in found if fact.status == "active" and not fact.has_ended(now)}
    pairs = []
    for entry in reversed(noted.values()):
        old, new = facts.get(entry.other_id or ""), facts.get(entry.fact_id or "")
        if not (old and new):
            continue
        is_open = current >= {old.id, new.id} and (old is new or not apart.holds(old.id, new.id))
        if is_open or new.decay_reason == PAGE_EDIT:
            similarity, reason = entry.similarity or 0, entry.reason or ""
            pairs.append(ReviewPair(old.id, new.id, similarity, reason, old.text, new.text))
    return pairs
