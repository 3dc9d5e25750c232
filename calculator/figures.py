"""Each figure's public name, and the direction in which it is rounded for reading."""

from fractions import Fraction

from .domain.balance import Balance
from .domain.notation import exact_text
from .domain.plan import Outcome
from .domain.rounding import Figure, Rounding, figure


def plan_json(outcome: Outcome) -> dict[str, str | None]:
    balance, largest = outcome.balance, outcome.max_per_release
    return {
        "status": balance.status,
        "remainingEpsilon": exact_text(balance.remaining),
        "projectedEpsilon": exact_text(balance.total),
        "utilizationPercent": exact_text(balance.percent),
        "additionalReleases": str(outcome.additional_releases),
        "maxReleases": str(outcome.max_releases),
        "maxEpsilonPerRelease": exact_text(largest) if largest else None,
    }


def balance_json(balance: Balance) -> dict[str, str]:
    return {
        "status": balance.status,
        "epsilonBudget": exact_text(balance.budget),
        "releasedEpsilon": exact_text(balance.spent),
        "plannedEpsilon": exact_text(balance.planned),
        "remainingEpsilon": exact_text(balance.remaining),
    }


def balance_figures(balance: Balance, places: int) -> dict[str, Figure]:
    def spending(value: Fraction) -> Figure:
        return figure(value, places, Rounding.UP, limit=balance.budget)

    return {
        "releasedEpsilon": spending(balance.spent),
        "plannedEpsilon": spending(balance.planned),
        "projectedEpsilon": spending(balance.total),
        "remainingEpsilon": figure(balance.remaining, places, Rounding.DOWN),
        "shortfall": figure(-balance.remaining, places, Rounding.UP),
        "utilizationPercent": figure(balance.percent, places, Rounding.UP, limit=100),
    }


def plan_figures(outcome: Outcome, places: int) -> dict[str, Figure]:
    figures = balance_figures(outcome.balance, places)
    for name, count in (
        ("additionalReleases", outcome.additional_releases),
        ("maxReleases", outcome.max_releases),
    ):
        figures[name] = Figure(str(count), str(count), rounded=False)
    if largest := outcome.suggested_epsilon:
        figures["maxEpsilonPerRelease"] = figure(largest, places, Rounding.DOWN)
    return figures


def plan_working(inputs: dict[str, str], figures: dict[str, Figure]) -> dict[str, str]:
    """The formulas, filled in with the user's numbers and the exact results."""

    def term(text: str) -> str:
        return f"({text})" if "/" in text else text

    budget, spent, each, count = map(term, inputs.values())
    projected, remaining = figures["projectedEpsilon"].exact, figures["remainingEpsilon"].exact
    usable = f"max(0, {remaining})" if remaining.startswith("-") else term(remaining)
    working = {
        "projected": f"{spent} + {each} × {count} = {projected}",
        "remaining": f"{budget} − {term(projected)} = {remaining}",
        "percent": f"100 × {term(projected)} ÷ {budget} = {term(figures['utilizationPercent'].exact)}%",
        "additional": f"⌊{usable} ÷ {each}⌋ = {figures['additionalReleases']}",
    }
    if largest := figures.get("maxEpsilonPerRelease"):
        working["largest"] = f"({budget} − {spent}) ÷ {count} = {largest.exact}"
    return working
