"""Brings a database to the newest schema. Imported only when a migration is due."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from mwe_core import StoreError

_turn = threading.Lock()  # Alembic keeps the running migration in module globals.


def upgrade(connection: Connection, found: str | None) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if found is not None and found not in known:
        raise StoreError(
            f"The store has format {found}, from a newer release, and was left untouched. "
            "Upgrade mwe."
        )
    with _turn:
        command.upgrade(config, "head")
