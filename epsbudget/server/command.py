"""The main process: bind the port, prepare the installation, and keep the workers running."""

import argparse
import ipaddress
import os
import signal
import socket
import sys
from contextlib import closing, suppress

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection

from .. import schema
from .supervisor import Supervisor


def serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="epsbudget serve", description="Migrate the database and serve.")
    parser.add_argument("--host", default="127.0.0.1", help="address to bind (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="port to bind (default: %(default)s)")
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes (default: %(default)s)"
    )
    options = parser.parse_args(arguments)
    if options.workers < 1:
        parser.error("--workers must be 1 or more")

    listener = _listen(options.host, options.port)
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    # Workers read these too. Servers that share a data folder collect into a subfolder each.
    os.environ.update(EPSBUDGET_COLLECT_STATIC=str(port), EPSBUDGET_BOUND_HOST=host)
    folder = settings.DATA_DIR  # A bad setting stops here, before each worker would repeat it.

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The workers load their code while this process prepares.
    with suppress(KeyboardInterrupt), closing(Supervisor(listener, options.workers)) as supervisor:
        django.setup()
        _collect_static_files()
        supervisor.start(migrated=_migrate(first_try=True))
        public = f" as {settings.PUBLIC_ORIGIN}/" if settings.PUBLIC_ORIGIN else ""
        print(f"epsbudget is serving at http://{host}:{port}/{public}\nData folder: {folder}", flush=True)
        while True:
            supervisor.replace_dead(wait_seconds=1)
            if not supervisor.migrated and _migrate(first_try=False):
                supervisor.tell(migrated=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        if not ipaddress.ip_address(address[0]).is_loopback and not os.environ.get("EPSBUDGET_URL"):
            raise ImproperlyConfigured(f"set EPSBUDGET_URL to the public address before binding {host}")
        return socket.create_server((str(address[0]), port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(error).partition(" (while")[0]
        raise ImproperlyConfigured(
            f"cannot listen on {host} port {port} ({reason}); choose another with --host or --port"
        ) from error


def _collect_static_files() -> None:
    try:
        call_command("collectstatic", interactive=False, verbosity=0)
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot write to the data folder {settings.DATA_DIR} ({error})"
        ) from error


def _migrate(*, first_try: bool) -> bool:
    """False while PostgreSQL cannot be reached."""
    try:
        schema.migrate()
    except DatabaseError as error:
        problem = f"cannot use the database ({str(error).splitlines()[0]})"
        if connection.vendor == "sqlite" or not isinstance(error, OperationalError):
            raise ImproperlyConfigured(f"{problem}; the data folder is {settings.DATA_DIR}") from error
        if first_try:
            print(f"epsbudget: {problem}; only the calculator works until it answers", file=sys.stderr)
        return False
    return True
