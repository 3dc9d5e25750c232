from fractions import Fraction

import pytest
from django.db import OperationalError, connection

from calculator.models import BrowserSession, Scenario, Workspace

from ..examples import MARKUP, WORKED, WORKED_FIGURES
from ..steps import save_scenario, scenario_names


def test_a_saved_scenario_opens_as_its_ordinary_result(visitor):
    page = save_scenario(visitor, "Spring", note="First line\r\nSecond")
    assert "Saved “Spring”" in page.text()
    assert page.href("Spring").startswith("/en/?epsilonBudget=5&")
    assert page.follow("Spring").figures == WORKED_FIGURES
    assert page.follow("Edit").fields("save-scenario")["note"] == "First line\nSecond"


@pytest.mark.parametrize("text", ["1/3", "0.12345678901234567891", "1e-30", "." + "1" * 61 + "/7"])
def test_inputs_are_stored_exactly(visitor, text):
    page = save_scenario(visitor, "Exact", epsilonSpent="0", epsilonPerRelease=text).follow("Exact")
    top, _, bottom = text.partition("/")
    assert Fraction(page.figures["projectedEpsilon"]) == 4 * Fraction(top) / int(bottom or 1)


def test_visits_and_refused_saves_leave_no_rows(visitor):
    for url in "/en/", "/en/scenarios/", "/en/data/", "/en/data/key/", "/healthz":
        assert visitor.get(url).status == 200
    page = save_scenario(visitor, " ", note="Kept")
    assert "Name: A value is required" in page.errors
    assert page.fields("save-scenario")["note"] == "Kept"
    assert not Workspace.objects.exists()
    assert not BrowserSession.objects.exists()


def test_a_double_click_saves_once_even_before_there_is_a_session(visitor):
    page = visitor.get("/en/", **WORKED)
    before = dict(visitor.cookies)
    page.submit("save-scenario", name="Once")
    visitor.cookies = before
    assert scenario_names(page.submit("save-scenario", name="Once")) == ["Once"]
    assert Workspace.objects.count() == Scenario.objects.count() == 1


def test_a_name_in_use_is_never_overwritten(visitor):
    save_scenario(visitor, "A")
    assert "Another scenario has this name" in save_scenario(visitor, "A", epsilonBudget="9").errors
    renamed = save_scenario(visitor, "B").follow("Edit").submit("save-scenario", name="A")
    assert "Another scenario has this name" in renamed.errors
    assert visitor.get("/en/scenarios/").follow("A").figures == WORKED_FIGURES


def test_edit_rename_and_delete(visitor):
    page = (
        save_scenario(visitor, "Old").follow("Edit").submit("save-scenario", name="New", epsilonBudget="3.8")
    )
    assert scenario_names(page) == ["New"]
    assert page.follow("New").figures["status"] == "exhausted"
    question = page.follow("Delete")
    assert Scenario.objects.exists()
    assert scenario_names(question.submit("delete-scenario")) == []


def test_comparing_marks_only_the_inputs_that_differ(visitor):
    save_scenario(visitor, MARKUP, epsilonBudget="10/2")
    page = save_scenario(visitor, "More", plannedReleaseCount="9")
    ids = [box["value"] for box in page.html.select("[name=scenario]")]
    comparison = page.submit("compare", scenario=ids)
    assert comparison.text("mark") == "9 4"
    assert len(comparison.html.select(".bar")) == 2
    assert MARKUP in comparison.text("ol")
    assert "from 2 to 6" in page.submit("compare", scenario=ids[:1]).errors
    assert "from 2 to 6" in page.submit("compare", scenario=list("1234567")).errors


def test_limits(visitor, monkeypatch):
    assert "at most 200" in save_scenario(visitor, "x" * 201).errors
    assert "at most 2,000" in save_scenario(visitor, "A", note="x" * 2001).errors
    assert "control character" in save_scenario(visitor, "A\0B").errors
    monkeypatch.setattr("calculator.domain.limits.SCENARIOS", 1)
    save_scenario(visitor, "A")
    assert "can keep 1 scenarios" in save_scenario(visitor, "B").errors


def test_with_the_database_down_the_calculator_answers_and_a_save_can_be_retried(visitor, settings):
    def down(execute, sql, *arguments):
        if "SAVEPOINT" in sql:  # The test's own transaction must survive.
            return execute(sql, *arguments)
        raise OperationalError

    save_scenario(visitor, "Before")
    visitor.cookies.pop(settings.COOKIE_PREFIX + "checked")
    with connection.execute_wrapper(down):
        assert visitor.get("/en/", **WORKED).figures == WORKED_FIGURES
        assert visitor.get("/healthz").status == 503
        failed = save_scenario(visitor, "During")
    assert (failed.status, failed.text("h1")) == (503, "Saving failed")
    assert scenario_names(failed.submit("retry")) == ["During", "Before"]


