"""Import: capture in batches. A bad row stops nothing, and a second run completes the first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from operator import itemgetter

from mwe_core.dedup.matcher import Matcher
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Claim
from mwe_core.model.results import Imported, Refusal
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.capture import capture_batch
from mwe_core.operations.change import Change, reading
from mwe_core.operations.drafting import Drafter
from mwe_core.operations.engine import Engine
from mwe_core.operations.pages import render_pending

Row = tuple[int, Claim | MweError]

BATCH_ROWS = 10_000
# A batch costs something for each fact that is there already, so those of a long file grow.
_LARGEST_BATCH, _ROWS_PER_BATCH_ROW = 40_000, 8
_BATCH_CHARACTERS = 4_000_000
_KEPT_REFUSALS = 1000
# Each batch leaves a mark as it commits, and a finished import takes its marks away.
_UNFINISHED = "imports"


def import_rows(
    engine: Engine,
    user: str,
    rows: Iterable[Row],
    defaults: Claim,
    matcher: Matcher | None,
    progress: Callable[[int], None],
) -> Imported:
    with reading(engine, user) as actor:
        Drafter(engine, actor).draft(defaults)  # A bad option is one error, not one for each row.
        earlier = actor.transaction.records(_UNFINISHED)
    counts: Counter[str] = Counter()
    refusals: list[Refusal] = []
    marks: list[str] = []
    so_far = blake2b(user.encode(), digest_size=16)

    def leave_mark(change: Change) -> None:
        change.transaction.put_record(_UNFINISHED, marks[-1], True)
        change.outlasts_its_pages = matcher is None  # A second run goes by the mark alone.

    for batch in _batches(rows):
        failed = [(line, row) for line, row in batch if isinstance(row, MweError)]
        lines = [line for line, row in batch if isinstance(row, Claim)]
        claims = [row for _, row in batch if isinstance(row, Claim)]
        # Dedup makes a second run harmless. Without it, the marks tell what is in already.
        if matcher is None:
            so_far.update(repr(claims).encode())
        marks.append(so_far.hexdigest())
        if matcher is None and marks[-1] in earlier:
            counts["skipped"] += len(claims)
        else:
            with collector_paused():
                outcomes = capture_batch(engine, user, claims, matcher, leave_mark)
            for line, outcome in zip(lines, outcomes, strict=True):
                if isinstance(outcome, MweError):
                    failed.append((line, outcome))
                else:
                    counts[outcome.action] += 1
        counts["refused"] += len(failed)
        for line, error in sorted(failed, key=itemgetter(0))[: _KEPT_REFUSALS - len(refusals)]:
            refusals.append(Refusal(line, type(error).__name__, str(error)))
        progress(counts.total())
    if earlier:
        render_pending(engine, user)
    if counts["captured"] or counts["skipped"]:
        with engine.store.writing() as transaction:
            for mark in set(marks):
                transaction.put_record(_UNFINISHED, mark, None)
    return Imported(counts["captured"], counts["skipped"], counts["refused"], tuple(refusals))


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size, most = 0, BATCH_ROWS
    for count, row in enumerate(rows):
        batch.append(row)
        size += len(row[1].text) if isinstance(row[1], Claim) else 0
        if len(batch) >= most or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
            most = max(most, min(count // _ROWS_PER_BATCH_ROW, _LARGEST_BATCH))
    if batch:
        yield batch
