"""Export and backup. Each appears under its name only once it is whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mwe_core.home import files, settings
from mwe_core.model.errors import InvalidInput, WikiError
from mwe_core.model.results import Exported
from mwe_core.operations.change import reading
from mwe_core.operations.engine import Engine
from mwe_core.operations.moving.export import Export
from mwe_core.seams import FactQuery

Target = str | os.PathLike[str]

_SPOOLED_BYTES = 16 << 20


def export(
    engine: Engine, user: str, target: Target | IO[bytes], format: str, everything: bool
) -> Exported:
    if format not in ("archive", "markdown"):
        raise InvalidInput(f"{format!r} is not a format. Use archive or markdown.")
    if not isinstance(target, str | os.PathLike):
        if format == "markdown":
            raise InvalidInput("Markdown pages need a folder. Name one.")
        return Exported(None, format, _stream_archive(engine, user, target, everything))
    with reading(engine, user) as actor, _draft_of(target) as draft:
        snapshot = Export(engine, actor, everything)
        if format == "markdown":
            draft.mkdir(0o700)
            snapshot.write_pages(draft)
        else:
            _write_archive(snapshot, draft)
    return Exported(os.fspath(target), format, snapshot.count)


def backup(engine: Engine, user: str, target: Target) -> Exported:
    """Writers through this home wait meanwhile, so rows and pages are of one moment."""
    if not engine.home.exists():
        raise InvalidInput(f"There is no home at {engine.home}. Name one with --home.")
    if Path(target).resolve().is_relative_to(engine.home.resolve()):
        raise InvalidInput("A backup cannot go inside its home. Name another folder.")
    copy_store = getattr(engine.store, "backup", None)
    with _draft_of(target) as draft, engine.tree.lock(), reading(engine, user) as actor:
        draft.mkdir(0o700)
        if copy_store is None:
            snapshot = Export(engine, actor, everything=True)
            _write_archive(snapshot, draft / "archive.jsonl")
            return Exported(os.fspath(target), "archive", snapshot.count)
        copy_store(draft / "mwe.db")
        for part in ("wikis", ".mwe/rendered", ".mwe/syncs"):
            if (engine.home / part).exists():
                shutil.copytree(engine.home / part, draft / part, ignore_dangling_symlinks=True)
        if (engine.home / "mwe.toml").exists():
            shutil.copy(engine.home / "mwe.toml", draft)
            settings.save(draft, "store", None)  # Or the copy would open the live store.
        count = actor.transaction.count(FactQuery(readers=None))
    return Exported(os.fspath(target), "home", count)


def _stream_archive(engine: Engine, user: str, stream: IO[bytes], everything: bool) -> int:
    """Through a nameless file, so that a slow consumer holds no snapshot against a purge."""
    with tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        with reading(engine, user) as actor:
            snapshot = Export(engine, actor, everything)
            try:
                snapshot.write_archive(spool)
                spool.seek(0)
            except OSError as error:
                raise WikiError(
                    f"Cannot make the archive: {error}. Check the space in TMPDIR, or name a file."
                ) from error
        shutil.copyfileobj(spool, stream)
    return snapshot.count


def _write_archive(snapshot: Export, path: Path) -> None:
    path.touch(0o600)
    with path.open("wb") as stream:
        snapshot.write_archive(stream)


@contextmanager
def _draft_of(target: Target) -> Iterator[Path]:
    path = Path(target).expanduser().absolute()
    if os.path.lexists(path) and not (path.is_dir() and not os.listdir(path)):
        raise InvalidInput(f"{path} is there already. Name a new file or folder.")
    try:
        files.make_folder(str(path.parent))
        with tempfile.TemporaryDirectory(prefix=".mwe-", dir=path.parent) as scratch:
            yield (draft := Path(scratch, "draft"))
            files.sync_all(draft)
            draft.replace(path)
        files.sync_folder(str(path.parent))
    except OSError as error:
        raise WikiError(f"Cannot write {path}: {error}. Nothing of it was kept.") from error
