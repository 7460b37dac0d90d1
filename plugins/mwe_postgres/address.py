"""A store's URL, read so that no part of a password can end up in a message."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import psycopg
from attrs import field, frozen
from psycopg.conninfo import conninfo_to_dict

from mwe_core import InvalidInput

# With an unescaped @, / or ? in a password, libpq takes a part of it for the host, port or
# database, and quotes that in its errors. So the only @ must be the one that ends the login.
_UNAMBIGUOUS = re.compile(r"([^@/?]*@)?[^@]*")
_SHOWN = ("host", "port", "dbname", "user")


@frozen
class Address:
    parameters: Mapping[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        _, slashes, rest = url.strip().partition("://")
        if slashes and _UNAMBIGUOUS.fullmatch(rest):
            with suppress(psycopg.Error, ValueError):  # Its message quotes the URL.
                parameters = conninfo_to_dict(f"postgresql://{rest}")
                if re.fullmatch(r"[\d,]*", str(parameters.get("port", ""))):
                    return cls(parameters)
        raise InvalidInput(
            "The store's URL cannot be read. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ / ? & or % inside a part percent-encoded, such as %40 for @."
        )

    def __str__(self) -> str:
        known = [f"{name}={self.parameters[name]}" for name in _SHOWN if name in self.parameters]
        return " ".join(known) or "as libpq's environment names it"
