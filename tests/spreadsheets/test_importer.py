from datetime import datetime
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calculator.domain.refusals import Refusal
from calculator.spreadsheets.importer import prepare, read_prepared

from .books import altered, workbook

HEAD = "label,epsilon,count\n"
TWO = HEAD + "A,0.35,4\nB,1.2,1\n"  # 2.6 in all.
BOOK = workbook(Log=[["label", "epsilon"], ["A", 0.5], ["B", 0.25]])


def read(data, answers=()):
    return read_prepared(*prepare(data.encode() if isinstance(data, str) else data), dict(answers))


def total(data, answers=()):
    reading = read(data, answers)
    assert reading.is_settled, (reading.problems, reading.questions)
    return sum(entry.epsilon * entry.count for _, entry in reading.entries if entry.state != "voided")


def objections(data):
    try:
        reading = read(data)
    except Refusal as refusal:
        return [refusal.cause]
    return [
        *(problem.refusal.cause for problem in reading.problems),
        *(q.topic for q in reading.questions.values()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        TWO.replace("\n", "\r"),
        TWO.replace(",", "\t"),
        TWO.replace(",", " | "),
        "sep=;\n" + TWO.replace(",", ";").replace(".", ","),
        "Epsilon ledger, 2026\nBudget,5\n\n" + TWO + ",,\n\n",
        "Notes\n" + TWO,
        ' COUNT , Owner, " ε per Release ",Name\n4, x, "0.35",A\n1,y,1.2,B',
        "名称,回数（回）,イプシロン,累積ε\nA,4回,０．３５,1.4\nB,1,1.2,2.6",
        "ε,count,total ε,δ,Δf\n0.35,4,1.4,0,1\n1.2,1,1.2,-,2",
        "epsilon\n1,4\n1,2",
        "Sensitivity (Δ),ε (δ=0),Total\n1.5,1.4,1.4\n0.5,1.2,2.6",
        "No.,Privacy budget (ε)\n1,1.4\n2,0.6\n3,0.6",
        'label\tepsilon\n"Big" query\t2.6',
        "date,label,epsilon\n2026-01-01,A,1.4\n2026-01-01,B,1.2\nTotal,both releases,2.6",
        "id,year,label,epsilon\n1,2026,A,1.4\n2,2026,B,1.2",
        HEAD + "A,0.35,4\n" + HEAD + "B,1.2,1",
        TWO + "Total,2.6,",
        TWO + "TOTAL:,1.55,5",
        TWO + "2026年度 合計,2.6,",
        HEAD + "Total,2.6,\nA,0.35,4\nB,1.2,1",
        HEAD + "A,0.35,4\nSubtotal,1.4,\nB,1.2,1\nSubtotal,1.2,\nGrand total,2.6,",
        "label,epsilon,count,cost\nA,0.35,4,1.4\nB,1.2,1,1.2\nTotal,,,2.6",
        HEAD + "A,0.35,4\nTotal population,1.2,1",
        "label,epsilon,category\n合計特殊出生率,1.3,合計\nTotal population,1.3,Total",
    ],
)
def test_the_same_history_as_people_save_it(text):
    assert total(text) == Fraction("2.6")


@pytest.mark.parametrize(("encoding", "label"), [("utf-16", "所得"), ("cp932", "所得①"), ("cp1252", "Café")])
def test_encodings(encoding, label):
    assert read(f"label,epsilon\n{label},1".encode(encoding)).entries[0][1].label == label


def test_the_user_can_change_the_encoding():
    data = "label,epsilon\nGröße,1".encode("cp1252")
    assert read(data, {"encoding": "cp1252"}).entries[0][1].label == "Größe"


