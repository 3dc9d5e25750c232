"""Each kind of request has threads of its own, so that a slow kind delays only itself."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto

from django.db import connection
from django.urls import Resolver404, resolve
from django.utils import translation


class Pool(Enum):
    CALCULATOR = auto()
    HEALTH = auto()
    SAVED_WORK = auto()
    IMPORTS = auto()
    REPORTS = auto()


THREADS = {
    Pool.CALCULATOR: 2,  # It must answer while saved work waits for the database.
    Pool.HEALTH: 1,  # Checks that wait for a hung database must not take the calculator's threads.
    Pool.SAVED_WORK: 4,  # Each keeps one database connection.
    Pool.IMPORTS: 1,  # An import holds its whole file in memory.
    Pool.REPORTS: 2,  # A small report passes one large one.
}

# Any other name is saved work.
POOL_BY_URL_NAME = {
    "root": Pool.CALCULATOR,
    "calculator": Pool.CALCULATOR,
    "answer": Pool.CALCULATOR,
    "clear-recent": Pool.CALCULATOR,
    "display": Pool.CALCULATOR,
    "api-plan": Pool.CALCULATOR,
    "health": Pool.HEALTH,
    "import": Pool.IMPORTS,
    "import-preview": Pool.IMPORTS,
    "export-csv": Pool.REPORTS,
    "export-xlsx": Pool.REPORTS,
    "list-csv": Pool.REPORTS,
    "list-xlsx": Pool.REPORTS,
    "report": Pool.REPORTS,
    "shared-report": Pool.REPORTS,
}


def choose_pool(method: str, path: str) -> Pool:
    try:
        # An address with a language prefix resolves only while that language is active.
        with translation.override(translation.get_language_from_path(path)):
            name = resolve(path).url_name or ""
    except Resolver404:
        return Pool.CALCULATOR  # A static file, a redirect or a 404, all of which are quick.
    if name == "import" and method != "POST":
        return Pool.SAVED_WORK  # The empty upload form holds no file.
    return POOL_BY_URL_NAME.get(name, Pool.SAVED_WORK)


class ThreadPools:
    def __init__(self) -> None:
        self._executors = {pool: ThreadPoolExecutor(THREADS[pool]) for pool in Pool}

    def submit(self, pool: Pool, serve: Callable[[], object]) -> None:
        if pool is Pool.SAVED_WORK:
            self._executors[pool].submit(serve)
        else:
            self._executors[pool].submit(_serve_and_disconnect, serve)


def _serve_and_disconnect(serve: Callable[[], object]) -> None:
    """Only a new connection has a time limit, so one that was kept would wait as long as PostgreSQL hangs."""
    try:
        serve()
    finally:
        connection.close()
