"""The commands that work on the installation: `serve`, and Django's own."""

import os
import subprocess
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command, execute_from_command_line
from django.db import OperationalError

from . import schema
from .server.command import serve

# With code older than the database, these would drop or damage what that code does not know.
NEED_OUR_SCHEMA = "dumpdata", "loaddata", "prune_owners", "ledgers", "rescue"


def run(arguments: list[str]) -> None:
    os.umask(0o077)  # The database and its backups are private.
    # Not setdefault: another project's settings must never be migrated or served.
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    try:
        if arguments[0] == "serve":
            serve(arguments[1:])
        else:
            _run_django(arguments[0])
    except ImproperlyConfigured as error:
        sys.exit(f"epsbudget: {error}")
    except OperationalError as error:
        sys.exit(f"epsbudget: cannot use the database ({str(error).splitlines()[0]})")


def _run_django(command: str) -> None:
    if command == "dumpdata" and not sys.flags.utf8_mode:
        # dumpdata writes in the locale's encoding, but loaddata reads UTF-8.
        sys.exit(subprocess.call([sys.executable, "-X", "utf8", *sys.orig_argv[1:]]))
    if command == "runserver":
        os.environ.setdefault("EPSBUDGET_DEBUG", "1")
    django.setup()
    if command == "runserver":
        schema.migrate()
    if command in NEED_OUR_SCHEMA:
        schema.refuse_newer()
    if command == "verify" and not {"-h", "--help"}.intersection(sys.argv):
        schema.require_current()
    if command == "migrate":
        _migrate(sys.argv[2:])
    else:
        execute_from_command_line(sys.argv)


def _migrate(arguments: list[str]) -> None:
    """`execute_from_command_line` would close the connection, and so undo the upgrade's transaction."""
    try:
        with schema.safeguards():
            call_command("migrate", *arguments)
    except CommandError as error:
        sys.exit(f"epsbudget: {error}")
