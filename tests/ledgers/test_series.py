"""Moving, changing and removing the rest of a series."""

import re
from datetime import date
from importlib import import_module

import pytest

from ..steps import Pipeline, act, add_entry, make_token, new_ledger, totals


@pytest.fixture(autouse=True)
def in_june_2026(clock):
    clock("2026-06-15T12:00Z")


def add_series(ledger, first, times=4, repeats="month", epsilon="0.1", **more):
    page = add_entry(ledger, epsilon, state="planned", date=first, repeats=repeats, times=times, **more)
    assert not page.errors
    return ledger


def listed(ledger, number, action="edit", scope="later", **values):
    form = ledger.visitor.get(f"{ledger.url}entries/{number}/{action}/")
    return form.submit(f"{action}-entry", values, scope=scope)


def change(ledger, number, **values):
    answer = listed(ledger, number, **values).submit("edit-entry")
    assert not answer.errors
    return answer


def stored(ledger, name="date"):
    return [entry[name] for entry in Pipeline(ledger.visitor, make_token(ledger)).entries()]


def days(ledger):
    return " ".join(day[5:] for day in stored(ledger))


@pytest.mark.parametrize(
    ("repeats", "first", "moved", "expected"),
    [
        ("month", "01-25", "02-01", "02-01 03-01 04-01 05-01"),
        ("month", "01-30", "02-28", "02-28 03-30 04-30 05-30"),
        ("month", "01-15", "01-30", "01-30 02-28 03-30 04-30"),
        ("month", "01-15", "02-28", "02-28 03-28 04-28 05-28"),
        ("month", "03-01", "01-31", "01-31 02-28 03-31 04-30"),
        ("quarter", "01-25", "02-01", "02-01 05-01 08-01 11-01"),
        ("week", "01-25", "02-03", "02-03 02-10 02-17 02-24"),
        ("day", "01-25", "01-30", "01-30 01-31 02-01 02-02"),
    ],
)
def test_the_rule_starts_again_from_the_new_date(visitor, repeats, first, moved, expected):
    ledger = add_series(new_ledger(visitor), f"2027-{first}", repeats=repeats)
    change(ledger, 1, date=f"2027-{moved}")
    assert days(ledger) == expected


@pytest.mark.parametrize(
    ("first", "moved", "rule", "expected"),
    [
        ("04-30", "05-31", "the last day", "05-31 06-30 07-31 08-31"),
        ("01-31", "02-28", "the last day", "02-28 03-31 04-30 05-31"),
        ("04-30", "06-30", "the last day", "06-30 07-31 08-31 09-30"),
        ("01-31", "02-15", "day 15", "02-15 03-15 04-15 05-15"),
    ],
)
def test_month_ends_stay_so_unless_moved_to_another_day(visitor, first, moved, rule, expected):
    ledger = add_series(new_ledger(visitor), f"2027-{first}", monthEnd="on")
    page = listed(ledger, 1, date=f"2027-{moved}")
    assert f"They will fall on {rule} of the month." in page.text("#outcome")
    page.submit("edit-entry")
    assert days(ledger) == expected


def test_a_new_day_is_kept_for_the_next_move_by_those_that_took_it(visitor):
    ledger = add_series(new_ledger(visitor), "2027-01-31", monthEnd="on")
    change(ledger, 1, date="2027-01-29")
    change(ledger, 2, date="2027-04-30")
    assert days(ledger) == "01-29 04-30 05-30 06-30"


def test_moving_one_alone_leaves_the_rule(visitor):
    ledger = add_series(new_ledger(visitor), "2027-01-31", monthEnd="on")
    act(ledger, "entries/1/edit/", "edit-entry", date="2027-01-20")
    change(ledger, 1, date="2027-02-28")
    assert days(ledger) == "02-28 03-31 04-30 05-31"


def test_a_removed_occurrence_leaves_its_gap(visitor):
    ledger = add_series(new_ledger(visitor), "2027-01-25")
    act(ledger, "entries/2/remove/", "remove-entry")
    change(ledger, 1, date="2027-01-05")
    assert days(ledger) == "01-05 03-05 04-05"


@pytest.mark.parametrize(
    ("moved", "expected"), [("01-05", "01-05 02-05 06-15 04-05"), ("02-01", "02-01 04-01 06-15 05-01")]
)
def test_no_plan_moves_into_the_month_that_a_release_was_planned_for(visitor, moved, expected):
    ledger = add_series(new_ledger(visitor), "2027-01-25")
    act(ledger, "entries/3/release/", "release-entry", date="2026-06-15")
    change(ledger, 1, date=f"2027-{moved}")
    assert days(ledger) == expected


def test_a_series_that_lost_its_dates_gets_one_in_each_cycle_again(visitor):
    ledger = add_series(new_ledger(visitor), "2027-01-25")
    change(ledger, 1, date="")
    change(ledger, 2, date="2027-03-10")
    assert stored(ledger) == [None, "2027-03-10", "2027-04-10", "2027-05-10"]


