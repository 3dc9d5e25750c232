"""A workbook's sheets, read by a child process that is given only so much time and memory."""

import json
import subprocess
import sys
from pathlib import Path

from calculator.imports.formats import extraction
from calculator.imports.formats.sheets import Flaw, Row, Sheet, Unreadable

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # Zip, and the container of .xls.
SECONDS = 10


def extract(data: bytes) -> bytes:
    """The cells, as JSON."""
    command = [sys.executable, "-m", extraction.__name__]
    folder = Path(__file__).parents[3]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, cwd=folder)
    except subprocess.TimeoutExpired:
        raise Unreadable(Flaw.SHEET_TOO_LARGE) from None
    if child.returncode == extraction.EXIT_DAMAGED:
        raise Unreadable(Flaw.NOT_A_TABLE)
    if child.returncode:
        raise Unreadable(Flaw.SHEET_TOO_LARGE)
    return child.stdout


def load(extracted: bytes) -> list[Sheet]:
    sheets = []
    for title, content in json.loads(extracted).items():
        if content is None:
            sheets.append(Sheet(title, [], is_too_large=True))
            continue
        rows = [Row(*row) for row in content["rows"]]
        sheets.append(Sheet(title, rows, stray_cells=content["stray_cells"], is_annex="is_annex" in content))
    return sheets
