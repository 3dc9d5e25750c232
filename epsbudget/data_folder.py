"""The data folder: making it, its secret key, its lock, and backing it up."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, connections

DATABASE_FILE = "epsbudget.sqlite3"
KEY_FILE = "secret_key"
LOCK_FILE = "lock"


def prepare(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot write to the data folder {folder} ({error.strerror}); set EPSBUDGET_DATA_DIR to another"
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """A new key empties every session, so one is made only for a new installation."""
    path = folder / KEY_FILE
    try:
        if not (folder / DATABASE_FILE).exists() and not path.exists():
            _create_key(path)
        key = path.read_text(encoding="utf-8").strip()
        if not key:
            raise ValueError("it is empty")
    except (OSError, ValueError, sqlite3.Error) as error:
        raise ImproperlyConfigured(
            f"cannot use the secret key in the data folder {folder} ({error}); "
            "restore it from a backup, or set EPSBUDGET_SECRET_KEY"
        ) from error
    return key


def _create_key(path: Path) -> None:
    with locked(path.parent):
        if not path.exists():  # Another process may have had its turn first.
            unfinished = path.with_suffix(".new")
            unfinished.write_text(secrets.token_urlsafe(48), encoding="utf-8")
            _move_into_place(unfinished, path)


def back_up(folder: Path, key: str | None, scratch_prefix: str = ".unfinished-backup-") -> None:
    """Copy the SQLite database into a new data folder, which appears whole or not at all."""
    if folder.exists():
        raise FileExistsError("it already exists")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=scratch_prefix, dir=folder.parent) as scratch:
        unfinished = Path(scratch, "unfinished")
        unfinished.mkdir(mode=0o700)
        # A connection of its own, as VACUUM cannot run within an upgrade's transaction.
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as reader, reader.cursor() as cursor:
            # One consistent state, even while the server writes. As bytes, the path suits any locale.
            cursor.execute("VACUUM INTO CAST(%s AS TEXT)", [bytes(unfinished / DATABASE_FILE)])
        if key:
            (unfinished / KEY_FILE).write_text(key, encoding="utf-8")
        _move_into_place(unfinished, folder)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Take turns with other processes. SQLite's lock works on every system, and ends with its process."""
    with closing(sqlite3.connect(folder / LOCK_FILE, timeout=24 * 3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def _move_into_place(unfinished: Path, path: Path) -> None:
    """Rename a finished file or folder, so that even after a power cut it is there whole or not at all."""
    if unfinished.is_dir():
        for file in unfinished.iterdir():
            _sync_file(file)
        _sync_folder(unfinished)
    else:
        _sync_file(unfinished)
        _sync_folder(unfinished.parent)
    unfinished.rename(path)
    _sync_folder(path.parent)


def _sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    with suppress(PermissionError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
