"""Reading a note's front matter, and changing some keys of it and no other byte.

It is composed into nodes and never loaded, so `0123`, `no` and `{{date}}` are left as they are.
"""

import json
import re
from collections.abc import Mapping
from datetime import date

import yaml

from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput

Value = str | list[str] | None
Setting = str | int | date | list[str] | None

_FENCED = re.compile(
    r"(\ufeff?\s*+---[ \t]*+(?:\r\n?|\n))(.*?)((?<![^\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z))",
    re.S,
)
_OPENED = re.compile(r"\ufeff?---[ \t]*[\r\n]+[\w-]+:")
_LINE_END = re.compile(r"\r\n?|\n")
_PLAIN = re.compile(r"\w[\w ./-]*(?<! )")
_NUMBER_LIKE = re.compile(r"[\d_.]+(e[-+]?\d+)?|0[ox]\w+", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NULLS = ("", "~", "null", "Null", "NULL")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_RESOLVER = yaml.resolver.Resolver()


def split(source: str) -> tuple[str, str]:
    """The front matter with its fences, or nothing, and the body."""
    match = _FENCED.match(source)
    if match is None and _OPENED.match(source):
        raise InvalidInput("its front matter has no closing ---")
    end = match.end() if match else source.startswith("\ufeff")
    return source[:end], source[end:]


def fields(head: str) -> dict[str, Value]:
    """The keys in lower case. A value that is neither text nor a list of texts is None."""
    match = _FENCED.match(head)
    return {name: _value(node) for name, (_, node) in _nodes(match[2]).items()} if match else {}


def changed(source: str, settings: Mapping[str, Setting], above: str = "") -> str:
    """The note with these keys set, or removed for None. New ones go last, or `above` a key."""
    head, body = split(source)
    line_end = line_end_of(source)
    match = _FENCED.match(head)
    opening, text, closing = (
        match.groups() if match else (f"{head}---{line_end}", "", f"---{line_end}")
    )
    # libyaml skips a byte order mark without counting it, so every position would be one short.
    mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    if text.startswith("\ufeff"):
        raise InvalidInput("its front matter starts with several byte order marks")
    nodes = _nodes(text)
    for name in sorted(nodes.keys() & settings, key=lambda name: -nodes[name][0].start_mark.index):
        text = _replaced(text, *nodes[name], settings[name])
    new = [name for name, value in settings.items() if name not in nodes and value is not None]
    at = _nodes(text)[above][0].start_mark.index if above in nodes else len(text)
    lines = "".join(f"{name}: {_spelt(settings[name])}{line_end}" for name in new)
    text = text[:at] + lines + text[at:]
    text = text and mark + text
    # Anchors and flow style can make an edit mean something else, so it is read back.
    head = opening + text + closing
    match = _FENCED.match(head)
    now = fields(head) if match and match.end() == len(head) else None
    wanted = {name: _value(node) for name, (_, node) in nodes.items() if name not in settings}
    wanted |= {name: _read_as(value) for name, value in settings.items() if value is not None}
    if now != wanted:
        raise InvalidInput("its front matter is in a style that cannot be edited safely")
    return head + body


def line_end_of(source: str) -> str:
    first = _LINE_END.search(source)
    return first[0] if first else "\n"


def _nodes(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    if len(text) > limits.FRONT_MATTER_MARKS:  # libyaml's composer recurses in C.
        marks = sum(map(text.count, ("[", "{", "- ", "? ", ": ")))
        limits.require_within(marks, limits.FRONT_MATTER_MARKS, "The front matter", "items")
    try:
        root = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        where = f" on line {mark.line + 2}" if mark else ""
        raise InvalidInput(f"its front matter is not YAML{where}: {problem}") from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise InvalidInput("its front matter is not a list of keys and values")
    nodes = {}
    for key, value in root.value:
        if isinstance(key.value, str):
            name = key.value.lower().replace("-", "_").replace(" ", "_")
            if name in nodes:
                raise InvalidInput(f"its front matter has {name} twice")
            nodes[name] = key, value
    return nodes


def _value(node: yaml.Node) -> Value:
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in _NULLS else str(node.value).strip()
    if isinstance(node, yaml.SequenceNode):
        return [item.value for item in node.value if isinstance(item.value, str)]
    return None


def _replaced(text: str, key: yaml.Node, node: yaml.Node, value: Setting) -> str:
    end = len(text[: _last_part(node).end_mark.index].rstrip())
    if value is None:
        line_end = _LINE_END.search(text, end)
        return text[: key.start_mark.index] + text[line_end.end() if line_end else end :]
    if node.flow_style if isinstance(node, yaml.CollectionNode) else node.value:
        return text[: node.start_mark.index] + _spelt(value) + text[end:]
    return f"{text[: key.end_mark.index]}: {_spelt(value)}{text[end:]}"


def _last_part(node: yaml.Node) -> yaml.Node:
    """A block ends only at the next key, after any comments, but its last part ends in time."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style and node.value:
        part = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        if part.start_mark.index <= node.start_mark.index:  # An alias, perhaps of the block itself.
            break
        node = part
    return node


def _spelt(value: Setting) -> str:
    """As YAML that any reader takes for the same value."""
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if not isinstance(value, str):
        return str(_read_as(value))
    tag = _RESOLVER.resolve(yaml.ScalarNode, value, (True, False))
    if _PLAIN.fullmatch(value) and tag.endswith(":str") and not _NUMBER_LIKE.fullmatch(value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _read_as(value: Setting) -> Value:
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, int) else value
