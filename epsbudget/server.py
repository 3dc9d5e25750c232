"""`epsbudget serve`: prepare the installation, then hand over to granian."""

import argparse
import ipaddress
import multiprocessing
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

THREADS_PER_WORKER = 4  # Each holds one database connection.
MIGRATION_LOCK = int.from_bytes(b"epsbudge")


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

    address, port = _free_address(options.host, options.port)
    host = f"[{address}]" if ":" in address else address
    # Workers read these too. Servers that share a data folder collect into a subfolder each.
    os.environ.update(EPSBUDGET_COLLECT_STATIC=str(port), EPSBUDGET_BOUND_HOST=host)
    django.setup()
    _prepare()

    Thread(target=_announce, args=(address, port, f"http://{host}:{port}"), daemon=True).start()
    Server(
        "epsbudget.wsgi",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=options.workers,
        blocking_threads=THREADS_PER_WORKER,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    ).serve(target_loader=_load_application, wrap_loader=False)


def migrate() -> None:
    try:
        if connection.vendor == "postgresql":
            # Servers that start together take turns. Closing the connection unlocks.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", verbosity=0)
    finally:
        connection.close()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Try the port first: granian would share it with another granian without a word."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        if not ipaddress.ip_address(address[0]).is_loopback and not os.environ.get("EPSBUDGET_URL"):
            raise ImproperlyConfigured(f"set EPSBUDGET_URL to the public address before binding {host}")
        with socket.create_server((str(address[0]), port), family=family) as probe:
            return str(address[0]), probe.getsockname()[1]
    except (OSError, OverflowError) as error:
        reason = str(error).partition(" (while")[0]
        raise ImproperlyConfigured(
            f"cannot listen on {host} port {port} ({reason}); choose another with --host or --port"
        ) from error


def _prepare() -> None:
    try:
        call_command("collectstatic", interactive=False, verbosity=0)
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot write to the data folder {settings.DATA_DIR} ({error})"
        ) from error
    try:
        migrate()
    except DatabaseError as error:
        problem = f"cannot use the database ({str(error).splitlines()[0]})"
        if connection.vendor == "sqlite" or not isinstance(error, django.db.OperationalError):
            raise ImproperlyConfigured(f"{problem}; the data folder is {settings.DATA_DIR}") from error
        print(f"epsbudget: {problem}; only the calculator works until it answers", file=sys.stderr)
        Thread(target=_retry, args=(migrate, django.db.OperationalError, 1), daemon=True).start()


def _announce(address: str, port: int, url: str) -> None:
    """Print the address only once it takes connections."""
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    _retry(lambda: socket.create_connection((local, port)).close(), OSError, 0.02)
    public = f" as {settings.PUBLIC_ORIGIN}/" if settings.PUBLIC_ORIGIN else ""
    print(f"epsbudget is serving at {url}/{public}\nData folder: {settings.DATA_DIR}", flush=True)


def _retry(action: Callable[[], None], failure: type[Exception], pause_seconds: float) -> None:
    while True:
        with suppress(failure):
            return action()
        time.sleep(pause_seconds)


def _load_application() -> Callable[..., object]:
    """Runs in each worker."""
    from .wsgi import application

    Thread(target=_exit_with_parent, daemon=True).start()
    return application


def _exit_with_parent() -> None:
    # After `kill -9` on the main process, an orphan would keep the port from the next start.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
