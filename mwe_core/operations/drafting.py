"""Steps 1 and 2 of a capture: from a claim to a valid fact with a place to go."""

from datetime import datetime
from functools import cache

from attrs import evolve

from mwe_core.home.paths import Locator
from mwe_core.model import times
from mwe_core.model.errors import InvalidInput, require_text
from mwe_core.model.facts import Claim, Fact, clean_kind, clean_text, clean_topics, new_id
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine


class Drafter:
    """Serves one batch, whose claims mostly share a wiki and an audience."""

    def __init__(self, engine: Engine, actor: Actor) -> None:
        self._engine, self._actor = engine, actor
        self._locators: dict[str, Locator] = {}
        self._audiences: dict[object, tuple[str, str, tuple[str, ...]]] = {}
        self.now = times.now()

    def draft(self, claim: Claim) -> Fact:
        """The fact's page is None if it is bound for the inbox."""
        text = clean_text(claim.text)
        wiki, owner, allow = self._audience(claim)
        created = times.optional_moment(claim.created) or self.now
        valid_from, valid_to = _window(claim, created)
        fact_id = new_id()
        if claim.private or claim.allow is not None:
            self._actor.restricted.add(fact_id)
        return Fact(
            id=fact_id,
            text=text,
            wiki=wiki,
            page=None if claim.page is None else self._locate(wiki, claim.page),
            kind="memory" if claim.kind is None else clean_kind(claim.kind),
            owner=owner,
            sender=self._actor.principal,
            allow=allow,
            topics=clean_topics(claim.topics) if claim.topics else (),
            created=created,
            valid_from=valid_from,
            valid_to=valid_to,
            verified=times.optional_moment(claim.verified),
            external_id=claim.external_id and clean_text(claim.external_id),
        )

    def _audience(self, claim: Claim) -> tuple[str, str, tuple[str, ...]]:
        key = repr((claim.wiki, claim.owner, claim.private, claim.allow))
        if key not in self._audiences:
            actor, wiki = self._actor, self._actor.wiki(claim.wiki)
            self._engine.tree.require_writable(wiki.name)
            if claim.private and claim.allow:
                raise InvalidInput("A fact cannot be private and have an allow list. Choose one.")
            owner = actor.principal if claim.private else wiki.owner
            if claim.owner is not None:
                owner = actor.principal_named(claim.owner)
            if claim.private and owner != actor.principal:
                raise InvalidInput(
                    f"A private fact is its sender's alone, and {owner} would read it as its "
                    "owner. Leave out one of the two."
                )
            actor.require_voice_for(owner, wiki)
            allow = wiki.shared_with if claim.allow is None else actor.principals_named(claim.allow)
            self._audiences[key] = wiki.name, owner, () if claim.private else allow
        return self._audiences[key]

    def _locate(self, wiki: str, page: str) -> str:
        require_text(page, "A page")
        if wiki not in self._locators:
            self._locators[wiki] = self._engine.tree.locator(wiki)
        return self._locators[wiki].locate(page)


def with_usable_page(engine: Engine, fact: Fact) -> Fact:
    """A fact that waited for its page, bound for the inbox if one of another case has appeared."""
    try:
        return evolve(fact, page=fact.page and engine.tree.locator(fact.wiki).locate(fact.page))
    except InvalidInput:
        return evolve(fact, page=None)


def placed(engine: Engine, facts: dict[int, Fact]) -> dict[int, Fact]:
    """Give each fact its final page. Call it under the tree's lock, when no page can appear."""
    final = dict(facts)
    unplaced: dict[str, list[int]] = {}
    locator = cache(engine.tree.locator) if len(facts) > 1 else engine.tree.locator
    for at, fact in facts.items():
        if fact.page is None:
            unplaced.setdefault(fact.wiki, []).append(at)
        else:
            locator(fact.wiki).locate(fact.page)
    for wiki, positions in unplaced.items():
        pages = engine.tree.inbox(wiki).pages_for([facts[at].text for at in positions])
        for at, page in zip(positions, pages, strict=True):
            final[at] = evolve(facts[at], page=page)
    return final


def _window(claim: Claim, created: datetime) -> tuple[datetime, datetime | None]:
    valid_from = times.optional_moment(claim.valid_from)
    valid_to = times.end(claim.valid_to)
    if valid_from and valid_to and valid_to <= valid_from:
        raise InvalidInput("The fact would never be valid: valid_to must be after valid_from.")
    return valid_from or created, valid_to
