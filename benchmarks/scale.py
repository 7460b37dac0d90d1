"""Every operation, through every interface, on both stores, at each size and in odd shapes.

The wikis take turns with one another and with the baseline, so that all meet the same machine.
It needs Linux and the `serve`, `postgres` and `study` extras.
"""

import argparse
import shutil
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from common import postgres, run, table
from scale_calls import CALLS, ON_OTHER_SAMPLES
from scale_drivers import DRIVERS, Python
from scale_wikis import Wiki, of_size, shapes

PARTS = (*DRIVERS, "jobs", "shapes")
STORES = ("sqlite", "postgres")
_IN_EACH_SHAPE = ("capture", "capture a repeat", "search", "read", "forget", "restore", "supersede")
_SECONDS_FOR_A_CALL = 6
_MOST_NOTES = 100_000  # A sync writes a file for each fact.


class Cost(NamedTuple):
    seconds: float
    peak: float
    baseline: float | None = None


def short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def in_turns(name: str, drivers: list, samples: list[list]) -> list[Cost]:
    """A slow read gets fewer samples. A write gets them all, since later calls build on it."""
    own, base = [[] for _ in drivers], [[] for _ in drivers]
    for driver in drivers:
        driver.forget_peak()
    reads, done, step = CALLS[name].baseline != "write", 0, 1
    deadline = time.monotonic() + _SECONDS_FOR_A_CALL
    while done < len(samples[0]) and not (reads and done > 2 and time.monotonic() > deadline):
        for at, driver in enumerate(drivers):
            turn = samples[at][done : done + step]
            base[at] += driver.baseline(name, turn)
            own[at] += driver.time(name, turn)
        done += step
        step = min(drivers[0].turn, done)
    return [
        Cost(median(times), driver.peak(), median(least) if least else None)
        for driver, times, least in zip(drivers, own, base, strict=True)
    ]


def time_calls(kind, wikis: list[Wiki], pools: list[list], names) -> dict[str, list[Cost]]:
    """Each interface takes its own samples out of the pools."""
    used, others = ([[pool.pop() for _ in range(kind.samples)] for pool in pools] for _ in "ab")
    with ExitStack() as stack:
        drivers = [kind(wiki, stack) for wiki in wikis]
        return {
            name: in_turns(name, drivers, others if name in ON_OTHER_SAMPLES else used)
            for name in names
            if getattr(CALLS[name], kind.field)
        }


def print_calls(title: str, wikis: list[Wiki], costs: dict[str, list[Cost]]) -> None:
    def cell(cost: Cost) -> str:
        ratio = f" ({cost.seconds / cost.baseline:.1f}×)" if cost.baseline else ""
        return short(cost.seconds * 1000) + ratio

    rows = [
        [name, *map(cell, row), f"{max(cost.peak for cost in row):,.0f}"]
        for name, row in costs.items()
    ]
    table([f"{title}, ms", *(wiki.name for wiki in wikis), "Peak MB"], rows)
    print(flush=True)


def jobs_of(wiki: Wiki):
    """The commands that go through the whole wiki."""
    out, small = wiki.folder / "out", len(wiki.texts.stored) <= _MOST_NOTES
    out.mkdir()
    yield "list", ["list", "--json"]
    yield "export", ["export", out / "archive.jsonl"]
    yield "backup", ["backup", out / "backup"]
    yield "doctor", ["doctor"]
    yield "reindex", ["reindex"]
    yield "sync", small and ["sync", out / "notes", "--private"]
    yield "sync again", small and ["sync", out / "notes", "--private"]
    with wiki.open() as memory:
        doomed = memory.capture("A fact to purge").fact_id
    yield "purge", ["forget", "--purge", doomed]
    wiki.plant_duplicates()
    yield "consolidate", ["consolidate"]
    yield "undo", ["undo", "last"]
    shutil.rmtree(out)


def print_jobs(wikis: list[Wiki], costs: dict[str, list[Cost | None]]) -> None:
    def cell(cost: Cost | None) -> str:
        return f"{short(cost.seconds)} / {cost.peak:,.0f}" if cost else ""

    rows = [[name, *map(cell, row)] for name, row in costs.items()]
    rows.append(["bytes on disk, a fact", *(f"{wiki.bytes_a_fact:,.0f}" for wiki in wikis)])
    table(["Seconds / peak MB", *(wiki.name for wiki in wikis)], rows)
    print(flush=True)


def filled(wikis: list[Wiki]) -> dict[str, list[Cost]]:
    costs = {"import": [], "bare FTS5 insert": [], "first upkeep": []}
    for wiki in wikis:
        costs["import"].append(Cost(*wiki.load()))
        costs["bare FTS5 insert"].append(Cost(*wiki.load_bare()))
        wiki.finish()
        costs["first upkeep"].append(Cost(*wiki.command("upkeep")))
    return costs


def time_sizes(wikis: list[Wiki], parts: list[str], plot: Path | None) -> None:
    jobs, calls = filled(wikis), {}
    print_jobs(wikis, jobs)
    pools = [wiki.samples(2 * sum(kind.samples for kind in DRIVERS.values())) for wiki in wikis]
    for part in filter(parts.__contains__, DRIVERS):
        calls[part] = time_calls(DRIVERS[part], wikis, pools, CALLS)
        print_calls(DRIVERS[part].title, wikis, calls[part])
    if "cli" in parts:
        commands = ("-m", "mwe_core.cli", "--help"), ("-c", "import sqlalchemy")
        pairs = [[run(*one)[0] for one in commands] for _ in range(9)]
        own, base = map(median, zip(*pairs, strict=True))
        print(f"`mwe --help` takes {own * 1000:.0f} ms ({own / base:.1f}×).\n")
    if "jobs" in parts:
        more = {}
        for wiki in wikis:
            for name, command in jobs_of(wiki):
                more.setdefault(name, []).append(Cost(*wiki.command(*command)) if command else None)
        print_jobs(wikis, more)
        jobs |= more
    if plot:
        from scale_chart import draw

        draw(wikis, calls.get("python", {}), jobs, plot)


def time_shapes(wikis: list[Wiki]) -> None:
    print_jobs(wikis, filled(wikis))
    pools = [wiki.samples(2 * Python.samples) for wiki in wikis]
    print_calls("Python", wikis, time_calls(Python, wikis, pools, _IN_EACH_SHAPE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000, 100_000, 1_000_000])
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--plot", type=Path, help="where to save a picture of cost against size")
    options = parser.parse_args()
    if min(options.sizes) < 1000:
        parser.error("the samples need a wiki of 1,000 facts or more")
    with ExitStack() as stack:
        scratch, numbers = Path(stack.enter_context(tempfile.TemporaryDirectory())), count()
        servers = [
            stack.enter_context(postgres()) if store == "postgres" else None
            for store in options.stores
        ]

        def wikis(all_texts, servers) -> list[Wiki]:
            return [
                Wiki(texts, scratch / f"wiki{next(numbers)}", server)
                for server in servers
                for texts in all_texts
            ]

        if set(options.parts) != {"shapes"}:
            sized = wikis(list(map(of_size, options.sizes)), servers)
            time_sizes(sized, options.parts, options.plot)
        for server in servers if "shapes" in options.parts else ():
            time_shapes(wikis(shapes(min(1, max(options.sizes) / 100_000)), [server]))


if __name__ == "__main__":
    main()
