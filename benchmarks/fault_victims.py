"""Choosing calls at random, and making them in a forked process that may not survive."""

import io
import logging
import os
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from string import ascii_lowercase

from fault_ledger import Call, Ledger
from mwe_core import Memory, MweError

OPERATIONS = ("capture", "supersede", "forget", "import", "ingest", "upkeep", "consolidate")
PAGES = (None, "notes.md", "plans/spring.md")

_ADDED, _REMOVED, _REPLACED = ((0,), (1,)), ((1,), (0,)), ((1, 0), (0, 1))


class Planner:
    def __init__(self, random: Random, ledger: Ledger) -> None:
        self._random, self._ledger = random, ledger

    def leading_to(self, operation: str) -> list[Call]:
        """A call, after some that warm its process and give it work to do."""
        first = {"upkeep": ("ingest", "ingest", "hand edit"), "consolidate": ("twins",)}
        before = first.get(operation) or (self._random.choice(OPERATIONS[:3]),)
        return [self.call(name) for name in (*before, operation)]

    def call(self, operation: str) -> Call:
        random = self._random
        word, text = self._text()
        page = random.choice(PAGES)
        if operation in ("upkeep", "consolidate"):
            return Call(operation, {}, {})
        if operation in ("import", "twins"):
            texts = dict(self._text() for _ in range(6 if operation == "import" else 2))
            dedup = operation == "import" and random.random() < 0.5
            effect = _ADDED if operation == "import" else ((0,), (2,))
            lines = list(texts.values()) * (1 if operation == "import" else 2)
            arguments = {"lines": lines, "page": page, "dedup": dedup}
            return Call(operation, arguments, {(word,): effect for word in texts})
        if operation == "capture" or (operation == "ingest" and random.random() < 0.6):
            return Call(operation, {"text": text, "page": page}, {(word,): _ADDED})
        if not self._ledger.ids:
            return self.call("capture")
        old = random.choice(sorted(self._ledger.ids))
        fact_id = self._ledger.ids.pop(old)
        if operation == "forget":
            arguments = {"fact_id": fact_id, "purge": random.random() < 0.2}
            return Call(operation, arguments, {(old,): _REMOVED})
        target = "supersedes" if operation == "ingest" else "fact_id"
        return Call(operation, {target: fact_id, "text": text}, {(old, word): _REPLACED})

    def _text(self) -> tuple[str, str]:
        def letters(count: int) -> str:
            return "".join(self._random.choices(ascii_lowercase, k=count))

        word = f"zq{letters(10)}k"
        return word, " ".join([word, *(letters(7) for _ in range(self._random.randint(2, 30)))])


def perform(memory: Memory, call: Call, rows_are_in: Callable[[], None] = lambda: None) -> None:
    operation, arguments = call.operation, dict(call.arguments)
    if operation in ("import", "twins"):
        source = io.StringIO("\n".join(arguments.pop("lines")))
        memory.import_file(source, format="lines", progress=lambda _: rows_are_in(), **arguments)
    elif operation == "forget":
        memory.forget(arguments["fact_id"], purge=arguments["purge"])
    elif operation == "hand edit":
        _edit_by_hand(memory, **arguments)
    elif getattr(getattr(memory, operation)(**arguments), "skipped", None):
        raise RuntimeError(f"The lock of a dead process kept {operation} out.")


def _edit_by_hand(memory: Memory, fact_id: str, text: str) -> None:
    """As an editor that saves by renaming, and tells its user if it cannot."""
    fact = memory.show(fact_id).fact
    page = memory.home / "wikis" / fact.wiki / fact.page
    draft = memory.home / "editor.swp"
    if not page.stat().st_mode & 0o200:
        raise MweError("The page is read-only.")
    try:
        draft.write_text(page.read_text("utf-8").replace(fact.text, text), "utf-8")
    except OSError as error:
        raise MweError(str(error)) from error
    draft.replace(page)


class Victim:
    """Makes calls, and reports each step through a pipe. It never closes its home."""

    def __init__(self, memory: Memory, calls: Sequence[Call], prepare: Callable[[], None]) -> None:
        memory.close()  # No connection may cross a fork.
        self.calls = calls
        self.steps: list[list[str]] = [[] for _ in calls]
        """For each call: `began`, then `returned`, `refused` or `crashed`, unless it was killed."""
        self.seconds: float | None = None
        """How long the last call took, if it returned."""
        self.crashes: list[str] = []
        reader, self._writer = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                logging.disable()
                prepare()
                self._live(memory)
            finally:
                os._exit(0)
        os.close(self._writer)
        self._pipe = os.fdopen(reader)

    def _live(self, memory: Memory) -> None:
        for at, call in enumerate(self.calls):

            def report(step: str, detail: object = "", at: int = at) -> None:
                os.write(self._writer, f"{at}\t{step}\t{detail}\n".encode())

            report("began")
            began = time.perf_counter()
            try:
                perform(memory, call, lambda: report("rows are in"))
                report("returned", time.perf_counter() - began)
            except MweError:
                report("refused")
            except Exception:
                report("crashed", repr(traceback.format_exc()[-1500:]))

    def _hear(self) -> bool:
        line = self._pipe.readline()
        if line:
            at, step, detail = line.rstrip("\n").split("\t")
            self.steps[int(at)].append(step)
            if step == "crashed":
                self.crashes.append(f"crashed: {self.calls[int(at)].operation}: {detail}")
            elif step == "returned" and int(at) == len(self.calls) - 1:
                self.seconds = float(detail)
        return bool(line)

    def wait_for_last_call(self) -> None:
        while not self.steps[-1] and self._hear():
            pass

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> None:
        with self._pipe:
            while self._hear():
                pass
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if code not in (0, -signal.SIGKILL) or not self.steps[-1]:
            self.crashes.append(f"crashed: the process ended with {code} after {self.steps}")
