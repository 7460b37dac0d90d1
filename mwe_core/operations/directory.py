"""Making and sharing wikis and groups."""

from collections.abc import Sequence

from mwe_core.model.errors import AccessDenied, InvalidInput, WikiError
from mwe_core.model.facts import listed
from mwe_core.model.names import Group, Wiki, clean_name, user_name
from mwe_core.operations import sharing
from mwe_core.operations.actor import Account, Actor, user_account
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.rekeying import changing_readers


def wikis(engine: Engine, user: str) -> list[Wiki]:
    with reading(engine, user) as actor:
        return actor.wikis()


def create_wiki(engine: Engine, user: str, name: str, shared_with: Sequence[str]) -> Wiki:
    name = clean_name(name)
    with changing(engine, user) as change:
        if held := _holder(change, name):
            raise WikiError(f"The name {name!r} is taken by a {held['kind']}. Choose another.")
        shared = list(change.principals_named(shared_with))
        change.save_account(
            name, {"kind": "wiki", "owner": change.principal, "shared_with": shared}
        )
        change.note("wiki-created", name)
        engine.tree.create(name)
        return change.wiki(name)


def share_wiki(
    engine: Engine,
    user: str,
    name: str,
    allow: Sequence[str],
    revoke: Sequence[str],
    existing: bool,
) -> Wiki:
    with changing_readers(engine, user) as change:
        wiki = change.wiki(name)
        if wiki.owner not in change.principals:
            raise AccessDenied(f"Only its owner ({wiki.owner}) may share the wiki {wiki.name!r}.")
        added = change.principals_named(allow)
        revoked = change.revoked(revoke, wiki.shared_with).difference(added)
        shared = sorted({*wiki.shared_with, *added} - revoked)
        if existing:
            sharing.widen_older_facts(change, wiki, added)
        if tuple(shared) != wiki.shared_with:
            account = change.account(wiki.name) or user_account(user)
            change.save_account(wiki.name, account | {"shared_with": shared})
            change.note(
                "wiki-shared",
                wiki.name,
                reason=f"now with {', '.join(shared) or 'nobody'}",
                before={"shared_with": list(wiki.shared_with)},
            )
        if revoked:
            sharing.end_sharing(engine, change, wiki, revoked - {wiki.owner})
        return change.wiki(name)


def groups(engine: Engine, user: str) -> list[Group]:
    with reading(engine, user) as actor:
        names = (actor.account(user) or user_account(user))["groups"]
        return [Group(name, tuple((actor.account(name) or {})["members"])) for name in names]


def change_group(
    engine: Engine, user: str, name: str, add: Sequence[str], remove: Sequence[str]
) -> Group:
    name = clean_name(name)
    leaving: set[str] = set(map(user_name, listed(remove)))
    with changing_readers(engine, user) as change:
        joining = set(map(change.user_named, listed(add)))
        group = _holder(change, name)
        if group is None:
            if leaving:
                raise WikiError(f"There is no group {name!r}. See `mwe group list`.")
            principal = f"group:{name}"
            group = {"kind": "group", "owner": principal, "shared_with": [principal], "members": []}
        elif group["kind"] != "group":
            raise WikiError(f"The name {name!r} is taken by a {group['kind']}. Choose another.")
        elif user not in group["members"]:
            raise AccessDenied(f"Only a member may change the group {name!r}. Ask one.")
        before = group["members"]
        if strangers := leaving.difference(before):
            raise InvalidInput(f"{min(strangers)} is not in {name!r}. See `mwe group list`.")
        members = sorted(joining.union(before) - leaving)
        if not members:
            raise InvalidInput(
                f"The group {name!r} needs a member, or nobody could ever change it."
            )
        if members != before:
            change.save_account(name, group | {"members": members})
            for member in set(members).symmetric_difference(before):
                account = change.account(member) or user_account(member)
                if account["kind"] != "user":
                    raise WikiError(f"{member!r} names a {account['kind']}. Members are users.")
                toggled = sorted(set(account["groups"]) ^ {name})
                had = change.wiki_names(f"user:{member}") if member in leaving else ()
                change.save_account(member, account | {"groups": toggled})
                for wiki in had:
                    sharing.end_membership(engine, change, wiki, f"user:{member}")
            change.note(
                "group-changed",
                name,
                reason=f"now {', '.join(members)}",
                before={"members": before},
            )
            engine.tree.create(name)
        return Group(name, tuple(members))


def _holder(actor: Actor, name: str) -> Account | None:
    """The acting user holds their name even before their first write."""
    return actor.account(name) or (user_account(name) if name == actor.name else None)
