"""Which texts are worth the rules, which take half a second to load.

Every captured and imported text comes through here, so the first step is one plain search.
"""

import re

_LONG_RUN = re.compile(r"[A-Za-z0-9_+/=-]{20,}")
_PASSWORD_IN_URL = re.compile(r"://[^\s/@:]*+:[^\s/@]++@")
# Words, paths and CamelCase seldom change between cases and digits like this. Random text does.
_SWITCH = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))|[A-Z]{2}(?=[a-z])")
_SWITCHES = 3
_UNBROKEN = re.compile(r"[a-z0-9]{32}|[A-Z0-9]{20}")
_HASH_OR_UUID = re.compile(r"[0-9a-fA-F-]+")
_CALLED_SECRET = re.compile(r"key|token|secret|passw|auth|credential|api", re.IGNORECASE)


def may_hold_credential(text: str) -> bool:
    if "@" in text and _PASSWORD_IN_URL.search(text):
        return True
    if not _LONG_RUN.search(text):
        return False
    runs = [run for run in _LONG_RUN.findall(text) if _looks_random(run)]
    if all(map(_HASH_OR_UUID.fullmatch, runs)):
        return bool(runs and _CALLED_SECRET.search(text))
    return True


def _looks_random(run: str) -> bool:
    return len(_SWITCH.findall(run)) >= _SWITCHES or _UNBROKEN.search(run) is not None
