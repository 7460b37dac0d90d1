import re
import signal
import socket
import subprocess
import sys

import pytest
from serving_support import bearer, converse, over_http, serving, sign_in, web

from mwe_core import Memory, StoreError
from mwe_web import sessions
from mwe_web.guard import BODY_BYTES


@pytest.fixture
def url(ana):
    with serving(ana, ["wiki.test"]) as address:
        yield address


@pytest.mark.slow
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


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_schemathesis_finds_no_server_error(ana, url, tmp_path):
    ana.capture("Buy milk")
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"]
    command += ["-H", "Authorization: " + bearer(ana)["Authorization"], "--checks", checks]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "10", "--seed", "1"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    assert run.returncode == 0 and "passed" in run.stdout, run.stdout[-5000:] + run.stderr


@pytest.mark.sqlite_only
def test_serving_without_its_extra_says_what_to_install():
    code = "import sys; sys.modules['uvicorn'] = None; import mwe_core.cli as cli; "
    code += "sys.exit(cli.main(['serve']))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 1 and "pip install '.[serve]'" in run.stderr


def test_a_parameter_that_a_route_does_not_take_is_refused(ana, url):
    path = f"/api/facts/{ana.capture('Order clay').fact_id}"
    with web(url, bearer(ana)) as client:
        for answer in (
            client.delete(path, params={"purge": "true"}),
            client.request("DELETE", path, json={"purge": True}),
        ):
            assert (answer.status_code, "no purge here" in answer.json()["message"]) == (422, True)
        assert client.post("/api/facts?private=true", json={"text": "Mine"}).status_code == 422
        assert len(client.get("/api/facts", params={"limit": 5}).json()) == 1
