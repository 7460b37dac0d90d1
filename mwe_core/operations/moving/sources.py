"""Which reader an import goes to."""

import os
from collections.abc import Callable
from typing import NamedTuple

from mwe_core.dedup.matcher import Matcher
from mwe_core.formats import other_tools
from mwe_core.formats.claims import claims_from
from mwe_core.formats.lines import Source
from mwe_core.formats.records import read_records
from mwe_core.formats.users import with_users_named
from mwe_core.model.errors import InvalidInput
from mwe_core.model.facts import Claim
from mwe_core.model.results import Imported
from mwe_core.operations.engine import Engine
from mwe_core.operations.importing import import_rows


class Reading(NamedTuple):
    format: str | None
    encoding: str | None
    column: str | None
    text_only: bool


def import_source(
    engine: Engine,
    user: str,
    source: Source,
    how: Reading,
    defaults: Claim,
    matcher: Matcher | None,
    progress: Callable[[int], None],
) -> Imported:
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        from mwe_core.operations.tending.note_import import import_notes

        return import_notes(engine, user, source, defaults, matcher, progress)
    format = how.format or other_tools.recognised(source, how.encoding)
    if format == "archive":
        from mwe_core.operations.moving.archive_import import import_archive

        if defaults != Claim(defaults.text):
            raise InvalidInput("An archive goes in as it is. Leave out the options for new facts.")
        return import_archive(engine, user, source, progress)
    if format == "mem0":
        records = other_tools.read_mem0(source, how.encoding)
    elif format == "mcp-memory":
        records = other_tools.read_mcp_memory(source, how.encoding)
    else:
        records = read_records(source, format, how.encoding, how.column)
    if format == "mem0" or not how.text_only:
        records = with_users_named(records)
    rows = claims_from(records, defaults, how.text_only)
    return import_rows(engine, user, rows, defaults, matcher, progress)
