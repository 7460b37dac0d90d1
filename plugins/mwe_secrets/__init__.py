"""Refuses text that holds a credential."""

from mwe_core import Fact
from mwe_core.seams import hookimpl
from mwe_secrets.prefilter import may_hold_credential


@hookimpl
def mwe_veto(fact: Fact) -> str | None:
    if not may_hold_credential(fact.text):
        return None
    from mwe_secrets.rules import kinds_in

    if kinds := kinds_in(fact.text):
        return (
            f"it holds a credential ({', '.join(kinds)}). Say where the credential is kept "
            "instead, or force it (--force on the command line)."
        )
    return None
