"""Vector search in a warm process, against a bare NumPy matrix product.

    python benchmarks/vector_search.py [sqlite|postgres] [FACTS]

The vectors are seeded and clustered. `postgres` starts a throwaway server, as the tests do.
"""

import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import numpy as np

from common import postgres, table
from mwe_core.seams import FactQuery, Setup, Store, Vectors
from mwe_core.seams.registry import Registry
from mwe_core.testing.samples import day, fact, unit_vectors

DIMENSIONS, CLUSTERS, QUERIES, BEST = 384, 1000, 100, 10
SHARES = {"ana": 1, "eve": 2, "ben": 10, "zoe": 1000}  # Each reads one fact in this many.


def clustered(count: int, seed: int) -> Vectors:
    """Two vectors of one cluster have a cosine of about 0.5, and others of about 0."""
    chosen = np.random.default_rng(seed).integers(CLUSTERS, size=count)
    rows = unit_vectors(CLUSTERS, DIMENSIONS)[chosen] + unit_vectors(count, DIMENSIONS, seed)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def add(store: Store, rows: Vectors, first: int = 0) -> None:
    facts = [
        fact(str(at), allow=tuple(f"user:{name}" for name in SHARES if at % SHARES[name] == 0))
        for at in range(first, first + len(rows))
    ]
    with store.writing() as writing:
        writing.add_facts(facts)
        writing.put_vectors([one.id for one in facts], rows)


def search(store: Store, queries: Vectors, reader: str) -> tuple[float, list[set[int]]]:
    query = FactQuery(readers=[f"user:{reader}"], statuses=["active"], unended_at=day(1))
    start = time.perf_counter()
    with store.reading() as reading:
        found = reading.nearest(queries, query, BEST)
    return time.perf_counter() - start, [{int(hit.fact.text) for hit in hits} for hits in found]


def measure(store: Store, rows: Vectors, reader: str, writes: bool) -> list[object]:
    """The product and the search take turns, so that both meet the same noise."""
    bare, ours, recalled = [], [], 0
    for number, query in enumerate(clustered(QUERIES, seed=2)):
        if writes:  # The opposite of the query, so that it is never among the best.
            add(store, -query[None], len(rows) + number)
        start = time.perf_counter()
        scores = rows @ query
        bare.append(time.perf_counter() - start)
        seconds, (found,) = search(store, query[None], reader)
        ours.append(seconds)
        step = SHARES[reader]
        recalled += len(found & set((scores[::step].argsort()[-BEST:] * step).tolist()))
    return [
        f"reader of {100 / SHARES[reader]:g}%" + ", after each write" * writes,
        *(f"{median(times) * 1000:.1f} ms" for times in (ours, bare)),
        f"{median(ours) / median(bare):.2f}",
        f"{recalled / QUERIES / BEST:.3f}",
    ]


def main(spec: str = "sqlite", count: str = "100000") -> None:
    rows = clustered(int(count), seed=1)
    with ExitStack() as stack:
        if spec == "postgres":
            spec = stack.enter_context(postgres()).url()
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        setup = Setup(home, spec, {}, lambda seam, name: None)
        store = stack.enter_context(closing(Registry().make("store", setup)))
        start = time.perf_counter()
        add(store, rows)
        print(f"{len(rows):,} facts stored in {time.perf_counter() - start:.1f} s")
        print(f"First search: {search(store, rows[:1], 'ana')[0]:.2f} s")
        cases = [*((reader, False) for reader in SHARES), ("ana", True)]
        table(
            ["Search", "Median", "Bare product", "Ratio", f"Recall@{BEST}"],
            [measure(store, rows, *case) for case in cases],
        )
        print(f"2,000 queries at once: {search(store, clustered(2000, seed=3), 'ana')[0]:.1f} s")
        start = time.perf_counter()
        add(store, clustered(1000, seed=4))
        print(f"1,000 more facts stored in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
