import csv
import io
from datetime import date
from fractions import Fraction
from urllib.parse import unquote

import pytest
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from calculator.domain.entries import Entry, EntryChanges, State
from calculator.domain.text import parse_text
from calculator.models import ImportWriter, Ledger

from ..examples import epsilons
from ..steps import add_entry, new_ledger, upload

DANGEROUS = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "＋1", "－1", "＠a"]
AWKWARD = [
    *DANGEROUS,
    "'=1",
    "''",
    "a;=1",
    "a;'-b",
    "#N/A",
    "<r>x & y</r>",
    "Total",
    "合計",
    "epsilon",
    "007",
    "1/2",
    "_x0041_x0042_",
    '"',
    "a\n\nb",
    "a\tb",
]

texts = st.sampled_from(["", *AWKWARD]) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=20
).map(lambda text: parse_text(text, 200))
entries = st.builds(
    Entry,
    label=texts,
    epsilon=epsilons.filter(lambda value: value < 1000)
    | st.sampled_from([Fraction("0.12345678901234567891"), Fraction("." + "1" * 63)]),
    count=st.integers(1, 1000),
    state=st.sampled_from(State),
    date=st.none() | st.dates(date(1901, 1, 1), date(2999, 12, 31)),
    category=texts,
    note=texts,
    void_reason=texts,
    overspent=st.booleans(),
)


def stored(page):
    return Ledger.objects.get(pk=page.url.split("/")[3])


@pytest.fixture
def two_ledgers(visitor):
    return new_ledger(visitor, "1e9", name="epsilon"), new_ledger(visitor, "1e9")


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@settings(max_examples=20)
@given(st.lists(entries, min_size=1, max_size=8))
@example([Entry(text, Fraction(1), 1, State.RELEASED, category=text, note=text) for text in AWKWARD])
def test_an_export_imports_as_the_same_entries(visitor, two_ledgers, language, extension, original):
    source, target = two_ledgers
    with transaction.atomic():
        ImportWriter(stored(source).grants.get()).apply(EntryChanges(original), "")
        export = visitor.get(f"/{language}{source.url[3:]}export.{extension}")
        preview = upload(target, export.content, f"export.{extension}")
        assert not preview.errors
        assert preview.submit("confirm-import").figures == visitor.get(source.url).figures
        assert [row.entry for row in stored(target).entries.all()] == original
        transaction.set_rollback(True)  # The next example finds both empty.


def test_text_never_becomes_a_formula(visitor):
    ledger = new_ledger(visitor, name="=1+1", notes="@a")
    for text in DANGEROUS:
        add_entry(ledger, "0.1", label=text, category=text, note=text)
    content = ledger.follow("CSV").content
    assert content.startswith(b"\xef\xbb\xbfDate,Label,")
    rows = list(csv.reader(io.StringIO(content.decode())))[1:]
    assert [(row[1], row[5], row[6]) for row in rows] == [(f"'{text}",) * 3 for text in DANGEROUS]
    book = load_workbook(io.BytesIO(ledger.follow("Excel").content))
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert [cell.value for cell in book.worksheets[0]["B"][1:]] == DANGEROUS


def test_numbers_are_numbers_only_where_exact_and_the_workbook_has_the_details(visitor):
    ledger = new_ledger(visitor, name="国勢調査/2026", period="per day")
    for epsilon in "0.07", "1/3", "0.1234567890123456":
        add_entry(ledger, epsilon)
    ledger.follow("Change the budget").submit("change-budget", epsilonBudget="2", reason="Review")
    export = ledger.follow("日本語").follow("Excel")
    assert unquote(export.headers["Content-Disposition"]).endswith("''国勢調査_2026.xlsx")
    assert [line.split(",")[2] for line in ledger.follow("CSV").content.decode().splitlines()[1:]] == [
        "0.07",
        "'1/3",
        "'0.1234567890123456",
    ]
    rows, details, history, _results = load_workbook(io.BytesIO(export.content))
    assert [cell.value for cell in rows["C"]] == ["イプシロン", 0.07, "1/3", "0.1234567890123456"]
    assert history.title == "台帳の履歴"
    assert ("対象期間", "per day") in details.values
    assert "1 → 2" in list(history.values)[-1][1]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_template_once_filled_in_imports(visitor, language):
    template = visitor.get(f"/{language}/ledgers/template.csv").content
    preview = upload(new_ledger(visitor), template + b"2026-04-01,A,0.1,3,planned,,")
    assert preview.figures["plannedEpsilon"] == "0.3"
    book = load_workbook(io.BytesIO(visitor.get(f"/{language}/ledgers/template.xlsx").content))
    assert list(book.active.values) == [tuple(template.decode("utf-8-sig").strip().split(","))]


