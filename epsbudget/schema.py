"""Migrating: one process at a time, after a copy, and never with code older than the database."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate

from . import data_folder
from .output import say

APP = "calculator"
ADVISORY_LOCK = int.from_bytes(b"epsbudge")
UNFINISHED_COPY = ".unfinished-upgrade-"


def migrate() -> None:
    with safeguards():
        call_command("migrate", verbosity=0)


@contextmanager
def safeguards() -> Iterator[None]:
    """What must surround Django's `migrate`.

    Left alone, Django may commit a migration before it records it. Here all of them and their records are one
    transaction, so an upgrade that is cut off leaves the database as it was.
    """
    pre_migrate.connect(_before_migrating, apps.get_app_config(APP))
    transaction_in_turn = _sqlite_transaction if connection.vendor == "sqlite" else _postgresql_transaction
    with closing(connection), transaction_in_turn():
        _refuse_newer()
        yield


@contextmanager
def _sqlite_transaction() -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(data_folder.locked(settings.DATA_DIR))
        except sqlite3.Error as error:
            raise DatabaseError(error) from error
        # Migrations need this off, and it cannot be changed within a transaction. Django still checks the
        # keys after each one, and the setting ends with the connection.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA foreign_keys = OFF")
        with transaction.atomic():
            yield


@contextmanager
def _postgresql_transaction() -> Iterator[None]:
    """The lock ends with the transaction. One of the session would stay on in a pooler's connection."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [ADVISORY_LOCK])
            (is_our_turn,) = cursor.fetchone()
            if not is_our_turn:
                say("waiting for another epsbudget, which holds the lock for migrating this database")
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
            # A table cannot be altered while checks of an earlier migration's rows are pending.
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        yield


def require_current() -> None:
    """For a command that uses the tables, but must not migrate them."""
    _refuse_newer()
    applied = _applied()
    if not applied:
        raise ImproperlyConfigured(
            "the database is empty; check EPSBUDGET_DATA_DIR and EPSBUDGET_DATABASE_URL, "
            "or run `epsbudget migrate` to set up a new one"
        )
    if applied != _known():
        raise ImproperlyConfigured("the database is not upgraded yet; run `epsbudget migrate` first")


def _refuse_newer() -> None:
    unknown = _applied() - _known()
    if unknown:
        raise ImproperlyConfigured(
            f"the database was upgraded by a newer epsbudget (migration {max(unknown)}); "
            "install that version, or restore a backup made before the upgrade"
        )


def _known() -> set[str]:
    return {name for app, name in MigrationLoader(None).disk_migrations if app == APP}


def _applied() -> set[str]:
    return {name for app, name in MigrationRecorder(connection).applied_migrations() if app == APP}


def _before_migrating(plan: list[Any], **_: Any) -> None:
    applied = _applied()
    is_upgrade = bool(plan and applied)
    if not is_upgrade:
        return
    if connection.vendor == "sqlite":
        _keep_a_copy(last_number=max(applied).partition("_")[0])
    else:
        say("upgrading the database; this waits for any server that still uses it")


def _keep_a_copy(last_number: str) -> None:
    # Named after the schema, so that an upgrade which fails at every start does not fill the disk.
    folder = settings.DATA_DIR / f"before-upgrade-{last_number}"
    # A key that is given in the environment stays off the disk.
    key = None if os.environ.get("EPSBUDGET_SECRET_KEY") else settings.SECRET_KEY
    try:
        for cut_off in settings.DATA_DIR.glob(f"{UNFINISHED_COPY}*"):
            shutil.rmtree(cut_off, ignore_errors=True)
        if folder.exists():  # Renamed first, so that a kill leaves no half-deleted copy under its name.
            shutil.rmtree(folder.rename(settings.DATA_DIR / f"{UNFINISHED_COPY}replaced"))
        data_folder.back_up(folder, key, scratch_prefix=UNFINISHED_COPY)
    except (OSError, DatabaseError) as error:
        raise ImproperlyConfigured(
            f"cannot copy the database to {folder} ({error}), so it was not upgraded"
        ) from error
    say(f"kept a copy of the database in {folder}; delete it once you have checked the upgrade")
