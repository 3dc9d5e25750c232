"""A file to entries. Whatever could understate spending is a question or a problem, never a default."""

import json
from collections.abc import Mapping

from ..domain.ledger import Entry
from ..domain.refusals import Cause, Refusal
from .cells import RowReader
from .columns import Role
from .delimited import decode, read_rows
from .layout import choose_sheet, find_body, keeps_row
from .reading import Problem, Reading, Reason, Topic, spans
from .table import UNCALCULATED, Row, is_number
from .totals import check_row_totals, find_totals


def prepare(file: bytes) -> tuple[bytes, bool]:
    """What to keep until the import is confirmed, and whether it is a workbook's cells.

    A workbook is slow to parse, and each answer reads the file again. Text stays as it came, since
    the user may change its encoding.
    """
    if not file.startswith(b"PK\x03\x04"):
        return file, False
    from .workbook import read_workbook  # Imported late, to keep openpyxl out of start-up.

    sheets = {title: [(row.number, row.cells) for row in rows] for title, rows in read_workbook(file).items()}
    return json.dumps(sheets, ensure_ascii=False).encode(errors="replace"), True


def read_prepared(data: bytes, is_workbook: bool, answers: Mapping[str, str]) -> Reading:
    reading = Reading(answers)
    try:
        if is_workbook:
            sheets = {title: [Row(*row) for row in rows] for title, rows in json.loads(data).items()}
            rows, joined = choose_sheet(sheets, reading), list[int]()
        else:
            text, reading.encoding = decode(data, answers.get("encoding"))
            rows, joined = read_rows(text)
        if rows:
            body = find_body(rows, reading)
            if Role.EPSILON in reading.roles:
                _read_entries(body, reading)
                check_row_totals(reading)
            if joined and not reading.is_export:
                reading.ask("joined", Topic.JOINED_ROWS, ["one_cell"], rows=spans(joined))
        if reading.is_settled and not reading.entries:
            raise Refusal(Cause.NO_ENTRIES)
    except Refusal as refusal:
        reading.problems.append(Problem(refusal))
    reading.left_out.sort(key=lambda item: item[0].number)
    return reading


def _read_entries(rows: list[Row], reading: Reading) -> None:
    reader = RowReader(reading)
    reader.settle_date_order(rows)
    results = [reader.read(row) for row in rows]
    entries = [result if isinstance(result, Entry) else None for result in results]
    totals = {row.number: topic for row, topic in find_totals(rows, entries, reading)}
    epsilon, count, state = map(reading.column, (Role.EPSILON, Role.COUNT, Role.STATE))

    blank_counts = []
    for row, result in zip(rows, results, strict=True):
        if row.number in totals:
            topic = totals[row.number]
            if not topic:
                reading.left_out.append((row, Reason.TOTAL))
            if not topic or not keeps_row(row, topic, reading):
                continue
        if isinstance(result, Entry):
            reading.entries.append((row, result))
            if count is not None and not row[count]:
                blank_counts.append(row.number)
            if state is not None and not row[state]:
                reading.blank_states.append(row.number)
        elif not row[epsilon] and _is_text_only(row) and row.number not in totals:
            keeps_row(row, Topic.TEXT_ONLY, reading, column=reading.names[epsilon or 0])
        else:
            reading.problems += result
    if reading.problems:  # A total cannot be expected to match while rows are unreadable.
        reading.questions = {
            key: asked for key, asked in reading.questions.items() if asked.topic is not Topic.WRONG_TOTAL
        }
    if blank_counts:
        reading.ask(
            "blank-count",
            Topic.BLANK_COUNT,
            ["one"],
            rows=spans(blank_counts),
            column=reading.names[count or 0],
        )


def _is_text_only(row: Row) -> bool:
    """A heading or a footnote, unless it is a release that lacks its ε. Only the user knows."""
    first, *others = row.values
    return not others and first != UNCALCULATED and not is_number(first)
