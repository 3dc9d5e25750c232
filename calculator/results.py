"""What templates are given about a plan or a balance."""

from typing import Any

from . import charts
from .domain.balance import Status
from .domain.plan import Outcome, Plan, assess
from .figures import plan_figures, plan_working
from .forms.plan import plan_inputs, plan_query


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
