"""The store as one user may see and change it. Every rule of access is here."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve

from mwe_core.model.errors import AccessDenied, FactNotFound, InvalidInput, WikiError, require_text
from mwe_core.model.facts import Fact, listed
from mwe_core.model.names import GLOBAL, UserName, Wiki, clean_name, name_of, user_name
from mwe_core.seams import FactQuery, Transaction

# One record for each name: its `kind` (user, group or wiki), its wiki's `owner` and
# `shared_with`, and a user's `groups` or a group's `members`. A user has the `spelling` that they
# act under or, until they do, the one that they were `named_as`.
NAMES = "names"
Account = dict[str, Any]
# For each principal, the wikis that it has access to, apart from the one of its own name.
_OPEN_TO = "open to"

_ID_ENDING = re.compile(r"[0-9a-f-]{1,36}")
_ID_LENGTH = 36


def user_account(name: str) -> Account:
    return {"kind": "user", "owner": f"user:{name}", "shared_with": [], "groups": []}


def save_account(transaction: Transaction, name: str, account: Account) -> None:
    def guests(of: Account | None) -> set[str]:
        return {*of["shared_with"], of["owner"]} - {f"{of['kind']}:{name}"} if of else set()

    for principal in guests(transaction.record(NAMES, name)) ^ guests(account):
        wikis = set(transaction.record(_OPEN_TO, principal) or ()) ^ {name}
        transaction.put_record(_OPEN_TO, principal, sorted(wikis) or None)
    transaction.put_record(NAMES, name, account)


class Actor:
    def __init__(self, transaction: Transaction, user: str) -> None:
        self.transaction = transaction
        self.name = user
        self.principal = f"user:{user}"
        self._accounts: dict[str, Account | None] = {}
        account = self.account(user) or user_account(user)
        if account["kind"] != "user":
            raise AccessDenied(f"{user!r} names a {account['kind']}. Act as a user, with --as.")
        self.spelling = user.spelling if isinstance(user, UserName) else None
        if self.spelling:
            _require_spelling(account, self.spelling, acting=True)
        self.principals = self.principals_of(self.principal)
        self.named: dict[str, str] = {}
        """The spellings of the users that it was given who have none on record."""
        self.restricted: set[str] = set()
        """The ids of the facts whose readers it was told, and did not take from their wiki."""

    def account(self, name: str) -> Account | None:
        if name not in self._accounts:
            self._accounts[name] = self.transaction.record(NAMES, name)
        return self._accounts[name]

    def save_account(self, name: str, account: Account) -> None:
        self._accounts[name] = account
        save_account(self.transaction, name, account)

    @property
    def has_new_spelling(self) -> bool:
        """Whether the user has an account, and acts under it for the first time."""
        account = self.account(self.name)
        return bool(self.spelling and account and "spelling" not in account)

    def save_spellings(self) -> None:
        """Make the accounts of the user and of those that they named, if need be."""
        if self.has_new_spelling or self.account(self.name) is None:
            account = dict(self.account(self.name) or user_account(self.name))
            if self.spelling:
                account.pop("named_as", None)
                account["spelling"] = self.spelling
            self.save_account(self.name, account)
        for name, spelling in self.named.items():
            account = self.account(name) or user_account(name)
            if account["kind"] == "user" and account.keys().isdisjoint(("spelling", "named_as")):
                self.save_account(name, account | {"named_as": spelling})

    def user_named(self, text: str) -> str:
        name = user_name(text)
        if (account := self.account(name)) is None:
            self.named.setdefault(name, name.spelling or name)
        elif name.spelling and name.spelling != name:  # Results show names folded.
            _require_spelling(account, name.spelling, acting=False)
        return name

    def principal_named(self, text: str) -> str:
        """`user:NAME`, `group:NAME` or `global`, from that or from a bare name that exists."""
        require_text(text, "A user or group")
        kind, _, spelling = text.strip().rpartition(":")
        if text.strip().casefold() == GLOBAL:
            return GLOBAL
        kind, name = kind.casefold(), clean_name(spelling)
        account = self.account(name)
        held = account["kind"] if account else "user" if kind == "user" or name == self.name else ""
        if held in ("user", "group") and kind in ("", held):
            return f"{held}:{self.user_named(spelling) if held == 'user' else name}"
        if held:
            raise InvalidInput(f"{name!r} names a {held}. Give user:NAME, group:NAME or global.")
        # A group that is not there yet could be made by anyone, who would then be a reader.
        raise InvalidInput(
            f"Nobody is called {text!r}. Write user:{name} for a user who has not written yet, "
            f"or make the group with `mwe group add {name} USER...`."
        )

    def principals_named(self, texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted({self.principal_named(text) for text in listed(texts)}))

    def revoked(self, texts: Sequence[str], present: Sequence[str]) -> set[str]:
        """The principals to take off a list. A bare name on it needs no account."""
        by_name = {name_of(principal): principal for principal in present}
        return {
            by_name.get(text.strip().casefold()) or self.principal_named(text)
            for text in listed(texts)
        }

    def wiki(self, name: str | None) -> Wiki:
        """A wiki that the user has access to: by default their own."""
        name = self.name if name is None else clean_name(name)
        wiki = self.any_wiki(name)
        if wiki is None:
            raise WikiError(f"There is no wiki {name!r}. Make it with `mwe wiki create {name}`.")
        if not self.has_access(name):
            raise AccessDenied(
                f"{self.name} has no access to the wiki {name!r}. Its owner can run "
                f"`mwe wiki share {name} {self.principal}`."
            )
        return wiki

    def wikis(self) -> list[Wiki]:
        return [self.wiki(name) for name in self.wiki_names()]

    def principals_of(self, principal: str | None) -> frozenset[str]:
        """All that a principal stands for now, or that the user does for None."""
        if principal is None:
            return self.principals
        is_user = principal.startswith("user:")
        groups = (self.account(name_of(principal)) or {}).get("groups", ()) if is_user else ()
        return frozenset((principal, GLOBAL, *(f"group:{name}" for name in groups)))

    def wiki_names(self, principal: str | None = None) -> list[str]:
        """Of those that the user, or another principal, has access to."""
        principals = self.principals_of(principal)
        names = {name_of(one) for one in principals - {GLOBAL}}
        for one in principals:
            names.update(self.transaction.record(_OPEN_TO, one) or ())
        return sorted(names)

    def has_access(self, name: str, principal: str | None = None) -> bool:
        wiki = self.any_wiki(name)
        return wiki is not None and not self.principals_of(principal).isdisjoint(wiki.audience)

    def any_wiki(self, name: str) -> Wiki | None:
        """Whoever has access to it."""
        account = self.account(name) or (user_account(name) if name == self.name else None)
        return Wiki(name, account["owner"], tuple(account["shared_with"])) if account else None

    def require_voice_for(self, owner: str, wiki: Wiki) -> None:
        """To write a third party's fact takes access to their wiki too."""
        if owner == GLOBAL:
            raise InvalidInput("A fact's owner is a user or a group. Use --allow global instead.")
        if owner != wiki.owner and not self.has_access(name_of(owner)):
            raise AccessDenied(
                f"{self.name} cannot write a fact for {owner} without access to their wiki. "
                f"They can run `mwe wiki share {name_of(owner)} {self.principal}`."
            )

    def reads(self, principal: str, fact: Fact) -> bool:
        """Whether a user, or all of a group, may read a fact."""
        return not fact.readers.isdisjoint(self.principals_of(principal))

    def has_left(self, fact: Fact) -> bool:
        """Whether the user said it in a wiki that they no longer have access to."""
        return fact.sender == self.principal and not self.has_access(fact.wiki)

    def may_change(self, fact: Fact) -> bool:
        is_theirs = fact.owner in self.principals or fact.sender == self.principal
        return is_theirs and not self.has_left(fact)

    def may_forget(self, fact: Fact) -> bool:
        """Their own fact too, after leaving its wiki, or nobody could ever be rid of it."""
        return self.may_change(fact) or fact.owner == fact.sender == self.principal

    def require_change(self, fact: Fact) -> None:
        if self.has_left(fact):
            raise AccessDenied(
                f"{self.name} no longer has access to the wiki {fact.wiki!r}, and cannot change "
                f"fact {fact.id}. Ask someone who has."
            )
        if not self.may_change(fact):
            raise AccessDenied(
                f"Only its owner ({fact.owner}) or its sender may change fact {fact.id}. Ask them, "
                "or capture a fact of your own."
            )

    def require_write(self, fact: Fact) -> None:
        """For a change that puts text on a page."""
        self.require_change(fact)
        self.require_voice_for(fact.owner, self.wiki(fact.wiki))

    def require_no_wider(self, fact: Fact, allow: Iterable[str]) -> None:
        if fact.owner not in self.principals and not fact.readers.issuperset(allow):
            raise AccessDenied(f"Only its owner ({fact.owner}) may add readers to fact {fact.id}.")

    def query(self, **conditions: Any) -> FactQuery:
        return FactQuery(readers=self.principals, **conditions)

    def facts(self, **conditions: Any) -> list[Fact]:
        return self.transaction.facts(self.query(**conditions))

    def find(self, ending: str, unknown: type[FactNotFound] = FactNotFound) -> Fact:
        """The one readable fact whose id ends so."""
        require_text(ending, "An id")
        ending = ending.strip().lower()
        found = self.facts(id_ending=ending, limit=2) if _ID_ENDING.fullmatch(ending) else []
        if len(found) > 1:
            raise InvalidInput(f"Several ids end in {ending!r}. Give more of the id.")
        if not found:
            raise unknown(f"No fact has the id {ending[:_ID_LENGTH]!r}. Find it with `mwe search`.")
        return found[0]

    def shown(self, facts: Iterable[Fact]) -> list[Fact]:
        """Readable facts without what else they would give away.

        That is a page name, a hidden id, or topics that others added after the user had left.
        """
        facts = list(facts)
        successors = {fact.superseded_by for fact in facts if fact.superseded_by}
        if successors:
            readable = self.transaction.locations(self.query(ids=successors))
            successors -= {fact_id for _, _, fact_id in readable}
        closed = {wiki for wiki in {fact.wiki for fact in facts} if not self.has_access(wiki)}
        facts = [self._from_outside(fact) if fact.wiki in closed else fact for fact in facts]
        return [
            evolve(fact, superseded_by=None) if fact.superseded_by in successors else fact
            for fact in facts
        ]

    def _from_outside(self, fact: Fact) -> Fact:
        is_shared = self.has_left(fact) and len(fact.readers) > 1
        return evolve(fact, page=None, topics=() if is_shared else fact.topics)


def _require_spelling(account: Account, spelling: str, acting: bool) -> None:
    """People write the name `ben` as `Ben`, so its first letter is open in naming someone."""
    own = account.get("spelling") or account.get("named_as") or spelling
    start = 0 if acting and "spelling" in account else 1
    if own[start:] != spelling[start:]:
        raise AccessDenied(
            f"{spelling!r} differs only by letter case from the user {own!r}, and two ids must "
            f"not share one memory. If it is the same person, write {own!r}."
        )
