"""One pass of upkeep: promote the buffer, then compile."""

from attrs import evolve

from mwe_core.model.errors import MweError
from mwe_core.model.results import Problem, Skipped, Tended
from mwe_core.operations.engine import Engine
from mwe_core.operations.tending import tasks
from mwe_core.operations.tending.collection import BUSY
from mwe_core.operations.upkeep.buffer import promote
from mwe_core.operations.upkeep.compile import Compilation
from mwe_core.operations.upkeep.household import Household


def upkeep(engine: Engine, user: str, consolidate: bool) -> Tended:
    with engine.sole_pass() as ours:
        if not ours:
            return Tended(skipped=BUSY)
        with engine.store.reading() as transaction:
            household = Household(engine, transaction, user)
        compilation = Compilation(engine, user, household)
        promoted = []
        try:
            promoted = promote(engine, household)
        except MweError as error:  # The claims stay staged, and the pages need not wait for them.
            compilation.problems.append(Problem("the buffer", str(error)))
        compilation.run()
    if consolidate:
        merged = tasks.consolidate(engine, user, None, None, dry_run=False).superseded
        compilation.counts["merged"] = len(merged)
    repeats = sum(isinstance(result, Skipped) for result in promoted)
    tended = Tended(len(promoted) - repeats, repeats, problems=tuple(compilation.problems))
    return evolve(tended, **compilation.counts)  # type: ignore[arg-type]