@pytest.fixture
def over_two_years(visitor):
    """From October to February, with a budget of 1 a year."""
    return add_series(new_ledger(visitor, renews="year"), "2026-10-25", times=5)


def test_a_change_can_stop_at_the_end_of_the_period(over_two_years):
    page = listed(over_two_years, 1, scope="period", epsilon="0.2")
    assert "This one and the 2 after it in 2026" in page.text()
    assert "The result fits the budget." in page.text("#outcome")
    assert (
        page.submit("edit-entry").text("[role=status]")
        == "3 plans were changed. This counts against the budget for 2026."
    )
    assert stored(over_two_years, "epsilon") == ["0.2", "0.2", "0.2", "0.1", "0.1"]


def test_a_move_that_stops_at_the_end_of_the_period_passes_the_plans_that_stay(over_two_years):
    answer = change(over_two_years, 1, scope="period", date="2026-11-01")
    assert days(over_two_years) == "11-01 12-01 03-01 01-25 02-25"
    assert "They count against the budgets for 2026 to 2027." in answer.text("[role=status]")


def test_the_end_of_the_period_is_offered_only_where_it_makes_a_difference(over_two_years):
    for number in 3, 4:
        form = over_two_years.visitor.get(f"{over_two_years.url}entries/{number}/edit/")
        assert [choice["value"] for choice in form.html.select("[name=scope]")] == ["one", "later"]


@pytest.mark.parametrize(
    ("terms", "suggested"),
    [
        ({}, "0.09"),  # 0.9 among 10 releases.
        ({"renews": "year"}, "0.15"),  # 0.9 among this year's 6.
        ({"renews": "year", "lifetimeBudget": "0.6"}, "0.05"),
        ({"renews": "quarter"}, "0.166666"),  # The release is in another quarter.
    ],
)
def test_a_change_that_does_not_fit_is_listed_with_an_epsilon_that_does(visitor, terms, suggested):
    ledger = add_series(new_ledger(visitor, **terms), "2026-10-25", times=5, epsilon="0.01")
    add_entry(ledger, "0.1")
    refused = listed(ledger, 1, epsilon="0.5", count="2")
    assert "would exceed" in refused.errors
    assert len(refused.html.select("#changes tbody tr")) == 5
    assert re.findall(r"does not fit.* ε of (\S+) per", refused.text("#outcome")) == [suggested]
    assert refused.submit("edit-entry").errors

    assert not refused.submit("edit-entry", epsilon=suggested).submit("edit-entry").errors
    assert stored(ledger, "epsilon")[:5] == [suggested] * 5


def test_no_epsilon_is_suggested_where_none_would_fit(over_two_years):
    add_entry(over_two_years, "1", state="planned", date="2028-06-01")
    outcome = listed(over_two_years, 4, date="2027-12-25").text("#outcome")
    assert outcome.endswith("The result does not fit the budget.")


def test_no_epsilon_is_suggested_that_the_later_ones_would_not_take(visitor):
    """Typing the ε that this one has already would leave the second its own."""
    ledger = add_series(new_ledger(visitor), "2027-01-25", times=2, epsilon="0.25")
    act(ledger, "entries/2/edit/", "edit-entry", epsilon="0.5")
    assert listed(ledger, 1, count="2").text("#outcome").endswith("The result does not fit the budget.")


@pytest.mark.parametrize(
    ("scope", "numbers", "kept"), [("later", "2 3 4 5", [1]), ("period", "2 3", [1, 4, 5])]
)
def test_removing_the_rest_lists_it_first(over_two_years, scope, numbers, kept):
    page = listed(over_two_years, 2, "remove", scope)
    assert page.text("#changes tbody th") == numbers
    assert stored(over_two_years, "id") == [1, 2, 3, 4, 5]

    assert page.submit("remove-entry").text("[role=status]") == f"{5 - len(kept)} plans were removed."
    assert stored(over_two_years, "id") == kept


def test_a_list_of_plans_to_remove_does_not_hold_for_more(over_two_years):
    again = listed(over_two_years, 2, "remove", "period").submit("remove-entry", scope="later")
    assert again.text("#changes tbody th") == "2 3 4 5"
    assert totals(over_two_years)[1] == "0.3"


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ("01-30 02-28 03-30", [30, 30, 30]),
        ("02-28 03-31 04-30", [31, 31, 31]),
        ("01-31 02-10 03-31", [31, 31, 31]),  # One was moved alone.
        ("01-15 02-15 03-15 04-30 05-31", [15, 15, 15, 31, 31]),  # The rest was moved.
        ("04-30", [30]),
    ],
)
def test_an_upgrade_takes_the_day_that_the_dates_share(dates, expected):
    migration = import_module("calculator.migrations.0018_series_rules")
    series = dict(enumerate(date.fromisoformat(f"2027-{day}") for day in dates.split()))
    assert list(migration.rule_days(series).values()) == expected
