"""The database's settings."""

import os
import re
from contextlib import suppress
from getpass import getuser
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from .data_folder import DATABASE_FILE

SQLITE_PRAGMAS = (
    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON"
)

# libpq's parameters, which the URL can override. None cuts off a slow query or a wait for a lock.
POSTGRESQL_TIMEOUTS = {
    "connect_timeout": "3",
    # These give up on a host that has vanished, after half a minute.
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",  # In milliseconds.
}


def configure(folder: Path, url: str) -> dict[str, Any]:
    database = _postgresql(url) if url else _sqlite(folder)
    return database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def _sqlite(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / DATABASE_FILE,
        "OPTIONS": {
            "init_command": SQLITE_PRAGMAS,
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("EPSBUDGET_DATABASE_URL must start with postgresql://")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("EPSBUDGET_DATABASE_URL needs the package's extra named postgres")
    options = POSTGRESQL_TIMEOUTS | _read_url(url)
    name = options.pop("dbname", "")
    if not name and "service" not in options:  # Django insists on a name, where libpq has these defaults.
        name = os.environ.get("PGDATABASE") or options.get("user") or os.environ.get("PGUSER") or getuser()
    database: dict[str, Any] = {"ENGINE": "django.db.backends.postgresql", "NAME": name}
    for parameter in "user", "password", "host", "port":
        database[parameter.upper()] = options.pop(parameter, "")
    database["OPTIONS"] = options
    return database


def _read_url(url: str) -> dict[str, str]:
    """Read by libpq itself. Its errors quote the URL, password and all, so none is passed on."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    with suppress(ProgrammingError, UnicodeError):
        parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
        if not _password_has_spilled(url, parts.get("port", "")):
            return parts
    raise ImproperlyConfigured(
        "EPSBUDGET_DATABASE_URL is not a URL such as postgresql://USER:PASSWORD@HOST:PORT/NAME; "
        "in a password or name, write @ as %40, / as %2F, % as %25 and a space as %20"
    )


def _password_has_spilled(url: str, port: str) -> bool:
    """A bare / or @ in a password spills the rest into the host, port or name, which errors quote too."""
    past_password = re.sub(r"^\w+://([^@/]*@)?", "", url).partition("?")[0]
    return "@" in past_password or not re.fullmatch("[0-9,]*", port)
