from fractions import Fraction

from ..examples import WORKED
from ..steps import add_entry, new_ledger, totals


def rows(*specifications):
    return {
        f"{number}-{name}": value
        for number, row in enumerate(specifications, 1)
        for name, value in {"label": f"Release {number}", **row}.items()
    }


def test_plan_from_a_ledger_and_add_the_plan_to_it(visitor):
    new_ledger(visitor, "5", name="Another")
    ledger = add_entry(add_entry(new_ledger(visitor, "5"), "2"), "0.4", state="planned")
    calculator = ledger.follow("Plan the next releases")
    assert not calculator.errors
    assert not calculator.figures
    result = calculator.submit("plan", epsilonPerRelease="0.35", plannedReleaseCount="4")
    assert result.figures["remainingEpsilon"] == "1.2"
    result.follow("Add this plan").submit("add-plan", label="Quarterly")
    assert totals(ledger) == ("2", "1.8", "1.2")


def test_a_plan_survives_making_the_first_ledger(visitor):
    form = visitor.get("/en/", **WORKED).follow("Add this plan").follow("New ledger")
    ledger = form.submit("new-ledger", name="First")
    assert totals(ledger.submit("add-entry", label="Quarterly")) == ("0", "1.4", "3.6")


def test_a_total_too_long_for_the_field_is_rounded_up_and_marked(visitor):
    ledger, parts = new_ledger(visitor), [Fraction(1, 10**20 + n) for n in (1, 3, 7)]
    for part in parts:
        ledger = add_entry(ledger, str(part))
    calculator = ledger.follow("Plan the next releases")
    assert "rounded up" in calculator.text("#plan")
    assert 0 < Fraction(calculator.fields("plan")["epsilonSpent"]) - sum(parts) < Fraction(1, 10**30)


def test_split_with_a_fixed_row(visitor):
    ledger = new_ledger(visitor, "0.5")
    preview = ledger.follow("Split").submit("split", rows({"fixed": "0.05"}, {}, {}, {}, {}))
    assert preview.text("#shares td") == "0.05 × 1" + " 0.1125 × 1" * 4
    assert totals(ledger) == ("0", "0", "0.5")
    for _ in range(2):
        assert preview.submit("add-split").figures["status"] == "exhausted"


def test_nine_equal_shares_exhaust_the_budget(visitor):
    form = new_ledger(visitor).follow("Split").submit("split", more="1")
    page = form.submit("split", rows(*[{}] * 9)).submit("add-split")
    assert (page.figures["status"], page.text(".entries").count("1/9 × 1")) == ("exhausted", 9)


def test_split_a_part_by_weight_and_count(visitor):
    form = new_ledger(visitor).follow("Split")
    preview = form.submit("split", rows({"weight": "２"}, {"count": "4"}), amount="0.6")
    assert preview.text("#shares td") == "0.2 × 1 0.1 × 4"


def test_split_refusals(visitor):
    ledger = new_ledger(visitor)
    form = ledger.follow("Split")
    assert "from 1 to 100 rows" in form.submit("split").errors
    assert "Row 2: Label" in form.submit("split", rows({}, {"label": "", "weight": "2"})).errors
    assert "not both" in form.submit("split", rows({"weight": "1", "fixed": "1"})).errors
    assert "by 1" in form.submit("split", rows({}), amount="2").errors
    preview = form.submit("split", rows({}, {}))
    add_entry(ledger, "0.1")
    assert "by 0.1" in preview.submit("add-split").errors
    assert totals(ledger) == ("0.1", "0", "0.9")
