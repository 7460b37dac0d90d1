"""Upkeep in the background, for as long as a server runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mwe_core import Memory, MweError, Problem

log = logging.getLogger("mwe")


@contextmanager
def upkeep_timer(memory: Memory, seconds: float) -> Iterator[None]:
    stopped = threading.Event()

    def keep_up() -> None:
        known: tuple[Problem, ...] = ()
        while seconds and not stopped.wait(seconds):
            try:
                problems = memory.upkeep().problems
            except (MweError, OSError) as error:
                log.warning("Upkeep failed, and will be tried again: %s", error)
                continue
            for problem in set(problems).difference(known):  # Once, and not at every pass.
                log.warning("Upkeep left %s alone: %s", problem.name, problem.reason)
            known = problems

    thread = threading.Thread(target=keep_up, name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
