"""Which facts may be compared, and when one can stand for another."""

from datetime import datetime

from mwe_core.model import limits
from mwe_core.model.facts import AUTHOR, RULES_PAGE, WHOSE, Fact
from mwe_core.model.names import GLOBAL, name_of
from mwe_core.text.references import means_another_time, names_the_speaker

# Topics that a note's front matter became. They tell facts apart, where others only label them.
_DISTINCT = ("project:", "status:")


class FactRules:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def scope(self, fact: Fact) -> tuple[str, str, str, bool]:
        return fact.wiki, fact.owner, fact.kind, fact.page == RULES_PAGE

    def comparable(self, kept: Fact, new: Fact) -> bool:
        """Two people's "I" are not even a near match. An ended fact matches only its own window."""
        if new.topics and _are_of_two_users(kept, new):
            return False
        if _is_another_i(new.text, kept, new) and _is_another_i(kept.text, kept, new):
            return False
        if not (kept.has_ended(self.now) or new.has_ended(self.now)):
            return True
        return kept.valid_to == new.valid_to and (
            kept.valid_from == new.valid_from
            or (kept.valid_from == kept.created and new.valid_from == new.created)
        )

    def obstacle(self, kept: Fact, new: Fact) -> str | None:
        """Why a fact is not dropped for one that says the same, unless a person decides so."""
        if any(topic.startswith(_DISTINCT) for topic in {*new.topics} - {*kept.topics}):
            return "the same, of another project or status"
        days = kept.valid_from.date(), new.valid_from.date()
        if means_another_time(new.text, *days) or means_another_time(kept.text, *days):
            return "the same words, said on another day"
        other_end = "the same, for another time" if kept.valid_to != new.valid_to else None
        return self.loss(kept, new) or other_end

    def loss(self, survivor: Fact, loser: Fact) -> str | None:
        """What would be lost, or given away, if one fact stood for the other."""
        if not _reaches(survivor, loser):
            return "the same, for other readers"
        if topics := {*loser.topics} - {*survivor.topics}:
            is_for_users = all(reader.startswith("user:") for reader in loser.readers)
            if not _reaches(loser, survivor) or (
                is_for_users and survivor.sender not in loser.readers
            ):
                return "the same, with topics for fewer readers"
            if len(topics) + len(survivor.topics) > limits.LIST_ITEMS:
                return "the same, with more topics than one fact can have"
        if any(_is_another_i(one.text, survivor, loser) for one in (survivor, loser)):
            return "the same words, said by someone else"
        starts_later = not survivor.has_started(max(loser.valid_from, self.now))
        ends_sooner = survivor.valid_to is not None and (
            loser.valid_to is None or survivor.valid_to < loser.valid_to
        )
        return "the same, for another time" if starts_later or ends_sooner else None


def _reaches(fact: Fact, other: Fact) -> bool:
    return GLOBAL in fact.allow or fact.readers.issuperset(other.allow)


def _is_another_i(text: str, one: Fact, other: Fact) -> bool:
    is_a_groups = one.owner.startswith("group:")  # Then "we" is the group, whoever says it.
    return _speaker(one) != _speaker(other) and names_the_speaker(text, plural=not is_a_groups)


def _are_of_two_users(one: Fact, other: Fact) -> bool:
    """A fact that names no user may be anyone's, as when someone imports their own memory."""
    ours, theirs = ({t for t in fact.topics if t.startswith(WHOSE)} for fact in (one, other))
    return bool(ours and theirs) and ours != theirs


def _speaker(fact: Fact) -> str:
    """A note's sender is whoever synced it, so its author counts instead."""
    for topic in fact.topics:
        if topic.startswith(AUTHOR):
            return topic.removeprefix(AUTHOR)
    return name_of(fact.sender)
