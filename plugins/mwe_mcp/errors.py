"""What a caller is told of a failure. Paths and store URLs go only to the server's log."""

import logging

from mwe_core import EmbedderError, Memory, MweError, PluginError, StoreError, WikiError

log = logging.getLogger("mwe")


def is_internal(error: MweError, memory: Memory) -> bool:
    if isinstance(error, WikiError):
        return error.__cause__ is not None or str(memory.home) in str(error)
    return isinstance(error, StoreError | EmbedderError | PluginError)


def public_message(error: MweError, memory: Memory) -> str:
    if is_internal(error, memory):
        log.warning("%s: %s", type(error).__name__, error)
        return "The server could not do this. Its log tells the operator why."
    return str(error).encode(errors="backslashreplace").decode()
