"""A real server on a free loopback port, and real clients for it."""

import asyncio
import json
import os
import random
import re
import socket
import string
import sys
import threading
from contextlib import asynccontextmanager, contextmanager

import httpx2
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from mwe_mcp.server import build_server
from mwe_web.app import build_app


def noise(length, alphabet=string.ascii_letters + string.digits):
    """The random part of a made-up credential, so that none is written in the source."""
    return "".join(random.Random(length).choices(alphabet, k=length))


def github_token():
    return "gh" + "p_" + noise(36)


@contextmanager
def running(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def serving(memory, hosts=()):
    return running(build_app(memory, hosts))


def bearer(memory):
    return {"Authorization": f"Bearer {memory.tokens.create().secret}"}


def web(url, headers=None):
    return httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60)


def sign_in(client, memory):
    """Returns the key that this session's forms carry."""
    client.post("/sign-in", data={"code": memory.tokens.create_link().secret})
    return re.search(r'name="key" value="(\w+)"', client.get("/").text)[1]


@asynccontextmanager
async def over_http(url, headers, mode="auto"):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(*options, mode="auto", **environment):
    arguments = ["-m", "mwe_core.cli", "mcp", *options]
    env = dict(os.environ) | environment
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=env), mode=mode)


def in_process(memory):
    return Client(build_server(lambda request: memory))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def converse(connection, conversation):
    async def run():
        async with asyncio.timeout(120), connection as client:
            return await conversation(client)

    return asyncio.run(run())
