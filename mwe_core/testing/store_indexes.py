"""A store finds facts by word, key and vector, and only those that the query allows."""

import numpy as np
from attrs import evolve

from mwe_core.model.facts import Fact
from mwe_core.model.results import Hit
from mwe_core.seams import FactQuery, Keys, Store
from mwe_core.testing.samples import EVERYTHING, assorted_facts, fact, fact_queries, unit_vectors
from mwe_core.text.words import query_terms

_ANA = FactQuery(readers=["user:ana"])


def _keys(*rows: list[int]) -> Keys:
    """Small numbers, spread over all 64 bits as real keys are."""
    return np.array(rows, np.uint64) * np.uint64(0x9E3779B97F4A7C15)


def _facts(hits: list[Hit]) -> list[Fact]:
    return [hit.fact for hit in hits]


def _search(store: Store, words: str, query: FactQuery = _ANA, limit: int = 10) -> list[Hit]:
    with store.reading() as reading:
        return reading.search(query_terms(words), query, limit)


def _add(store: Store, facts: list[Fact]) -> None:
    """All under key 1, each with its row of `unit_vectors`."""
    ids = [one.id for one in facts]
    with store.writing() as writing:
        writing.add_facts(facts)
        writing.add_keys(ids, _keys(*[[1]] * len(ids)))
        writing.put_vectors(ids, unit_vectors(len(ids)))


def _assert_indexes_hold(store: Store, facts: list[Fact]) -> None:
    key = _keys([1])
    with store.reading() as reading:
        for query in fact_queries(facts):
            wanted = [one for one in facts if query.matches(one)]
            assert set(_facts(reading.search(["kiln"], query, 99))) == set(wanted), query
            assert reading.buckets(key, query, None).get(key.item(), []) == wanted, query
            (hits,) = reading.nearest(unit_vectors(1), query, 99)
            assert set(_facts(hits)) == set(wanted), query


