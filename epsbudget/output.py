"""Standard output and error, which may be a closed pipe, a full disk, or in an encoding without Japanese."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO


def say(message: str) -> None:
    write(sys.stderr, f"epsbudget: {message}\n")


def write(stream: TextIO | None, text: str) -> bool:
    """False if the stream is full or closed."""
    if stream is None:
        return False
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        _abandon(stream)
        return False
    return True


def reconfigure(**options: Any) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(**options)


@contextmanager
def until_the_reader_leaves() -> Iterator[None]:
    """Exits with 1, and no traceback, when a reader such as `head` has closed the pipe."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except BrokenPipeError:
        _abandon(sys.stdout)
        sys.exit(1)


def _abandon(stream: TextIO) -> None:
    """Python would flush it again at exit, complain, and replace the exit code with 120."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
