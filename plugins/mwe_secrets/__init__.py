"""Refuses text that holds a credential."""

from mwe_core import Fact
from mwe_core.seams import hookimpl
from mwe_secrets.prefilter import may_hold_credential
from mwe_secrets.stock import without_stock_passwords


@hookimpl
def mwe_veto(fact: Fact) -> str | None:
    text = without_stock_passwords(fact.text)
    if not may_hold_credential(text):
        return None
    from mwe_secrets.rules import kinds_in

    if kinds := kinds_in(text):
        return (
            f"it holds a credential ({', '.join(kinds)}). Say where the credential is kept "
            "instead, or force it (--force on the command line)."
        )
    return None
