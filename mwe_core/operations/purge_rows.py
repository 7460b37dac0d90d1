"""Wiping facts' texts from the store, with the user's own repeats and twins of them."""

from typing import NamedTuple

from mwe_core.model.facts import PAGE_EDIT, Fact
from mwe_core.operations import repeats
from mwe_core.operations.change import Change
from mwe_core.operations.engine import Engine
from mwe_core.operations.purge_twins import Twins
from mwe_core.operations.tending import purged
from mwe_core.seams import JournalQuery
from mwe_core.text import word_set


class Wiped(NamedTuple):
    facts: list[Fact]
    """As they were."""
    texts: dict[str, list[str]]
    """Every text that each has had, by id."""
    unreached: list[str]


def wipe(engine: Engine, change: Change, facts: list[Fact], twins: Twins) -> Wiped:
    """What someone else said too stays theirs, and becomes a fact if its match was one."""
    unchanged = set(twins.doomed).intersection(change.facts(ids=[one.id for one in twins.doomed]))
    doomed = {fact.id: fact for fact in (*facts, *filter(change.may_forget, unchanged))}
    left = dict(twins.others)
    for claim in change.facts(ids=twins.outdated, statuses=["staged"]):
        repeated = twins.outdated[claim.id]
        skipped = {"status": "skipped", "superseded_by": repeated}
        change.update(claim, "skipped", skipped, other_id=repeated)
    for match_id, found in repeats.of(change, list(doomed)).items():
        theirs = []
        for repeat in found:
            if repeat.sender == change.principal or repeat.decay_reason == PAGE_EDIT:
                doomed[repeat.id] = repeat
            elif repeat.text:
                theirs.append(repeat)
        match = doomed[match_id]
        heir = next(iter(repeats.repeated_by(change, [match])), match)  # If it was merged.
        if heir.id in doomed:
            repeats.release(engine, change, doomed[heir.id], theirs)
        else:
            theirs = [repeats.point_at(change, repeat, heir) for repeat in theirs]
        for repeat in theirs:
            if change.reads(change.principal, repeat):
                left[repeat.id] = f"what {repeat.sender} said as {repeat.id}"
    texts = {fact.id: [fact.text] for fact in doomed.values()}
    predecessors = set()
    for entry in change.transaction.journal(JournalQuery(readers=None, about=doomed)):
        if entry.fact_id in doomed and entry.before and "text" in entry.before:
            texts[entry.fact_id].append(entry.before["text"])
        elif entry.action == "superseded" and entry.fact_id not in doomed:
            predecessors.add(entry.fact_id)
    unreached = [
        f"the superseded fact {fact.id}, which has its own text: purge it too if need be"
        for fact in change.facts(ids=predecessors - left.keys())
        if fact.text and fact.superseded_by in doomed
    ]
    unreached += [
        f"{what}, which says the same or nearly: purge it too if need be"
        for fact_id, what in left.items()
        if fact_id not in doomed
    ]
    unreached += {
        f"the name of the page {fact.wiki}/{fact.page}: rename or delete it": None
        for fact in change.shown(facts)
        if _page_quotes(fact)
    }
    repeats.take_back_topics(change, list(doomed.values()))
    change.transaction.erase(doomed)
    for fact in doomed.values():
        external_id = purged.digest(fact.external_id)
        if fact.text or fact.external_id != external_id:
            status = "skipped" if fact.status == "skipped" else "forgotten"
            values = {"text": "", "topics": (), "status": status, "decay_reason": "purged"}
            change.update(fact, "purged", values | {"external_id": external_id})
    return Wiped(list(doomed.values()), texts, unreached)


def _page_quotes(fact: Fact) -> bool:
    """Whether its page is named with words of its text."""
    words = word_set((fact.page or "").rpartition("/")[2].removesuffix(".md"))
    return bool(words) and words <= word_set(fact.text)
