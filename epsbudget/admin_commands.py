"""The commands that work on the installation: `serve`, and Django's own."""

import os
import subprocess
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command, execute_from_command_line
from django.db import OperationalError

from . import output, schema
from .server.command import serve

# On tables of another release, these would fail, or drop what this code does not know.
NEED_CURRENT_SCHEMA = "dumpdata", "loaddata", "ledgers", "prune_owners", "rescue", "verify"
# These print names and paths, which the output's encoding may lack.
PRINT_NAMES = "backup", "ledgers", "serve", "verify"


def run(arguments: list[str]) -> None:
    os.umask(0o077)  # The database and its backups are private.
    # Not setdefault: another project's settings must never be migrated or served.
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    if arguments[0] in PRINT_NAMES:
        output.reconfigure(errors="backslashreplace")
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
    if command == "dumpdata":  # It writes in the locale's encoding, but loaddata reads UTF-8.
        if not sys.flags.utf8_mode:
            sys.exit(subprocess.call([sys.executable, "-X", "utf8", *sys.orig_argv[1:]]))
        output.reconfigure(encoding="utf-8")
    if command == "runserver":
        os.environ.setdefault("EPSBUDGET_DEBUG", "1")
    django.setup()
    if command == "runserver":
        schema.migrate()
    wants_help = "-h" in sys.argv or "--help" in sys.argv
    if command in NEED_CURRENT_SCHEMA and not wants_help:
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