@pytest.mark.parametrize(
    ("text", "topic", "answers", "expected"),
    [
        (HEAD + "A,0.35,\nB,1,2", "blank_count", {"blank-count": "one"}, "2.35"),
        ("label,epsilon,runs\nA,0.35,4", "maybe_count", {"count-2": "count"}, "1.4"),
        ("label,epsilon,runs\nA,0.35,4\nB,1,n/a", "maybe_count", {"count-2": "not_count"}, "1.35"),
        ("what,cost\nA,0.35", "column", {"epsilon": "1"}, "0.35"),
        ("A,0.35\nB,1.2", "column", {"epsilon": "1"}, "1.55"),
        ("Release,0.35\nB,1.2", "column", {"column-1": "epsilon"}, "1.55"),
        ("ε each,total ε\n0.35,1.4", "larger_total", {"column-1": "epsilon"}, "1.4"),
        ("epsilon,count,cap,cost\n0.1,12,3,3.6", "larger_total", {"total-3": "ignore"}, "1.2"),
        ("total ε,count\n1.4,4", "column", {"epsilon": "0", "column-1": "unused"}, "1.4"),
        ("label,epsilon,runs\nA,0.1,-\nB,0.1,-\nC,0.1,12", "maybe_count", {"count-2": "not_count"}, "0.3"),
        ("ε,実施回数\n0.1,年12回", "maybe_count", {"count-1": "not_count"}, "0.1"),
        ("ε,repeats\n0.1,4×", "maybe_count", {"count-1": "not_count"}, "0.1"),
        ("ε,repeats\n0.1,12 times", "maybe_count", {"count-1": "not_count"}, "0.1"),
        ("Opening balance,2.4\nlabel,epsilon\nA,0.1", "above_header", {"row-1": "entry"}, "2.5"),
        ("Budget spent,2\nlabel,epsilon\nA,0.1", "above_header", {"row-1": "entry"}, "2.1"),
        ('label\tε\tnote\nA\t0.2\t"\nB\t0.3\t"\n', "joined_rows", {"joined": "one_cell"}, "0.2"),
        ("date,query,ε\n2026-01-01,Mean,0.1\n,Sum,0.1", "maybe_total", {"row-3": "entry"}, "0.2"),
        ("label,ε\nMale,0.1\nFemale,0.1\nTotal 2024,0.2", "maybe_total", {"row-4": "entry"}, "0.4"),
        ("date,ε\n2026-01-01,0.1\n2026-01-02,0.2\n,0.3", "maybe_total", {"row-4": "skip"}, "0.3"),
        (TWO + "Total spent to date,9,", "wrong_total", {"row-4": "skip"}, "2.6"),
        (TWO + "Total,2.6,\nRemaining budget,2.4,", "balance", {"row-5": "skip"}, "2.6"),
        ("名称,ε\nA,0.1\n予算,1", "balance", {"row-3": "skip"}, "0.1"),
        ("epsilon,count,releases\n0.35,1,4", "column", {"count": "2"}, "1.4"),
        ("label;epsilon\nA;1,250\nB;0,350", "comma", {"comma": "decimal"}, "1.6"),
        ("epsilon,status\n0.35,cancelled", "state", {"state-cancelled": "planned"}, "0.35"),
        ("Early,0.5,1\n" + TWO, "above_header", {"row-1": "entry"}, "3.1"),
        (TWO + "Total,9,", "wrong_total", {"row-4": "skip"}, "2.6"),
        (TWO + "Total,0.5,1", "wrong_total", {"row-4": "entry"}, "3.1"),
        (TWO + "Total,2.6,1", "maybe_total", {"row-4": "entry"}, "5.2"),
        (TWO + ",2.6,", "maybe_total", {"row-4": "skip"}, "2.6"),
        ("label,epsilon\nCount,0.25\nMean,0.25\nSum,0.5", "maybe_total", {"row-4": "entry"}, "1"),
        ("label,epsilon\nMean,0.5\nTotal,0.5", "maybe_total", {"row-3": "entry"}, "1"),
        (TWO + "Source: the annual report", "text_only", {"row-4": "skip"}, "2.6"),
        ("date,epsilon\n1/4/2026,1", "date_order", {"order": "dmy"}, "1"),
        ("date,epsilon\n1/4/2026,1\n4/1/26,1", "date_order", {"order": "mdy"}, "2"),
    ],
)
def test_doubt_is_a_question(text, topic, answers, expected):
    assert objections(text) == [topic]
    assert not read(text, dict.fromkeys(answers, "nonsense")).is_settled
    assert total(text, answers) == Fraction(expected)


def test_a_description_beside_a_name_is_the_note():
    ((_, entry),) = read("query,description,ε\nQ1,Income by age,0.1").entries
    assert (entry.label, entry.note) == ("Q1", "Income by age")


