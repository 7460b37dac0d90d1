"""Finding the other rows that hold a text which is about to be purged, among those the user reads.

It reads them all, with no lock held, since no index covers staged claims or earlier texts.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from mwe_core.model import times
from mwe_core.model.errors import MweError
from mwe_core.model.facts import Fact
from mwe_core.operations.actor import Actor
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.history import entry_as_shown
from mwe_core.operations.upkeep.batches import fact_batches
from mwe_core.operations.upkeep.late_repeats import Retired, repeats_of_retired, retired_since
from mwe_core.seams import JournalQuery
from mwe_core.text.forms import forms_of


class Twins(NamedTuple):
    doomed: list[Fact]
    """The user's own forgotten and staged twins, which go with the fact."""
    others: dict[str, str]
    """By id, what else holds the text or nearly, and is not the user's to lose unasked."""
    outdated: dict[str, str]
    """Others' staged claims that repeat a text which was corrected since, with that fact's id."""


def find(engine: Engine, user: str, ids: Sequence[str]) -> Twins:
    twins = Twins([], {}, {})
    staged: list[Fact] = []
    theirs: list[Fact] = []
    with reading(engine, user) as actor:
        facts = {fact.id: fact for fact in actor.facts(ids=ids) if fact.text}
        if not facts:
            return twins
        earlier = list(_earlier_texts(actor))
        versions = [evolve(facts[id_], text=text) for id_, text in earlier if id_ in facts]
        versions += facts.values()
        forms = set(forms_of([one.text for one in versions]).canonical)
        wordings = {_wording(one.text) for one in versions}
        for batch in fact_batches(actor.transaction, actor.query()):
            own_forms = forms_of([fact.text for fact in batch]).canonical
            for fact, form in zip(batch, own_forms, strict=True):
                is_own = fact.sender == actor.principal and fact.id not in facts
                if form in forms and fact.text:
                    twins.others[fact.id] = f"the {fact.status} fact {fact.id}"
                    is_spent = fact.status in ("forgotten", "staged")
                    if is_own and is_spent and _wording(fact.text) in wordings:
                        twins.doomed.append(fact)
                if fact.fresh and fact.id not in facts:
                    (staged if is_own else theirs).append(fact)
        retired = retired_since(actor.transaction, theirs, None)
    old_forms = forms_of([text for _, text in earlier]).canonical
    for (fact_id, _), form in zip(earlier, old_forms, strict=True):
        if form in forms:
            twins.others.setdefault(fact_id, f"the history of fact {fact_id}")
    # A rewording would be skipped for the fact, and is new without it. No model may stop a purge.
    with suppress(MweError):
        ended = [Retired(one, times.now()) for one in versions if staged]
        late = repeats_of_retired(engine.matcher(), ended, staged) if ended else ()
        twins.doomed.extend(staged[at] for at in late)
        if ended := [one for one in retired if one.fact.id in facts]:
            for at, (match, _) in repeats_of_retired(engine.matcher(), ended, theirs).items():
                twins.outdated.update({theirs[at].id: match.fact_id} if match else {})
    return twins


def _earlier_texts(actor: Actor) -> Iterator[tuple[str, str]]:
    query = JournalQuery(readers=actor.principals, actions=["edited"])
    for entry in actor.transaction.journal(query):
        if entry.fact_id and (text := (entry_as_shown(actor, entry).before or {}).get("text")):
            yield entry.fact_id, text


def _wording(text: str) -> str:
    """Stricter than a canonical form, which takes "5.0" for "50": a purge cannot be undone."""
    return " ".join(text.casefold().split()).removesuffix(".")
