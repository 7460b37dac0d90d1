import io
import json
import random

import pytest

from mwe_core import AccessDenied, InvalidInput, Memory
from mwe_core.dedup import screening
from mwe_core.operations import importing
from support import assert_pages_agree, import_lines, start, texts

TABLE = 'text,topics,valid_from\n"Café, 2nd floor","a, b",2021-03-14\nBuy milk,,\n'
JSON = [{"text": "Café, 2nd floor", "topics": ["a", "b"], "valid_from": "2021-03-14"}, "Buy milk"]


def load(memory, tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return memory.import_file(tmp_path / name, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("piped", TABLE),
        ("a.csv", "\ufeff" + TABLE.replace("\n", "\r\n")),
        ("a.csv", TABLE.replace("\n", "\r")),
        ("a.csv", TABLE.encode("utf-16")),
        ("a.CSV", "Notes\n\n" + TABLE + ",,\n"),
        ("a.csv", "sep=;\nValid From; TAGS ;Fact\n14.03.2021;a,b;Café, 2nd floor\n\n;;Buy milk"),
        ("a.tsv", "id\ttext\ttopic\tvalidFrom\n1\tCafé, 2nd floor\ta;b\t14 Mar 2021\n2\tBuy milk"),
        ("a.jsonl", "\n\n".join(map(json.dumps, JSON))),
        ("piped", "\n".join(map(json.dumps, JSON))),
        ("a.json", json.dumps(JSON, indent=2)),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_files_as_people_save_them(ana, tmp_path, name, content):
    assert load(ana, tmp_path, name, content).refusals == ()
    first, second = ana.list()
    assert (first.text, first.topics, second.text) == ("Café, 2nd floor", ("a", "b"), "Buy milk")
    assert first.valid_from.isoformat() == "2021-03-14T00:00:00+00:00"


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.txt", b"One\n\nbad {{\ncaf\xe9\n" + b"x" * 3_000_000 + b"\nTwo", [3, 4, 5]),
        ("a.jsonl", '"One"\n{oops\n7\n{"a": 1}\n{"text": "x", "kind": 3}\n"Two"', [2, 3, 4, 5]),
        ("a.csv", 'text,valid_to\nOne,\nx,1/2/2031\n"open,\na,b,c\nTwo,\n', [3, 4, 5]),
        ("a.csv", 'text,page\n"One",a.md\n"x\ny",A.md\nTwo\n', [3]),
    ],
    ids=range(4),
)
def test_a_bad_row_is_reported_and_the_rest_go_in(ana, tmp_path, name, content, lines):
    result = load(ana, tmp_path, name, content)
    assert [refusal.line for refusal in result.refusals] == lines
    assert (result.refused, texts(ana.list())) == (len(lines), ["One", "Two"])


def test_a_file_that_cannot_be_read_says_why(ana, tmp_path):
    with pytest.raises(InvalidInput, match="--column"):
        load(ana, tmp_path, "a.csv", "who,said\nAna,Hello\n")
    with pytest.raises(InvalidInput, match="workbook"):
        load(ana, tmp_path, "a.xlsx", b"PK\x03\x04\x14\x00")
    with pytest.raises(InvalidInput, match="No such file"):
        ana.import_file(tmp_path / "missing.txt")
    load(
        ana,
        tmp_path,
        "a.csv",
        "who,said\nAna,Olé\n".encode("cp1252"),
        column="Said",
        encoding="cp1252",
    )
    assert texts(ana.list()) == ["Olé"]


def test_a_bad_option_fails_the_import_once(ana, ben):
    ana.capture("First")
    with pytest.raises(AccessDenied):
        import_lines(ben, ["One", "Two"], wiki="ana")


def test_a_row_cannot_widen_the_audience_that_the_caller_set(ana):
    row = json.dumps({"text": "One", "allow": ["global"], "kind": "person"})
    ana.import_file(io.StringIO(row), private=True, kind="decision")
    assert [(fact.allow, fact.kind) for fact in ana.list()] == [((), "person")]


@pytest.mark.parametrize("mark", [True, "WAHR", 1.0])
def test_a_private_row_stays_private(ana, team, mark):
    row = json.dumps({"text": "Mine", "private": mark})
    ana.import_file(io.StringIO(row), wiki=team, allow=["global"], text_only=True)
    assert ana.list()[0].readers == {"user:ana"}


def test_rows_are_never_taken_for_a_header_in_silence(ana, tmp_path):
    assert load(ana, tmp_path, "piped", "Text, call or email Ben\nEggs, flour").captured == 2
    with pytest.raises(InvalidInput, match="line 1 reads like a row"):
        load(ana, tmp_path, "a.csv", "Buy eggs,2\nNote,4\nPay rent,5")


def test_import_gives_the_verdicts_of_capturing_one_by_one(ana, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 64)
    generator = random.Random(2)
    lines = [
        generator.choice([str, str.upper])(
            f"Shelf {generator.randrange(60)} in the north store is "
            f"{generator.choice(['', 'not '])}checked{generator.choice(['', '.', ' daily'])}"
        )
        for _ in range(400)
    ]
    result = import_lines(ana, lines)
    with Memory.open(tmp_path / "single", store="sqlite") as single:
        for line in lines:
            single.capture(line)
        assert texts(ana.list()) == texts(single.list())
        assert ana.status().pairs_to_review == single.status().pairs_to_review
    assert result.captured + result.skipped == 400
    assert min(result.captured, result.skipped) > 100


@pytest.mark.parametrize("dedup", [True, False])
@pytest.mark.slow
def test_a_second_run_completes_an_import_that_was_killed(ana, tmp_path, monkeypatch, dedup):
    lines = [f"Entry number {number}" for number in range(100)]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    code = f"""
from mwe_core.home.tree import PageTree
from mwe_core.operations import importing
importing.BATCH_ROWS, render = 30, PageTree.render
PageTree.render = lambda *a: os._exit(9) if a[3][0].text.endswith(" 30") else render(*a)
memory.import_file(sys.argv[1], dedup={dedup})
"""
    assert start(code, tmp_path / "a.txt").wait() == 9
    assert ana.status().pending_renders == 30
    monkeypatch.setattr(importing, "BATCH_ROWS", 30)
    result = ana.import_file(tmp_path / "a.txt", dedup=dedup)
    assert (result.captured, result.skipped, texts(ana.list())) == (40, 60, lines)
    assert_pages_agree(ana)
    assert ana.import_file(tmp_path / "a.txt", dedup=dedup).captured == (0 if dedup else 100)


def test_a_fact_that_starts_with_a_code_fence_is_a_row(ana, tmp_path):
    result = load(ana, tmp_path, "a.csv", '```csv\ntext\n"```sh\nmake test\n```"\n```\n')
    assert (result.refused, texts(ana.list())) == (0, ["```sh\nmake test\n```"])


def test_a_tsv_need_not_quote_its_quotes(ana, tmp_path):
    load(ana, tmp_path, "a.tsv", 'id\ttext\n1\t"Soon" means Friday\n2\t"A ""quoted"" cell"\n')
    assert texts(ana.list()) == ['"Soon" means Friday', 'A "quoted" cell']


@pytest.mark.parametrize("around", ["```json\n{}\n```", '{{"facts": {}}}'])
def test_the_strings_of_an_indented_document_never_pass_for_rows(ana, tmp_path, around):
    with pytest.raises(InvalidInput, match="JSON value of several lines"):
        load(ana, tmp_path, "a.json", around.format(json.dumps(JSON, indent=2)))
    assert ana.list() == []


@pytest.mark.parametrize(
    "written",
    [
        1701011200,
        1701011200000,
        "1701011200",
        "1701011200000",
        "2023-11-26 17:06:40 UTC+2",
        "Sun Nov 26 2023 16:06:40 GMT+0100 (Central European Standard Time)",
    ],
)
def test_times_as_programs_write_them(ana, written):
    ana.import_file(io.StringIO(json.dumps({"text": "One", "created": written})))
    assert ana.list()[0].created.isoformat() == "2023-11-26T15:06:40+00:00"


def test_ruling_out_chance_meetings_changes_no_verdict(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 100)
    generator = random.Random(4)

    def words(count):
        return " ".join("".join(generator.choices("bcdfglmprst", k=6)) for _ in range(count))

    # Lines that share a half meet by chance. Those that differ in one word are near the threshold.
    halves = [words(9) for _ in range(30)]
    lines = [" ".join([*generator.sample(halves, 2), words(2)]) for _ in range(200)]
    lines += [f"{line.rpartition(' ')[0]} {words(generator.randint(1, 3))}" for line in lines]
    generator.shuffle(lines)
    kept = []
    for least in (1, 10**9):
        monkeypatch.setattr(screening, "_WORTH_THINNING", least)
        with Memory.open(tmp_path / str(least), store="sqlite", curator="threshold") as memory:
            import_lines(memory, lines)
            kept.append(texts(memory.list()))
    assert kept[0] == kept[1]
    assert 150 < len(kept[0]) < 350
