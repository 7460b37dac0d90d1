"""The journal, as one user may read it."""

from collections.abc import Sequence
from typing import get_args

from attrs import evolve

from mwe_core.model.facts import Action, Entry
from mwe_core.model.results import Details, Logged
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.lookup import checked_limit
from mwe_core.seams import JournalQuery

# A near match is a question for review, and "restricted" only marks a capture or a share.
_EVENTS = [action for action in get_args(Action) if action not in ("similar", "restricted")]


def show(engine: Engine, user: str, fact_id: str) -> Details:
    with reading(engine, user) as actor:
        (fact,) = actor.shown([actor.find(fact_id)])
        history = tuple(_entries(actor, [fact.id], None, None))
    placement = engine.tree.record.read(fact.wiki, fact.page).get(fact.id) if fact.page else None
    if placement is None or fact.status != "active":
        return Details(fact, history)
    return Details(fact, history, placement.start, placement.end)


def log(engine: Engine, user: str, fact_id: str | None, limit: int | None) -> list[Logged]:
    with reading(engine, user) as actor:
        about = None if fact_id is None else [actor.find(fact_id).id]
        most = None if limit is None else checked_limit(limit)
        entries = _entries(actor, about, actor.wiki_names(), most)
        facts = actor.facts(ids={entry.fact_id for entry in entries if entry.fact_id})
    texts: dict[str | None, str] = {fact.id: fact.text for fact in facts}
    return [Logged(entry, texts.get(entry.fact_id)) for entry in entries]


def _entries(
    actor: Actor, about: Sequence[str] | None, wikis: Sequence[str] | None, limit: int | None
) -> list[Entry]:
    query = JournalQuery(
        readers=actor.principals, wikis=wikis, about=about, actions=_EVENTS, limit=limit
    )
    return [entry_as_shown(actor, entry) for entry in actor.transaction.journal(query)]


def entry_as_shown(actor: Actor, entry: Entry) -> Entry:
    hidden = {"readers", "superseded_by"}
    if not actor.has_access(entry.wiki):
        hidden.add("page")
        if (entry.before or entry.reason) and _is_left_behind(actor, entry):
            hidden.update(("text", "topics"))
            entry = evolve(entry, reason=entry.reason if entry.actor == actor.principal else None)
    if not entry.before:
        return entry
    # An export leaves the readers out, so an imported entry may have none.
    if "readers" not in entry.before:
        hidden.add("text")
    elif actor.principals.isdisjoint(entry.before["readers"]):
        hidden.update(("text", "page", "topics"))
        entry = evolve(entry, reason=None)  # It may say what the text was.
    before = {name: value for name, value in (entry.before or {}).items() if name not in hidden}
    return evolve(entry, before=before)


def _is_left_behind(actor: Actor, entry: Entry) -> bool:
    """Whether the user sent its fact to others, in a wiki that they no longer have access to."""
    facts = actor.facts(ids=[entry.fact_id]) if entry.fact_id else ()
    return any(actor.has_left(fact) and len(fact.readers) > 1 for fact in facts)
