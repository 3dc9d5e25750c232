"""One worker process: it serves from the supervisor's first message until the pipe between them closes."""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from django.db.backends.signals import connection_created

from .waitress_adapter import HttpServer

GRACE_SECONDS = 10  # For requests under way when the server stops.


def run(listener: socket.socket, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process.
    # Beside a busy thread, a request waits this long after each query, read and write. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    django.setup()
    import_module(settings.ROOT_URLCONF)
    # An import makes many objects and few cycles. Look for those less often, and never in the loaded code.
    gc.freeze()
    gc.set_threshold(20_000)
    try:
        _allow_database(pipe.recv())
        server = HttpServer(get_wsgi_application(), listener)
        pipe.send("serving")
    except (EOFError, ConnectionError):
        return  # The main process stopped, and has said why.
    Thread(target=_follow_supervisor, args=(pipe, server), daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: Thread(target=_stop, args=(server,)).start())
    server.run()


def _follow_supervisor(pipe: Connection, server: HttpServer) -> None:
    with suppress(EOFError, OSError):
        while True:
            _allow_database(pipe.recv())
    _stop(server)


def _stop(server: HttpServer) -> None:
    server.drain(GRACE_SECONDS)
    os._exit(0)


def _allow_database(migrated: bool) -> None:
    """A PostgreSQL that comes up late may hold any schema, until the main process has seen to it."""
    if migrated:
        connection_created.disconnect(_refuse_connection)
    else:
        connection_created.connect(_refuse_connection)


def _refuse_connection(connection: Any, **_: Any) -> None:
    connection.close()
    raise OperationalError("the database is not migrated yet")
