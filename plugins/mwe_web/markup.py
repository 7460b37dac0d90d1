"""Users' Markdown as HTML that can run nothing and load nothing."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from mwe_mcp.portions import PORTION_CHARACTERS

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
_markdown = _Markdown("js-default", {"breaks": True, "maxNesting": 20}).disable("reference")
_markdown.inline.ruler.before("link", "wikilink", _wikilink)
_markdown.add_render_rule("image", _image_as_text)


def markdown(text: str, wiki: str) -> Markup:
    if len(text) > PORTION_CHARACTERS:  # The parser can take seconds over one long fact.
        return Markup('<p class="text">{}</p>').format(text)
    return Markup(_markdown.render(text, {"wiki": wiki}))
