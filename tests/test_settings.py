"""Where settings come from, and the reindex that a change of them needs."""

import pytest

from mwe_core import InvalidInput, Memory, ReindexNeeded
from mwe_core.operations import indexing
from support import KILN, WordCounts, import_lines, texts


@pytest.mark.parametrize(
    "parts",
    [
        {"metric": "token-jaccard"},
        {"embedder": "none"},
        {"embedder": WordCounts(12)},
        {"embedder": WordCounts(8, "another")},
    ],
)
def test_two_kinds_of_index_are_never_mixed(home, parts):
    with Memory.open(home, embedder=WordCounts()) as memory:
        memory.capture(KILN)
    with Memory.open(home, **{"embedder": WordCounts()} | parts) as memory:
        with pytest.raises(ReindexNeeded, match="mwe reindex"):
            memory.capture("Another")
        assert texts(memory.search("kiln")) == [KILN]
        assert memory.reindex() == 1
        assert memory.capture(KILN).action == "skipped"


def test_a_reindex_that_was_cut_short_goes_on(ana, monkeypatch):
    def interrupt(count):
        raise KeyboardInterrupt

    monkeypatch.setattr(indexing, "_REINDEXED_AT_ONCE", 4)
    lines = [f"Note {number}" for number in range(10)]
    import_lines(ana, lines)
    with pytest.raises(KeyboardInterrupt):
        ana.reindex(interrupt)
    assert "cut short" in ana.status().reindex_needed
    assert ana.reindex() == 6
    assert import_lines(ana, lines).skipped == 10


def test_settings_come_from_arguments_then_the_environment_then_the_file(ana, home, monkeypatch):
    ana.capture(KILN)
    (home / "mwe.toml").write_text('\ufeff# Mine\r\ncurator = "threshold"\r\n')
    ana.configure("threshold", "0.9")
    ana.configure("remote.api_key", "hunter2")
    assert "# Mine" in (home / "mwe.toml").read_text()
    assert ana.settings().items() >= {"curator": "threshold", "remote.api_key": "***"}.items()
    monkeypatch.setenv("MWE_CURATOR", "careful")
    assert Memory.open(home).settings("curator") == {"curator": "careful"}
    assert Memory.open(home, curator="other").settings("curator") == {"curator": "other"}
    shown = Memory.open(home, store="db://me:p@ss@host/x?password=hunter2").settings("store")
    assert shown == {"store": "db://me:***@host/x?password=***"}


@pytest.mark.parametrize("text", ["metirc = 'x'", "threshold = 2", "metric = 3", "metric = "])
def test_a_bad_settings_file_is_refused(home, text):
    home.mkdir()
    (home / "mwe.toml").write_text(text)
    with pytest.raises(InvalidInput):
        Memory.open(home)
