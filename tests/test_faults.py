"""The fault campaign in short, proof that its check can fail, and the faults that it has found."""

import errno
import os
import sys

import pytest

import postgres_server
from mwe_core import WikiError
from mwe_core.home import files
from support import ROOT, assert_pages_agree, import_lines, page_of, regions, start, texts

sys.path.append(str(ROOT / "benchmarks"))
from fault_campaign import Campaign
from fault_victims import OPERATIONS

# The victims are forked, beside the idle threads of NumPy.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def campaign(request, home, store_name):
    server = request.getfixturevalue("postgres") if store_name == "postgres" else None
    with Campaign(home, 1, os.environ.get("MWE_STORE", "sqlite"), server) as campaign:
        yield campaign


@pytest.mark.slow
def test_kills(campaign, store_name):
    rounds = 6 if store_name == "sqlite" else 2
    for operation in OPERATIONS * rounds:
        campaign.kill(operation)
    campaign.check()
    assert campaign.broken == []
    assert all(campaign.cut_short[operation] >= rounds for operation in OPERATIONS)


def test_a_full_disk(campaign):
    for operation in OPERATIONS * 2:
        campaign.fill_disk(operation, None)
    campaign.check()
    assert campaign.broken == [] and campaign.cut_short


@pytest.mark.slow
def test_read_only_pages(campaign):
    for operation in OPERATIONS * 2:
        campaign.protect_pages(operation)
    campaign.check()
    assert campaign.broken == [] and campaign.cut_short


@pytest.mark.sqlite_only  # It has a server of its own to stop.
@pytest.mark.usefixtures("postgres")
@pytest.mark.slow
def test_postgres_stopped_in_mid_write(home):
    with (
        postgres_server.running(postgres_server.find_programs(), durable=False) as server,
        Campaign(home, 1, server.url(), server) as campaign,
    ):
        for operation in ("supersede", "upkeep"):
            campaign.stop_postgres(operation)
        campaign.check()
    assert campaign.broken == [] and campaign.cut_short.keys() >= {"supersede", "upkeep"}


def leave_a_copy(memory, fact):
    forgotten = next(one for one in memory.list(all=True) if one.decay_reason == "contradicted")
    page_of(memory, "copy.txt").write_text(forgotten.text)


def leave_a_marker(memory, fact):
    page_of(memory, "stray.md").write_text("{{/}}")


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("fault", "sabotage"),
    [
        ("lost", lambda memory, fact: memory.forget(fact.id)),
        ("doubled", lambda memory, fact: memory.capture(fact.text, dedup=False)),
        ("not forgotten", leave_a_copy),
        ("doctor", leave_a_marker),
    ],
)
def test_the_check_can_fail(campaign, fault, sabotage):
    assert campaign.broken == []
    sabotage(campaign.memory, campaign.memory.list()[0])
    campaign.check()
    assert {line.partition(":")[0] for line in campaign.broken} == {fault}


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_the_campaign_catches_an_engine_that_does_not_render_what_is_pending(campaign, monkeypatch):
    monkeypatch.setattr("mwe_core.operations.upkeep.compile.Compilation.run", lambda self: None)
    for operation in OPERATIONS * 2:
        campaign.protect_pages(operation)
    assert {"lost", "not forgotten", "doctor"} <= {one.partition(":")[0] for one in campaign.broken}


def test_an_import_without_dedup_is_completed_after_its_page_failed(ana):
    ana.capture("First")
    page_of(ana).chmod(0o400)
    with pytest.raises(WikiError):
        import_lines(ana, ["Second", "Third"], dedup=False)
    page_of(ana).chmod(0o600)
    import_lines(ana, ["Second", "Third"], dedup=False)
    assert texts(ana.list()) == ["First", "Second", "Third"]
    assert_pages_agree(ana)


def no_space(path, data):
    raise OSError(errno.ENOSPC, "No space left on device")


def delete_by_hand(memory, fact):
    lines = page_of(memory).read_text().splitlines(keepends=True)
    page_of(memory).write_text("".join(line for line in lines if fact.fact_id not in line))


def test_a_restore_that_missed_its_page_is_not_taken_for_a_deletion_by_hand(ana):
    first = ana.capture("First")
    ana.capture("Second")
    delete_by_hand(ana, first)
    ana.forget(first.fact_id)
    page_of(ana).chmod(0o400)
    ana.restore(first.fact_id)
    page_of(ana).chmod(0o600)
    ana.upkeep()
    assert texts(ana.list()) == ["First", "Second"]
    assert_pages_agree(ana)


def test_a_kill_while_offsets_are_rewritten_does_not_undo_a_deletion_by_hand(ana):
    first, _, third = map(ana.capture, ["First", "Second", "Third"])
    delete_by_hand(ana, first)
    code = """
from mwe_core.home import files
append = files.append
files.append = lambda path, data: os._exit(9) if data else append(path, data)
memory.forget(sys.argv[1])
"""
    assert start(code, third.fact_id).wait() == 9
    ana.upkeep()
    assert texts(ana.list()) == [text for _, text in regions(ana)] == ["Second"]


def test_upkeep_returns_to_a_page_whose_offsets_it_could_not_write(ana, monkeypatch):
    ana.capture("First")
    page_of(ana).write_text("# Inbox\n" + page_of(ana).read_text())
    with monkeypatch.context() as patch:
        patch.setattr(files, "append", no_space)
        ana.upkeep()
    ana.upkeep()
    assert ana.doctor() == []


@pytest.mark.postgres_only
def test_a_first_write_through_a_full_home_is_refused_before_it_is_stored(ana, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(WikiError, match="No space"):
        patch.setattr(files, "append", no_space)
        ana.ingest("First")
    assert ana.list(all=True) == []
