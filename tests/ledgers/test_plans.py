from fractions import Fraction

import pytest

from ..examples import WORKED
from ..steps import Pipeline, add_entry, make_token, new_ledger, totals


def rows(*specifications):
    return {
        f"form-{number - 1}-{name}": value
        for number, row in enumerate(specifications, 1)
        for name, value in {"label": f"Release {number}", **row}.items()
    }


def test_plan_from_a_ledger_and_add_the_plan_to_it(visitor):
    ledger = add_entry(add_entry(new_ledger(visitor, "5"), "2"), "0.4", state="planned")
    add_entry(new_ledger(visitor, "6", name="Another"), "2.4")
    calculator = ledger.follow("Plan the next releases")
    assert not calculator.errors
    assert not calculator.figures
    result = calculator.submit("plan", epsilonPerRelease="0.35", plannedReleaseCount="4")
    assert result.figures["remainingEpsilon"] == "1.2"
    assert ledger.url[-37:-1] not in result.url
    result = result.submit("plan", epsilonBudget="6")  # Now its figures are those of the other ledger.
    result.follow("Add this plan").submit("add-plan", label="Quarterly")
    assert totals(ledger) == ("2", "1.8", "1.2")


def test_a_plan_survives_making_the_first_ledger(visitor):
    form = visitor.get("/en/", **WORKED).follow("Add this plan").follow("New ledger")
    plan = form.submit("new-ledger", name="First")
    assert "Your plan is not in it yet" in plan.text("[role=status]")
    assert totals(plan.submit("add-plan", label="Quarterly")) == ("2.4", "1.4", "1.2")


def test_a_total_too_long_for_the_field_is_rounded_up_and_marked(visitor):
    ledger, parts = new_ledger(visitor), [Fraction(1, 10**20 + n) for n in (1, 3, 7)]
    for part in parts:
        ledger = add_entry(ledger, str(part))
    calculator = ledger.follow("Plan the next releases")
    assert "rounded up" in calculator.text("#plan")
    assert 0 < Fraction(calculator.fields("plan")["epsilonSpent"]) - sum(parts) < Fraction(1, 10**30)


def test_a_plan_that_came_from_no_ledger_preselects_none(visitor):
    first, _ = new_ledger(visitor, "5"), new_ledger(visitor, "5")
    form = visitor.get("/en/", **WORKED).follow("Add this plan")
    assert "Ledger: Choose" in form.submit("add-plan", label="A").errors
    assert form.submit("add-plan", label="A", ledger=first.url[-37:-1]).url == first.url


def test_split_with_a_fixed_row(visitor):
    ledger = new_ledger(visitor, "0.5")
    preview = ledger.follow("Split").submit("split", rows({"fixed": "0.05"}, {}, {}, {}, {}))
    assert preview.text("#shares td") == "0.05 × 1 0.05 10%" + " 0.1125 × 1 0.1125 22.5%" * 4
    assert totals(ledger) == ("0", "0", "0.5")
    assert preview.submit("add-split").figures["status"] == "exhausted"


def test_equal_weights_give_equal_shares_whatever_the_counts(visitor):
    preview = new_ledger(visitor, "0.5").follow("Split").submit("split", rows({"count": "12"}, {}))
    assert preview.text("#shares td") == "≈ 0.020834 × 12 0.25 50% 0.25 × 1 0.25 50%"
    assert "1/48 × 12" in preview.submit("add-split").text(".entries")


def test_nine_equal_shares_exhaust_the_budget(visitor):
    form = new_ledger(visitor).follow("Split")
    form = form.submit("more-rows")
    assert not form.errors
    page = form.submit("split", rows(*[{}] * 9)).submit("add-split")
    assert (page.figures["status"], page.text(".entries").count("1/9 × 1")) == ("exhausted", 9)


def test_shares_that_changed_after_the_preview_are_previewed_again(visitor):
    ledger = new_ledger(visitor)
    preview = ledger.follow("Split").submit("split", rows({}, {}), amount="0.6")
    again = preview.submit("add-split", rows({"weight": "２"}))
    assert "no longer those" in again.errors
    assert again.text("#shares td").startswith("0.4 × 1")
    assert totals(ledger) == ("0", "0", "1")
    assert "0.4 × 1" in again.submit("add-split").text(".entries")


def test_a_split_of_a_renewing_budget_takes_what_its_dates_period_has_left(visitor):
    ledger = new_ledger(visitor, renews="day")
    add_entry(ledger, "0.4", date="2026-04-01")
    ledger.follow("Split").submit("split", rows({}), date="2026-04-01").submit("add-split")
    assert visitor.get(ledger.url, date="2026-04-01").figures["plannedEpsilon"] == "0.6"


@pytest.mark.parametrize(("in_view", "year"), [({}, 2027), ({"date": "2027-04-01"}, 2028)])
def test_a_share_without_a_date_is_overdue_only_once_its_period_is_over(visitor, clock, in_view, year):
    clock("2026-06-15T12:00Z")
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4")
    form = visitor.get(ledger.url + "split/", **in_view)
    assert f"they are planned for 31 Mar {year}, the last day of" in form.text()
    form.submit("split", rows({})).submit("add-split")
    api = Pipeline(visitor, make_token(ledger))

    clock(f"{year}-03-31T12:00Z")
    assert api.get().json["overduePlans"] == 0
    clock(days=1)
    assert api.get(f"?date={year}-03-31").json["overduePlans"] == 1


def test_split_refusals(visitor):
    ledger = new_ledger(visitor)
    form = ledger.follow("Split")
    assert "from 1 to 100 rows" in form.submit("split").errors
    assert "from 1 to 100 rows" in form.submit("split", rows({}) | {"form-TOTAL_FORMS": "9999"}).errors
    assert "Row 2: Label" in form.submit("split", rows({}, {"label": "", "weight": "2"})).errors
    assert "not both" in form.submit("split", rows({"weight": "1", "fixed": "1"})).errors
    assert "by 1" in form.submit("split", rows({}), amount="2").errors
    preview = form.submit("split", rows({}, {}), amount="1")
    add_entry(ledger, "0.1")
    assert "by 0.1" in preview.submit("add-split").errors
    assert totals(ledger) == ("0.1", "0", "0.9")
