"""Each kind of request has threads of its own, so that a slow kind delays only itself."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import connection

from . import THREADS_PER_WORKER

# The number of threads, and the requests that they take. The first match wins; the rest is saved work.
POOLS = (
    # The calculator and the health check, which must answer while saved work waits for a lock.
    (2, r"\w+ /(healthz|api/v1/plan|static/.*|(\w\w/(answer/|display/|recent/clear/)?)?)"),
    # An import holds its whole file in memory. The empty upload form does not.
    (1, r"POST .*/import/|.*/import/.+"),
    # A small report passes one large one.
    (2, r".*/(export\.csv|export\.xlsx|report/)"),
)


class ThreadPools:
    """Takes the place of waitress's task dispatcher."""

    def __init__(self) -> None:
        self.saved_work = ThreadPoolExecutor(THREADS_PER_WORKER)
        self.others = [(re.compile(pattern), ThreadPoolExecutor(threads)) for threads, pattern in POOLS]

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        # One that could not be read has no path, and its answer is as quick as the calculator's.
        line = "GET /" if request.error else f"{request.command} {request.path}"
        for pattern, pool in self.others:
            if pattern.fullmatch(line):
                pool.submit(_serve_and_disconnect, channel)
                return
        self.saved_work.submit(channel.service)


def _serve_and_disconnect(channel: Any) -> None:
    """These threads seldom need the database, so they keep no connection to it."""
    try:
        channel.service()
    finally:
        connection.close()
