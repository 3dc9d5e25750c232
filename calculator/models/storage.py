"""What the ORM does not offer: fast inserts, a consistent read, and erasing deleted text."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from threading import Thread
from typing import Any

from django.db import connection, models, transaction

ERASE_ATTEMPTS = 600


def insert_rows(
    model: type[models.Model],
    shared: Mapping[str, Any],
    columns: Sequence[str],
    rows: Iterable[tuple[Any, ...]],
    on_conflict: str = "",
) -> None:
    """Rows of plain values, several times faster than `bulk_create`: an import holds the ledger's lock."""
    fields = [field for field in model._meta.fields if field.column in shared]
    same = tuple(field.get_db_prep_save(shared[str(field.column)], connection) for field in fields)
    names = [f'"{name}"' for name in (*(field.column for field in fields), *columns)]
    statement = (
        f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    )
    with connection.cursor() as cursor:
        cursor.executemany(f"{statement} {on_conflict}", [same + row for row in rows])


@contextmanager
def consistent_read() -> Iterator[None]:
    """Reads that agree with each other while others write. `atomic` would take SQLite's write lock."""
    if connection.in_atomic_block:
        yield
        return
    isolation = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def erase_deleted_text() -> None:
    """After this transaction, empty SQLite's write-ahead log, which holds older copies of what it deleted."""
    if connection.vendor != "sqlite":
        return
    path = connection.settings_dict["NAME"]

    def emptied() -> bool:
        # Writers wait behind this, so it gives up quickly when a long report is still reading.
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0.2)) as database:
            is_busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not is_busy
        return False

    def keep_trying() -> None:
        for _ in range(ERASE_ATTEMPTS):
            time.sleep(1)
            if emptied():
                return

    def erase() -> None:
        if not emptied():
            Thread(target=keep_trying, daemon=True).start()

    transaction.on_commit(erase)
