"""A durable capture against the floor: one synced SQLite commit and one atomic page write.

The floor and each wiki take turns, so that all of them meet the same disk.
"""

import io
import os
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

from common import corpus, table
from mwe_core import Memory

SIZES = (1_000, 100_000)
ROUNDS, TURN = 20, 25
PAGE_BYTES = 8 * 1024  # An inbox page is half full on average.


def floor_in(folder: Path):
    database = sqlite3.connect(folder / "floor.db", isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE facts (text)"
    )
    page, draft, filler = str(folder / "page.md"), str(folder / "page.tmp"), b"x" * PAGE_BYTES

    def write(text: str) -> None:
        database.execute("INSERT INTO facts VALUES (?)", (text,))
        with open(draft, "wb", buffering=0) as file:
            file.write(filler + text.encode())
            os.fsync(file.fileno())
        os.replace(draft, page)
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)

    return write


def filled(home: Path, lines: list[str]) -> Memory:
    memory = Memory.open(home, user="ana")
    memory.import_file(io.StringIO("\n".join(lines)), format="lines")
    return memory


def main() -> None:
    lines = corpus(max(SIZES) + ROUNDS * TURN)
    fresh = lines[max(SIZES) :]
    template = "Locker {} on the second floor of the north building was checked and is empty".format
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        writers = {"the floor": (floor_in(folder), fresh)}
        for size in SIZES:
            writers[f"{size:,} facts"] = filled(folder / str(size), lines[:size]).capture, fresh
        crowd = filled(folder / "crowd", [template(number) for number in range(10_000)])
        more = [template(number) for number in range(10_000, 10_000 + len(fresh))]
        writers["10,000 facts of one template"] = crowd.capture, more
        times = {name: [] for name in writers}
        for start in range(0, len(fresh), TURN):
            for name, (write, texts) in writers.items():
                for text in texts[start : start + TURN]:
                    began = time.perf_counter()
                    write(text)
                    times[name].append((time.perf_counter() - began) * 1000)
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    table(
        ["Write", "Median ms", "Mean ms", "Median / floor"],
        [
            [name, f"{median:.2f}", f"{statistics.mean(times[name]):.2f}", f"{ratio:.2f}"]
            for name, median in medians.items()
            for ratio in [median / medians["the floor"]]
        ],
    )


if __name__ == "__main__":
    main()
