"""The list of ledgers, for its users and for the operator."""

import csv
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from python_calamine import CalamineWorkbook

from calculator.ledgers.context import recent_changes
from calculator.models import Ledger

from ..steps import Pipeline, add_entry, invite, make_token, new_ledger
from ..visitor import InProcessVisitor

LIST = "/en/ledgers/"
RECORD = {"label": "Hourly", "epsilon": "0.001"}


@pytest.fixture(autouse=True)
def mid_april(clock):
    clock("2026-04-15T12:00Z")


def names(page):
    return [link.text for link in page.html.select("#ledger-list th a")]


def overspend(ledger, day):
    add_entry(ledger, "1.5", date=day).submit("add-entry", confirmOverspend="on")


def pipeline_of(ledger):
    return Pipeline(InProcessVisitor(), make_token(ledger, name="Job"))


def week(page):
    return [" ".join(cell.text.split()) for cell in page.html.select("#recent-changes .what")]


def test_those_that_need_attention_come_first(visitor):
    add_entry(new_ledger(visitor, name="B low"), "0.9")
    add_entry(new_ledger(visitor, name="A quiet"), "0.899")
    overspend(new_ledger(visitor, name="E over"), "2026-04-01")
    add_entry(new_ledger(visitor, name="C soon"), "0.1", state="planned", date="2026-04-22")
    add_entry(new_ledger(visitor, name="A later"), "0.1", state="planned", date="2026-04-23")
    add_entry(new_ledger(visitor, name="D overdue"), "0.1", state="planned", date="2026-04-14")
    assert names(visitor.get(LIST)) == ["E over", "D overdue", "B low", "C soon", "A later", "A quiet"]


def test_a_low_lifetime_budget_is_pointed_out_in_an_untouched_period(visitor):
    add_entry(new_ledger(visitor, renews="month", lifetimeBudget="1.1"), "1", date="2026-03-01")
    page = visitor.get(LIST)
    assert page.text(".tags") == "90% or more used"
    assert "All periods 0.1 of 1.1" in page.text("td.number")


def test_march_is_still_named_when_april_is_over_too(visitor):
    ledger = new_ledger(visitor, renews="month")
    overspend(ledger, "2026-03-10")
    overspend(ledger, "2026-04-10")
    assert visitor.get(LIST).text(".tags") == "Over budget Over budget in Mar 2026"


def test_the_last_seven_days_say_who_changed_what(visitor, clock):
    ledger = add_entry(new_ledger(visitor), "0.1", label="Old")
    clock(days=8)
    assert "Nothing has changed in the last seven days" in visitor.get(LIST).text()
    add_entry(invite(ledger, InProcessVisitor()), "0.1", label="<New>")
    page = visitor.get(LIST)
    latest = page.html.select_one("#recent-changes tbody tr").text
    assert "Analyst" in latest
    assert "<New>" in latest
    assert "Old" not in page.text("#recent-changes")


def test_a_busy_week_says_that_there_were_more(visitor, monkeypatch):
    monkeypatch.setattr(recent_changes, "CHANGES_SHOWN", 2)
    add_entry(add_entry(new_ledger(visitor), "0.1"), "0.1")
    page = visitor.get(LIST)
    assert len(page.html.select("#recent-changes tbody tr")) == 2
    assert "Not every change is listed" in page.text()


def test_overdue_plans_do_not_hide_what_is_due_tomorrow(visitor):
    ledger = new_ledger(visitor)
    for label, day in [("Missed", "01"), ("Late", "14"), ("Tomorrow", "16"), ("Later", "30")]:
        add_entry(ledger, "0.1", state="planned", label=label, date=f"2026-04-{day}")
    page = visitor.get(LIST)
    assert page.text(".due") == "Overdue: 2 Missed 16 Apr 2026 Tomorrow"
    assert page.text(".tags") == "Overdue since 1 Apr 2026 Due within a week"
    (row,) = csv.DictReader(StringIO(page.follow("CSV").content.decode("utf-8-sig")))
    assert (row["Overdue plans"], row["First overdue plan"], row["Due next"]) == ("2", "Missed", "Tomorrow")


