"""The home at a glance."""

from mwe_core.model import times
from mwe_core.model.results import Overview
from mwe_core.operations import index_record
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.pages import pending_renders
from mwe_core.operations.tending.queue import open_pairs
from mwe_core.seams.registry import SEAMS


def status(engine: Engine, user: str) -> Overview:
    for seam in SEAMS:
        if engine.settings.parts[seam] != "none":
            engine.part(seam)  # A missing plugin is an error here, before it fails a write.
    with reading(engine, user) as actor:
        transaction = actor.transaction
        active = transaction.locations(actor.query(statuses=["active"]))
        current = transaction.count(actor.query(statuses=["active"], unended_at=times.now()))
        counts = {"active": current, "ended": len(active) - current} | {
            name: transaction.count(actor.query(statuses=[name]))
            for name in ("superseded", "forgotten", "skipped", "staged")
        }
        pairs = len(open_pairs(actor))
        build = index_record.read(transaction)
    return Overview(
        home=str(engine.home),
        user=user,
        settings=engine.settings.shown(),
        counts=counts,
        pending_renders=sum(map(len, pending_renders(engine, active).values())),
        pairs_to_review=pairs,
        reindex_needed=index_record.disagreement(build, index_record.wanted(engine)),
    )
