"""One request to an embedding server. The client library retries and backs off."""

import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import openai

from mwe_core import EmbedderError
from mwe_core.seams import Vectors
from mwe_openai.options import Options, endpoint_of

_SHOWN_CHARACTERS = 300
_MAYBE_TOO_MANY = (400, 413, 422)  # Servers do not agree on how to say it.


class Refused(EmbedderError):
    """The server would not take this request, and may take a smaller one."""


class Server:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._endpoint = endpoint = endpoint_of(options)
        self._name = f"The embedding server at {endpoint.host}"
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "none",  # Without one, the library takes the environment's.
            timeout=options.timeout,
            max_retries=options.retries,
        )
        self._headers: dict[str, str | openai.Omit] = {}
        if not endpoint.ambient:
            self._headers = dict.fromkeys(_ambient_headers(), openai.omit)
            self._headers["Authorization"] = (
                f"Bearer {endpoint.key}" if endpoint.key else openai.omit
            )

    def embed(self, texts: Sequence[str]) -> Vectors:
        # The library's errors are not chained, since a server may quote the key in them.
        try:
            response = self._client.embeddings.with_raw_response.create(
                model=self._options.model,
                input=list(texts),
                encoding_format="float",  # The library would ask for base64, which some lack.
                dimensions=self._options.dimensions or openai.omit,
                extra_headers=self._headers,
            )
        except openai.APITimeoutError:
            raise EmbedderError(
                f"{self._name} did not answer in {self._options.timeout:g} s. "
                "Raise openai.timeout, or lower openai.batch_size."
            ) from None
        except openai.APIConnectionError:
            raise EmbedderError(
                f"{self._name} cannot be reached. Check that it runs, and openai.base_url."
            ) from None
        except openai.APIStatusError as error:
            raise self._explain(error.status_code, error.response.text) from None
        try:
            return _vectors(json.loads(response.content)["data"], len(texts))
        except ValueError, TypeError, LookupError, AttributeError:
            raise EmbedderError(
                f"{self._name} did not give one vector for each of {len(texts)} texts. "
                "Check openai.base_url, or lower openai.batch_size."
            ) from None

    def _explain(self, status: int, body: str) -> EmbedderError:
        if status in (401, 403):  # These bodies often quote a part of the key.
            problem = "refused the key" if self._endpoint.key else "wants a key"
            return EmbedderError(
                f"{self._name} {problem} ({status}). "
                "Name the variable that holds it with `mwe config openai.api_key_env NAME`."
            )
        for secret in (self._endpoint.key, urlsplit(self._endpoint.url).password):
            body = body.replace(secret, "***") if secret else body
        said = f"{self._name} answered {status}: {' '.join(body.split())[:_SHOWN_CHARACTERS]}"
        if status in _MAYBE_TOO_MANY:
            return Refused(
                f"{said} Check the model's name, openai.dimensions and openai.window_bytes."
            )
        if status == 404:
            return EmbedderError(f"{said} Check the model's name, and the /v1 of openai.base_url.")
        return EmbedderError(f"{said} Try again later.")


def _ambient_headers() -> list[str]:
    """The headers that the library fills from the environment, for any address."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    custom = [line.partition(":")[0].strip() for line in lines if ":" in line]
    return ["OpenAI-Organization", "OpenAI-Project", *custom]


def _vectors(items: list[dict[str, Any]], count: int) -> Vectors:
    places = [item.get("index") for item in items]
    if any(place is not None for place in places):
        places = [place or 0 for place in places]  # Protocol Buffers leave a zero out.
        by_place = dict(zip(places, items, strict=True))
        items = [by_place[place] for place in range(len(items))]
    vectors = np.array([item["embedding"] for item in items], np.float32)
    if vectors.ndim != 2 or len(vectors) != count or not vectors.size:
        raise ValueError(f"an array of shape {vectors.shape}")
    return vectors
