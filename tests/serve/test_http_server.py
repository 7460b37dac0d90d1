import re
import signal
import socket
import subprocess
import sys
from datetime import timedelta

import pytest
from serving_support import bearer, converse, over_http, serving, sign_in, web

from mwe_core import AccessDenied, InvalidInput, Memory, StoreError
from mwe_core.model import times
from mwe_web import api, dashboard, sessions
from mwe_web.guard import BODY_BYTES, OPEN


@pytest.fixture
def url(ana):
    with serving(ana, ["wiki.test"]) as address:
        yield address


def test_tokens_are_created_listed_and_revoked_and_only_hashes_are_kept(mwe, ana, ben, home):
    made = mwe("token", "create", "laptop", "--json").json
    assert ana.tokens.user_of(made["token"]) == "ana"
    assert "laptop" in mwe("token", "list").out
    assert mwe("token", "list", "--as", "ben", "--json").json == []
    assert len(mwe("token", "list", "--as", "ben", "--all", "--json").json) == 1
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert made["token"][4:].encode() not in stored

    session = ana.tokens.sign_in(made["token"]).secret
    with pytest.raises(InvalidInput):
        ben.tokens.revoke(made["id"])
    assert mwe("token", "revoke", made["id"]).code == 0
    assert ana.tokens.user_of(made["token"]) is ana.tokens.user_of(session, "session") is None
    assert mwe("token", "create", "--days", "0").code == 1


def test_a_link_works_once_and_secrets_expire(ana, monkeypatch):
    used, late, token = (
        ana.tokens.create_link(),
        ana.tokens.create_link(),
        ana.tokens.create(days=1),
    )
    assert ana.tokens.user_of(used.secret) is None
    assert ana.tokens.sign_in(used.secret).token.user == "ana"
    with pytest.raises(AccessDenied):
        ana.tokens.sign_in(used.secret)
    later = times.now() + timedelta(days=2)
    monkeypatch.setattr(times, "now", lambda: later)
    with pytest.raises(AccessDenied):
        ana.tokens.sign_in(late.secret)
    assert ana.tokens.user_of(token.secret) is None


