"""Every tool and route, called as a second user and with no token."""

import pytest
from serving_support import bearer, converse, over_http, serving, sign_in, web

from mwe_web import api, dashboard
from mwe_web.guard import OPEN


@pytest.fixture
def url(ana):
    with serving(ana) as address:
        yield address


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
