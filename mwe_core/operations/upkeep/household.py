"""Whose facts a home's pages hold: everyone's, unless it shares its store with other homes."""

from mwe_core.model.facts import Fact
from mwe_core.operations.actor import Actor
from mwe_core.operations.engine import Engine
from mwe_core.seams import FactQuery, Transaction


class Household:
    def __init__(self, engine: Engine, transaction: Transaction, user: str) -> None:
        self.readers: frozenset[str] | None = None
        self._principals_by_wiki: dict[str, set[str]] = {}
        if not engine.serves_everyone:
            actors = [Actor(transaction, name) for name in {user, *engine.tree.residents.names()}]
            self.readers = frozenset().union(*(actor.principals for actor in actors))
            for actor in actors:
                for wiki in actor.wiki_names():
                    self._principals_by_wiki.setdefault(wiki, set()).update(actor.principals)

    def readers_in(self, wiki: str) -> list[str] | None:
        """Page names are for those with access, so only they count for a wiki's pages."""
        return None if self.readers is None else sorted(self._principals_by_wiki.get(wiki, ()))

    def query(self, wiki: str, page: str | None = None) -> FactQuery:
        """For the facts that it `shows`."""
        return FactQuery(readers=self.readers_in(wiki), wiki=wiki, page=page, statuses=["active"])

    def shows(self, fact: Fact) -> bool:
        readers = self.readers_in(fact.wiki)
        return fact.status == "active" and (readers is None or not fact.readers.isdisjoint(readers))

    def may_change(self, fact: Fact) -> bool:
        """Not through a user who has lost access to its wiki."""
        readers = self.readers_in(fact.wiki)
        return readers is None or fact.owner in readers or fact.sender in readers

    def sent(self, fact: Fact) -> bool:
        return self.readers is None or fact.sender in self.readers
