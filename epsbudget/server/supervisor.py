"""The worker processes, as the main process sees them.

A pipe joins it to each. Down the pipe goes whether the database is migrated, and up comes word that the
worker serves. When the pipe closes, as it does even on `kill -9`, the worker stops.
"""

import multiprocessing
import socket
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from django.core.exceptions import ImproperlyConfigured

from ..output import say
from . import worker


class Supervisor:
    def __init__(self, listener: socket.socket, count: int) -> None:
        self.listener = listener
        self.migrated = False
        self.pipes: dict[BaseProcess, Connection] = {}
        for _ in range(count):
            self._spawn()

    def start(self, *, migrated: bool) -> None:
        """Returns once they all serve."""
        self.tell(migrated=migrated)
        try:
            for pipe in self.pipes.values():
                pipe.recv()
        except (EOFError, OSError) as error:
            raise ImproperlyConfigured("a worker could not start") from error

    def tell(self, *, migrated: bool) -> None:
        self.migrated = migrated
        for pipe in self.pipes.values():
            with suppress(OSError):  # It has died, and its replacement will be told.
                pipe.send(migrated)

    def replace_dead(self, wait_seconds: float) -> None:
        wait([process.sentinel for process in self.pipes], wait_seconds)
        dead = [process for process in self.pipes if not process.is_alive()]
        if not dead:
            return
        for process in dead:
            say(f"replacing a worker that ended with exit code {process.exitcode}")
            self.pipes.pop(process).close()
            self._spawn()
        self.tell(migrated=self.migrated)
        time.sleep(wait_seconds)  # One that cannot start must not be replaced in a tight loop.

    def close(self) -> None:
        self.listener.close()
        for pipe in self.pipes.values():
            pipe.close()
        for process in self.pipes:
            process.join(worker.GRACE_SECONDS + 1)
            process.kill()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")  # The one way that every system has.
        ours, theirs = context.Pipe()
        process = context.Process(target=worker.run, args=(self.listener, theirs))
        with theirs:
            process.start()
        self.pipes[process] = ours
