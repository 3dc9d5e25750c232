"""A file read as the preview reads it, without a page."""

from calculator.imports.files import prepare, read_sheets
from calculator.imports.formats.sheets import Unreadable
from calculator.imports.reading.choices import Decision, pack_decisions
from calculator.imports.reading.layout import likely_sheets
from calculator.imports.reading.parsing import parse_sheet
from calculator.imports.reading.selection import SheetSelection, select_rows

HEAD = "label,epsilon,count\n"
TWO = HEAD + "A,0.35,4\nB,1.2,1\n"  # 2.6 in all.


class Selection(SheetSelection):
    @property
    def entries(self):
        return list(self.by_row.values())


def sheets(data, encoding=None, separator=None):
    return read_sheets(*prepare(data.encode() if isinstance(data, str) else data), encoding, separator)


def read(data, choices=(), recalled=(), **terms):
    """Choices are answers by their keys, and whether to take a row by its number."""
    choices = dict(choices)
    (sheet,) = likely_sheets(sheets(data, choices.get("encoding"), choices.get("separator")))
    words = {True: "take", False: "leave"}
    rows = {row: Decision(words.get(said, said)) for row, said in choices.items() if isinstance(row, int)}
    choices = {name: text for name, text in choices.items() if name not in rows}
    choices["rows"] = pack_decisions(rows)
    selection = select_rows(parse_sheet(sheet, choices, **terms), choices, recalled=dict(recalled))
    return Selection(**vars(selection))


def total(data, choices=(), states=("released", "planned")):
    selection = read(data, choices)
    assert selection.is_settled, objections(data, choices)
    return sum(entry.epsilon * entry.count for entry in selection.entries if entry.state in states)


def objections(data, choices=()):
    """What stands between a file and its import."""
    try:
        selection = read(data, choices)
    except Unreadable as error:
        return [error.cause]
    layout = selection.parsed.layout
    if "epsilon" not in layout.at:
        return ["epsilon column"]
    found = [f"{column.may_be} column" for column in layout.columns if column.may_be]
    found += [question.topic for question in selection.questions if not question.answer]
    for line in selection.lines:
        if selection.taken[line.row.number] is None:
            found += [fault.cause for fault in line.faults.values()] if line.faults else line.kinds
    # A plain row waits only for the answer about its group.
    return ["group" if each == "release" else each for each in dict.fromkeys(found)]
