"""Keyword search at 100,000 facts against bare FTS5, and commands against importing SQLAlchemy."""

import io
import random
import re
import sqlite3
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

from common import corpus, run, table
from mwe_core import Memory
from mwe_core.text import STOP_WORDS


def milliseconds(call, *arguments) -> float:
    began = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - began) * 1000


def queries(lines: list[str], size: int, with_stop_words: bool) -> list[list[str]]:
    generator, found = random.Random(size), []
    while len(found) < 100:
        words = re.findall("[a-z]{2,}", generator.choice(lines).lower())
        words = [word for word in words if with_stop_words or word not in STOP_WORDS]
        if len(words) >= size:
            found.append(generator.sample(words, size))
    return found


def row(name: str, pairs: list[tuple[float, float]]) -> list[object]:
    own, baseline = (statistics.median(side) for side in zip(*pairs, strict=True))
    return [name, f"{own:.2f}", f"{baseline:.2f}", f"{own / baseline:.2f}"]


def main(scratch: Path) -> None:
    lines = corpus(100_000)
    bare = sqlite3.connect(scratch / "bare.db")
    bare.execute("CREATE VIRTUAL TABLE facts USING fts5(text, tokenize='porter unicode61')")
    with bare:
        bare.executemany("INSERT INTO facts VALUES (?)", zip(lines, strict=True))

    def bare_search(words: list[str]) -> None:
        sql = "SELECT rowid, text FROM facts(?) ORDER BY rank LIMIT 10"
        bare.execute(sql, (" OR ".join(words),)).fetchall()

    rows = []
    with Memory.open(scratch / "large") as memory:
        memory.import_file(io.StringIO("\n".join(lines)), format="lines")
        for name, asked in {
            "one word": queries(lines, 1, False),
            "three words": queries(lines, 3, False),
            "five words, stop words among them": queries(lines, 5, True),
            "only very common words": [["the", "of", "a"]] * 5,
        }.items():
            times = [
                (milliseconds(memory.search, " ".join(q)), milliseconds(bare_search, q))
                for q in asked
            ]
            rows.append(row(name, times))
    table(["Query", "Median ms", "Bare FTS5", "Ratio"], rows)

    rows, numbers = [], count()
    for name, arguments in {
        "`mwe --help`": lambda: ["--help"],
        "`mwe search`, 100,000 facts": lambda: [
            "search",
            "torch race",
            "--home",
            scratch / "large",
        ],
        "`mwe capture`, a small wiki": lambda: [
            "capture",
            lines[next(numbers)],
            "--home",
            scratch / "small",
        ],
    }.items():
        commands = [
            (("-m", "mwe_core.cli", *arguments()), ("-c", "import sqlalchemy")) for _ in range(9)
        ]
        rows.append(
            row(name, [(run(*own)[0] * 1000, run(*base)[0] * 1000) for own, base in commands])
        )
    print()
    table(["Process", "Median ms", "`import sqlalchemy`", "Ratio"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
