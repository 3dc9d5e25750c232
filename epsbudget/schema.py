"""Migrating: one process at a time, after a copy, and never with code older than the database."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate

from . import data_folder

APP = "calculator"
ADVISORY_LOCK = int.from_bytes(b"epsbudge")


def migrate() -> None:
    with safeguards():
        call_command("migrate", verbosity=0)


@contextmanager
def safeguards() -> Iterator[None]:
    """What must surround Django's `migrate`."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            try:
                stack.enter_context(data_folder.locked(settings.DATA_DIR))
            except sqlite3.Error as error:
                raise DatabaseError(error) from error
            pre_migrate.connect(_back_up_before_upgrade, apps.get_app_config(APP))
        stack.callback(connection.close)
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:  # Closing the connection unlocks.
                cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        refuse_newer()
        yield


def refuse_newer() -> None:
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


def _back_up_before_upgrade(plan: list[Any], **_: Any) -> None:
    applied = _applied()
    is_upgrade = bool(plan and applied)
    if not is_upgrade:
        return
    last_number = max(applied).partition("_")[0]
    # Named after the schema, so that an upgrade which fails at every start does not fill the disk.
    folder = settings.DATA_DIR / f"before-upgrade-{last_number}"
    # A key that is given in the environment stays off the disk.
    key = None if os.environ.get("EPSBUDGET_SECRET_KEY") else settings.SECRET_KEY
    try:
        shutil.rmtree(folder, ignore_errors=True)
        data_folder.back_up(folder, key)
    except (OSError, DatabaseError) as error:
        raise ImproperlyConfigured(
            f"cannot copy the database to {folder} ({error}), so it was not upgraded"
        ) from error
    print(
        f"epsbudget: kept a copy of the database in {folder}; delete it once you have checked the upgrade",
        file=sys.stderr,
    )
