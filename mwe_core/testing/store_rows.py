"""A store keeps facts, entries and records, and answers queries about them."""

from typing import Any

from attrs import evolve

from mwe_core.model.facts import new_id
from mwe_core.seams import FactQuery, JournalQuery, Store, Transaction
from mwe_core.seams.checks import require_members
from mwe_core.testing.samples import EVERYTHING, assorted_facts, day, entry, fact, fact_queries


class RowTests:
    def test_it_has_every_method(self, store: Store) -> None:
        require_members(store, Store)
        for begin in (store.reading, store.writing):
            with begin() as transaction:
                require_members(transaction, Transaction)

    def test_a_new_store_is_empty(self, store: Store) -> None:
        with store.reading() as reading:
            assert (reading.facts(EVERYTHING), reading.count(EVERYTHING)) == ([], 0)
            assert reading.journal(JournalQuery(readers=None)) == []
            assert (reading.record("names", "ana"), dict(reading.records("names"))) == (None, {})
            assert reading.search(["kiln"], EVERYTHING, 5) == []

    def test_a_fact_comes_back_as_it_went_in(self, store: Store) -> None:
        full = fact(
            " 'Quoted' \\ %s $1 {braces}\n\t下周三 Café 🔥 ",
            allow=("user:zoe", "global"),
            topics=("two words", "a,b"),
            created=day(-30_000),
            verified=day(2),
            valid_to=day(300_000),
            status="superseded",
            superseded_by=fact().id,
            decay_reason="duplicate",
            external_id="0123",
        )
        facts = [full, fact(""), fact("long " * 50_000)]
        with store.writing() as writing:
            writing.add_facts(facts)
        with store.reading() as reading:
            assert reading.facts(EVERYTHING) == facts

    def test_every_condition_of_a_query_holds(self, store: Store) -> None:
        facts = assorted_facts()
        with store.writing() as writing:
            writing.add_facts(facts)
        with store.reading() as reading:
            for query in fact_queries(facts):
                wanted = [one for one in facts if query.matches(one)]
                assert reading.facts(query) == wanted, query
                assert reading.count(query) == len(wanted), query
                assert reading.locations(query) == [(f.wiki, f.page, f.id) for f in wanted], query

    def test_facts_stay_in_the_order_that_they_were_added(self, store: Store) -> None:
        facts = [fact(user=user) for user in ("ana", "ben") * 3][::-1]  # Not that of their ids.
        with store.writing() as writing:
            writing.add_facts(facts)
            writing.update_facts(facts[:1])
        with store.reading() as reading:
            assert reading.facts(FactQuery(readers=None, limit=2)) == facts[:2]
            later = FactQuery(readers=["user:ana"], after=facts[1].id, limit=1)  # Ben's is next.
            assert (reading.facts(later), reading.count(later)) == ([facts[3]], 1)

    def test_a_query_may_name_a_great_many_ids(self, store: Store) -> None:
        one = fact()
        ids = [*(new_id() for _ in range(70_000)), one.id]  # More than SQL takes as parameters.
        with store.writing() as writing:
            writing.add_facts([one, fact()])
            assert writing.facts(FactQuery(readers=None, ids=ids)) == [one]

    def test_an_update_changes_who_reads(self, store: Store) -> None:
        old = fact(allow=("user:ben",))
        new = evolve(old, allow=("user:zoe",), text="Another", page="moved.md")
        with store.writing() as writing:
            writing.add_facts([old])
            writing.add_entries([entry("captured", old)])
        with store.writing() as writing:
            writing.update_facts([new])
        with store.reading() as reading:
            assert reading.facts(FactQuery(readers=["user:ben"])) == []
            assert reading.facts(FactQuery(readers=["user:zoe"])) == [new]
            assert reading.journal(JournalQuery(readers=["user:ben"])) == []
            assert len(reading.journal(JournalQuery(readers=["user:zoe"]))) == 1

    def test_every_condition_of_a_journal_query_holds(self, store: Store) -> None:
        hers, his = fact(), fact(user="ben")
        by_id = {one.id: one for one in (hers, his)}
        entries = [
            entry("captured", hers),
            entry("similar", hers, his, reason="5 -> 50", similarity=0.1 + 0.2),
            entry("edited", his, before={"text": "Old", "topics": ["a"], "valid_to": None}),
            entry("wiki-created", wiki="team"),
        ]
        conditions: list[dict[str, Any]] = [
            {},
            *({"wikis": wikis} for wikis in ([], ["team"])),
            *({"about": about} for about in ([], [his.id])),
            *({"actions": actions} for actions in ([], ["captured", "edited"])),
        ]
        with store.writing() as writing:
            writing.add_facts([hers, his])
            writing.add_entries(entries)
        with store.reading() as reading:
            for readers in (None, [], ["user:ana"], ["user:ana", "user:ben"]):
                for query in (JournalQuery(readers=readers, **own) for own in conditions):
                    wanted = [one for one in entries if query.matches(one, by_id)]
                    assert reading.journal(query) == wanted, query
                    assert reading.journal(evolve(query, limit=2)) == wanted[-2:], query

    def test_revisions_grow_with_the_journal_and_cut_it(self, store: Store) -> None:
        entries, before = [entry("reindexed", reason=str(at)) for at in range(3)], []
        for one in entries:
            with store.writing() as writing:
                before.append(writing.revision())
                writing.add_entries([one])
        with store.reading() as reading:
            assert before[0] < before[1] < before[2] < reading.revision()
            for since, until in ((0, 0), (0, 2), (1, 2)):
                query = JournalQuery(readers=None, since=before[since], until=before[until])
                assert reading.journal(query) == entries[since:until], query

    def test_erasing_clears_what_the_journal_quotes(self, store: Store) -> None:
        gone, kept = fact(), fact()
        pairs = [(gone, kept), (kept, gone), (kept,)]
        entries = [entry("edited", *pair, reason="Why", before={"text": "Old"}) for pair in pairs]
        with store.writing() as writing:
            writing.add_facts([gone, kept])
            writing.add_entries(entries)
        with store.writing() as writing:
            writing.erase([gone.id])
        assert all(isinstance(place, str) for place in store.scrub())
        with store.reading() as reading:
            assert reading.journal(JournalQuery(readers=None)) == [
                evolve(entries[0], reason=None, before=None),
                evolve(entries[1], reason=None),
                entries[2],
            ]

    def test_records_keep_json_by_space_and_key(self, store: Store) -> None:
        values = {"ana": {"groups": ["team"], "n": 1.5}, "Ana": False, "é/.": 0}
        with store.writing() as writing:
            for key, value in ({"ana": "old", "gone": 1} | values).items():
                writing.put_record("names", key, "first")
                writing.put_record("names", key, value)
            writing.put_record("other", "ana", "elsewhere")
            writing.put_record("names", "gone", None)
            writing.put_record("names", "never", None)
        with store.reading() as reading:
            assert dict(reading.records("names")) == values
            assert reading.record("other", "ana") == "elsewhere"
            assert reading.record("names", "gone") is None
