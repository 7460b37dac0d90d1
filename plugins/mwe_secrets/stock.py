"""Stock passwords on a loopback host, as in `postgres://user:pass@localhost`, are no secrets."""

import re

_STOCK = frozenset(
    {"pass", "passwd", "password", "pwd", "pw", "secret", "changeme", "changeit", "example"}
    | {"admin", "root", "guest", "user", "test", "dev", "demo", "local", "default", "docker"}
    | {"mypassword", "mysecretpassword", "postgres", "mysql", "mongo", "redis", "minioadmin"}
)
# The host must end there: not `localhost.example.org`, `localhost,db` nor `localhost@db`.
_ON_LOOPBACK = re.compile(
    r"""
    (?<=://) (?P<user>[\w.-]*+) : (?P<password>[a-z]{1,16}+) @
    (?= (?: (?:[\w-]+\.)*localhost | 127(?:\.\d{1,3}){3} | \[::1\] ) (?::\d++)?+
        (?: / | [?#][^\s@]*+(?!@) | [.,;:!)\]>*"'`”’]*+(?!\S) | ["'`] ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def without_stock_passwords(text: str) -> str:
    return _ON_LOOPBACK.sub(_unless_stock, text) if "@" in text else text


def _unless_stock(login: re.Match[str]) -> str:
    """A password that only repeats the user's name is stock too."""
    user, password = login["user"], login["password"]
    return f"{user}@" if password.lower() in _STOCK or password == user else login[0]