def test_an_opened_scenario_shows_its_name_and_can_be_updated(visitor, stranger):
    opened = save_scenario(visitor, "Spring", note="Kept").follow("Spring")
    assert "Spring" in opened.text("#scenario-name")
    assert "scenario" not in opened.text("#result-link")
    assert not stranger.get(opened.url).html.select("#update-scenario")
    page = opened.submit("plan", plannedReleaseCount="6").submit("update-scenario")
    assert (scenario_names(page), page.follow("Spring").figures["remainingEpsilon"]) == (["Spring"], "0.5")
    assert "Kept" in page.text(".scenarios")


def test_editing_in_two_tabs_shows_both_versions_and_keeps_both_changes(visitor):
    page = save_scenario(visitor, "Spring")
    first, second = page.follow("Edit"), page.follow("Edit")
    first.submit("save-scenario", epsilonBudget="7", note="First")
    refused = second.submit("save-scenario", note="Second")
    assert refused.text("#differences tbody") == "Total ε budget 5 7 — Note — First Second"
    fields = refused.submit("save-scenario").follow("Edit").fields("save-scenario")
    assert (fields["epsilonBudget"], fields["note"]) == ("7", "Second")


def test_the_date_of_saving_is_the_browsers(visitor, clock, settings):
    clock("2026-04-01T08:30+09:00")
    page = save_scenario(visitor, "Early")
    assert "31 Mar 2026" in page.text(".scenarios")
    assert "2026年4月1日" in page.follow("日本語").text(".scenarios")
    visitor.cookies[settings.COOKIE_PREFIX + "zone"] = "Asia/Tokyo"
    assert "1 Apr 2026" in visitor.get(page.url).text(".scenarios")


def test_ticks_last_from_page_to_page(visitor, monkeypatch):
    monkeypatch.setattr("calculator.planning.views.scenarios.SCENARIOS_PER_PAGE", 2)
    *_, first = (save_scenario(visitor, name) for name in "ABC")
    second = visitor.get(first.url, page=2, scenario=first.html.select_one("[name=scenario]")["value"])
    assert (scenario_names(first), scenario_names(second)) == (["C", "B"], ["A"])
    ids = [field["value"] for field in second.html.select("[name=scenario]")]
    assert second.submit("compare", scenario=ids).text("ol a") == "C A"


def test_after_back_an_edit_can_return_to_an_earlier_value(visitor):
    address = save_scenario(visitor, "A").href("Edit")
    for name in "BCB":
        assert scenario_names(visitor.get(address).submit("save-scenario", name=name)) == [name]


def open_then_update_in_another_tab(visitor):
    listed = save_scenario(visitor, "Spring", plannedReleaseCount="9")
    opened = listed.follow("Spring")
    listed.follow("Spring").submit("plan", epsilonSpent="4").submit("update-scenario")
    return opened


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(lambda page: page.follow("Lower the number"), id="way out"),
        pytest.param(lambda page: page.visitor.get(page.url), id="reload, or an older list"),
        pytest.param(lambda page: page.follow("日本語").follow("English"), id="language"),
        pytest.param(lambda page: page.submit("plan", plannedReleaseCount="2"), id="calculate"),
    ],
)
def test_update_shows_both_versions_however_the_page_was_renewed(visitor, step):
    refused = step(open_then_update_in_another_tab(visitor)).submit("update-scenario")
    assert refused.text("#differences tbody") == "ε already spent 2.4 4 —"
    assert Scenario.objects.get().spent == 4


def test_back_after_ones_own_update_is_no_conflict(visitor):
    changed = save_scenario(visitor, "Spring").follow("Spring").submit("plan", plannedReleaseCount="6")
    changed.submit("update-scenario")
    visitor.get(changed.url).submit("plan", plannedReleaseCount="7").submit("update-scenario")
    assert Scenario.objects.get().count == 7


def test_update_with_an_empty_field_is_refused(visitor):
    emptied = save_scenario(visitor, "Spring").follow("Spring").submit("plan", epsilonSpent="")
    assert "ε already spent: A value is required" in emptied.submit("update-scenario").errors


def test_a_damaged_version_in_the_address_overwrites_nothing(visitor):
    address = save_scenario(visitor, "Spring").href("Spring").replace("Count=4", "Count=6&opened=x")
    assert visitor.get(address).submit("update-scenario").text("#differences")
    assert Scenario.objects.get().count == 4
