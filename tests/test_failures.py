"""Each step of a capture fails in turn, and rows and pages still agree."""

import errno
import os

import pytest

from mwe_core import EmbedderError, Memory, StoreError, WikiError
from mwe_core.home import files
from mwe_core.home.rendered import RenderRecord
from mwe_sql.transaction import SqlTransaction
from support import KILN, WordCounts, assert_pages_agree, page_of, regions, start, texts


def disk_full(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "embed", [lambda batch: 1 / 0, lambda batch: [], lambda batch: [[float("nan")] * 8]]
)
def test_a_failed_embedder_writes_nothing(home, embed):
    embedder = WordCounts()
    with Memory.open(home, embedder=embedder) as memory:
        memory.capture("First")
        embedder.embed = embed
        with pytest.raises(EmbedderError, match="counts"):
            memory.capture(KILN)
        assert texts(memory.list(all=True)) == ["First"]
        assert_pages_agree(memory)


@pytest.mark.parametrize("step", ["add_facts", "add_keys", "add_entries"])
def test_a_failed_insert_leaves_no_trace(ana, monkeypatch, step):
    first = ana.capture("First")

    def fail(*arguments):
        raise StoreError("The disk is gone.")

    with monkeypatch.context() as patch:
        patch.setattr(SqlTransaction, step, fail)
        with pytest.raises(StoreError):
            ana.capture(KILN)
        with pytest.raises(StoreError):
            ana.supersede(first.fact_id, "Second")
    assert ana.list(all=True) == [first.fact]
    assert_pages_agree(ana)
    assert ana.capture(KILN).action == "captured"


@pytest.mark.parametrize("call", ["write", "fsync", "replace"])
def test_a_failed_page_write_retires_the_row(ana, monkeypatch, call):
    ana.capture("First")
    with monkeypatch.context() as patch:
        patch.setattr(os, call, disk_full)
        with pytest.raises(WikiError, match="No space left"):
            ana.capture(KILN)
    failed = ana.list(all=True)[-1]
    assert (failed.status, failed.decay_reason) == ("forgotten", "capture_file_write_failed")
    assert sorted(os.listdir(page_of(ana).parent)) == ["_meta.md", "inbox.md"]
    assert_pages_agree(ana)
    assert ana.capture(KILN).action == "captured"


def test_a_failed_supersede_puts_the_old_fact_back(ana):
    old = ana.capture(KILN, valid_to="2999-01-01").fact
    page_of(ana).chmod(0o400)
    with pytest.raises(WikiError, match="read-only"):
        ana.supersede(old.id, "The kiln is serviced on Mondays")
    assert ana.list() == [old]
    assert_pages_agree(ana)


def test_a_row_that_a_skip_relies_on_stays_pending(ana, home, tmp_path, monkeypatch):
    ana.capture("First")
    store = os.environ.get("MWE_STORE", f"sqlite:///{home}/mwe.db")

    def skip_then_fail(path, data):
        with Memory.open(tmp_path / "other", store=store) as other:
            assert other.capture(KILN).action == "skipped"
        disk_full()

    monkeypatch.setattr(files, "replace", skip_then_fail)
    with pytest.raises(WikiError, match="stays stored"):
        ana.capture(KILN)
    assert texts(ana.list()) == ["First", KILN]
    assert ana.status().pending_renders == 1


def test_failed_offsets_cost_only_the_offsets(ana, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(RenderRecord, "add", disk_full)
        result = ana.capture(KILN)
    assert "No space left" in caplog.text
    assert ana.show(result.fact_id).start is None
    assert_pages_agree(ana)
    ana.edit(result.fact_id, "Edited")
    assert_pages_agree(ana)


def test_a_crash_after_the_commit_leaves_a_pending_render(ana):
    ana.capture("First")
    assert start(f"os.replace = lambda *a: os._exit(9); memory.capture({KILN!r})").wait() == 9
    assert (texts(ana.list()), len(regions(ana))) == (["First", KILN], 1)
    assert ana.status().pending_renders == 1
    assert ana.capture("Third").action == "captured"


def test_a_failed_cut_is_logged_and_hidden(ana, caplog):
    fact = ana.capture(KILN).fact
    page_of(ana).chmod(0o400)
    assert ana.forget(fact.id).count == 1
    assert "read-only" in caplog.text
    assert ana.read("inbox.md").text == "[redacted]\n"
