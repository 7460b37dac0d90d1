"""The SQL stores' candidate keys, with levels so small that every kind of move happens."""

import random
from contextlib import closing, suppress

import numpy as np
import pytest

from mwe_core.testing.samples import EVERYTHING, fact
from mwe_sql import buckets, key_levels


@pytest.mark.parametrize("seed", range(3))
def test_buckets_agree_with_a_dictionary_through_moves_rollbacks_and_erasures(
    open_store, monkeypatch, seed
):
    monkeypatch.setattr(buckets, "_RECENT_ENTRIES", 40)
    monkeypatch.setattr(key_levels, "_SMALL_PART_ENTRIES", 12)
    monkeypatch.setattr(key_levels, "_BLOCK_ENTRIES", 4)
    chance = random.Random(seed)
    # Both ends of the range, neighbours in one part, and keys that crowd.
    known = [0, 2**64 - 1, *(n << 40 for n in range(1, 9))]
    known += [chance.getrandbits(64) for _ in range(10)]
    unused = [chance.getrandbits(64) for _ in range(600)]
    facts = [fact(f"Fact {number}") for number in range(80)]
    filed = {key: set() for key in known}
    with closing(open_store()) as one, closing(open_store()) as other:
        with one.writing() as writing:
            writing.add_facts(facts)
        for step in range(70):
            chosen = chance.sample(range(len(facts)), chance.choice((1, 1, 1, 3, 20)))
            ids = [facts[at].id for at in chosen]
            rows = [chance.sample(known, 3) for _ in chosen]
            with suppress(KeyError), chance.choice((one, other)).writing() as writing:
                if step % 25 == 24:
                    writing.erase(ids)
                    filed = {key: own - set(chosen) for key, own in filed.items()}
                else:
                    writing.add_keys(ids, np.array(rows, np.uint64))
                    writing.buckets(np.array(known, np.uint64), EVERYTHING, None)
                    if step % 7 == 6:
                        raise KeyError
                    for at, row in zip(chosen, rows, strict=True):
                        for key in row:
                            filed[key].add(at)
            depth = chance.choice((None, 1, 5))
            asked = np.array(known + unused * (step % 10 == 9), np.uint64)  # Many keys scan.
            with one.reading() as reading:
                assert reading.buckets(asked, EVERYTHING, depth) == {
                    key: [facts[at] for at in sorted(own)[-(depth or 0) :]]
                    for key, own in filed.items()
                    if own
                }
