"""Names of users, groups and wikis, and the principals made of them."""

import re
import unicodedata

from attrs import frozen

from mwe_core.model.errors import InvalidInput
from mwe_core.model.limits import NAME_CHARACTERS

GLOBAL = "global"
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_NAME = re.compile(r"[^\W_][\w.@-]*(?<!\.)")


@frozen
class Wiki:
    name: str
    owner: str
    shared_with: tuple[str, ...] = ()


@frozen
class Group:
    name: str
    members: tuple[str, ...]


def clean_name(name: str) -> str:
    """Fold a name's case, and check that it can name a folder on every system."""
    folded = unicodedata.normalize("NFC", name.strip().casefold())
    if len(folded) > NAME_CHARACTERS or not _NAME.fullmatch(folded):
        raise InvalidInput(
            f"{name[:80]!r} cannot name a user, group or wiki. Use up to {NAME_CHARACTERS} "
            "letters, digits and . _ @ -, starting with a letter or digit."
        )
    if folded == GLOBAL or WINDOWS_DEVICE.match(folded):
        raise InvalidInput(f"The name {folded!r} is reserved. Choose another.")
    return folded


def user_name(name: str) -> str:
    """The name in `ana` or `user:ana`."""
    return clean_name(name.strip().casefold().removeprefix("user:"))


def name_of(principal: str) -> str:
    return principal.rpartition(":")[2]
