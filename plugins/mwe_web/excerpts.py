"""A page of any length, a portion at a time."""

from collections.abc import Iterator
from typing import Annotated

from attrs import frozen
from fastapi import Query

from mwe_core import Fact, Page
from mwe_mcp.portions import portion

Start = Annotated[int, Query(ge=0)]


@frozen
class Excerpt(Page):
    """A portion of a page, and the facts in it. `next` is the `start` of the next portion."""

    next: int | None


def excerpt(page: Page, start: int) -> Excerpt:
    """No fact is cut in two."""
    end, facts = start + len(portion(page.text, start)[0]), []
    for at, fact in _positions(page):
        if at >= end:
            break
        if at >= start:
            facts.append(fact)
            end = max(end, at + len(fact.text) + 1)
    following = end if end < len(page.text) else None
    return Excerpt(page.wiki, page.page, page.text[start:end], tuple(facts), following)


def parts(page: Page) -> Iterator[tuple[str, Fact | None]]:
    """A page's prose and facts in order. Each is rendered alone, so none can swallow the next."""
    done = 0
    for at, fact in _positions(page):
        yield page.text[done:at], None
        yield fact.text, fact
        done = at + len(fact.text)
    yield page.text[done:], None


def _positions(page: Page) -> Iterator[tuple[int, Fact]]:
    lines, done = f"\n{page.text}\n", 0
    for fact in page.facts:
        at = lines.find(f"\n{fact.text}\n", done)
        if at < 0:  # Someone has typed on its line.
            at = page.text.find(fact.text, done)
        if at >= 0:
            yield at, fact
            done = at + len(fact.text)
