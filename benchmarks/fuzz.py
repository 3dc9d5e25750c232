"""`make fuzz`: `python -m benchmarks.fuzz number|date|table|workbook [libFuzzer options]`.

Any exception but a refusal is a fault, and so is a value that breaks what the readers promise.
"""

import sys
import tempfile
import zipfile
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["calculator"]):
    from calculator.domain.amounts import parse_count, parse_epsilon
    from calculator.domain.dates import Order, parse_date
    from calculator.domain.notation import field_text
    from calculator.domain.refusals import Refusal
    from calculator.imports.files import read_sheets
    from calculator.imports.formats import workbook as workbooks
    from calculator.imports.formats.sheets import Unreadable
    from calculator.imports.reading.choices import RowKind
    from calculator.imports.reading.parsing import parse_sheet
    from calculator.imports.reading.selection import select_rows

SAMPLES = Path(__file__).parent.parent / "tests/cases/spreadsheets"
SHEET = "xl/worksheets/sheet1.xml"
with zipfile.ZipFile(SAMPLES / "float-noise.xlsx") as sample:
    PARTS = {name: sample.read(name) for name in sample.namelist()}


def number(data):
    text = data.decode(errors="ignore")
    with suppress(Refusal):
        assert 1 <= parse_count(text) <= 10**9
    try:
        value = parse_epsilon(text)
    except Refusal:
        return
    assert Fraction("1e-30") <= value <= 10**9
    assert parse_epsilon(field_text(value)) == value


def date(data):
    for order in None, *Order:
        try:
            day = parse_date(data.decode(errors="ignore"), order)
        except Refusal:
            continue
        assert parse_date(day.isoformat()) == day


def table(data, is_workbook=False):
    try:
        sheets = read_sheets(data, is_workbook, None)
    except Unreadable:
        return
    for sheet in (sheet for sheet in sheets if sheet.rows):
        answers = {"column-0": "epsilon"} if len(data) % 5 == 0 else {}
        for turn in range(3):  # Answers lead to further questions, and to the code behind them.
            read = parse_sheet(sheet, answers)
            for question in read.questions:
                answers.setdefault(question.key, question.options[(len(data) + turn) % len(question.options)])
        selection = select_rows(read, answers | {f"all-{kind}": "take" for kind in RowKind})
        assert len(selection.taken) == len(selection.lines) >= len(sheet.rows) - 2  # Less the header's tiers.
        for entry in selection.by_row.values():
            assert entry.count > 0
            assert entry.epsilon > 0 or entry.state == "voided"


def workbook(data):
    """Mutates the sheet's XML, as a mutated zip rarely gets past its checksum."""
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, content in (PARTS | {SHEET: data}).items():
            package.writestr(name, content)
    try:
        cells = workbooks.extract(file.getvalue())
    except Unreadable:
        return
    table(cells, is_workbook=True)


SEEDS = {
    number: [
        text.encode()
        for text in ("0.35", "1 / 3", "3.5e−1", "１，０００回", "1.000,5", "." + "1" * 60 + "/7")
    ],
    date: [
        text.encode()
        for text in ("令和8年4月1日（水）", "Wed, 1st Apr 2026", "1/4/26", "2026-04-01T09:00:00+09:00")
    ],
    table: [path.read_bytes() for path in SAMPLES.iterdir() if path.suffix in (".csv", ".txt")],
    workbook: [PARTS[SHEET]],
}

if __name__ == "__main__":
    (target,) = (target for target in SEEDS if target.__name__ == sys.argv[1])
    corpus = Path(tempfile.mkdtemp(prefix="epsbudget-fuzz-"))
    for index, seed in enumerate(SEEDS[target]):
        (corpus / str(index)).write_bytes(seed)
    atheris.Setup(
        [sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", "-timeout=5", *sys.argv[2:]], target
    )
    atheris.Fuzz()
