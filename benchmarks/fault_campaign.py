"""Kill, starve and cut off writers, and check that nothing acknowledged is lost.

python benchmarks/fault_campaign.py [--kills 1000] [--rounds 70] [--stops 21] [--seed 1]
"""

import argparse
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random

from common import postgres, table
from fault_ledger import Call, Ledger
from fault_victims import OPERATIONS, Planner, Victim, perform
from mwe_core import Memory

FAULTS_BETWEEN_CHECKS = 7
FAULTS_IN_A_HOME = 70


class Campaign:
    """One home, and the faults that it suffers. `server` is the Postgres behind `store`."""

    def __init__(self, home: Path, seed: object, store: str = "sqlite", server=None) -> None:
        self.memory = Memory.open(home, user="ana", store=store)
        self.ledger = Ledger()
        self.broken: list[str] = []
        self.cut_short: Counter[str] = Counter()
        """By operation, the calls that a fault kept from returning."""
        self.committed: Counter[str] = Counter()
        """Those of them whose change was stored all the same."""
        self._random, self._server = Random(str(seed)), server
        self._planner = Planner(self._random, self.ledger)
        self._seconds: defaultdict[str, float] = defaultdict(lambda: 0.02)
        self._unanswered: list[tuple[Call, bool]] = []
        self._faults = 0
        # These also load every module, which the victims then inherit.
        for operations in (("import", "import", "import", "twins"), OPERATIONS):
            for operation in operations:
                self.run(self._planner.call(operation))
            self.check()

    def __enter__(self) -> Campaign:
        return self

    def __exit__(self, *exception: object) -> None:
        self.memory.close()

    def run(self, call: Call) -> None:
        self.ledger.began(call)
        perform(self.memory, call)
        self.ledger.returned(call)

    def check(self) -> None:
        """Half of the callers who got no answer try again first, which must double nothing."""
        unanswered, self._unanswered = self._unanswered, []
        left = []
        for call, may_retry in unanswered:
            if may_retry and self._random.random() < 0.5:
                self.run(call)
            else:
                left.append(call)
        self.broken += self.ledger.check(self.memory)
        self.committed.update(call.operation for call in left if self.ledger.took_effect(call))

    def kill(self, operation: str) -> None:
        """SIGKILL processes until one dies inside this operation."""
        while not self._strike(operation, Victim.kill):
            pass

    def stop_postgres(self, operation: str) -> None:
        """An immediate shutdown, with no checkpoint, until one falls inside this operation."""

        def stop(victim: Victim) -> None:
            pid = (self._server.data / "postmaster.pid").read_text().split()[0]
            os.kill(int(pid), signal.SIGQUIT)
            self._server.stop()

        while not self._strike(operation, stop, self._server.start):
            pass

    def fill_disk(self, operation: str, disk: Path | None) -> None:
        """Leave a few blocks free on `disk`, or without one, limit the size of every file."""
        calls = self._planner.leading_to(operation)
        if disk is None:
            size = int(2 ** self._random.uniform(6, 19))
            self._suffer(calls, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        else:
            self.memory.close()
            blocks = int(2 ** self._random.uniform(0, 2 if self._server else 6.5)) - 1
            ballast = disk / "ballast"
            ballast.write_bytes(bytes(max(0, shutil.disk_usage(disk).free - 4096 * blocks)))
            self._suffer(calls)
            ballast.unlink()
        self._count_fault()

    def protect_pages(self, operation: str) -> None:
        pages = sorted((self.memory.home / "wikis").rglob("*.md"))
        before = {page: page.read_bytes() for page in pages if self._random.random() < 0.7}
        for page in before:
            page.chmod(0o400)
        self._suffer(self._planner.leading_to(operation))
        for page, data in before.items():
            page.chmod(0o600)
            if page.read_bytes() != data:
                self.broken.append(f"overwritten: the read-only page {page.name}")
        self._count_fault()

    def _strike(
        self, operation: str, blow: Callable[[Victim], None], mend: Callable[[], None] = bool
    ) -> bool:
        """Returns whether the blow fell before the call returned."""
        if not self.ledger.ids:
            self.run(self._planner.call("import"))
            self.check()
        victim = Victim(self.memory, self._planner.leading_to(operation), lambda: None)
        victim.wait_for_last_call()
        # A little past the usual end, so that the last instants are covered too.
        time.sleep(self._random.uniform(0, 1.2 * self._seconds[operation]))
        blow(victim)
        victim.wait()
        mend()
        self._record(victim)
        if victim.seconds is None:
            self._seconds[operation] *= 1.1  # Too early, for all that is known.
        else:
            self._seconds[operation] = (self._seconds[operation] + victim.seconds) / 2
        landed = victim.seconds is None and victim.calls[-1].operation == operation
        if landed:
            self._count_fault()
        return landed

    def _suffer(self, calls: list[Call], prepare: Callable[[], None] = lambda: None) -> None:
        victim = Victim(self.memory, calls, prepare)
        victim.wait()
        self._record(victim)

    def _record(self, victim: Victim) -> None:
        self.broken += victim.crashes
        others = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'mwe'"
        while self._server and self._server.run(others):  # A dead client's COMMIT may be running.
            time.sleep(0.005)
        for call, steps in zip(victim.calls, victim.steps, strict=True):
            if steps:
                self.ledger.began(call)
            if "returned" in steps:
                self.ledger.returned(call)
            elif steps:
                self.cut_short[call.operation] += 1
                self._unanswered.append((call, _may_retry(call, steps)))

    def _count_fault(self) -> None:
        self._faults += 1
        if self._faults % FAULTS_BETWEEN_CHECKS == 0:
            self.check()


def _may_retry(call: Call, steps: list[str]) -> bool:
    if call.operation == "import":
        # Without dedup, to repeat an import that may have finished is to ask for second copies.
        return call.arguments["dedup"] or "rows are in" not in steps
    is_hinted = "supersedes" in call.arguments
    return call.operation in ("capture", "forget", "ingest") and not is_hinted


@contextmanager
def small_disk(folder: Path) -> Iterator[Path | None]:
    """A tmpfs of 16 MB, or None if this user may not mount one."""
    folder.mkdir()
    mounted = False
    with suppress(OSError):
        command = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
        mounted = subprocess.run(command, capture_output=True).returncode == 0
    try:
        yield folder if mounted else None
    finally:
        if mounted:
            subprocess.run(["umount", folder], check=True)


def wage(
    name: str, fault: Callable[[Campaign, str], None], count: int, folder: Path, seed: int, server
) -> tuple[list[object], list[str]]:
    """So many faults, in new homes as it goes. Returns a row of figures, and what broke."""
    cut_short, committed, tally, broken = Counter(), Counter(), Counter(), []
    operations, began = islice(cycle(OPERATIONS), count), time.perf_counter()
    while batch := list(islice(operations, FAULTS_IN_A_HOME)):
        with ExitStack() as stack:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
            store = stack.enter_context(server.database()) if server else "sqlite"
            seeds = seed, name, bool(server), tally["checks"]
            campaign = stack.enter_context(Campaign(home, seeds, store, server))
            for operation in batch:
                fault(campaign, operation)
            campaign.check()
        cut_short += campaign.cut_short
        committed += campaign.committed
        tally += campaign.ledger.tally
        broken += campaign.broken
    row = [name, "Postgres" if server else "SQLite", count, *(cut_short[op] for op in OPERATIONS)]
    row += [committed.total(), tally["acknowledged"], tally["checks"], len(broken)]
    print(*row, f"{time.perf_counter() - began:.0f} s", *broken[:5], file=sys.stderr)
    return row, broken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="of which 14%% are on Postgres")
    parser.add_argument("--rounds", type=int, default=70, help="of a full disk or read-only pages")
    parser.add_argument("--stops", type=int, default=21, help="of Postgres")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("MWE_", "PG"))]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mwe-faults-")))
        disk = stack.enter_context(small_disk(folder / "disk"))
        server = stack.enter_context(postgres())
        full = f"Full disk ({'tmpfs' if disk else 'RLIMIT_FSIZE'})"
        on_postgres = options.kills * 14 // 100

        def fill(campaign: Campaign, operation: str) -> None:
            campaign.fill_disk(operation, disk)

        plan = [
            ("SIGKILL", Campaign.kill, options.kills - on_postgres, folder, None),
            ("SIGKILL", Campaign.kill, on_postgres, folder, server),
            (full, fill, options.rounds, disk or folder, None),
            (full, fill, options.rounds, disk or folder, server),
            ("Read-only pages", Campaign.protect_pages, options.rounds, folder, None),
            ("Read-only pages", Campaign.protect_pages, options.rounds, folder, server),
            ("Postgres stopped", Campaign.stop_postgres, options.stops, folder, server),
        ]
        results = [wage(*stage[:4], options.seed, stage[4]) for stage in plan]
    header = ["Fault", "Store", "Times", *OPERATIONS, "Stored anyway", "Acknowledged", "Checks"]
    table([*header, "Broken"], [row for row, _ in results])
    broken = [line for _, lines in results for line in lines]
    print(*broken, sep="\n")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
