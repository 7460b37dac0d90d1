"""Parts made the way the engine makes them, and a loopback embedding server."""

import json
import threading
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from mwe_core.seams import Setup
from mwe_core.seams.registry import Registry

FILLER = "The committee met in the hall and went through the minutes of the last meeting. "


def make(seam, spec, home=Path("unused"), **options):
    return Registry().make(seam, Setup(home, spec, options, make))


@cache
def shared(seam, spec):
    """One for the whole run, so that each model loads once."""
    return make(seam, spec)


def cosine(a, b):
    return float(np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))


def minilm(texts):
    """Like Ollama, this reads the start of a long text and says nothing of the rest."""
    return [shared("embedder", "onnx").embed([" ".join(text.split()[:100])])[0] for text in texts]


class EmbeddingServer(ThreadingHTTPServer):
    """Serves MiniLM. `refuse` may give a status and message, and `alter` changes the items."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.headers = [], []
        self.refuse = lambda body: None
        self.alter = lambda items: items


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        if self.path != "/v1/embeddings":
            self._answer(404, {"error": "no such page"})
        elif refusal := self.server.refuse(body):
            self._answer(refusal[0], {"error": {"message": refusal[1]}})
        else:
            vectors = enumerate(minilm(body["input"]))
            items = [{"index": at, "embedding": vector.tolist()} for at, vector in vectors]
            self._answer(200, {"data": self.server.alter(items)})

    def _answer(self, status, document):
        content = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        with suppress(ConnectionError):  # A client that timed out has gone.
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        """Tests read stderr."""


@contextmanager
def serving():
    with EmbeddingServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
