"""Names of users, groups and wikis, and the principals made of them."""

import re
import unicodedata

from attrs import frozen

from mwe_core.model.errors import InvalidInput, require_text
from mwe_core.model.limits import NAME_CHARACTERS

GLOBAL = "global"
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_NAME = re.compile(r"[^\W_][\w.@-]*(?<!\.)")


@frozen
class Wiki:
    name: str
    owner: str
    shared_with: tuple[str, ...] = ()

    @property
    def audience(self) -> tuple[str, ...]:
        """The principals that have access."""
        return self.owner, *self.shared_with


@frozen
class Group:
    name: str
    members: tuple[str, ...]


def clean_name(name: str) -> str:
    """Fold a name's case, and check that it can name a folder on every system."""
    require_text(name, "A name")
    folded = unicodedata.normalize("NFC", name.strip().casefold())
    if len(folded) > NAME_CHARACTERS or not _NAME.fullmatch(folded):
        raise InvalidInput(
            f"{name[:80]!r} cannot name a user, group or wiki. Use up to {NAME_CHARACTERS} "
            "letters, digits and . _ @ -, starting with a letter or digit."
        )
    if folded == GLOBAL or WINDOWS_DEVICE.match(folded):
        raise InvalidInput(f"The name {folded!r} is reserved. Choose another.")
    return folded


class UserName(str):
    """A user's folded name, with the `spelling` that the caller gave, if it came from one.

    Ids that differ only by case fold to one name, and only the spelling can keep them apart.
    """

    spelling: str | None = None


def user_name(name: str) -> UserName:
    """The name in `ana` or `user:ana`."""
    if isinstance(name, UserName):
        return name
    require_text(name, "A user")
    spelling = unicodedata.normalize("NFC", re.sub(r"(?i)^user:", "", name.strip()).strip())
    folded = UserName(clean_name(spelling))
    folded.spelling = spelling
    return folded


def name_of(principal: str) -> str:
    return principal.rpartition(":")[2]
