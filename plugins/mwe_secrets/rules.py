"""Kingfisher's rules. Only its offline scanner is used: no finding is sent to a provider."""

import re
import threading
from functools import cache

from kingfisher_sdk import Scanner

# The rules were written for source code, and many expect a quote or a space after a token.
_PROSE_MARK = re.compile(r"""[.,:!?)\]>*”’]+(?=[\s"']|$)""")
_OWN_TOKEN = re.compile(r"\bmwe_[0-9a-f]{64}\b")
_loading = threading.Lock()


@cache
def _scanner() -> Scanner:
    return Scanner(base64=False)


def kinds_in(text: str) -> list[str]:
    """The names of the rules that match, such as `github-pat`."""
    with _loading:
        scanner = _scanner()
    kinds = {
        finding.rule_id.partition(".")[2]
        for form in {text, _PROSE_MARK.sub(" ", text)}
        for finding in scanner.scan(form)
        if finding.visible
    }
    if _OWN_TOKEN.search(text):
        kinds.add("mwe-token")
    return sorted(kinds)
