"""Who acts through `mwe serve`. The store holds only a hash of each secret."""

import builtins
import os
from datetime import datetime, timedelta
from typing import Any, Literal

from attrs import field, frozen

from mwe_core.model import times
from mwe_core.model.errors import AccessDenied, InvalidInput
from mwe_core.model.facts import clean_label
from mwe_core.model.names import UserName
from mwe_core.operations.change import changing, reading
from mwe_core.operations.engine import Engine
from mwe_core.seams import Transaction

Kind = Literal["token", "link", "session"]

_SPACE = "tokens"
_LINK_LIFE = timedelta(hours=1)
_SESSION_LIFE = timedelta(days=30)
_MOST_DAYS = 36_500


@frozen
class Token:
    """A `token` is for programs, a `link` signs in once, and a `session` is a browser's."""

    id: str
    user: str
    name: str
    kind: Kind
    created: datetime
    expires: datetime | None


@frozen
class Issued:
    """The only time that the secret is seen."""

    token: Token
    secret: str = field(repr=False)


class Tokens:
    def __init__(self, engine: Engine, user: str) -> None:
        self._engine = engine
        self._user = user

    def create(self, name: str = "", *, days: int | None = None) -> Issued:
        """A token that acts as this user, until it is revoked or `days` have passed."""
        if days is not None and not 0 < days <= _MOST_DAYS:
            raise InvalidInput(f"A token lasts from 1 to {_MOST_DAYS:,} days.")
        life = None if days is None else timedelta(days=days)
        name = clean_label(name, "The name")
        with changing(self._engine, self._user) as change:
            change.save_spellings()
            return _issue(change.transaction, self._user, name, "token", life)

    def create_link(self) -> Issued:
        """A code that signs this user in once, within the hour."""
        with changing(self._engine, self._user) as change:
            change.save_spellings()
            return _issue(change.transaction, self._user, "", "link", _LINK_LIFE)

    def list(self, *, everyone: bool = False) -> builtins.list[Token]:
        """What still works, oldest first."""
        with reading(self._engine, self._user) as actor:
            found = [_live(actor.transaction, key) for key in actor.transaction.records(_SPACE)]
        shown = [token for token in found if token and (everyone or token.user == self._user)]
        return sorted(shown, key=lambda token: token.created)

    def revoke(self, token_id: str) -> Token:
        """End one of this user's tokens, and the sessions that it opened."""
        with changing(self._engine, self._user) as change:
            for key, record in change.transaction.records(_SPACE).items():
                if record["id"] == token_id and record["user"] == self._user:
                    change.transaction.put_record(_SPACE, key, None)
                    return _token(record)
            raise InvalidInput(
                f"{self._user} has no token with that id. See `mwe token list --all`, and revoke "
                "another user's with --as USER."
            )

    def user_of(self, secret: str, kind: Kind = "token") -> str | None:
        """Whom a secret stands for, if anyone."""
        with self._engine.store.reading() as transaction:
            token = _live(transaction, _hash(secret))
        return UserName(token.user) if token and token.kind == kind else None

    def sign_in(self, secret: str) -> Issued:
        """Open a session with a token, or with a link's code, which is then spent."""
        key = _hash(secret)
        # A stranger's guess is turned away before it can take the write lock.
        if self.user_of(secret, "link") or self.user_of(secret):
            with self._engine.store.writing() as transaction:
                if token := _live(transaction, key):
                    if token.kind == "link":
                        transaction.put_record(_SPACE, key, None)
                    parent = key if token.kind == "token" else None
                    return _issue(transaction, token.user, "", "session", _SESSION_LIFE, parent)
        raise AccessDenied("That link or token is unknown, used or expired. Ask for a new one.")

    def sign_out(self, secret: str) -> None:
        if self.user_of(secret, "session"):
            with self._engine.store.writing() as transaction:
                transaction.put_record(_SPACE, _hash(secret), None)


def _issue(
    transaction: Transaction,
    user: str,
    name: str,
    kind: Kind,
    life: timedelta | None,
    parent: str | None = None,
) -> Issued:
    for key in list(transaction.records(_SPACE)):
        if not _live(transaction, key):
            transaction.put_record(_SPACE, key, None)
    secret, now = f"mwe_{os.urandom(32).hex()}", times.now()
    record = {
        "id": os.urandom(4).hex(),
        "user": user,
        "name": name,
        "kind": kind,
        "created": now.isoformat(),
        "expires": (now + life).isoformat() if life else None,
        "parent": parent,
    }
    transaction.put_record(_SPACE, _hash(secret), record)
    return Issued(_token(record), secret)


def _live(transaction: Transaction, key: str) -> Token | None:
    record = transaction.record(_SPACE, key)
    if record is None or (record["parent"] and not _live(transaction, record["parent"])):
        return None
    token = _token(record)
    return token if token.expires is None or token.expires > times.now() else None


def _token(record: dict[str, Any]) -> Token:
    created, expires = times.moment(record["created"]), times.optional_moment(record["expires"])
    return Token(record["id"], record["user"], record["name"], record["kind"], created, expires)


def _hash(secret: str) -> str:
    """A fast hash is enough: 256 random bits cannot be guessed."""
    import hashlib

    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
