"""`python -m tests.releases.kill_upgrades` starts an upgrade again and again, killing it one step later each time.

A step is the copy of SQLite, or the recording of a migration whose changes are made. It prints the steps at which
it killed. Each attempt is a fork, which saves loading Django again.
"""

import gc
import os
import signal
import sys
from pathlib import Path

import django
from django.core.checks import run_checks
from django.db import connection
from django.db.migrations.loader import MigrationLoader


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def upgrade_until(step):
    from epsbudget import schema

    def die_before_recording(execute, sql, parameters, many, context):
        if sql.startswith('INSERT INTO "django_migrations"') and step in parameters:
            die()
        return execute(sql, parameters, many, context)

    if step == "copy":
        Path.rename = lambda *_: die()
    with connection.execute_wrapper(die_before_recording):
        schema.migrate()


def state():
    applied = MigrationLoader(connection).applied_migrations
    tables = connection.introspection.table_names()
    connection.close()  # A fork must not share it.
    return set(applied), tables


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    gc.disable()
    django.setup()
    run_checks()  # Loads the app once, for every fork.
    before = state()
    steps = [name for _, name in sorted(set(MigrationLoader(None).disk_migrations) - before[0])]
    if connection.vendor == "sqlite":
        steps.insert(0, "copy")
    for step in steps:
        child = os.fork()
        if not child:
            upgrade_until(step)
            sys.exit(f"the upgrade never came to {step}")
        _, status = os.waitpid(child, 0)
        assert os.waitstatus_to_exitcode(status) == -signal.SIGKILL, step
        assert state() == before, f"a kill at {step} changed the database"
        print(step, flush=True)


if __name__ == "__main__":
    main()
