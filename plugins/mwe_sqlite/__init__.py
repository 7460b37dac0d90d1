"""The `sqlite` store: `mwe.db` in the home, or the file that a `sqlite:///PATH` URL names."""

from collections.abc import Callable
from pathlib import Path

from mwe_core import InvalidInput
from mwe_core.seams import Setup, Store, hookimpl


def _open(setup: Setup) -> Store:
    from mwe_sqlite.store import SqliteStore

    address = setup.spec.partition(":")[2]
    path = address.removeprefix("///") if address else "mwe.db"
    if path in ("", address, ":memory:"):
        raise InvalidInput(
            "An SQLite store is a file. Name it as sqlite:///relative/to/home.db or "
            "sqlite:////absolute.db."
        )
    return SqliteStore(setup.home / Path(path).expanduser())


@hookimpl
def mwe_stores() -> dict[str, Callable[[Setup], Store]]:
    return {"sqlite": _open}
