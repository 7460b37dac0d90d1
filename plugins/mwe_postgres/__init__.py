"""The `postgres` store: the database that a `postgresql://` URL names."""

from collections.abc import Callable

from mwe_core import PluginError
from mwe_core.seams import Setup, Store, hookimpl


def _open(setup: Setup) -> Store:
    try:
        from mwe_postgres.address import Address
        from mwe_postgres.store import PostgresStore
    except ImportError as error:
        raise PluginError(
            f"The postgres store needs the extra `postgres` ({error}). "
            "Run `pip install '.[postgres]'` in mwe's clone."
        ) from error
    return PostgresStore(Address.parse(setup.spec))


@hookimpl
def mwe_stores() -> dict[str, Callable[[Setup], Store]]:
    return {"postgres": _open, "postgresql": _open}