def test_each_ledger_is_overdue_by_its_own_time_zone(visitor):
    for name in ("Auckland", "London"):
        add_entry(new_ledger(visitor, name=name), "0.1", state="planned", date="2026-04-15")
    Ledger.objects.filter(name="Auckland").update(time_zone="Pacific/Auckland")
    page = visitor.get(LIST)
    assert page.text("tr:nth-child(1) .due") == "Overdue: 1 Counts"
    assert page.text("tr:nth-child(2) .due") == "15 Apr 2026 Counts"


def test_an_hourly_job_takes_one_line_and_hides_nothing(visitor, clock, monkeypatch):
    monkeypatch.setattr(recent_changes, "CHANGES_SHOWN", 2)
    census, survey = new_ledger(visitor), new_ledger(visitor, name="Survey")
    job = pipeline_of(census)
    job.post(RECORD)
    clock(days=8)
    visitor.get(survey.url + "budget/").submit("change-budget", epsilonBudget="2", reason="Review")
    job.post(RECORD)
    add_entry(census, "0.1", label="By hand")
    job.post(RECORD | {"state": "planned"})
    job.post(RECORD | {"label": "Newest"})
    page = visitor.get(LIST)
    folded, by_hand, raised = week(page)
    assert folded.startswith("Pipelines recorded entries 3 times. The latest: Released no. 5, “Newest”")
    assert "By hand" in by_hand
    assert "Review" in raised
    assert "Not every change is listed" not in page.text()


def test_a_pipelines_overspend_has_a_line_of_its_own(visitor):
    job = pipeline_of(new_ledger(visitor))
    job.post(RECORD)
    job.post(RECORD)
    job.post({"entries": [RECORD | {"epsilon": "1", "confirmOverspend": True}] * 2})
    overspent, folded, *_ = week(visitor.get(LIST))
    assert overspent == "Released 2 entries together, with a total ε of 2. Recorded as an overspend."
    assert folded.startswith("Pipelines recorded entries 2 times.")


@pytest.mark.parametrize("state", ["planned", "released"])
def test_a_batch_is_not_spelt_out(visitor, state):
    pipeline_of(new_ledger(visitor)).post({"entries": [RECORD | {"state": state}] * 120})
    page = visitor.get(LIST)
    sentence = f"{state.title()} 120 entries together, with a total ε of 0.12."
    assert (page.text(".changed .hint"), week(page)[0]) == (sentence, sentence)


def test_someone_alone_with_one_ledger_meets_nothing_about_people(visitor):
    add_entry(new_ledger(visitor), "0.1")
    text = visitor.get(LIST).text("main")
    for word in ("Owner", "Who", "People", "Your name", "Shared"):
        assert word not in text


def test_an_owner_of_several_ledgers_is_led_to_people(visitor):
    new_ledger(visitor)
    new_ledger(visitor, name="Survey")
    assert visitor.get(LIST).follow("People").url == "/en/people/"


def test_sharing_leads_the_owner_to_people_and_the_member_to_their_name(visitor):
    member = InProcessVisitor()
    invite(new_ledger(visitor), member)
    assert visitor.get(LIST).follow("People").url == "/en/people/"
    assert member.get(LIST).follow("Your name").url == "/en/people/me/"


@pytest.fixture
def after_the_year(visitor):
    """In 2025 the census was over its budget of 1, and the survey within its own. Only the census is closed."""
    census = new_ledger(visitor, renews="year")
    overspend(census, "2025-05-01")
    visitor.get(census.url + "budget/").submit("change-budget", epsilonBudget="2", reason="Review")
    visitor.get(census.url + "close/").submit("close-period", closedThrough="2025-12-31")
    survey = new_ledger(visitor, name="Survey", renews="year", lifetimeBudget="1.5")
    add_entry(survey, "0.25", date="2025-05-01")
    add_entry(survey, "0.5", state="planned", date="2025-11-01")
    overspend(survey, "2026-04-01")


