"""Commands for settings, plugins, wikis and groups."""

import logging
from typing import TYPE_CHECKING

import click

from mwe_core.cli import options, views
from mwe_core.cli.options import Reply, command
from mwe_core.cli.output import counted, progress, safe, verb
from mwe_core.model.errors import MweError

if TYPE_CHECKING:
    from mwe_core.memory import Memory


@command()
@click.argument("key", required=False)
@click.argument("value", required=False)
@click.option("--unset", is_flag=True, help="Go back to the default.")
def config(memory: Memory, key: str | None, value: str | None, unset: bool) -> Reply:
    """Show or set the settings in mwe.toml.

    KEY is store, matching, metric, curator, embedder, reranker, threshold, everyone or
    PLUGIN.OPTION.
    """
    if unset and (key is None or value is not None):
        raise click.UsageError("--unset takes a KEY and no VALUE.")
    if key is not None and (unset or value is not None):
        memory.configure(key, value)
        if key.lower() in ("matching", "metric", "embedder"):
            _warn_of_next_step(memory)
    shown = memory.settings(key)
    if key is not None and value is None:
        return Reply(
            shown, (safe(str(one)) for one in shown.values() if one is not None), "Not set."
        )
    return Reply(shown, views.fields(shown))


def _warn_of_next_step(memory: Memory) -> None:
    """Or the next capture would be the first to say."""
    try:
        step = memory.status().reindex_needed
    except MweError as error:
        step = str(error)
    if step:
        logging.getLogger("mwe").warning("%s", step)


@command()
def reindex(memory: Memory) -> Reply:
    """Rebuild the index after a change of metric or embedder."""
    with progress("Reindexing", "fact") as report:
        count = memory.reindex(report)
    return Reply({"reindexed": count}, [f"{verb('reindexed')} {counted(count, 'fact')}"])


@command()
def plugins(memory: Memory) -> Reply:
    """List the installed plugins, and any that are broken."""
    found = memory.plugins()
    return Reply(found, views.plugins(found))


@command("create")
@click.argument("name")
@options.principals("--share", "Someone to give access to. Repeatable.")
def create_wiki(memory: Memory, name: str, share: list[str] | None) -> Reply:
    """Make a wiki that you own."""
    wiki = memory.create_wiki(name, share or ())
    return Reply(wiki, views.wikis([wiki]))


@command("share")
@click.argument("name")
@options.sharing
@click.option("--existing", is_flag=True, help="Add them to its older facts too.")
def share_wiki(memory: Memory, name: str, existing: bool, **who: list[str] | None) -> Reply:
    """Change who has access to a wiki.

    They read and write its pages, and read new facts. Whoever is revoked is taken off its facts.
    """
    allow, revoke = options.allowed_and_revoked(who)
    wiki = memory.share_wiki(name, allow, revoke=revoke, existing=existing)
    lines = list(views.wikis([wiki]))
    if allow and existing:
        lines.append("They read its older facts too, but none that was kept for fewer readers.")
    elif allow:
        lines.append("Older facts keep their readers. To share those too, add --existing.")
    if revoke:
        lines.append("Whoever lost access now reads only what they wrote there.")
    return Reply(wiki, lines)


@command("list")
def list_wikis(memory: Memory) -> Reply:
    """List the wikis that you have access to."""
    wikis = memory.wikis()
    return Reply(wikis, views.wikis(wikis))


@command("pages")
@click.argument("name", required=False)
def list_pages(memory: Memory, name: str | None) -> Reply:
    """List the pages of one wiki, or of all."""
    names = memory.pages(name)
    return Reply(names, views.page_names(names), "No pages.")


@command("add")
@click.argument("name")
@click.argument("members", nargs=-1, required=True, callback=options.split_commas)
def add_members(memory: Memory, name: str, members: list[str]) -> Reply:
    """Add members, making the group and its wiki if need be."""
    group = memory.add_to_group(name, members)
    return Reply(group, views.groups([group]))


@command("remove")
@click.argument("name")
@click.argument("members", nargs=-1, required=True, callback=options.split_commas)
def remove_members(memory: Memory, name: str, members: list[str]) -> Reply:
    """Take members out of a group."""
    group = memory.remove_from_group(name, members)
    return Reply(group, views.groups([group]))


@command("list")
def list_groups(memory: Memory) -> Reply:
    """List the groups that you are in."""
    groups = memory.groups()
    return Reply(groups, views.groups(groups), "You are in no group.")


COMMANDS = [
    config,
    click.Group(
        "wiki",
        [create_wiki, share_wiki, list_wikis, list_pages],
        help="Make, share and list wikis.",
    ),
    click.Group(
        "group", [add_members, remove_members, list_groups], help="Make and change groups."
    ),
    plugins,
    reindex,
]
