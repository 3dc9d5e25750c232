"""The data folder, the secret key in it, and the public address."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

DATABASE_FILE = "epsbudget.sqlite3"
KEY_FILE = "secret_key"


def prepare_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot write to the data folder {folder} ({error.strerror}); set EPSBUDGET_DATA_DIR to another"
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """A new key empties every session, so one is made only for a new installation."""
    path = folder / KEY_FILE
    try:
        if not (folder / DATABASE_FILE).exists() and not path.exists():
            _create_key(path)
        key = path.read_text(encoding="utf-8").strip()
        if not key:
            raise ValueError("it is empty")
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(
            f"cannot use the secret key in the data folder {folder} ({error}); "
            "restore it from a backup, or set EPSBUDGET_SECRET_KEY"
        ) from error
    return key


def _create_key(path: Path) -> None:
    # Linking a finished file means that two processes starting together agree on one whole key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_urlsafe(48))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def public_origin(url: str) -> str:
    """The address as browsers write it in an Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        if not parts.hostname or parts.username or parts.path.strip("/") or parts.query or parts.port == 0:
            raise ValueError(url)
    except (KeyError, ValueError) as error:
        raise ImproperlyConfigured(
            "EPSBUDGET_URL must be a scheme and a host without a path, such as https://budget.example.org"
        ) from error
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}')}"
