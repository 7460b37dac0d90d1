"""What must hold of the parsers for any input. The property tests and the fuzzer share it."""

import re

import yaml

from mwe_core import InvalidInput
from mwe_core.home import editing, markers
from mwe_core.home.redaction import redact
from mwe_core.notes import front_matter, note

IDS = [f"01900000-0000-7000-8000-00000000000{number}" for number in range(4)]
OPENINGS = [b"{{f=%b}}" % fact_id.encode() for fact_id in IDS]
PAGE_PIECES = [
    *OPENINGS,
    *(opening + b"text{{/}}" for opening in OPENINGS),
    *(b"{{/}}", b"{{", b"}}", b"{", b"}", b"{{f=", b"/", b"f="),
    *(b"\n", b"\r\n", b"\r", b" ", b"prose", b"\xff", markers.BOM),
]
NOTE_PIECES = [
    *("---\n", "...\n", "\n", "\r\n", "\r", " ", "  ", "\t", "\ufeff", "\x85", "\u2028", "é", "😀"),
    *("status", "Superseded-By", "title", "tags", "created", "id", "x", "1", "~", "2031-03-04"),
    *(": ", ":", "- ", "? ", "# ", "[", "]", "{", "}", ", ", "'", '"', "|", ">", "\\"),
    *("&a ", "*a", "!!str ", "!x ", "<<: "),
]


def scan(page):
    """The regions, found by searching for bytes and with none of the engine's patterns."""
    found, at = [], 0
    while (start := page.find(b"{{f=", at)) >= 0:
        fact_id, at = page[start + 4 : start + 40], start + 1
        close = page.find(b"{{/}}", start + 42)
        body = page[start + 42 : close]
        is_opening = page[start + 40 : start + 42] == b"}}" and not fact_id.strip(
            b"0123456789abcdef-"
        )
        if is_opening and close >= 0 and b"{{" not in body and b"}}" not in body:
            found.append((fact_id.decode(), start, close + 5, body))
            at = close + 5
    return found


def prose_of(page):
    """All that is outside regions, less line ends, which leave with a region that is cut."""
    for _, start, end, _ in reversed(scan(page)):
        page = page[:start] + page[end:]
    return page.replace(b"\r", b"").replace(b"\n", b"")


def is_with_seals(new, old, cuts):
    """Whether prose is as it was. Among stray markers, a cut may leave `{{}}` behind."""
    seals, rest = divmod(len(new) - len(old), 4)
    if not seals or b"{{/}}" not in old:
        return new == old
    pattern = rb"(?:\{\{\}\})*".join([b"", *(re.escape(bytes([byte])) for byte in old), b""])
    return not rest and seals <= cuts and bool(re.fullmatch(pattern, new))


def check_parsing(page):
    assert markers.regions(page) == scan(page)
    parts = [
        prose + (page[one.start : one.end] if one else b"") for _, prose, one in markers.split(page)
    ]
    assert b"".join(parts) == page


def check_rewriting(page, wanted):
    """`wanted` gives some of the ids a text, or None to cut them."""
    new, placements = editing.rewrite(page, wanted, {}, None)
    before, after = scan(page), scan(new)
    assert is_with_seals(prose_of(new), prose_of(page), len(before))
    assert [(id_, body) for id_, _, _, body in after if id_ not in wanted] == [
        (id_, body) for id_, _, _, body in before if id_ not in wanted
    ]
    for fact_id, text in wanted.items():
        own = [(start, end, body) for id_, start, end, body in after if id_ == fact_id]
        if text is None:
            assert own == [] and fact_id not in placements
        else:
            ((start, end, body),) = own
            assert body.replace(b"\r\n", b"\n").replace(b"\r", b"\n") == text.encode()
            assert placements[fact_id][:2] == (start, end)
    assert editing.rewrite(new, wanted, placements, None) == (new, placements)
    bodies = [markers.with_line_feeds(body).decode(errors="replace") for *_, body in before]
    if spliced := editing.splice(page, wanted, dict.fromkeys(wanted, bodies)):
        assert prose_of(spliced[0]) == prose_of(new)
        assert list(map(_content, scan(spliced[0]))) == list(map(_content, after))


def _content(region):
    return region[0], markers.with_line_feeds(region[3])


def check_redaction(page):
    """With nothing readable, neither a marker nor a region's bytes may show or matter."""
    shown = redact(page, {}, (), ())
    assert "{{" not in shown and "}}" not in shown
    assert shown.count("[redacted]") >= len(scan(page))
    for _, start, end, _ in reversed(scan(page)):
        page = page[: start + 42] + b"another secret" + page[end - 5 :]
    assert redact(page, {}, (), ()) == shown


def check_note(source, settings):
    """A note is read or refused, and edited or refused. Returns the edited note, if any."""
    try:
        head, body = front_matter.split(source)
        assert head + body == source
        before = front_matter.fields(head)
        edited = front_matter.changed(source, settings)
        note.parse("memory/a.md", source.encode(), "notes")
    except InvalidInput:
        return None
    new_head, new_body = front_matter.split(edited)
    assert new_body == body
    expected = {name: value for name, value in before.items() if name not in settings}
    expected |= {name: value for name, value in settings.items() if value is not None}
    assert front_matter.fields(new_head) == expected
    assert front_matter.changed(edited, settings) == edited
    return edited


def loaded(source):
    """The front matter of a plainly written note, as another program reads it."""
    head = front_matter.split(source)[0].lstrip("\ufeff").rstrip("\r\n")
    return yaml.safe_load(head.removeprefix("---").removesuffix("---")) or {}
