"""All contact with waitress.

It documents no way to choose a request's thread, to make room for a new connection, or to finish the requests
under way before stopping. For those this module uses its internals, so pyproject.toml caps it at the tested minor version.
"""

import socket
import time
from collections.abc import Iterable
from operator import attrgetter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

from calculator.domain import limits

from .open_files import claim_connections
from .thread_pools import Pool, ThreadPools, choose_pool

IDLE_SECONDS = 1  # Of silence, after which a connection may have to make room.
SPARE_CONNECTIONS = 16

OPTIONS: dict[str, Any] = {
    "threads": 0,  # The pools have their own.
    "ident": "epsbudget",
    "clear_untrusted_proxy_headers": False,  # The settings decide whether X-Forwarded-Proto counts.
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


class HttpServer:
    def __init__(self, application: WSGIApplication, listener: socket.socket) -> None:
        self._connection_limit = claim_connections()
        server: Any = create_server(
            _without_body_for_head(application),
            sockets=[listener],
            connection_limit=self._connection_limit,
            **OPTIONS,
        )
        self._is_accepting = server.readable
        server.readable = self._make_room_and_accept  # waitress asks this on each turn of its loop.
        server.task_dispatcher = Dispatcher()
        self._server = server

    def run(self) -> None:
        self._server.run()

    def drain(self, seconds: float) -> None:
        """Stop listening, and wait for the requests under way. Call it from another thread than `run`."""
        deadline = time.monotonic() + seconds
        # This runs it in the thread that owns the sockets.
        self._server.trigger.pull_trigger(self._stop_listening)
        while self._is_busy() and time.monotonic() < deadline:
            time.sleep(0.02)

    def _make_room_and_accept(self) -> bool:
        """Near the limit, the longest idle connections go, or they would keep every visitor out."""
        channels = self._server.active_channels.values()
        excess = len(channels) + SPARE_CONNECTIONS - self._connection_limit
        if excess > 0:
            idle = sorted(filter(_is_idle, channels), key=attrgetter("last_activity"))
            for channel in idle[:excess]:
                channel.will_close = True
        return bool(self._is_accepting())

    def _stop_listening(self) -> None:
        self._server.del_channel()
        self._server.socket.close()

    def _is_busy(self) -> bool:
        channels = list(self._server.active_channels.values())
        return any(channel.requests or channel.writable() for channel in channels)


def _is_idle(channel: Any) -> bool:
    """No request is arriving, waiting or being answered."""
    if channel.request or channel.requests or channel.total_outbufs_len:
        return False
    return bool(time.time() - channel.last_activity > IDLE_SECONDS)


class Dispatcher:
    """Takes the place of waitress's single pool of threads."""

    def __init__(self) -> None:
        self._pools = ThreadPools()

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        if request.error:
            pool = Pool.CALCULATOR  # It may have no path, and waitress refuses it at once.
        else:
            path = "/" + request.path.lstrip("/")  # As waitress will give it to Django.
            pool = choose_pool(request.command, path)
        self._pools.submit(pool, channel.service)


def _without_body_for_head(application: WSGIApplication) -> WSGIApplication:
    """Django and waitress each leave this to the other."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body: Any = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body  # type: ignore[no-any-return]
        body.close()
        return []

    return answer
