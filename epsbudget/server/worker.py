"""One worker process: waitress, from the main process's first word until its pipe closes."""

import os
import signal
import socket
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from django.db.backends.signals import connection_created
from waitress.server import create_server

from calculator.domain import limits

from .thread_pools import ThreadPools

GRACE_SECONDS = 10  # For requests under way when the server stops.
WAITRESS: dict[str, Any] = {
    "threads": 0,  # The pools have their own.
    "ident": "epsbudget",
    "clear_untrusted_proxy_headers": False,  # The settings decide whether X-Forwarded-Proto counts.
    "connection_limit": 400,
    "asyncore_use_poll": True,
    "channel_timeout": 60,
    "channel_request_lookahead": 1,  # Notices a visitor who left, whose waiting request is then dropped.
    "recv_bytes": 256 * 1024,
    "inbuf_overflow": 256 * 1024,  # A larger body waits in a temporary file.
    # Above the app's own limit, so that a file somewhat too large is refused in the visitor's language.
    "max_request_body_size": 2 * limits.UPLOAD_BYTES,
    "outbuf_high_watermark": 2**30,  # A slow download waits in a temporary file, and holds no thread.
    "log_socket_errors": False,
}


def run(listener: socket.socket, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process.
    # Beside a busy thread, a request waits this long after each query, read and write. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    django.setup()
    import_module(settings.ROOT_URLCONF)
    try:
        _allow_database(pipe.recv())
        application = _without_body_for_head(get_wsgi_application())
        server: Any = create_server(application, sockets=[listener], **WAITRESS)
        pipe.send("serving")
    except (EOFError, ConnectionError):
        return  # The main process stopped, and has said why.
    server.task_dispatcher = ThreadPools()
    Thread(target=_follow, args=(pipe, server), daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: Thread(target=_stop, args=(server,)).start())
    server.run()


def _follow(pipe: Connection, server: Any) -> None:
    with suppress(EOFError, OSError):
        while True:
            _allow_database(pipe.recv())
    _stop(server)


def _stop(server: Any) -> None:
    def stop_listening() -> None:
        server.del_channel()
        server.socket.close()

    def busy() -> bool:
        return any(
            channel.requests or channel.writable() for channel in list(server.active_channels.values())
        )

    deadline = time.monotonic() + GRACE_SECONDS
    server.trigger.pull_trigger(stop_listening)  # Runs it in the thread that owns the sockets.
    while busy() and time.monotonic() < deadline:
        time.sleep(0.02)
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


def _without_body_for_head(application: WSGIApplication) -> WSGIApplication:
    """Django and waitress each leave this to the other."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body: Any = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body  # type: ignore[no-any-return]
        body.close()
        return []

    return answer
