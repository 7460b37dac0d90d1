"""What the benchmarks share: the public data, timing a process, and the table that they print."""

import json
import lzma
import os
import random
import subprocess
import sys
from itertools import islice
from pathlib import Path

DATA = Path(os.environ.get("MWE_BENCH_DATA", Path(__file__).parents[2] / "shared" / "data"))

# A process starts with its parent's peak memory, so the parent must be small.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss)
sys.exit(bool(status))
"""


def corpus(count: int, skip: int = 0) -> list[str]:
    with lzma.open(DATA / "corpus.txt.xz", "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in islice(file, skip, skip + count)]


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def grams(text: str) -> set[str]:
    text = " ".join(text.casefold().split())
    return {text[at : at + 6] for at in range(max(1, len(text) - 5))}


def mixed(lines: list[str], count: int) -> list[str]:
    """The start of a shuffled million: these lines, and pairs of them joined."""
    chance = random.Random(0)
    lines = lines + [" ".join(chance.sample(lines, 2)) for _ in range(1_000_000 - len(lines))]
    chance.shuffle(lines)
    return lines[:count]


def run(*arguments: object, env: dict[str, str] | None = None) -> tuple[float, float]:
    """The seconds and peak megabytes of a Python process."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}))
    if done.returncode:
        raise SystemExit(f"{str(arguments)[:300]} failed: {done.stderr[-2000:]}")
    seconds, kilobytes = map(float, done.stdout.split())
    return seconds, kilobytes / 1024


def postgres():
    """A throwaway server that syncs its commits."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    import postgres_server

    programs = postgres_server.find_programs()
    if programs is None:
        raise SystemExit("Postgres is not installed. Name its bin folder in TEST_POSTGRES_BIN.")
    return postgres_server.running(programs, durable=True)


def table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
