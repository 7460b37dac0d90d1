import asyncio
import json
import subprocess
import sys
from subprocess import PIPE

import pytest
from serving_support import (
    bearer,
    call,
    converse,
    github_token,
    in_process,
    over_http,
    over_stdio,
    serving,
)

pytestmark = pytest.mark.sqlite_only


async def a_days_work(client):
    assert "Answer in Italian" in client.instructions
    assert "Ben's" not in client.instructions
    rules = (await client.read_resource("mwe://rules")).contents[0].text
    assert rules == '- "Answer in Italian"\n- "Deploy on Mondays" (set by user:ben)'

    old = await call(client, "remember", text="The kiln is fired at 1200 degrees", page="kiln.md")
    repeat = await call(client, "remember", text="the kiln is fired at 1200 degrees.")
    assert (repeat["action"], repeat["repeats"]["id"]) == ("skipped", old["id"])
    new = await call(client, "remember", text="The kiln is fired at 1260 degrees", page="kiln.md")
    assert (await call(client, "review"))["pairs"][0]["difference"] == "1200 -> 1260"
    offered = new["similar"][0]["if_corrected"]
    await call(client, offered["tool"], **offered["arguments"])
    assert [f["id"] for f in (await call(client, "recall", query="kiln"))["facts"]] == [new["id"]]
    assert (await call(client, "history", id=old["id"]))["superseded_by"] == new["id"]

    await call(client, "link", page="kiln.md", target="glazes")
    page = await call(client, "read_page", page="kiln.md")
    assert "1260 degrees\n[[glazes]]" in page["text"]
    await call(client, "forget", id=new["id"])
    assert await call(client, "recall", query="kiln") == {"facts": []}
    return await call(client, "restore", id=new["id"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_an_agent_uses_every_tool_and_gets_only_its_users_rules(ana, ben, team, transport, mode):
    ana.capture("Answer in Italian", page="rules.md")
    ben.capture("Deploy on Mondays", wiki=team, page="rules.md")
    ben.capture("Ben's word is law", page="rules.md", allow=["user:ana"])
    if transport == "stdio":
        last = converse(over_stdio(mode=mode), a_days_work)
    else:
        with serving(ben) as url:
            last = converse(over_http(url, bearer(ana), mode), a_days_work)
    assert last["action"] == "restored"


def test_the_tool_list_is_short(ana):
    listed = converse(in_process(ana), lambda client: client.list_tools())
    assert len(json.dumps(listed.model_dump(mode="json", by_alias=True, exclude_none=True))) < 6000


def test_review_settles_a_pair(ana):
    a, b = (ana.capture(f"Backups are kept for {days} days").fact_id for days in (30, 90))
    converse(in_process(ana), lambda client: call(client, "review", a=a, b=b, decision="supersede"))
    assert [fact.id for fact in ana.list()] == [b]


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        ("remember", {"text": " "}, "EmptyBody"),
        ("remember", {"text": "x", "page": "../x.md"}, "UnsafePagePath"),
        ("remember", {"text": "x", "privat": True}, "privat"),
        ("remember", {"text": github_token()}, "github-pat"),
        ("recall", {"query": "x", "limit": 0}, "limit"),
        ("forget", {"id": "ffffffff"}, "FactNotFound"),
        ("review", {"a": "ffffffff"}, "Give a decision"),
    ],
)
def test_a_refusal_tells_the_agent_why(ana, tool, arguments, says):
    result = converse(in_process(ana), lambda client: client.call_tool(tool, arguments))
    assert result.is_error and says in result.content[0].text
    assert ana.list() == []


def test_null_stands_for_an_argument_left_out(ana):
    converse(in_process(ana), lambda client: call(client, "remember", text="Buy milk", page=None))
    assert [fact.page for fact in ana.list()] == ["inbox.md"]


def test_on_stdio_a_failure_of_the_home_is_explained(ana):
    ana.capture("Buy milk")
    ana.configure("metric", "token-jaccard")
    result = converse(in_process(ana), lambda client: client.call_tool("remember", {"text": "x"}))
    assert "mwe reindex" in result.content[0].text


NOISY_PLUGIN = """
import pathlib, time
from mwe_core.seams import hookimpl

print("noise on import")

def load(setup):
    (setup.home / "loading").touch()
    time.sleep(20)

@hookimpl
def mwe_embedders():
    return {"slow": load}

@hookimpl
def mwe_observe(entries):
    print("noise in a call", flush=True)
"""


@pytest.fixture
def noisy_plugin(tmp_path):
    folder = tmp_path / "site" / "noisy-1.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Name: noisy\nVersion: 1\n")
    (folder / "entry_points.txt").write_text("[mwe]\nnoisy = noisy\n")
    (folder.parent / "noisy.py").write_text(NOISY_PLUGIN)
    return str(folder.parent)


@pytest.mark.slow
def test_the_handshake_loads_no_embedder(ana, home, noisy_plugin):
    ana.capture("Answer in Italian", page="rules.md")

    async def greeting(client):
        await client.list_tools()
        return client.instructions

    said = converse(over_stdio(PYTHONPATH=noisy_plugin, MWE_EMBEDDER="slow"), greeting)
    assert "Answer in Italian" in said and not (home / "loading").exists()


@pytest.mark.slow
def test_stdout_carries_only_protocol(noisy_plugin, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", noisy_plugin)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    requests = {"initialize": hello, "tools/call": {"name": "remember", "arguments": {"text": "x"}}}
    command = [sys.executable, "-m", "mwe_core.cli", "mcp"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as server:
        for number, (method, params) in enumerate(requests.items()):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        rest, log = server.communicate()
    assert (rest, server.returncode) == ("", 0)
    assert "noise on import" in log and "noise in a call" in log


@pytest.mark.slow
def test_upkeep_runs_on_a_timer(ana, home):
    ana.capture("The glaze is blue", page="glaze.md")
    page = home / "wikis" / "ana" / "glaze.md"
    page.write_text(page.read_text().replace("blue", "green"))

    async def wait_for_the_edit(client):
        while not (found := (await call(client, "recall", query="green"))["facts"]):
            await asyncio.sleep(0.1)
        return found[0]["text"]

    assert converse(over_stdio("--upkeep-every", "1"), wait_for_the_edit) == "The glaze is green"
