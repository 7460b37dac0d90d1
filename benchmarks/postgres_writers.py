"""Four processes in four homes capture into one Postgres, and nothing is lost or doubled.

    python benchmarks/postgres_writers.py [TEXTS]

Each writer has TEXTS of its own, and between them says as many that all four say in the same
order, so that they race for each. The server is a throwaway one, with fsync on.
"""

import multiprocessing
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from common import postgres, table
from mwe_core import Memory

WRITERS = 4


def texts_of(writer: int, count: int) -> list[str]:
    names = [f"{who} {number}" for number in range(count) for who in (writer, "everyone")]
    return [f"Parcel {uuid5(NAMESPACE_URL, name)} is in" for name in names]


def write(url: str, home: Path, texts: list[str], start: Any) -> tuple[float, float, list[str]]:
    """When it began and ended, and the fact that each text was said to be in."""
    with Memory.open(home, user="ana", store=url) as memory:
        memory.capture("Ready")
        start.wait()
        began = time.time()
        results = [memory.capture(text) for text in texts]
    ids = [getattr(result, "matched_fact_id", result.fact_id) for result in results]
    return began, time.time(), ids


def run(url: str, writers: int, count: int) -> list[object]:
    said = [texts_of(writer, count) for writer in range(writers)]
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.Manager() as manager,
        multiprocessing.Pool(writers) as pool,
    ):
        start = manager.Barrier(writers)
        jobs = [(url, Path(folder, str(at)), texts, start) for at, texts in enumerate(said)]
        began, ended, answers = zip(*pool.starmap(write, jobs, chunksize=1), strict=True)
        with Memory.open(Path(folder, "0"), user="ana", store=url) as memory:
            stored = {fact.id: fact.text for fact in memory.list()}
        pages = "".join(page.read_text() for page in Path(folder).rglob("*.md"))
    regions = Counter(re.findall(r"\{\{f=(.{36})\}\}", pages))
    lost = len(stored.keys() - regions.keys()) + sum(
        stored.get(fact_id) != text
        for texts, ids in zip(said, answers, strict=True)
        for text, fact_id in zip(texts, ids, strict=True)
    )
    doubled = len(stored) - len(set(stored.values())) + regions.total() - len(regions)
    captures = sum(map(len, said))
    rate = f"{captures / (max(ended) - min(began)):.0f}"
    return [writers, captures, len(stored) - 1, rate, lost, doubled]


def main(count: str = "250") -> None:
    rows = []
    with postgres() as server:
        for writers in (1, WRITERS):
            with server.database() as url:
                rows.append(run(url, writers, int(count)))
    table(["Writers", "Captures", "Facts", "Captures a second", "Lost", "Doubled"], rows)
    sys.exit(any(row[-2:] != [0, 0] for row in rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
