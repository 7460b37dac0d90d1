"""The same words about, or from, different people stay apart, in notes and in imported rows."""

import json
import os
from datetime import UTC, datetime

import pytest

from mwe_core import Memory
from support import KILN, merges, snapshot, texts, write_note

ALLERGY = "Allergic to peanuts."
JUNK = ["[1]", '{"a":1}', "7", '"x"', "[[1]]", "{", '{"at":"x","steps":[]}', '{"kind":[]}']
JUNK += ['{"at":"2020-01-01","steps":[{"id":1}]}', '{"mark":[]}', '{"bases":{"a":1}}']


@pytest.fixture
def notes(tmp_path):
    return tmp_path / "notes"


@pytest.mark.parametrize(
    ("path", "body", "names"),
    [
        ("{}.md", ALLERGY, ("Ben", "Cleo")),
        ("{}.md", ALLERGY, ("101", "102")),
        ("{}.md", f"# Health\n\n{ALLERGY}", ("Ben", "Cleo")),
        ("memory/{}.md", ALLERGY, ("ben", "cleo")),
        ("memory/{}.md", ALLERGY, ("2024-01-05", "2024-01-06")),
        ("people/{}.md", ALLERGY, ("李", "王")),
    ],
)
def test_notes_under_two_names_stay_two(ana, team, notes, path, body, names):
    for name in names:
        write_note(notes, path.format(name), body)
    assert ana.consolidate(notes=notes, kind="memory", curator="threshold").superseded == ()
    ana.import_file(notes)
    ana.sync(notes, wiki=team, kind="memory")
    assert ana.consolidate().superseded == ()
    assert texts(ana.list()) == [f"{name}\n\n{body}" for name in names] * 2


@pytest.mark.parametrize(
    ("names", "stated"),
    [
        (("0001", "0002"), False),
        (("01a2d78c-4dd5-76c9-be83-fd3c3c26d31d", "3fa9c01b"), False),
        (("kiln", "kiln-fridays"), False),
        (("2026-07-01-oven-a1b2", "oven"), True),
    ],
)
def test_notes_whose_names_add_nothing_merge(ana, notes, names, stated):
    for name in names:
        write_note(notes, f"memory/{name}.md", KILN, **({"id": name} if stated else {}))
    assert merges(ana.consolidate(notes=notes)) == [names[::-1]]


def test_a_fact_that_came_in_without_its_files_name_stays_as_it_is(ana, team, notes):
    path = write_note(notes, "memory/Ben.md", ALLERGY, title="x", generated_title="true")
    ana.import_file(notes, wiki=team)
    path.write_text(ALLERGY)
    assert ana.import_file(notes, wiki=team).captured == 0
    assert (ana.sync(notes, wiki=team).conflicts, texts(ana.list())) == ((), [ALLERGY])


@pytest.mark.parametrize(
    ("body", "key", "values"),
    [
        ("I am allergic to peanuts", "author", ("ana", "ben")),
        ("The plumber comes tomorrow", "created", ("2026-03-02", "2026-06-15")),
    ],
)
def test_the_same_words_of_another_author_or_day_go_to_review(ana, notes, body, key, values):
    for name, value in zip("abc", (*values, values[1]), strict=True):
        write_note(notes, f"memory/{name}.md", body, **{key: value})
    result = ana.consolidate(notes=notes)
    assert (merges(result), len(result.review)) == ([("c", "b")], 1)


def test_who_i_is_travels_with_a_note(ana, ben, team, notes, tmp_path):
    for memory in (ana, ben):
        memory.capture("I am allergic to peanuts", wiki=team, dedup=False)
    later = ben.capture(KILN, wiki=team).fact_id
    with Memory.open(tmp_path / "there", user="cleo", store="sqlite") as there:
        there.add_to_group("team", ["cleo"])
        for memory in (ana, there):
            memory.sync(notes, wiki=team)
        assert [fact.topics for fact in there.list()] == [("author:ana",), ("author:ben",), ()]
        ben.edit(later, "We service the kiln")
        for memory in (ana, there):
            memory.sync(notes, wiki=team)
        assert there.list()[2].topics == ("author:ben",)
        there.sync(tmp_path / "onward", wiki=team)
    onward = b"".join(snapshot(tmp_path / "onward").values())
    assert (onward.count(b"\nauthor: ben\n"), b"cleo" in onward) == (2, False)
    assert ana.consolidate(notes=notes).superseded == ()


