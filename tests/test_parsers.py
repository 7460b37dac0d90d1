"""Properties of the marker parser and of the front matter parser, on generated input."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import parser_properties as properties
from mwe_core import InvalidInput
from mwe_core.home import editing, markers
from mwe_core.home.redaction import redact
from mwe_core.notes import front_matter
from parser_properties import IDS, NOTE_PIECES, OPENINGS, PAGE_PIECES, scan

many = settings(max_examples=300)
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
pages = st.lists(st.sampled_from(PAGE_PIECES) | st.binary(max_size=3), max_size=20).map(b"".join)
fact_texts = st.text("{}/f=a é😀\n", min_size=1, max_size=12).filter(
    lambda text: text.strip() and "{{" not in text and "}}" not in text
)
ids = st.sampled_from(IDS)

keys = st.sampled_from(["status", "superseded_by", "title", "tags"])
words = st.sampled_from(["no", "0123", "1e3", "~", "null", "a: b", "# c", "2031-03-04", "1:30"])
scalars = (words | st.text(min_size=1, max_size=8)).filter(lambda text: text == text.strip())
changes = st.dictionaries(keys, st.none() | scalars | st.lists(scalars, max_size=2), max_size=3)
rubble = st.lists(st.sampled_from(NOTE_PIECES), max_size=12).map("".join)
# The ways in which people and editors write a value.
styles = st.sampled_from(
    [
        *(" plain", " 'single'", ' "double"', "   spaced   ", " plain # why", " é😀", "", " ~"),
        *(" [a, b]", " []", " {a: b}", "\n  - a\n  - b", "\n- a", "\n  a: b", " one\n  two"),
        *(" |\n  a\n  b", " >-\n  a", " # why", " !!str 1", ' ""'),
    ]
)


@many
@given(pages)
def test_the_parser_agrees_with_a_plain_scan(page):
    properties.check_parsing(page)


@many
@given(pages, st.dictionaries(ids, fact_texts))
def test_appended_texts_are_read_back_whatever_stands_before(page, texts):
    new, placements = editing.append(page, texts)
    assert new.startswith(page)
    added = scan(new)[len(scan(page)) :]
    assert {id_: markers.with_line_feeds(body).decode() for id_, _, _, body in added} == texts
    assert [one[1:3] for one in added] == [one[:2] for one in placements.values()]


@many
@given(pages, st.dictionaries(ids, st.none() | fact_texts))
@example(b"%bx{{/}}\r\n%ba{{/}}\n" % (*OPENINGS[:2],), {IDS[0]: None, IDS[1]: "a\nb"})
@example(b"%bprose %bold{{/}}{{/}}" % (*OPENINGS[:2],), {IDS[0]: "a", IDS[1]: None})
def test_rewriting_changes_only_what_it_is_asked_to(page, wanted):
    properties.check_rewriting(page, wanted)


@many
@given(pages)
def test_nothing_of_an_unreadable_region_shows(page):
    properties.check_redaction(page)


@many
@given(pages, pages, st.integers(0, 47), st.integers(1, 47))
def test_damage_to_its_markers_does_not_uncover_a_text(before, after, start, length):
    """One run of bytes is deleted from the opening marker, the closing one or both."""
    marks = bytearray(OPENINGS[0] + b"{{/}}")
    kept_of_opening = 42 - len(range(start, min(42, start + length)))
    del marks[start : start + length]
    region = bytes(marks[:kept_of_opening]) + b" the secret " + bytes(marks[kept_of_opening:])
    page = before + b"\n" + region + b"\n" + after
    assert "secret" not in redact(page, {}, ["the secret"], ())


@many
@given(rubble, rubble, changes)
def test_any_front_matter_is_edited_faithfully_or_refused(head, body, change):
    properties.check_note(f"---\nstatus: {head}\n---\n{body}", change)
    properties.check_note(head + body, change)


@many
@given(st.dictionaries(keys | st.just("other"), styles), changes, line_ends, rubble)
def test_usual_front_matter_is_edited_and_keeps_its_other_lines(written, change, line_end, body):
    def lines(names):
        return "".join(f"# about {name}\n{name}:{written[name]}\n" for name in names)

    source = f"---\n{lines(written)}---\n".replace("\n", line_end) + body
    edited = properties.check_note(source, change)
    assert edited is not None
    expected = properties.loaded(source) | change
    assert properties.loaded(edited) == {
        name: value for name, value in expected.items() if change.get(name, "") is not None
    }
    for name in written:
        kept = f"# about {name}\n" if name in change else lines([name])
        assert kept.replace("\n", line_end) in front_matter.split(edited)[0]


def test_a_comment_after_a_nested_value_outlives_it():
    source = "---\nstatus:\n  a: b\n# why\nid: x\n---\n"
    assert front_matter.changed(source, {"status": None}) == "---\n# why\nid: x\n---\n"


def test_a_list_that_holds_itself_does_not_hang_the_editor():
    source = "---\nstatus: &a\n- *a\n---\n"
    assert front_matter.changed(source, {"status": "active"}) == "---\nstatus: active\n---\n"


def test_a_byte_order_mark_inside_the_fence_does_not_shift_an_edit():
    source = "---\n\ufeffstatus: old\n---\n"
    assert front_matter.changed(source, {"status": "new"}) == source.replace("old", "new")
    assert front_matter.changed(source, {"status": None}) == "---\n---\n"
    with pytest.raises(InvalidInput, match="byte order marks"):
        front_matter.changed("---\n\ufeff\ufeff\n---\n", {"status": "new"})


def test_an_edit_that_would_break_the_closing_fence_is_refused():
    with pytest.raises(InvalidInput, match="cannot be edited safely"):
        front_matter.changed("---\n? status\n---\nBody\n", {"status": None})
