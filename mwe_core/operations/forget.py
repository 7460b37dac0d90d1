"""Forgetting, which can be undone, and purging, which cannot."""

from collections.abc import Sequence

from mwe_core.model.results import Forgotten
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.rekeying import changing_readers

_ALWAYS_UNREACHED = "backups, exports, git history and other copies of the home"


def forget(
    engine: Engine, user: str, endings: Sequence[str], purge: bool, reason: str | None
) -> Forgotten:
    with reading(engine, user) as actor:
        ids = list(dict.fromkeys(actor.find(ending).id for ending in endings))
    if not ids:
        return Forgotten(0, (), (), "unchanged")
    if purge:  # What only a purge needs, NumPy among it, is not loaded for every command.
        from mwe_core.operations import purge_rows, purge_twins
        from mwe_core.operations.purge_files import purge_files
        from mwe_core.operations.tending import sync_state

        twins = purge_twins.find(engine, user, ids)
    with (changing_readers if purge else changing)(engine, user) as change:
        facts = change.facts(ids=ids)
        for fact in facts:
            if not change.may_forget(fact):
                change.require_change(fact)
        if purge:
            wiped, texts, unreached = purge_rows.wipe(engine, change, facts, twins)
        else:
            for fact in facts:
                if fact.status in ("active", "superseded", "staged"):
                    change.update(fact, "forgotten", {"status": "forgotten"}, reason)
                elif fact.status == "skipped" and not fact.decay_reason:
                    # Or it could still become a fact, were its match to go.
                    change.update(fact, "forgotten", {"decay_reason": "withdrawn"}, reason)
    changed = tuple(fact_id for fact_id in ids if fact_id in change.updated)
    unchanged = tuple(fact_id for fact_id in ids if fact_id not in change.updated)
    if not purge:
        return Forgotten(len(changed), changed, unchanged, "forgotten" if changed else "unchanged")
    # Even if no row changed, since an earlier purge may have been cut short here.
    unreached += purge_files(engine, user, texts)
    unreached += sync_state.purge(engine, [*wiped, *map(change.current, wiped)])
    unreached += (*engine.store.scrub(), _ALWAYS_UNREACHED)
    action = "purged" if changed else "unchanged"
    return Forgotten(len(changed), changed, unchanged, action, tuple(unreached))
