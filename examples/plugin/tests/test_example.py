import pytest
from mwe_example.store import JsonStore
from mwe_example.trigrams import Trigrams

from mwe_core import Memory
from mwe_core.testing import EmbedderTests, StoreTests


class TestTrigrams(EmbedderTests):
    @pytest.fixture
    def embedder(self):
        return Trigrams(256)


class TestJsonStore(StoreTests):
    @pytest.fixture
    def open_store(self, tmp_path):
        return lambda: JsonStore(tmp_path / "store.json")


def test_mwe_finds_both_by_name(tmp_path):
    with Memory.open(tmp_path, user="ana", store="jsonfile", embedder="trigrams") as memory:
        memory.capture("Buy milk")
        assert memory.capture("buy milk.").action == "skipped"
    assert "trigrams-256" in (tmp_path / "mwe.json").read_text()
