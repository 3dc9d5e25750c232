"""The `epsbudget` command: `serve`, and Django's own commands."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from . import server

USAGE = """\
usage: epsbudget serve [--host 127.0.0.1] [--port 8000] [--workers N]
       epsbudget COMMAND [...]    another command; `epsbudget help` lists them"""


def main() -> None:
    os.umask(0o077)  # The database and its backups are private.
    # Not setdefault: another project's settings must never be migrated or served.
    os.environ["DJANGO_SETTINGS_MODULE"] = "epsbudget.settings"
    try:
        match sys.argv[1:]:
            case [] | ["-h" | "--help"]:
                print(USAGE)
            case ["serve", *arguments]:
                server.serve(arguments)
            case [command, *_]:
                if command == "runserver":
                    os.environ.setdefault("EPSBUDGET_DEBUG", "1")
                django.setup()
                if command == "runserver":
                    server.migrate()
                execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"epsbudget: {error}")