def test_an_end_date_travels_and_includes_its_day(ana, team, notes):
    path = write_note(notes, "memory/a.md", KILN)
    ana.import_file(notes, wiki=team, valid_to="2998-01-01")
    assert (ana.sync(notes, wiki=team).sent, "valid_to: 2998" in path.read_text()) == (1, True)
    old = path.read_text()
    write_note(notes, "memory/a.md", KILN, valid_to="2999-01-01")
    for conflicts in (0, 1):
        assert len(ana.sync(notes, wiki=team).conflicts) == conflicts
        assert ana.list()[0].valid_to == datetime(2999, 1, 1, 23, 59, 59, 999999, UTC)
        path.write_text(old)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"---\nvalid_to: TODAY\n---\n{KILN}"),
        ("rows.csv", f"text,Valid to\n{KILN},TODAY"),
        ("rows.jsonl", '{"text": "Open", "validTo": "TODAY"}'),
        ("mem0.json", '{"results": [{"memory": "Open", "expirationDate": "TODAY"}]}'),
    ],
)
def test_an_imported_fact_holds_through_its_last_day(ana, notes, name, content):
    notes.mkdir()
    (notes / name).write_text(content.replace("TODAY", "2999-01-01"))
    ana.import_file(notes if name == "a.md" else notes / name)
    assert len(ana.list(as_of="2999-01-01T23:00Z")) == 1
    assert ana.list(as_of="2999-01-02T00:00Z") == []


@pytest.mark.parametrize(
    "content",
    [
        "user_id,memory,created_at\nmira,Likes tea,2024-07-26\ntom,Likes tea,2024-07-26",
        "Agent ID;Text;Created\nmira;Likes tea;2024-07-26\ntom;Likes tea;2024-07-26",
        "\n".join(
            ROWS := [
                json.dumps({"userId": user, "memory": "Likes tea", "createdAt": "2024-07-26"})
                for user in ("mira", "tom")
            ]
        ),
        f'{{"results": [{",".join(ROWS)}]}}',
        f"[{','.join(ROWS)}]",
    ],
)
def test_rows_of_several_users_say_whose_they_are(ana, tmp_path, content):
    (tmp_path / "rows").write_text(content)
    assert [ana.import_file(tmp_path / "rows").captured for _ in range(2)] == [2, 0]
    assert [(fact.text, fact.topics, fact.created.year) for fact in ana.list()] == [
        (f"{user}: Likes tea", (f"whose:{user}",), 2024) for user in ("mira", "tom")
    ]


@pytest.mark.parametrize("junk", JUNK)
def test_a_damaged_state_file_is_named_or_passed_over(mwe, ana, team, notes, junk):
    ana.capture(KILN, wiki=team)
    ana.sync(notes, wiki=team)
    (state,) = (ana.home / ".mwe" / "syncs").iterdir()
    state.write_text(junk)
    assert ana.sync(notes, wiki=team).sent == 0
    (notes / ".mwe" / "runs").mkdir()
    for name, command in {"options": "review", "apart": "consolidate", "runs/x": "undo"}.items():
        (notes / ".mwe" / f"{name}.json").write_text(junk)
        assert f"{name}.json" in mwe(command, "--notes", notes).err


@pytest.mark.parametrize("path", [b"memory/caf\xe9.md", b"caf\xe9/a.md"])
def test_a_file_whose_name_is_not_utf8_is_named_and_left_alone(mwe, ana, team, notes, path):
    for name in (os.fsdecode(path), "memory/b.md", "memory/c.md"):
        write_note(notes, name, KILN)
    for command in (["sync", "--wiki", team],) * 2 + (["import"], ["consolidate", "--notes"]):
        run = mwe(*command, notes, "--json")
        assert "its name is not UTF-8" in run.out + run.err
    assert mwe("review", "--notes", notes).code == mwe("undo", "last", "--notes", notes).code == 0


