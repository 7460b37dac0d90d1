"""The `openai` embedder, against a loopback server that serves MiniLM."""

import os
import threading
import traceback

import numpy as np
import pytest
from model_support import FILLER, cosine, make, minilm, serving

from mwe_core import EmbedderError, Memory
from mwe_core.testing import EmbedderTests
from mwe_openai.options import Options, endpoint_of

TEXTS = [f"Shelf {number} holds the {number}-inch bolts" for number in range(25)]
KEY = "made-up-key-0123456789"


@pytest.fixture(autouse=True)
def server(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        yield server


def remote(server, **options):
    return make("embedder", "openai:all-minilm", **{"base_url": server.url, **options})


class TestKit(EmbedderTests):
    @pytest.fixture
    def embedder(self, server):
        return remote(server)


def ten_at_a_time(status):
    return lambda body: len(body["input"]) > 10 and (status, "too many inputs")


def test_a_server_without_dimensions_or_base64_works_by_default(server):
    server.refuse = lambda body: (
        ("dimensions" in body or body["encoding_format"] != "float") and (400, "unsupported")
    )
    np.testing.assert_allclose(remote(server).embed(TEXTS), minilm(TEXTS), atol=1e-6)
    assert len(server.bodies) == 1


def test_dimensions_are_sent_when_asked_for(server):
    remote(server, dimensions=384).embed(["milk"])
    assert server.bodies[0]["dimensions"] == 384


@pytest.mark.parametrize(
    ("status", "alter"),
    [
        (400, lambda items: items[::-1]),
        (413, lambda items: [{"embedding": item["embedding"]} for item in items]),
        (422, lambda items: [*items[1:], {"embedding": items[0]["embedding"]}]),
    ],
    ids=["reversed", "no index", "no index of zero"],
)
def test_a_small_server_is_sent_what_it_takes_and_its_items_map_rightly(server, status, alter):
    server.refuse, server.alter = ten_at_a_time(status), alter
    embedder = remote(server)
    np.testing.assert_allclose(embedder.embed(TEXTS), minilm(TEXTS), atol=1e-6)
    server.bodies.clear()
    embedder.embed(TEXTS)
    assert max(len(body["input"]) for body in server.bodies) <= 10


@pytest.mark.parametrize(
    "alter",
    [
        lambda items: items[:-1],
        lambda items: items[1:],
        lambda items: [item | {"index": 0} for item in items],
        lambda items: [item | {"embedding": "AAAA"} for item in items],
        lambda items: [items[0] | {"embedding": [1.0]}, *items[1:]],
        lambda items: None,
    ],
    ids=["last dropped", "first dropped", "one index", "base64", "ragged", "no data"],
)
def test_a_wrong_answer_is_an_error(server, alter):
    server.alter = alter
    with pytest.raises(EmbedderError, match="one vector for each"):
        remote(server).embed(TEXTS)


def test_nothing_is_written_when_an_item_is_dropped(server, tmp_path):
    server.refuse, server.alter = ten_at_a_time(400), lambda items: items[:-1]
    lines = tmp_path / "facts.txt"
    lines.write_text("\n".join(TEXTS))
    with Memory.open(tmp_path / "home", user="ana", embedder=remote(server)) as memory:
        with pytest.raises(EmbedderError):
            memory.import_file(lines)
        assert memory.list() == []
        server.alter = lambda items: items
        assert memory.import_file(lines).captured == 25


def test_a_server_that_truncates_still_sees_all_of_a_long_text(server):
    texts = [FILLER * 10 + end * 20 for end in ("Volcanoes erupt lava. ", "周五开会。")]
    assert cosine(*minilm(texts)) > 0.999
    assert cosine(*remote(server).embed(texts)) < 0.95
    sent = [window for body in server.bodies for window in body["input"]]
    assert "".join(sent) == "".join(texts)
    assert max(len(window.encode()) for window in sent) <= 250


def test_no_blank_input_is_sent(server):
    assert len(remote(server).embed(["", "a" + " " * 900 + "b"])) == 2
    assert all(window.strip() for window in server.bodies[0]["input"])


def test_a_busy_server_is_tried_again_but_not_for_ever(server):
    server.refuse = lambda body: len(server.bodies) < 3 and (429, "slow down")
    assert remote(server).embed(["milk"]).shape == (1, 384)
    server.bodies.clear()
    server.refuse = lambda body: (503, "loading")
    with pytest.raises(EmbedderError, match=r"503.*loading"):
        remote(server, retries=1).embed(TEXTS)
    assert len(server.bodies) == 2


def test_a_refused_text_does_not_shrink_later_batches(server):
    server.refuse = lambda body: "bad" in body["input"] and (400, "not that one")
    embedder = remote(server)
    with pytest.raises(EmbedderError, match="not that one"):
        embedder.embed([*TEXTS, "bad"])
    embedder.embed(TEXTS)
    assert server.bodies[-1]["input"] == TEXTS


def test_a_silent_server_times_out(server):
    released = threading.Event()
    server.refuse = lambda body: released.wait() and (500, "late")
    try:
        with pytest.raises(EmbedderError, match=r"openai\.timeout"):
            remote(server, timeout=0.05, retries=0).embed(["milk"])
    finally:
        released.set()


def test_a_server_that_hangs_up_is_named(server):
    server.process_request = lambda request, address: server.shutdown_request(request)
    with pytest.raises(EmbedderError, match=f"{server.server_port} cannot be reached"):
        remote(server, retries=0).embed(["milk"])


def test_an_address_without_v1_is_explained(server):
    with pytest.raises(EmbedderError, match="/v1"):
        remote(server, base_url=server.url.removesuffix("/v1")).embed(["milk"])


def test_the_environments_secrets_stay_away_from_another_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nauthorization: {KEY}")
    remote(server).embed(["milk"])
    remote(server, api_key="its-own").embed(["milk"])
    assert [headers["Authorization"] for headers in server.headers] == [None, "Bearer its-own"]
    assert not any(KEY in str(headers) for headers in server.headers)


def test_a_key_goes_where_the_user_pointed_it(server, monkeypatch):
    monkeypatch.setenv("TEAM_KEY", "team\n")
    remote(server, api_key_env="TEAM_KEY").embed(["milk"])
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    remote(server, base_url="").embed(["milk"])
    assert [h["Authorization"] for h in server.headers] == ["Bearer team", f"Bearer {KEY}"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "OPENAI_API_KEY"),
        ({"api_key_env": KEY}, "api_key_env"),
        ({"api_key": f"{KEY}\n{KEY}"}, "Copy it again"),
        ({"base_url": "localhost:11434"}, "must look like"),
    ],
)
def test_a_bad_endpoint_is_refused_before_any_request(options, advice):
    with pytest.raises(EmbedderError, match=advice) as caught:
        endpoint_of(Options("model", **options))
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_server_quotes_is_not_shown(server, status):
    server.refuse = lambda body: (status, f"bad key {KEY}")
    embedder = remote(server, api_key=KEY, retries=0)
    with pytest.raises(EmbedderError, match=str(status)) as caught:
        embedder.embed(["milk"])
    assert KEY not in "".join(traceback.format_exception(caught.value)) + embedder.model