class IndexTests:
    def test_search_finds_any_term_in_any_script(self, store: Store) -> None:
        texts = ("Glazes for the kiln", "The glaze is dry", "下周三在仓库盘点库存", "Café Müller")
        both, one, chinese, german = facts = [fact(text) for text in texts]
        _add(store, facts)
        assert _facts(_search(store, "kiln glaze")) == [both, one]
        assert _facts(_search(store, "kiln glaze", limit=1)) == [both]
        assert _facts(_search(store, "盘点")) == [chinese]
        assert _facts(_search(store, "cafe muller")) == [german]
        assert _search(store, 'C++ "x" OR (kil*') == _search(store, "") == []

    def test_search_follows_an_edit(self, store: Store) -> None:
        facts = [fact(f"Shelf {number}") for number in range(100)]
        _add(store, facts)
        edited = [evolve(one, text="Glaze") for one in (facts[0], facts[-1])]
        with store.writing() as writing:
            writing.update_facts(edited)
        assert set(_facts(_search(store, "glaze"))) == set(edited)
        assert set(_facts(_search(store, "shelf", limit=100))) == set(facts[1:-1])

    def test_search_tells_nothing_of_facts_outside_the_query(self, store: Store) -> None:
        _add(store, [fact("The kiln is behind the old shed"), fact("Blue glaze")])
        alone = _search(store, "kiln glaze", limit=2)
        _add(store, [fact("Kiln kiln", user="ben") for _ in range(50)])
        assert len(alone) == 2
        assert _search(store, "kiln glaze", limit=2) == alone

    def test_every_condition_holds_in_every_index_and_after_an_update(self, store: Store) -> None:
        """A stale copy would show a fact to a former reader, or skip a text for a retired one."""
        facts = assorted_facts()
        _add(store, facts)
        _assert_indexes_hold(store, facts)
        changed = [evolve(facts[at - 1], id=one.id) for at, one in enumerate(facts)]
        with store.writing() as writing:
            writing.update_facts(changed)
        _assert_indexes_hold(store, changed)

    def test_a_bucket_holds_its_facts_once_and_oldest_first(self, store: Store) -> None:
        facts = [fact() for _ in range(600)]
        ids, keys = [one.id for one in facts], _keys(*([1, 9 + at] for at in range(600)))
        with store.writing() as writing:
            writing.add_facts(facts)
            for part in (slice(0, 590), slice(580, 600), slice(599, 600)):
                writing.add_keys(ids[part], keys[part])
            assert list(writing.buckets(keys[:1, 1:], _ANA, None).values()) == [facts[:1]]
        shared, own, unused = _keys([1, 9, 2])[0].tolist()
        with store.reading() as reading:
            found = reading.buckets(_keys([1, 9, 2]), _ANA, None)
            assert (found[shared], found[own], found.get(unused, [])) == (facts, facts[:1], [])
            assert reading.buckets(_keys([1]), _ANA, 3)[shared][-3:] == facts[-3:]

    def test_vectors_come_back_in_the_order_asked(self, store: Store) -> None:
        facts, bare, other = [fact(), fact(), fact()], fact(), unit_vectors(1, seed=1)
        _add(store, facts)
        with store.writing() as writing:
            writing.add_facts([bare])
            writing.put_vectors([facts[1].id], other)
        rows = unit_vectors(3)
        with store.reading() as reading:
            found = reading.vectors([one.id for one in (facts[2], bare, *facts)])
        wanted = [rows[2], np.zeros_like(rows[0]), rows[0], other[0], rows[2]]
        np.testing.assert_allclose(found, wanted, atol=1e-3)

    def test_nearest_ranks_by_dot_product(self, store: Store) -> None:
        facts, queries = [fact() for _ in range(300)], unit_vectors(20, seed=1)
        _add(store, facts)
        with store.reading() as reading:
            found = reading.nearest(queries, _ANA, 10)
        recalled = 0
        for hits, row in zip(found, queries @ unit_vectors(300).T, strict=True):
            scores, exact = [hit.score for hit in hits], dict(zip(facts, row, strict=True))
            assert (len(hits), scores) == (10, sorted(scores, reverse=True))
            np.testing.assert_allclose(scores, [exact[one] for one in _facts(hits)], atol=1e-3)
            recalled += len({facts[at] for at in row.argsort()[-10:]} & set(_facts(hits)))
        assert recalled >= 0.95 * 10 * len(queries)

    def test_nearest_filters_before_it_cuts(self, store: Store) -> None:
        facts = [fact(), *(fact(user="ben") for _ in range(999))]
        _add(store, facts)
        with store.reading() as reading:
            (hits,) = reading.nearest(-unit_vectors(1), _ANA, 1)  # Hers is the furthest of all.
        assert _facts(hits) == facts[:1]

    def test_nearest_follows_a_change_of_readers(self, store: Store) -> None:
        shared = fact(user="ben", allow=("user:ana",))
        _add(store, [shared])
        with store.writing() as writing:
            assert _facts(writing.nearest(unit_vectors(1), _ANA, 1)[0]) == [shared]
            writing.update_facts([evolve(shared, allow=())])
        with store.reading() as reading:
            assert reading.nearest(unit_vectors(1), _ANA, 1) == [[]]

    def test_erasing_drops_keys_and_vectors(self, store: Store) -> None:
        gone, kept = facts = [fact(), fact()]
        _add(store, facts)
        with store.writing() as writing:
            writing.erase([gone.id])
        with store.reading() as reading:
            assert list(reading.buckets(_keys([1]), EVERYTHING, None).values()) == [[kept]]
            assert _facts(reading.nearest(unit_vectors(1), EVERYTHING, 5)[0]) == [kept]
            assert not reading.vectors([gone.id]).any()

    def test_a_cleared_index_takes_vectors_of_another_size(self, store: Store) -> None:
        facts, wider = [fact(), fact()], unit_vectors(1, 24)
        _add(store, facts)
        with store.writing() as writing:
            writing.clear_index()
            assert not any(writing.buckets(_keys([1]), EVERYTHING, None).values())
            assert writing.nearest(wider, EVERYTHING, 5) == [[]]
            writing.put_vectors([facts[1].id], wider)
        with store.reading() as reading:
            assert _facts(reading.nearest(wider, EVERYTHING, 5)[0]) == facts[1:]
        assert len(_search(store, "kiln")) == 2
