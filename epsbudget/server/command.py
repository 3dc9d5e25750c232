"""The main process: bind the port, prepare the installation, and keep the workers running."""

import argparse
import ipaddress
import os
import signal
import socket
from contextlib import closing, suppress

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection

from .. import schema
from ..output import say
from .supervisor import Supervisor


def serve(arguments: list[str]) -> None:
    options = _parse(arguments)
    listener = _listen(options.host, options.port)
    host, port = listener.getsockname()[:2]
    if listener.family == socket.AF_INET6:
        host = f"[{host}]"
    # Workers read these too. Servers that share a data folder collect into a subfolder each.
    os.environ.update(EPSBUDGET_COLLECT_STATIC=str(port), EPSBUDGET_BOUND_HOST=host)
    # This loads the settings, so a bad one stops here, before each worker would repeat it.
    announcement = _announcement(host, port)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The workers load their code while this process prepares.
    with suppress(KeyboardInterrupt), closing(Supervisor(listener, options.workers)) as supervisor:
        django.setup()
        _collect_static_files()
        supervisor.start(migrated=_migrate(first_try=True))
        print(announcement, flush=True)
        while True:
            supervisor.replace_dead(wait_seconds=1)
            if not supervisor.migrated and _migrate(first_try=False):
                supervisor.tell(migrated=True)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="epsbudget serve", description="Migrate the database and serve.")
    parser.add_argument("--host", default="127.0.0.1", help="address to bind (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="port to bind (default: %(default)s)")
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes (default: %(default)s)"
    )
    options = parser.parse_args(arguments)
    if options.workers < 1:
        parser.error("--workers must be 1 or more")
    return options


def _announcement(host: str, port: int) -> str:
    address = f"http://{host}:{port}/"
    if settings.PUBLIC_ORIGIN:
        address += f" as {settings.PUBLIC_ORIGIN}/"
    return f"epsbudget is serving at {address}\nData folder: {settings.DATA_DIR}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        # Of the addresses of a name such as localhost, IPv4 sorts first.
        family, *_, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        if not ipaddress.ip_address(address[0]).is_loopback and not os.environ.get("EPSBUDGET_URL"):
            raise ImproperlyConfigured(f"set EPSBUDGET_URL to the public address before binding {host}")
        return socket.create_server((str(address[0]), port), family=family)
    except (OSError, OverflowError, UnicodeError) as error:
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
            say(f"{problem}; only the calculator works until the database answers")
        return False
    _resume_erasing()
    return True


def _resume_erasing() -> None:
    """The last server may have been killed while it erased a deleted ledger."""
    from calculator.models.deletion import erase_in_background  # Models load only after `django.setup()`.

    erase_in_background()
