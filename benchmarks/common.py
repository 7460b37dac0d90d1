"""What the benchmarks share: the public data, and the table that they print."""

import json
import lzma
import os
from itertools import islice
from pathlib import Path

DATA = Path(os.environ.get("MWE_BENCH_DATA", Path(__file__).parents[2] / "shared" / "data"))


def corpus(count: int, skip: int = 0) -> list[str]:
    with lzma.open(DATA / "corpus.txt.xz", "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in islice(file, skip, skip + count)]


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
