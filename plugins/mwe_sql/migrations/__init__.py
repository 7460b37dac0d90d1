"""Brings a database to the newest schema. Imported only when a migration is due."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from mwe_core import StoreError

_turn = threading.Lock()  # Alembic keeps the running migration in module globals.


def require_known(found: str | None) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}
    if found is not None and found not in known:
        raise StoreError(
            f"The store has format {found}, from a newer release, and was left untouched. "
            "Upgrade mwe."
        )


def upgrade(connection: Connection) -> None:
    """Run every migration that is due, in the caller's transaction."""
    with _turn:
        command.upgrade(_config(connection), "head")


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