def test_one_date_settles_the_order_of_the_whole_column():
    entries = read("date,epsilon\n4/1/2026,1\n5/13/2026,1\n,1").entries
    assert [str(entry.date) for _, entry in entries] == ["2026-04-01", "2026-05-13", "None"]
    mixed = read("date,epsilon\n13/5/2026,1\n5/13/2026,1", {"order": "dmy"})
    assert [(problem.row, problem.refusal.cause) for problem in mixed.problems] == [(3, "not_a_date")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HEAD + "A,0,35,4", "too_many_values"),
        (HEAD + 'A,0.1,1\n"B,0.2,1\nC,0.3,1', "broken_quote"),
        (HEAD + "A,3-Jan,1", "became_date"),
        (HEAD + "A,1月3日,1", "became_date"),
        (HEAD + "A,#REF!,1", "error_cell"),
        (TWO + "C,0.4,n/a\nTotal,3,", "not_a_count"),
        (HEAD + "A,,1", "required"),
        (HEAD + "A,-0.1,1", "negative"),
        (HEAD + "A,0.1,2.5", "not_whole"),
        ("epsilon,Delta (δ)\n0.1,1e-400", "delta"),
        ("ε,Delta (the failure probability of the mechanism)\n0.1,1e-5", "delta"),
        (HEAD, "no_entries"),
        ("", "no_entries"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "not_a_table"),
        (BOOK[:-200], "not_a_table"),
        (altered(BOOK, b'<row r="3"', b'<row r="2"'), "not_a_table"),
        (altered(BOOK, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'), "not_a_table"),
        (workbook(Log=[["epsilon"], [0.5], ["=1/4"]]), "uncalculated"),
        (workbook(Log=[["epsilon", "delta"], [0.5, "=10^-6"]]), "uncalculated"),
        (workbook(Log=[["epsilon"], [datetime(2026, 1, 3)]]), "became_date"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_problems(data, cause):
    assert objections(data) == [cause]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "epsilon\n" + "0.1\n" * 30_000, "too_many_rows"),
        (lambda: workbook(Log=[["x" * 30_000]] * 400), "upload_too_large"),
        (lambda: altered(BOOK, b"</sheetData>", b"<a/>" * 200_000 + b"</sheetData>"), "sheet_too_large"),
        (lambda: "\n" * 10**7, "sheet_too_large"),
        (lambda: "epsilon" + "," * 10**7, "sheet_too_large"),
        (lambda: altered(BOOK, b"A1:B3", b"A1:B1048576"), "sheet_too_large"),
        (lambda: altered(BOOK, b'<row r="3"', b'<row r="1000000"'), "sheet_too_large"),
        (
            lambda: altered(BOOK, b"</sheetData>", b"<row><c><v>1</v></c></row>" * 30_000 + b"</sheetData>"),
            "too_many_rows",
        ),
        (lambda: altered(BOOK, b"</sheetData>", b" " * 60_000_000 + b"</sheetData>"), "unpacks_too_large"),
        (
            lambda: altered(BOOK, b"</cellXfs>", b"<xf/>" * 200_000 + b"</cellXfs>", "xl/styles.xml"),
            "sheet_too_large",
        ),
    ],
)
def test_limits(make, cause):
    assert objections(make()) == [cause]


def test_a_workbook_that_states_too_few_rows_is_read_to_its_end():
    assert total(altered(BOOK, b"A1:B3", b"A1:B2")) == Fraction("0.75")


def test_a_formulas_stored_value_is_read():
    assert total(altered(BOOK, b"<v>0.25</v>", b"<f>0.1+0.2</f><v>0.30000000000000004</v>")) == Fraction(
        "0.8"
    )


def test_the_sheet_with_releases_is_found_and_two_are_a_question():
    log = [["epsilon"], [0.5]]
    assert total(workbook(Cover=[["Read me"], ["Budget ε", 5]], Empty=[], Log=log)) == Fraction("0.5")
    years = workbook(First=log, Second=[["ε"], [0.25]])
    assert objections(years) == ["sheet"]
    assert total(years, {"sheet": "1"}) == Fraction("0.25")


CELLS = [
    "",
    "label",
    "epsilon",
    "count",
    "Total",
    "A",
    "0.5",
    "1",
    "2",
    "1,5",
    "1/4/2026",
    '"',
    "date",
    "state",
    "δ",
]


@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6), st.sampled_from(",;\t"))
def test_every_row_of_a_settled_file_is_accounted_for(rows, delimiter):
    lines = [delimiter.join(cell.replace('"', '""""') for cell in row) for row in rows]
    reading = read("\n".join(lines))
    for _ in range(5):
        answers = {key: next(iter(question.choices)) for key, question in reading.questions.items()}
        reading = read("\n".join(lines), {**answers, **reading.answers})
    if reading.is_settled:
        accounted = [row.number for row, _ in reading.entries + reading.left_out]
        accounted += [reading.header.number] if reading.header else []
        assert {number for number, row in enumerate(rows, 1) if any(row)} <= set(accounted)
        assert len(set(accounted)) == len(accounted)
