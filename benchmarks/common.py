"""What the benchmarks share: the public data, timing a process, and the table that they print."""

import json
import lzma
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

DATA = Path(os.environ.get("MWE_BENCH_DATA", Path(__file__).parents[2] / "shared" / "data"))


def corpus(count: int, skip: int = 0) -> list[str]:
    with lzma.open(DATA / "corpus.txt.xz", "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in islice(file, skip, skip + count)]


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def grams(text: str) -> set[str]:
    text = " ".join(text.casefold().split())
    return {text[at : at + 6] for at in range(max(1, len(text) - 5))}


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
