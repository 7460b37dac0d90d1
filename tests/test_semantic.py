"""Vector metrics and hybrid search, with a small embedder and then with the real models."""

import pytest

from mwe_core import Memory, PluginError
from mwe_core.seams import Verdict
from support import WordCounts, import_lines, merges, texts, write_note


@pytest.fixture
def by_vectors(home):
    with Memory.open(
        home, metric="cosine", curator="threshold", embedder=WordCounts(512)
    ) as memory:
        yield memory


def test_vectors_find_what_shares_no_key(by_vectors):
    lines = ["red green blue", "one two", "blue red green"]
    assert import_lines(by_vectors, lines).skipped == 1
    assert by_vectors.capture("green blue red").matched_text == lines[0]
    assert by_vectors.capture("green red blue", kind="decision").action == "captured"
    assert by_vectors.as_user("ben").capture("green red blue").action == "captured"
    by_vectors.capture("two one", dedup=False)
    assert len(by_vectors.consolidate().superseded) == 1


def test_a_stored_fact_is_never_embedded_again_nor_under_a_lock(home):
    class Recording(WordCounts):
        def embed(self, batch):
            embedded.extend(batch)
            memory.link("log.md", str(len(embedded)))  # It would wait for ever under a lock.
            return super().embed(batch)

        def judge(self, pairs):
            memory.link("log.md", "judged")
            return [Verdict(False, "distinct") for _ in pairs]

    embedded, parts = [], Recording(512)
    with Memory.open(home, metric="cosine", curator=parts, embedder=parts) as memory:
        memory.capture("red green")
        assert memory.capture("green red").similar
        assert memory.consolidate().review
    assert embedded == ["red green", "green red"]


def test_a_vector_metric_needs_an_embedder(home):
    with Memory.open(home, metric="cosine") as memory, pytest.raises(PluginError, match="embedder"):
        memory.capture("Anything")


def test_hybrid_search_filters_readers_before_the_limit(by_vectors):
    by_vectors.capture("clay and many other things besides", allow=["user:ben"])
    import_lines(by_vectors, [f"clay {number}" for number in range(300)], dedup=False)
    found = by_vectors.as_user("ben").search("clay", limit=3)
    assert texts(found) == ["clay and many other things besides"]


@pytest.mark.parametrize("others", [1, 300])
def test_a_part_number_is_found_first_though_its_vector_is_far(home, others):
    class Blind:
        model = "blind"

        def embed(self, batch):
            return [[-1, 0] if "gasket" in text else [1, len(text) / 99] for text in batch]

    with Memory.open(home, embedder=Blind()) as memory:
        import_lines(memory, [f"Who supplies part {number}" for number in range(others)])
        memory.capture("The gasket is XK-4471")
        assert texts(memory.search("who supplies part xk-4471", 1)) == ["The gasket is XK-4471"]


@pytest.mark.slow
def test_one_setting_switches_to_semantic_matching(mwe, home, tmp_path):
    mwe("capture", "Ana bought a new sofa.")
    assert mwe("config", "matching", "semantic").code == 0
    assert "mwe reindex" in mwe("capture", "More").err
    assert mwe("reindex").code == 0
    with Memory.open(home) as memory:
        assert memory.capture("Ana purchased a new couch.").action == "skipped"
        assert import_lines(memory, ["周五开会", "周五开会。", "The shop is open"]).skipped == 1
        memory.capture("The shop is closed")
        assert memory.review()[0].reason == "contradiction: open -> closed"
        for name, text in {"a": "Ben began the meeting", "b": "Ben started the meeting"}.items():
            write_note(tmp_path / "notes", f"memory/{name}.md", text)
        assert merges(memory.consolidate(notes=tmp_path / "notes")) == [("b", "a")]
        for reranker in ("none", "cross-encoder"):
            memory.configure("reranker", reranker)
            assert texts(memory.search("furniture", 1)) == ["Ana bought a new sofa."]
