"""What the ORM does not offer: fast inserts, a consistent read, and erasing deleted text."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice, repeat
from threading import Thread
from typing import Any, TypeVar

from django.db import connection, models, transaction

ERASE_ATTEMPTS = 600
VALUES_IN_A_QUERY = 10_000

Value = TypeVar("Value")


def insert_rows(
    model: type[models.Model],
    shared: Mapping[str, Any],
    columns: Mapping[str, Iterable[object]],
    overwriting: Sequence[str] = (),
) -> None:
    """Several times faster than `bulk_create`, which matters as an import holds the ledger's lock.

    Every row has the `shared` values, and one from each of the `columns`. It takes the place of a stored row
    that is the same in the columns that `overwriting` names.
    """
    values: dict[str, Iterable[object]] = {}
    for field in model._meta.fields:
        if field.attname in columns:
            values[field.attname] = _as_stored(field, columns[field.attname])
        elif field.attname in shared:
            values[field.attname] = repeat(field.get_db_prep_save(shared[field.attname], connection))
    quote = connection.ops.quote_name
    names = ", ".join(map(quote, values))
    places = ", ".join(["%s"] * len(values))
    statement = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({places})"
    if overwriting:
        identity = ", ".join(map(quote, overwriting))
        changes = ", ".join(
            f"{quote(name)} = excluded.{quote(name)}" for name in values if name not in overwriting
        )
        statement += f" ON CONFLICT ({identity}) DO UPDATE SET {changes}"
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*values.values(), strict=False)))


def _as_stored(field: "models.Field[Any, Any]", column: Iterable[object]) -> Iterable[object]:
    """Fractions, dates and states are stored as their text."""
    if isinstance(field, models.IntegerField | models.BooleanField):
        return column
    if field.null:
        return (None if value is None else str(value) for value in column)
    return map(str, column)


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


def in_batches(values: Iterable[Value], size: int = VALUES_IN_A_QUERY) -> Iterator[list[Value]]:
    """By default for `__in` lookups: SQLite as it comes takes 32,766 values in a statement."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
