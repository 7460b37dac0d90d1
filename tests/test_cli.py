import subprocess
import sys

import pytest

from support import KILN


def test_the_json_of_each_write(mwe):
    first = mwe("capture", "Keep 5 keys", "--json").json
    assert (first["action"], first["similar"]) == ("captured", [])
    skip = mwe("capture", "-", "--json", stdin=b"\xef\xbb\xbfkeep 5 keys\r\n")
    assert (skip.code, skip.json["action"], skip.json["similarity"]) == (0, "skipped", 1)
    assert skip.json["matched_fact_id"] == first["fact_id"]
    (near,) = mwe("capture", "Keep 6 keys", "--json").json["similar"]
    assert (near["fact_id"], near["reason"]) == (first["fact_id"], "5 -> 6")
    new = mwe("supersede", first["fact_id"][-6:], "Keep 7 keys", "--json").json
    assert (new["action"], new["previous_fact_id"]) == ("superseded", first["fact_id"])
    (hit,) = mwe("search", "7", "--json").json
    assert (hit["id"], hit["status"], hit["score"] > 0) == (new["fact_id"], "active", True)
    assert [len(mwe("list", "--json", *flag).json) for flag in ([], ["--all"])] == [2, 3]


def test_every_command_speaks_to_people_and_to_programs(mwe):
    fact_id = mwe("capture", KILN, "--json").json["fact_id"]
    for line, expected in {
        "group add team ana ben cy": "ana, ben, cy",
        "group remove team cy": "ana, ben",
        "group list": "team",
        "wiki share ana team": "group:team",
        "wiki list": "group:team",
        "edit ID Reworded": "Edited",
        "move ID a.md": "ana/a.md",
        "share ID --allow ben,global": "global, user:ana, user:ben",
        "verify ID": "Verified",
        "link a.md kiln": "a.md",
        "backlinks kiln": "a.md",
        "wiki pages": "a.md",
        "read a.md": "Reworded\n[[kiln]]\n",
        "forget ID": "1 fact",
        "restore ID": "Restored",
        "show ID": f"was: {KILN}",
        "log": "forgotten",
        "search reworded": fact_id[-8:],
        "list --as ben": "Reworded",
        "config metric token-jaccard": "token-jaccard",
        "status": "mwe reindex",
        "reindex": "1 fact",
        "plugins": "jaccard6",
        "forget ID --purge": "backups",
        "demo": "[redacted]",
    }.items():
        arguments = line.replace("ID", fact_id).split()
        run = mwe(*arguments)
        assert (run.code, expected in run.out) == (0, True), (line, run)
        if "remove" not in line:
            assert "error" not in mwe(*arguments, "--json").json, line


@pytest.mark.parametrize(
    ("arguments", "code", "error"),
    [
        (["capture", " "], 1, "EmptyBody"),
        (["capture", "x", "--page", "\udcff"], 1, "UnsafePagePath"),
        (["show", "abc"], 1, "FactNotFound"),
        (["config", "metric", "absent"], 1, "PluginError"),
        (["config", "colour", "red"], 1, "InvalidInput"),
        (["capture"], 2, "UsageError"),
        (["supersede", "abc"], 2, "UsageError"),
        (["nonsense"], 2, "UsageError"),
    ],
)
def test_failures(mwe, arguments, code, error):
    plain, as_json = mwe(*arguments), mwe(*arguments, "--json")
    assert (plain.code, plain.out, "Error" in plain.err) == (code, "", True)
    assert (as_json.code, as_json.json["error"]) == (code, error)


def test_import_from_stdin_reports_bad_lines(mwe):
    run = mwe("import", "-", "--json", stdin=b"One\none\nbad }}\n")
    assert run.json.items() >= {"captured": 1, "skipped": 1, "refused": 1}.items()
    assert "line 3" in run.err


def test_text_cannot_drive_the_terminal(mwe):
    text = "Red \x1b]0;title\x07 \x9b \u202e"
    fact_id = mwe("capture", text, "--topic", "\x1b[2J", "--json").json["fact_id"]
    for arguments in (
        ["list"],
        ["show", fact_id],
        ["read", "inbox.md"],
        ["log"],
        ["capture", text],
    ):
        assert "Red \\x1b]0;title\\x07 \\x9b \\u202e" in mwe(*arguments).out
    assert mwe("list", "--json").json[0]["text"] == text


def test_the_demo_touches_no_real_home(mwe, home, monkeypatch):
    monkeypatch.setenv("MWE_STORE", f"sqlite:///{home}/real.db")
    run = mwe("demo")
    assert all(word in run.out for word in ("Skipped", "1200 -> 1260", "Superseded"))
    assert len(run.out.splitlines()) <= 24
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"sqlalchemy", "numpy"}),
        (["search", "kiln"], {"alembic", "numpy"}),
        (["capture", "More"], {"alembic", "datasketch", "spellchecker", "torch"}),
    ],
)
def test_a_command_loads_only_what_it_needs(ana, arguments, unwanted):
    ana.capture(KILN)
    code = f"import sys, mwe_core.cli as cli; assert not cli.main({arguments}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert unwanted.isdisjoint(loaded)
