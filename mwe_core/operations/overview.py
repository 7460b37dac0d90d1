"""The home at a glance."""

from mwe_core.model import times
from mwe_core.model.results import Overview
from mwe_core.operations import index_record
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending.queue import open_pairs
from mwe_core.operations.upkeep.last_pass import count_pending_renders
from mwe_core.seams.registry import SEAMS


def status(engine: Engine, user: str) -> Overview:
    for seam in SEAMS:
        if engine.settings.parts[seam] != "none":
            engine.part(seam)  # A missing plugin is an error here, before it fails a write.
    with reading(engine, user) as actor:
        transaction = actor.transaction
        counts = {
            name: transaction.count(actor.query(statuses=[name]))
            for name in ("active", "superseded", "forgotten", "skipped", "staged")
        }
        current = transaction.count(actor.query(statuses=["active"], unended_at=times.now()))
        counts = {"active": current, "ended": counts.pop("active") - current} | counts
        pending = count_pending_renders(engine, actor)
        pairs = len(open_pairs(actor))
        build = index_record.read(transaction)
    return Overview(
        home=str(engine.home),
        user=actor.spelling or user,
        settings=engine.settings.shown(),
        counts=counts,
        pending_renders=pending,
        pairs_to_review=pairs,
        reindex_needed=index_record.disagreement(build, index_record.wanted(engine)),
    )
