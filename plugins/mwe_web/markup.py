"""Users' Markdown as HTML that can run nothing and load nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlencode

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from mwe_core import Fact, Page

_WIKILINK = re.compile(r"\[\[([^\[\]|#\n]++)(?:#[^\[\]|\n]*+)?(?:\|([^\[\]\n]*+))?\]\]")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = _WIKILINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        query = urlencode({"wiki": state.env["wiki"], "to": match[1].strip()})
        state.push("link_open", "a", 1).attrs = {"href": f"/follow?{query}"}
        state.push("text", "", 0).content = match[2] or match[1]
        state.push("link_close", "a", -1)
    state.pos = match.end()
    return True


def _image_as_text(renderer: Any, tokens: Sequence[Token], at: int, *context: object) -> str:
    return str(escape(f"![{tokens[at].content}]({tokens[at].attrs['src']})"))


# Without `reference`, since a fact shaped like a link's definition would show as nothing.
_markdown = _Markdown("js-default", {"breaks": True}).disable("reference")
_markdown.inline.ruler.before("link", "wikilink", _wikilink)
_markdown.add_render_rule("image", _image_as_text)


def markdown(text: str, wiki: str) -> Markup:
    return Markup(_markdown.render(text, {"wiki": wiki}))


def parts(page: Page) -> Iterator[tuple[str, Fact | None]]:
    """A page's prose and facts in order. Each is rendered alone, so none can swallow the next."""
    text, done = f"\n{page.text}\n", 0
    for fact in page.facts:
        start = text.find(f"\n{fact.text}\n", done)
        if start >= 0:
            yield text[done:start], None
            yield fact.text, fact
            done = start + 1 + len(fact.text)
    yield text[done:], None
