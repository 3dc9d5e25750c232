"""What templates are given about a plan or a ledger."""

from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from typing import Any

from . import charts
from .domain.balance import Balance, Status
from .domain.ledger import Entry
from .domain.notation import field_text
from .domain.plan import Outcome, Plan, assess
from .domain.rounding import Rounding, figure
from .domain.statement import Statement
from .figures import balance_figures, plan_figures, plan_working
from .forms.plan import plan_inputs, plan_query

SHOWN_COLUMNS = "number", "voided_at", *(field.name for field in fields(Entry))


def plan_summary(plan: Plan, places: int) -> dict[str, Any]:
    """Enough for a row of a list."""
    outcome, inputs = assess(plan), plan_inputs(plan)
    return {
        **plan_figures(outcome, places),
        "outcome": outcome,
        "inputs": inputs,
        "query": plan_query(inputs.values()),
        "verdict": outcome.balance.status.value,
        "bar": charts.bar(outcome.balance),
    }


def plan_result(plan: Plan, places: int) -> dict[str, Any]:
    """The summary with the chart, the working and, when over budget, the ways out."""
    result = plan_summary(plan, places)
    outcome: Outcome = result["outcome"]
    inputs = result["inputs"]
    result["chart"] = charts.plan_chart(outcome.balance, plan.count)
    result["working"] = plan_working(inputs, result)
    if outcome.balance.status is Status.OVER:
        if count := outcome.suggested_count:
            result["fewer_query"] = plan_query((inputs | {"plannedReleaseCount": str(count)}).values())
        if smaller := result.get("maxEpsilonPerRelease"):
            result["smaller_query"] = plan_query((inputs | {"epsilonPerRelease": smaller.digits}).values())
    return result


def balance_summary(balance: Balance, places: int) -> dict[str, Any]:
    return {**balance_figures(balance, places), "verdict": balance.status.value, "bar": charts.bar(balance)}


def ledger_result(statement: Statement, places: int, most_categories: int | None = None) -> dict[str, Any]:
    subtotals = statement.subtotals(most_categories)
    return {
        **balance_summary(statement.balance, places),
        "chart": charts.ledger_chart(statement),
        "subtotals": [
            (name, balance_figures(part, places)) for name, part in subtotals if name or len(subtotals) > 1
        ],
        "subtotals_cut": len(subtotals) == most_categories,
    }


def entry_row(row: Mapping[str, Any], left: Fraction, places: int) -> dict[str, Any]:
    return {
        **row,
        "number": str(row["number"]),
        "product": f"{field_text(row['epsilon'])} × {row['count']}",
        "cost": figure(row["epsilon"] * row["count"], places, Rounding.UP),
        "left": figure(left, places, Rounding.DOWN),
    }
