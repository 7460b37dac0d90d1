"""What MCP and HTTP add to a call, many clients at once, and the credential veto's refusals.

python benchmarks/serving.py [handshake] [calls] [load] [veto] [--seconds 60]
"""

import argparse
import asyncio
import re
import subprocess
import sys
import tempfile
import time
from statistics import median, quantiles

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from common import corpus, table
from mwe_core import Memory
from mwe_secrets.prefilter import may_hold_credential
from mwe_secrets.rules import kinds_in
from scale_drivers import ONE_TOOL

CLIENTS = 32


def mwe(name: str, home: str) -> list[str]:
    return ["-m", "mwe_core.cli", name, "--home", home, "--as", "ana"]


def connect(arguments: list[str]) -> Client:
    return Client(StdioServerParameters(command=sys.executable, args=arguments))


def filled(home: str) -> Memory:
    memory = Memory.open(home, user="ana")
    memory.capture("Answer briefly", page="rules.md")
    for text in corpus(1000):
        if storable(text):
            memory.capture(text)
    return memory


def storable(text: str) -> bool:
    return "{{" not in text and "}}" not in text and not may_hold_credential(text)


async def handshake(home: str, seconds: int) -> None:
    filled(home).close()
    taken: list[list[float]] = [[], []]
    for _ in range(9):
        for times, arguments in zip(taken, (["-c", ONE_TOOL], mwe("mcp", home)), strict=True):
            began = time.perf_counter()
            async with connect(arguments) as client:
                await client.list_tools()
                times.append(time.perf_counter() - began)
    floor, ours = map(median, taken)
    row = ["Start, handshake and tool list", f"{floor:.2f} s", f"{ours:.2f} s"]
    table(["", "One-tool server", "mwe", "Ratio"], [[*row, f"{ours / floor:.2f}"]])


async def calls(home: str, seconds: int) -> None:
    texts = list(filter(storable, corpus(300, skip=1000)))
    queries = [" ".join(text.split()[:4]) for text in texts]
    filled(f"{home}/served").close()
    rows = []
    with filled(f"{home}/direct") as memory:
        async with connect(["-c", ONE_TOOL]) as echo, connect(mwe("mcp", f"{home}/served")) as ours:
            for tool, name, inputs, direct in (
                ("remember", "text", texts, memory.capture),
                ("recall", "query", queries, lambda query: memory.search(query, 8)),
            ):
                taken = []
                for text in inputs:  # In turn, so that all three meet the same noise.
                    began = time.perf_counter()
                    await echo.call_tool("echo", {"text": text})
                    echoed = time.perf_counter()
                    direct(text)
                    called = time.perf_counter()
                    if (await ours.call_tool(tool, {name: text})).is_error:
                        raise SystemExit(f"{tool} failed on {text!r}")
                    taken.append((echoed - began, called - echoed, time.perf_counter() - called))
                trip, python, served = map(median, zip(*taken, strict=True))
                figures = (trip, python, trip + 1.5 * python, served)
                rows.append([tool, *(f"{figure * 1000:.2f} ms" for figure in figures)])
    table(["Tool", "One-tool round trip", "Python call", "Trip + 1.5 calls", "Over MCP"], rows)


async def load(home: str, seconds: int) -> None:
    """Half of the clients speak MCP and half JSON. Each writes a fact, then searches for it."""
    written: list[str] = []
    taken: list[float] = []

    async def work(number: int, url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(base_url=url, headers=headers, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as agent,
        ):
            while (began := time.perf_counter()) < end:
                word = f"c{number}n{len(written)}"
                fact = {"text": f"Client {number} counted {word}", "wiki": "team"}
                if number % 2:
                    saved = await agent.call_tool("remember", fact)
                    fact_id = saved.structured_content["id"]
                    found = str(await agent.call_tool("recall", {"query": word}))
                else:
                    fact_id = (await http.post("/api/facts", json=fact)).json()["fact_id"]
                    found = (await http.get("/api/search", params={"query": word})).text
                if fact_id not in found:
                    raise SystemExit(f"{word} was written, and then not found: {found}")
                written.append(fact_id)
                taken.append(time.perf_counter() - began)

    with Memory.open(home, user="ana") as memory:
        users = [f"user{number}" for number in range(CLIENTS)]
        memory.add_to_group("team", ["ana", *users])
        tokens = [memory.as_user(user).tokens.create().secret for user in users]
        command = [sys.executable, *mwe("serve", home), "--port", "0", "--upkeep-every", "10"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://\S+", server.stderr.readline())[0]
                server.stderr.readline()
                end = time.perf_counter() + seconds
                await asyncio.gather(*(work(n, url, token) for n, token in enumerate(tokens)))
            finally:
                server.terminate()
                warnings = server.stderr.read()
                print(warnings, end="", file=sys.stderr)
        pages = [memory.read(name.page, wiki="team") for name in memory.pages("team")]
        lost = set(written) - {fact.id for page in pages for fact in page.facts}
    times = [f"{quantiles(taken, n=100)[at] * 1000:.0f} ms" for at in (49, 98)]
    table(
        ["Clients", "Seconds", "Writes", "Lost", "Warnings", "Write and search, median", "p99"],
        [[CLIENTS, seconds, len(written), len(lost), len(warnings.splitlines()), *times]],
    )


async def veto(home: str, seconds: int) -> None:
    lines = corpus(10**7)
    began = time.perf_counter()
    suspects = list(filter(may_hold_credential, lines))
    each = (time.perf_counter() - began) / len(lines)
    refused = sum(bool(kinds_in(line)) for line in suspects)
    table(
        ["Lines", "Prefilter, a line", "Passed to the rules", "Refused"],
        [[len(lines), f"{each * 1e6:.1f} µs", len(suspects), refused]],
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (handshake, calls, load, veto)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(parts[name](folder, options.seconds))
        print()