def test_the_list_shows_a_year_that_has_ended(visitor, after_the_year):
    page = visitor.get(LIST).submit("list-date", date="2025-12-31")
    census, survey = (page.text(f"#ledger-list tbody tr:nth-child({row})") for row in (1, 2))
    assert "of 1 Over budget Closed" in census
    assert "0.25 0.5 0.25 of 1" in survey
    assert "Within budget Not closed" in survey
    assert page.text("tbody tr:nth-child(2) .tags") == "Over budget in 2026 Overdue since 1 Nov 2025"
    assert page.follow("Census").figures["releasedEpsilon"] == "1.5"


def test_the_export_is_for_the_date_of_the_page(visitor, after_the_year):
    export = visitor.get(LIST, date="2025-12-31").follow("CSV")
    assert 'filename="Ledgers 2025-12-31.csv"' in export.headers["Content-Disposition"]
    rows = [row[2:6] + row[14:17] for row in csv.reader(StringIO(export.content.decode("utf-8-sig")))]
    assert rows == [
        ["Period", "Total ε budget", "Released", "Planned", "Who", "Result", "Closed"],
        ["2025", "1", "1.5", "0", "", "Over budget", "Closed"],
        ["2025", "1", "0.25", "0.5", "", "Within budget", "Not closed"],
    ]


@pytest.mark.parametrize("address", ["", "list.csv", "list.xlsx"])
def test_a_wrong_date_is_pointed_out_and_kept(visitor, address):
    new_ledger(visitor)
    page = visitor.get(LIST + address, date="soon")
    assert page.status == 400
    assert "This is not a date" in page.text("#list-date")
    assert page.html.select_one("#list-date input")["value"] == "soon"


@pytest.mark.parametrize("date", ["", "2026-03-01"])
def test_more_ledgers_take_no_more_queries(visitor, date):
    def queries_with(more):
        for _ in range(more):
            ledger = add_entry(new_ledger(visitor, renews="month"), "0.1", state="planned")
            add_entry(invite(ledger, InProcessVisitor()), "0.1")
            pipeline_of(ledger).post(RECORD)
        with CaptureQueriesContext(connection) as queries:
            visitor.get(LIST, date=date)
        return len(queries)

    assert queries_with(1) == queries_with(5)


def test_the_export_is_exact_and_has_no_total(visitor):
    add_entry(new_ledger(visitor, name="=A1"), "1/3")
    new_ledger(visitor, name="Survey")
    text = visitor.get(LIST + "list.csv").content.decode("utf-8-sig")
    rows = [(row["Ledger"], row["Left"]) for row in csv.DictReader(StringIO(text))]
    assert rows == [("'=A1", "'2/3"), ("Survey", "1")]


def test_the_workbook_has_the_changes_too(visitor):
    new_ledger(visitor)
    file = BytesIO(visitor.get(LIST + "list.xlsx").content)
    book = CalamineWorkbook.from_filelike(file)
    sheet = book.get_sheet_by_name("The last seven days", load_merged_cells=False)
    assert sheet.to_python()[1][2].startswith("Opened the ledger")


def test_a_reader_is_told_why_a_plan_cannot_be_added(visitor):
    reader = InProcessVisitor()
    invite(new_ledger(visitor), reader, "read")
    assert "You can only read the ledgers" in reader.get(LIST + "add-plan/").text(".empty")


def test_the_operators_list_is_safe_for_a_terminal(visitor):
    invite(add_entry(new_ledger(visitor), "0.1"), InProcessVisitor())
    Ledger.objects.update(name="国勢\t\x1b[2J\u202e")
    output = StringIO()
    call_command("ledgers", stdout=output)
    (row,) = csv.DictReader(StringIO(output.getvalue()), delimiter="\t")
    assert (row["id"], row["name"]) == (str(Ledger.objects.get().pk), r"国勢\t\x1b[2J\u202e")
    assert (row["owner_last_seen"], row["members"], row["entries"]) == ("2026-04-15", "1", "1")
