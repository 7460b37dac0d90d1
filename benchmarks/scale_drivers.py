"""One driver for each interface. It holds a process open on a wiki, and times calls to it.

`time` gives the seconds of each call and `baseline` those of the least that could be done.
"""

import os
import re
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

from common import run
from mwe_core import Memory
from scale_calls import CALLS, COMMON_WORDS

_PAGE_BYTES = 8 * 1024  # An inbox page is half full on average.
ONE_TOOL = """
from mcp.server import MCPServer
server = MCPServer("echo", log_level="WARNING")
@server.tool()
def echo(text: str) -> str:
    return text
server.run()
"""


def timed(call, *arguments) -> float:
    began = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - began


class Served:
    pid: int

    def forget_peak(self) -> None:
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")

    def peak(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024


class Python(Served):
    title, field = "Python", "python"
    samples, turn = 150, 25

    def __init__(self, wiki, stack: ExitStack) -> None:
        opened = wiki.home, wiki.store, wiki.bare, wiki.texts.page
        process = ProcessPoolExecutor(1, get_context("spawn"), _Worker, opened)
        self._submit = stack.enter_context(process).submit
        self.pid = self._submit(os.getpid).result()

    def time(self, name, samples):
        return self._submit(_Worker.time, name, samples).result()

    def baseline(self, name, samples):
        kind = CALLS[name].baseline
        return self._submit(_Worker.baseline, kind, samples).result() if kind else []


class _Worker:
    """The one object of a worker process."""

    def __init__(self, home, store, bare, page) -> None:
        _Worker.own = self
        self._memory, self._bare = Memory.open(home, store=store, user="ana"), sqlite3.connect(bare)
        self._folder = home.parent
        size = (home / "wikis" / "ana" / page).stat().st_size if page else _PAGE_BYTES
        self._filler = b"x" * size
        if store == "sqlite":
            self._floor = sqlite3.connect(self._folder / "floor.db", isolation_level=None)
            self._floor.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        else:
            import psycopg

            self._floor = psycopg.connect(store, autocommit=True, cursor_factory=psycopg.RawCursor)
        self._floor.execute("CREATE TABLE IF NOT EXISTS floor (line text)")
        self._insert = f"INSERT INTO floor VALUES ({'?' if store == 'sqlite' else '$1'})"

    @classmethod
    def time(cls, name, samples):
        call, times = CALLS[name], []
        for sample in samples:
            memory = cls.own._memory.as_user(sample.user)
            if call.before:
                call.before(memory, sample)
            times.append(timed(call.python, memory, sample))
        return times

    @classmethod
    def baseline(cls, kind, samples):
        least = {
            "write": lambda sample: cls.own._write(sample.texts[0]),
            "search": lambda sample: cls.own._search(sample.words.split()),
            "one word": lambda sample: cls.own._search(sample.words.split()[:1]),
            "common words": lambda sample: cls.own._search(COMMON_WORDS.split()),
        }
        return [timed(least[kind], sample) for sample in samples]

    def _write(self, text: str) -> None:
        """The floor: one synced commit and one atomic page write."""
        self._floor.execute(self._insert, (text,))
        with open(f"{self._folder}/page.tmp", "wb", buffering=0) as file:
            file.write(self._filler + text.encode())
            os.fsync(file.fileno())
        os.replace(f"{self._folder}/page.tmp", f"{self._folder}/page.md")
        descriptor = os.open(self._folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)

    def _search(self, words: list[str]) -> None:
        query = " OR ".join(f'"{word}"' for word in words)
        self._bare.execute("SELECT text FROM f(?) ORDER BY rank LIMIT 10", (query,)).fetchall()


class CommandLine:
    title, field = "Command line", "cli"
    samples, turn = 3, 1

    def __init__(self, wiki, stack: ExitStack) -> None:
        self._wiki, self._peak = wiki, 0

    def time(self, name, samples):
        call, times = CALLS[name], []
        for sample in samples:
            if call.before:
                with self._wiki.open() as memory:
                    call.before(memory, sample)
            seconds, peak = self._wiki.command(*call.cli(sample))
            times.append(seconds)
            self._peak = max(self._peak, peak)
        return times

    def baseline(self, name, samples):
        return [run("-c", "import sqlalchemy")[0] for _ in samples]

    def forget_peak(self) -> None:
        self._peak = 0

    def peak(self) -> float:
        return self._peak


class Mcp(Served):
    title, field = "MCP", "mcp"
    samples, turn = 50, 10

    def __init__(self, wiki, stack: ExitStack) -> None:
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters

        def connect(*arguments: str):
            tell_pid = ["-c", 'echo $$ > "$0"; exec "$@"', str(wiki.folder / "pid"), sys.executable]
            server = StdioServerParameters(
                command="sh", args=[*tell_pid, *arguments], env=os.environ | wiki.env
            )
            return stack.enter_context(self._portal.wrap_async_context_manager(Client(server)))

        self._portal = stack.enter_context(start_blocking_portal())
        self._echo = connect("-c", ONE_TOOL)
        self._client = connect("-m", "mwe_core.cli", "mcp", "--upkeep-every", "0")
        self.pid = int((wiki.folder / "pid").read_text())

    def time(self, name, samples):
        return self._portal.call(self._call, self._client, map(CALLS[name].mcp, samples))

    def baseline(self, name, samples):
        requests = [("echo", {"text": sample.texts[0]}) for sample in samples]
        return self._portal.call(self._call, self._echo, requests)

    async def _call(self, client, requests):
        times = []
        for request in requests:
            began = time.perf_counter()
            result = await client.call_tool(*request)
            times.append(time.perf_counter() - began)
            if result.is_error:
                raise RuntimeError(f"{request} failed: {result.content}")
        return times


class Http(Served):
    title, field = "HTTP", "http"
    samples, turn = 50, 10

    def __init__(self, wiki, stack: ExitStack) -> None:
        import httpx2

        with wiki.open() as memory:
            headers = {"Authorization": f"Bearer {memory.tokens.create().secret}"}
        serve = [sys.executable, "-m", "mwe_core.cli", "serve", "--port=0", "--upkeep-every=0"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        server = stack.enter_context(subprocess.Popen(serve, env=os.environ | wiki.env, **quiet))
        stack.callback(server.terminate)
        self.pid, url = server.pid, re.search(r"http://\S+", server.stderr.readline())[0]
        client = httpx2.Client(base_url=url, headers=headers, timeout=600, trust_env=False)
        self._client = stack.enter_context(client)

    def time(self, name, samples):
        requests = map(CALLS[name].http, samples)
        return [timed(self._send, method, f"/api{path}", given) for method, path, given in requests]

    def baseline(self, name, samples):
        return [timed(self._send, "GET", "/health", {}) for _ in samples]

    def _send(self, method: str, path: str, given: dict) -> None:
        fields = {"params" if method == "GET" else "json": given} if given else {}
        self._client.request(method, path, **fields).raise_for_status()


DRIVERS = {"python": Python, "cli": CommandLine, "mcp": Mcp, "http": Http}
