"""Putting what the release stored where a test can open it, and checking that it is all there."""

import io
import json
import os
import re
import tarfile
from hashlib import blake2b
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
# Commands of psql's own, and a setting that servers before 17 lack.
_NOT_PORTABLE = re.compile(r"^(\\(un)?restrict |SET transaction_timeout ).*", re.MULTILINE)


def recorded(store_name):
    return json.loads((FOLDER / store_name / "read.json").read_bytes())


def unpack(request, store_name, target):
    """Make `home` and `notes` in a folder. On Postgres, also load the test's database."""
    with tarfile.open(FOLDER / store_name / "folders.tar.gz") as packed:
        packed.extractall(target, filter="data")
    # Sync state is named for the path of its notes, which have moved.
    (state,) = (target / "home" / ".mwe" / "syncs").glob("team.*.json")
    path = blake2b(bytes((target / "notes").resolve()), digest_size=8).hexdigest()
    state.rename(state.with_name(f"team.{path}.json"))
    if store_name == "postgres":
        server, url = request.getfixturevalue("postgres"), os.environ["MWE_STORE"]
        if not server.run("SELECT FROM pg_extension WHERE extname = 'vector'", url):
            refuse = pytest.fail if os.environ.get("TEST_POSTGRES_REQUIRED") else pytest.skip
            refuse("pgvector is not installed.")
        server.run("DROP SCHEMA mwe CASCADE; DROP EXTENSION vector", url)
        dump = (FOLDER / "postgres" / "dump.sql").read_text("utf-8")
        server.run(_NOT_PORTABLE.sub("", dump), url)


def assert_holds_the_archive(memory, store_name):
    """Every record is there, with every field that it had. It may have gained others."""
    memory.export(stream := io.BytesIO(), all=True)
    released = (FOLDER / store_name / "archive.jsonl").read_bytes().splitlines()[1:-1]
    exported = stream.getvalue().splitlines()[1:-1]
    for old, new in zip(map(json.loads, released), map(json.loads, exported), strict=True):
        ((kind, fields),) = old.items()
        assert {name: new[kind][name] for name in fields} == fields