def test_files_of_one_user_each_stay_apart_whichever_agent_heard_them(ana, tmp_path):
    ana.capture("Likes tea")
    for user, agent in (("mira", "a"), ("tom", "a"), ("mira", "b")):
        row = {"memory": "Likes tea", "user_id": user, "agent_id": agent}
        (tmp_path / "mem0.json").write_text(json.dumps({"results": [row]}))
        ana.import_file(tmp_path / "mem0.json")
    assert (ana.consolidate().superseded, ana.review()) == ((), [])
    assert ana.capture("Likes tea").action == "skipped"
    assert [(fact.text, *fact.topics) for fact in ana.list()] == [
        ("Likes tea", "whose:mira"),
        ("Likes tea", "whose:tom"),
    ]


def test_a_row_repeats_a_fact_that_names_its_user_in_the_text(ana, tmp_path):
    ana.capture("mira: Likes tea")
    (tmp_path / "rows.csv").write_text("user,text\nmira,Likes tea\ntom,Likes tea")
    assert ana.import_file(tmp_path / "rows.csv").skipped == 1


def test_two_authors_notes_stay_apart_in_the_wiki(ana, team, notes):
    for name, author in {"a": "Ben", "b": "Cleo", "c": "ben"}.items():
        write_note(notes, f"memory/{name}.md", "I am allergic to peanuts", author=author)
    assert ana.import_file(notes).captured == 2
    ana.sync(notes, wiki=team)
    assert len(ana.consolidate(wiki=team).superseded) == 1


def test_users_who_differ_by_case_stay_apart_in_the_wiki_and_its_notes(ana, team, notes, tmp_path):
    for user, captured in (("cus_AbC", 1), ("cus_abc", 1), ("cus_aBc", 1), ("cus_AbC", 0)):
        (tmp_path / "rows.csv").write_text(f"user_id,text\n{user},Likes tea")
        assert ana.import_file(tmp_path / "rows.csv", wiki=team).captured == captured
    ana.sync(notes, wiki=team)
    assert ana.consolidate().superseded == ana.consolidate(notes=notes).superseded == ()


@pytest.mark.parametrize("column", ["updated_at", "expiration_date", "categories"])
def test_another_tools_column_costs_no_row(ana, tmp_path, caplog, column):
    (tmp_path / "rows.csv").write_text(f"text,{column}\nOrder clay,05/01/2024 {'x' * 2000}")
    assert (ana.import_file(tmp_path / "rows.csv").captured, column in caplog.text) == (1, True)


@pytest.mark.parametrize(
    ("column", "said"),
    [("assistant", ("Hi", "Clay")), ("reply", ("How?", "tell me how to fire it", "Order clay."))],
)
def test_what_a_user_said_is_no_user(ana, tmp_path, column, said):
    rows = "".join(f"{one},Answer {at}\n" for at, one in enumerate(said))
    (tmp_path / "chat.csv").write_text(f"user,{column}\n{rows}")
    ana.import_file(tmp_path / "chat.csv", column=column)
    assert [(fact.text, fact.topics) for fact in ana.list()] == [
        (f"Answer {at}", ()) for at in range(len(said))
    ]


def test_a_note_with_no_author_gets_it_from_the_machine_where_it_was_said(
    ana, team, notes, tmp_path
):
    fact = ana.capture("I am allergic", wiki=team).fact
    path = write_note(notes, f"memory/{fact.id}.md", fact.text, id=fact.id, kind="memory")
    with Memory.open(tmp_path / "there", user="ben", store="sqlite") as there:
        there.add_to_group("team", ["ben"])
        there.capture("I am allergic", wiki=team)
        for memory in (there, ana, there):
            memory.sync(notes, wiki=team)
        assert ("author: ana" in path.read_text(), there.list()[1].topics) == (
            True,
            ("author:ana",),
        )
        assert there.consolidate().superseded == ana.consolidate().superseded == ()


def test_a_fact_without_its_files_name_gains_none_by_an_edit(ana, team, notes):
    path = write_note(notes, "memory/flat.md", "Rent 900", title="x", generated_title="true")
    ana.sync(notes, wiki=team)
    path.write_text("Rent 950")
    ana.sync(notes, wiki=team)
    assert texts(ana.list()) == ["Rent 950"]