def test_the_first_start_prints_a_link_that_signs_in():
    command = [sys.executable, "-m", "mwe_core.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline() + server.stderr.readline()
            url, code = re.search(r"(http://127.0.0.1:\d+)/sign-in\?code=(\w+)", said).groups()
            with web(url) as client:
                assert client.get("/health").json() == {"status": "ok"}
                cookie = client.post("/sign-in", data={"code": code}).headers["set-cookie"]
                assert "HttpOnly" in cookie and "SameSite" in cookie
                assert client.get("/").status_code == 200
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.stderr.read()


@pytest.mark.sqlite_only
def test_a_port_in_use_is_a_plain_error(mwe):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = mwe("serve", "--port", taken.getsockname()[1])
    assert run.code == 1 and "Change --host or --port" in run.err


def test_the_api_captures_corrects_and_finds(ana, ben, url):
    with web(url, bearer(ben)) as client:
        old = client.post("/api/facts", json={"text": "Buy milk", "page": "list.md"}).json()
        assert old["fact"]["sender"] == "user:ben"
        client.post(f"/api/facts/{old['fact_id']}/supersede", json={"text": "Buy oat milk"})
        hits = client.get("/api/search", params={"query": "milk"}).json()
        assert [hit["fact"]["text"] for hit in hits] == ["Buy oat milk"]
        assert client.post("/api/facts", json={"text": " "}).json()["error"] == "EmptyBody"
        assert client.post("/api/facts", json={"text": "x", "privat": True}).status_code == 422
        assert "Content-Type" in client.post("/api/facts", data={"text": "x"}).json()["message"]
        assert client.get("/api/facts/ffffffff").status_code == 404


@pytest.mark.parametrize("path", ["/health", "/", "/api/facts", "/mcp", "/sign-in"])
@pytest.mark.sqlite_only
def test_other_hosts_and_origins_are_refused(ana, url, path):
    with web(url, bearer(ana)) as client:
        assert client.get(path, headers={"Host": "other.test"}).status_code == 421
        assert client.get(path, headers={"Host": "wiki.test:443"}).status_code != 421
        for origin in ("http://other.test", "http://127.0.0.1:1", "null"):
            assert client.post(path, headers={"Origin": origin}).status_code == 403


@pytest.mark.sqlite_only
def test_forms_need_their_key_and_the_cookie_does_not_open_the_api(ana, url):
    with web(url) as client:
        key = sign_in(client, ana)
        assert client.post("/capture", data={"text": "forged", "key": "é"}).status_code == 403
        assert client.get("/api/facts").status_code == 401
        assert client.post("/capture", data={"text": "meant", "key": key}).status_code == 303
        cookie = {"Cookie": f"{sessions.COOKIE}={client.cookies[sessions.COOKIE]}"}
        client.post("/sign-out", data={"key": key})
        assert client.get("/", headers=cookie).status_code == 401
    assert [fact.text for fact in ana.list()] == ["meant"]


@pytest.mark.sqlite_only
def test_a_long_body_is_refused_with_or_without_a_length(ana, url):
    body = b" " * (BODY_BYTES + 1)
    with web(url, bearer(ana)) as client:
        for content in (body, iter([body])):
            assert client.post("/api/facts", content=content).status_code == 413


def test_failures_show_no_path_or_store_url(ana, home, url, monkeypatch, caplog):
    def fail(*arguments, **options):
        raise StoreError(f"Cannot open sqlite:///{home}/mwe.db")

    ana.capture("Buy milk")
    (home / "wikis" / "ana" / "taken.md").mkdir()
    monkeypatch.setattr(Memory, "search", fail)
    headers = bearer(ana)
    with web(url, headers) as client:
        sign_in(client, ana)
        answers = [client.get(path) for path in ("/api/search?query=x", "/search?q=x")]
        assert [answer.status_code for answer in answers] == [503, 503]
        answers.append(client.post("/api/facts", json={"text": "x", "page": "taken.md"}))
    tool = converse(over_http(url, headers), lambda c: c.call_tool("recall", {"query": "x"}))
    assert tool.is_error and answers[-1].is_error
    assert str(home) not in str(tool) + "".join(answer.text for answer in answers)
    assert str(home) in caplog.text


def every_request(ids, wiki, page, key):
    """Each route of the API and the dashboard, with whatever could reach the facts."""
    a, b = ids
    values = {
        "wiki": wiki, "page": page, "text": "The safe opens with 9999 zebra", "a": a, "b": b,
        "decision": "supersede", "target": "vault", "to": "safe", "q": "safe", "query": "safe",
        "all": "true", "key": key,
    }  # fmt: skip
    for route in (*api.router.routes, *dashboard.router.routes):
        (method,) = route.methods
        for fact_id in (a, a[-8:]):
            path = route.path_format.format(id=fact_id, wiki=wiki, page=page)
            if method in ("GET", "DELETE"):
                yield method, path, {"params": values}
                yield method, path, {"params": values | {"wiki": "ben"}}
            elif path.startswith("/api/"):
                body = route.endpoint.__annotations__.get("body")
                fields = body.model_fields if body else ()
                yield method, path, {"json": {k: v for k, v in values.items() if k in fields}}
            else:
                for action in ("edit", "supersede", "forget", "restore"):
                    yield method, path, {"data": values | {"action": action}}


@pytest.mark.parametrize("wiki", ["ana", "team"])
def test_no_tool_or_route_shows_or_changes_anothers_private_facts(ana, ben, team, url, wiki):
    place = {"wiki": wiki, "owner": "user:ana", "private": True}
    ana.capture("The rule of the quokka", page="rules.md", **place)
    ids = [
        ana.capture(f"The safe opens with {n} quokka [[vault]]", page="safe.md", **place).fact_id
        for n in (4711, 4712)
    ]
    before = ana.list(all=True)
    assert len(ana.review()) == 1

    async def every_tool(client):
        values = {"id": ids[0], "a": ids[0], "b": ids[1], "decision": "merge", "wiki": wiki}
        values |= {"text": "The safe opens", "query": "safe", "page": "safe.md", "target": "x"}
        seen = [client.instructions, await client.read_resource("mwe://rules")]
        for tool in (await client.list_tools()).tools:
            for names in (tool.input_schema["properties"], tool.input_schema.get("required", ())):
                arguments = {name: values[name] for name in names if name in values}
                seen.append(await client.call_tool(tool.name, arguments))
        return str(seen)

    seen = converse(over_http(url, bearer(ben)), every_tool)
    with web(url, bearer(ben)) as second, web(url) as stranger:
        key = sign_in(second, ben)
        for method, path, options in every_request(ids, wiki, "safe.md", key):
            answer = second.request(method, path, **options)
            assert answer.status_code < 500 and answer.status_code != 401, path
            seen += answer.text
            refused = stranger.request(method, path, **options)
            assert refused.status_code == 401, path
            seen += refused.text
        assert stranger.post("/mcp", json={}).status_code == 401
        seen += "".join(stranger.get(path).text for path in OPEN)

    assert "quokka" not in seen and "The safe opens" in seen
    assert [fact for fact in ana.list(all=True) if fact.sender == "user:ana"] == before
    with web(url, bearer(ana)) as owner:
        assert "quokka" in owner.get("/api/search?query=safe").text


@pytest.mark.sqlite_only
def test_schemathesis_finds_no_server_error(ana, url, tmp_path):
    ana.capture("Buy milk")
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"]
    command += ["-H", "Authorization: " + bearer(ana)["Authorization"], "--checks", checks]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "10", "--seed", "1"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    assert run.returncode == 0 and "passed" in run.stdout, run.stdout[-5000:] + run.stderr