def test_an_export_says_who_and_when_and_can_be_limited_to_dates(visitor, clock):
    clock("2026-04-03T08:30+09:00")
    ledger = new_ledger(visitor, timeZone="Asia/Tokyo")
    for day in 1, 2, 3:
        page = add_entry(ledger, "0.1", label=f"Day {day}", date=f"2026-04-0{day}")
    found = page.submit("search", since="2026-04-02", until="2026-04-02")
    assert found.follow("CSV").content.decode().splitlines()[1:] == [
        "2026-04-02,Day 2,0.1,1,Released,,,,,Owner"
    ]
    history = load_workbook(io.BytesIO(found.follow("Excel").content))["Ledger history"]
    assert [row[2] for row in history.values] == ["Left afterwards", 1, 0.8]
    assert history["A2"].value == "2026-04-03 08:30 +09:00"
    assert visitor.get(ledger.url + "export.csv", since="soon").status == 400


def test_the_workbook_says_how_the_budget_renews(visitor):
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4", lifetimeBudget="3")
    export = add_entry(ledger, "0.5").follow("All periods").follow("Excel")
    details = dict(load_workbook(io.BytesIO(export.content))["Ledger details"].values)
    expected = {
        "The budget renews": "Yearly",
        "The year starts in": 4,
        "Lifetime budget": 3,
        "Sum over all periods": 0.5,
    }
    assert expected.items() <= details.items()


def test_an_export_of_one_period_names_it_and_its_budget(visitor, clock):
    clock("2025-06-01T12:00Z")
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4")
    add_entry(ledger, "0.6")
    clock("2026-06-01T12:00Z")
    visitor.get(ledger.url + "budget/").submit("change-budget", epsilonBudget="2", reason="Review")

    export = visitor.get(ledger.url + "export.xlsx", date="2025-12-31")
    assert 'filename="Census FY2025.xlsx"' in export.headers["Content-Disposition"]
    book = load_workbook(io.BytesIO(export.content))
    details = {row[0]: row[1] for row in book["Ledger details"].values}
    assert (details["Period"], details["Total ε budget"]) == ("FY2025", 1)
    assert 'filename="Census.csv"' in visitor.get(ledger.url + "export.csv").headers["Content-Disposition"]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_epsilon_spent_in_other_periods_comes_back_whole_and_once(visitor, language, extension):
    source = new_ledger(visitor, renews="year", lifetimeBudget="5", otherPeriods="4/3")
    add_entry(source, "0.5", label="ε spent in other periods")
    export = visitor.get(f"/{language}{source.url[3:]}export.{extension}").content
    target = new_ledger(visitor, renews="year", lifetimeBudget="5")

    preview = upload(target, export)
    assert "ε spent in other periods: 0 → 4/3" in preview.text("#other-periods")
    page = preview.submit("confirm-import")
    assert page.figures == visitor.get(source.url).figures
    assert "The ε spent in other periods was set to 4/3." in page.follow("History").text(".history")

    form = visitor.get(target.url + "import/")
    form.submit("import", file=("again", export), held="update").submit("confirm-import")
    assert (stored(target).spent_in_other_periods, stored(target).entry_count) == (Fraction(4, 3), 1)


def test_a_ledger_with_no_entries_still_exports_its_other_periods(visitor):
    source = new_ledger(visitor, renews="year", otherPeriods="2")
    target = new_ledger(visitor, renews="year")
    page = upload(target, visitor.get(source.url + "export.csv").content).submit("confirm-import")
    assert stored(target).spent_in_other_periods == 2
    assert "The ε spent in other periods was set to 2." in page.follow("History").text(".history")


def test_an_import_never_lowers_what_was_spent_in_other_periods(visitor):
    source = new_ledger(visitor, renews="year", otherPeriods="2")
    add_entry(source, "0.5")
    target = new_ledger(visitor, renews="year", otherPeriods="3")
    upload(target, visitor.get(source.url + "export.csv").content).submit("confirm-import")
    assert stored(target).lifetime.total == Fraction("3.5")


def test_the_opening_balance_comes_back_undated_and_once(visitor):
    source, target = new_ledger(visitor, epsilonSpent="0.5"), new_ledger(visitor)
    export = visitor.get(source.url + "export.csv").content
    for ledger in source, target:
        upload(ledger, export).submit("confirm-import")
        assert list(stored(ledger).entries.values_list("epsilon", "date")) == [(Fraction(1, 2), None)]
