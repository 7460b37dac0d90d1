"""Results as lines for people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mwe_core.cli.output import an_id, brief, counted, dim, safe, verb, when
from mwe_core.model import results
from mwe_core.model.facts import Entry, Fact, short_id
from mwe_core.model.names import Group, Wiki

Lines = Iterator[str]

_SHOWN_REFUSALS = 20
_JOINED_BY = {"skipped": "for", "staged": "to replace", "kept-both": "and", "tagged": "from"}


def place(fact: Fact) -> str:
    return f"{fact.wiki}/{fact.page}" if fact.page else fact.wiki


def readers(fact: Fact) -> str:
    return ", ".join(sorted(fact.readers))


def capture(result: results.Captured | results.Skipped) -> Lines:
    if isinstance(result, results.Skipped):
        match = f"{an_id(result.matched_fact_id)}  {brief(result.matched_text)}"
        yield f"{verb('skipped')}: it repeats {match}"
        topics = ", ".join(result.added_topics)
        added = topics and f", now also under {topics}"
        yield safe(f"  That is on {result.matched_wiki}/{result.matched_page}{added}")
        yield from _close_to(result.similar)
        yield dim(f"  To keep it anyway: mwe restore {short_id(result.fact_id)}")
        return
    fact = result.fact
    audience = dim(f", for {readers(fact)}") if len(fact.readers) > 1 else ""
    yield f"{verb('captured')} {an_id(fact.id)} on {place(fact)}{audience}"
    yield from _close_to(result.similar)
    if result.similar:
        older = short_id(result.similar[0].fact_id)
        yield dim(f"  If it corrects that: mwe supersede {older} --by {short_id(fact.id)}")


def _close_to(similar: Iterable[results.Similar]) -> Lines:
    for near in similar:
        yield f"  Close to {an_id(near.fact_id)} ({brief(near.reason)})  {brief(near.text)}"


def ingested(
    result: results.Staged | results.Captured | results.Skipped | results.Superseded,
) -> Lines:
    if isinstance(result, results.Staged):
        return iter(
            [f"{verb('staged')} {an_id(result.fact_id)} in {result.fact.wiki}, until upkeep"]
        )
    return superseded(result) if isinstance(result, results.Superseded) else capture(result)


def superseded(result: results.Superseded) -> Lines:
    yield (
        f"{verb('superseded')} {an_id(result.previous_fact_id)} by {an_id(result.fact_id)} "
        f"on {place(result.fact)}"
    )


def changed(result: results.Changed) -> Lines:
    fact = result.fact
    status = "" if fact.status == "active" else f", now {fact.status}"
    yield f"{verb(result.action)} {an_id(fact.id)} on {place(fact)}{status}" + dim(
        f", for {readers(fact)}"
    )


def forgotten(result: results.Forgotten) -> Lines:
    if result.count:
        yield f"{verb(result.action)}: {counted(result.count, 'fact')}"
    if result.unchanged:
        yield f"{verb('unchanged')}: {counted(len(result.unchanged), 'fact')} already gone"
    for where in result.unreached:
        yield f"  Not reached: {safe(where)}"


def linked(result: results.Linked) -> Lines:
    yield f"{verb(result.action)}: {result.page} has the link at bytes {result.start}-{result.end}"


def imported(result: results.Imported) -> Lines:
    yield (
        f"{verb('imported')}: {result.captured:,} captured, {result.skipped:,} skipped, "
        f"{result.refused:,} refused"
    )


def refusals(result: results.Imported) -> Lines:
    for refusal in result.refusals[:_SHOWN_REFUSALS]:
        yield safe(f"{_row(refusal)}: {refusal.message}")
    if rest := result.refusals[_SHOWN_REFUSALS:]:
        more = " and more" if result.refused > len(result.refusals) else ""
        yield f"Also refused: {safe(', '.join(map(_row, rest)))}{more}"


def _row(refusal: results.Refusal) -> str:
    return refusal.path or f"line {refusal.line}"


def facts(found: Iterable[Fact]) -> Lines:
    for fact in found:
        notes = [place(fact)]
        notes += [fact.kind] if fact.kind != "memory" else []
        notes += ["fresh" if fact.fresh else fact.status] if fact.status != "active" else []
        notes += [f"until {when(fact.valid_to)}"] if fact.valid_to else []
        yield f"{an_id(fact.id)}  {safe(fact.text or '(purged)', 10)}  {dim(' · '.join(notes))}"


def details(result: results.Details) -> Lines:
    fact = result.fact
    yield safe(fact.text or "(purged)")
    yield ""
    until = f" until {when(fact.valid_to)}" if fact.valid_to else ""
    yield from fields(
        {
            "id": fact.id,
            "status": ("fresh, in the buffer" if fact.fresh else fact.status)
            + (f" ({fact.decay_reason})" if fact.decay_reason else ""),
            "repeats" if fact.status == "skipped" else "successor": fact.superseded_by,
            "page": place(fact),
            "kind": fact.kind,
            "topics": ", ".join(fact.topics) or None,
            "owner": fact.owner,
            "sender": fact.sender,
            "readers": readers(fact),
            "valid": f"from {when(fact.valid_from)}{until}",
            "verified": fact.verified and when(fact.verified),
        }
    )
    yield ""
    yield from (_entry(entry, None) for entry in result.history)


def log(entries: Sequence[results.Logged]) -> Lines:
    return (_entry(logged.entry, logged.text) for logged in entries)


def _entry(entry: Entry, text: str | None) -> str:
    subject = an_id(entry.fact_id) if entry.fact_id else entry.wiki
    parts = [dim(when(entry.at)), entry.actor, f"{entry.action} {subject}"]
    if entry.other_id:
        parts[-1] += f" {_JOINED_BY.get(entry.action, 'by')} {an_id(entry.other_id)}"
    if text:
        parts.append(brief(text, 60))
    if entry.reason:
        parts.append(dim(f"({brief(entry.reason)})"))
    for name in ("text", "page", "allow"):
        if before := (entry.before or {}).get(name):
            parts.append(dim(f"was: {brief(before if name != 'allow' else ', '.join(before))}"))
    return "  ".join(parts)


def page(result: results.Page) -> Lines:
    yield safe(result.text.removesuffix("\n"))


def page_names(names: Iterable[results.PageName]) -> Lines:
    return (f"{dim(name.wiki + '/')}{name.page}" for name in names)


def overview(result: results.Overview) -> Lines:
    counts = [f"{n:,} {name}" for name, n in result.counts.items() if n or name == "active"]
    waiting = {"review": result.pairs_to_review, "pending render": result.pending_renders}
    yield from fields(
        {"home": result.home, "user": result.user, **result.settings}
        | {"facts": ", ".join(counts), "index": result.reindex_needed}
        | {"waiting": ", ".join(counted(n, noun) for noun, n in waiting.items() if n) or "nothing"}
    )


def wikis(found: Iterable[Wiki]) -> Lines:
    return fields(
        {
            wiki.name: f"owner {wiki.owner}, shared with {', '.join(wiki.shared_with) or 'nobody'}"
            for wiki in found
        }
    )


def groups(found: Iterable[Group]) -> Lines:
    return fields({group.name: ", ".join(group.members) for group in found})


def plugins(found: Iterable[results.PluginInfo]) -> Lines:
    def offers(plugin: results.PluginInfo) -> str:
        seams = (f"{seam}: {', '.join(names)}" for seam, names in plugin.provides.items())
        return "; ".join(seams) or "hooks only"

    return fields({one.name: f"BROKEN: {one.error}" if one.error else offers(one) for one in found})


def fields(values: Mapping[str, object]) -> Lines:
    width = max(map(len, values), default=0)
    for name, value in values.items():
        if value is not None:
            yield f"{dim(safe(name).ljust(width))}  {safe(str(value), width + 2)}"
