"""The `[openai]` table of `mwe.toml`, and which key may go to which address."""

import os
from urllib.parse import urlsplit

from attrs import field, frozen
from attrs.validators import ge, gt, instance_of, le, optional

from mwe_core import EmbedderError
from mwe_core.seams import Setup

DEFAULT_MODEL = "text-embedding-3-small"
OPENAI_URL = "https://api.openai.com/v1"

# A token is at least a byte, so these fit 8,192 tokens and 256, with room for the model's marks.
_OPENAI_WINDOW = 8000
_SMALL_WINDOW = 250


@frozen
class Options:
    model: str
    base_url: str = field(default="", converter=str, repr=False)
    api_key: str = field(default="", converter=str, repr=False)
    api_key_env: str = field(default="", converter=str, repr=False)
    dimensions: int | None = field(default=None, validator=optional([instance_of(int), gt(0)]))
    window_bytes: int | None = field(default=None, validator=optional([instance_of(int), ge(16)]))
    batch_size: int = field(default=128, validator=[instance_of(int), gt(0), le(2048)])
    timeout: float = field(default=60, validator=[instance_of((int, float)), gt(0)])
    retries: int = field(default=3, validator=[instance_of(int), ge(0)])

    @property
    def window(self) -> int:
        """Small for an unknown model, since Ollama drops what does not fit and says nothing."""
        known = self.model.startswith(("text-embedding-3-", "text-embedding-ada-"))
        return self.window_bytes or (_OPENAI_WINDOW if known else _SMALL_WINDOW)


def options_of(setup: Setup) -> Options:
    model = setup.spec.partition(":")[2].strip() or str(setup.options.get("model", DEFAULT_MODEL))
    return Options(**{**setup.options, "model": model})


@frozen
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    ambient: bool
    """Whether this is the server that the `OPENAI_*` variables were set for."""

    @property
    def host(self) -> str:
        """The part of the address that can hold no secret."""
        return urlsplit(self.url).netloc.rpartition("@")[2]


def endpoint_of(options: Options) -> Endpoint:
    ambient_url = (os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).rstrip("/")
    url = options.base_url.rstrip("/") or ambient_url
    if not _is_web_address(url):
        raise EmbedderError(
            "The embedding server's address must look like http://localhost:11434/v1. "
            "Set it with `mwe config openai.base_url URL`."
        )
    key = options.api_key
    if not key and options.api_key_env:
        key = os.environ.get(options.api_key_env, "")
        if not key:  # It is not named, in case the key itself was put there.
            raise EmbedderError("The variable that openai.api_key_env names is not set. Set it.")
    if not key and url == ambient_url:
        key = os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not key and url == OPENAI_URL:
        raise EmbedderError(
            "OpenAI needs a key. Set OPENAI_API_KEY, or name another server with "
            "`mwe config openai.base_url URL`."
        )
    if not (key.isascii() and key.isprintable()):
        raise EmbedderError("The API key holds a character that no key has. Copy it again.")
    return Endpoint(url, key, url == ambient_url)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:  # Its message may quote a password.
        return False
