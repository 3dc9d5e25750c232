"""Each worker keeps its latest readings, so that a preview's pages read the file once."""

import gc
from collections.abc import Callable
from datetime import date, tzinfo
from functools import lru_cache
from typing import Any, TypeVar, cast

from calculator.domain.limits import MEGABYTE, NAME_CHARACTERS
from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Sheet
from calculator.imports.reading.parsing import ParsedSheet, parse_sheet
from calculator.models import Upload

KEPT_IN_MEMORY, LARGE = 2, 2 * MEGABYTE

Choices = frozenset[tuple[str, str]]  # Answers, fit to be a cache's key.
Reading = TypeVar("Reading", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []


def kept(reading: Reading) -> Reading:
    """Until a large file needs the room."""
    cached = lru_cache(KEPT_IN_MEMORY)(reading)
    _clearers.append(cached.cache_clear)
    return cast(Reading, cached)


def receive(name: str, file: bytes) -> Upload:
    """Not yet stored. Raises `Unreadable`."""
    _make_room(file)
    data, is_workbook = prepare(file)
    upload = Upload(name=name[:NAME_CHARACTERS], data=data, is_workbook=is_workbook)
    sheets_of(upload)
    return upload


def sheets_of(upload: Upload, encoding: str | None = None, separator: str | None = None) -> list[Sheet]:
    return _sheets(upload, encoding, separator)


@kept
def parsed_sheets(
    sheets: tuple[tuple[Sheet, Choices], ...], zone: tzinfo, needs_dates: bool, today: date
) -> list[ParsedSheet]:
    return [parse_sheet(sheet, dict(choices), zone, needs_dates, today) for sheet, choices in sheets]


@kept
def _sheets(upload: Upload, encoding: str | None, separator: str | None) -> list[Sheet]:
    data = bytes(upload.data)
    if not encoding and not separator:
        _make_room(data)
    return read_sheets(data, upload.is_workbook, encoding, separator)


def _make_room(data: bytes) -> None:
    if len(data) > LARGE:
        for clear in _clearers:
            clear()
        gc.collect()  # Finished requests, with their uploads, linger in cycles.
