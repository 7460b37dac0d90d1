"""The results of consolidate, review, undo and sync as lines for people."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

import click

from mwe_core.cli.output import an_id, brief, counted, dim, plain, safe, verb, when
from mwe_core.cli.views import Lines
from mwe_core.model import results
from mwe_core.model.facts import short_id

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CONTEXT = 50


def consolidated(result: results.Consolidated, notes: str | None) -> Lines:
    if result.skipped:
        yield f"{verb('skipped')}: {result.skipped}"
        return
    by_survivor: dict[str, list[results.Merge]] = {}
    for merge in result.superseded:
        by_survivor.setdefault(merge.survivor, []).append(merge)
    for survivor, merges in by_survivor.items():
        yield f"{_name(survivor)}  {brief(merges[0].survivor_text)}"
        for merge in merges:
            why = dim(f"({merge.similarity:.2f}; the survivor is {merge.reason})")
            yield f"  <- {_name(merge.id)}  {brief(merge.text, 60)}  {why}"
    yield from _asides(result.passed_over, result.problems, result.mended)
    done = "Would merge" if result.dry_run else verb("merged")
    total = counted(result.compared, "note" if notes else "fact")
    yield f"{done} {len(result.superseded):,} of {total}"
    if result.review:
        hint = "" if result.dry_run else f": mwe review{_notes_flag(notes)}"
        yield dim(f"  {counted(len(result.review), 'pair')} to review{hint}")
    if result.run_id:
        yield dim(f"  To undo: mwe undo {short_id(result.run_id)}{_notes_flag(notes)}")


def review(pairs: Sequence[results.ReviewPair], notes: str | None) -> Lines:
    for one in pairs:
        yield from pair(one)
    if pairs:
        yield dim(
            f"Settle one with: mwe review OLDER NEWER{_notes_flag(notes)} "
            "--keep-both, --merge or --supersede"
        )


def pair(one: results.ReviewPair) -> Lines:
    from mwe_core.text.differences import differences

    yield dim(f"{one.similarity:.2f}  {brief(one.reason)}")
    if one.a == one.b:
        yield f"  {_name(one.a)}  {brief(one.a_text)}"
        yield dim("  Name it twice with --keep-both to keep it, or forget it.")
        return
    sides = ("older", one.a, "red"), ("newer", one.b, "green")
    for (age, name, colour), pieces in zip(sides, differences(one.a_text, one.b_text), strict=True):
        # Brackets as well as colour, for a pipe and for those who cannot tell red from green.
        shown = (
            click.style(f"[{_middle_cut(text)}]", colour, bold=True)
            if differs
            else _middle_cut(text)
            for text, differs in pieces
        )
        yield f"  {age} {_name(name)}  {''.join(shown)}"


def resolved(result: results.Resolved) -> Lines:
    kept = f"{verb('kept')} {' and '.join(map(_name, result.kept))}"
    yield kept + (f", which supersedes {_name(result.retired)}" if result.retired else "")


def runs(found: Iterable[results.Run]) -> Lines:
    return (f"{an_id(run.id)}  {when(run.at)}  {counted(run.merges, 'merge')}" for run in found)


def undone(result: results.Undone) -> Lines:
    yield from _asides({}, result.left_alone, ())
    yield f"{verb('restored')} {len(result.restored):,}"


def synced(result: results.Synced) -> Lines:
    if result.skipped:
        yield f"{verb('skipped')}: {result.skipped}"
        return
    for conflict in result.conflicts:
        yield f"Conflict in {safe(conflict.name)}: {conflict.reason}"
    yield from _asides(result.passed_over, result.problems, result.mended)
    withheld = (
        f", {result.withheld:,} withheld as not for the whole wiki" if result.withheld else ""
    )
    yield f"{verb('synced')}: {result.received:,} received, {result.sent:,} sent{withheld}"


def tended(result: results.Tended) -> Lines:
    if result.skipped:
        yield f"{verb('skipped')}: {result.skipped}"
    yield from _asides({}, result.problems, ())
    counts = {name: count for name, count in plain(result).items() if isinstance(count, int)}
    if done := [f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count]:
        yield f"{verb('upkeep')}: {', '.join(done)}"


def _asides(
    passed_over: Mapping[str, int], problems: Iterable[results.Problem], mended: Iterable[str]
) -> Lines:
    for name in mended:
        yield f"A ring of superseded_by is mended by making {_name(name)} active"
    for problem in problems:
        yield f"{click.style('Left alone', 'yellow')} {safe(problem.name)}: {safe(problem.reason)}"
    for reason, count in passed_over.items():
        yield dim(f"Passed over {count:,} {safe(reason)}")


def _name(name: str) -> str:
    return an_id(name) if _UUID.fullmatch(name) else click.style(safe(name), "cyan")


def _middle_cut(text: str) -> str:
    text = re.sub(r"\s+", " ", text)
    return safe(text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}")


def _notes_flag(notes: str | None) -> str:
    return f" --notes {safe(shlex.quote(notes))}" if notes else ""
