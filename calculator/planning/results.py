"""What the page and the API say about a plan."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calculator.domain.notation import exact_text, field_text
from calculator.domain.plan import Plan, Status, assess
from calculator.planning.chart import plan_chart
from calculator.web import charts, figures
from calculator.web.figures import Figure
from calculator.web.results import BalanceResult

NARROW_TILE_DIGITS = 11  # What a tile holds when four stand in a row.


@dataclass(frozen=True, slots=True)
class Inputs:
    """A plan as it is typed."""

    budget: str
    spent: str
    each: str
    count: str

    @classmethod
    def of(cls, plan: Plan) -> "Inputs":
        return cls(
            field_text(plan.budget), field_text(plan.spent), field_text(plan.per_release), str(plan.count)
        )

    @classmethod
    def unpack(cls, text: str) -> "Inputs":
        """A number that the text lacks is blank."""
        budget, spent, each, count, *_rest = f"{text}___".split("_")
        return cls(budget, spent, each, count)

    @property
    def packed(self) -> str:
        """As one word, for a cookie or an address."""
        return f"{self.budget}_{self.spent}_{self.each}_{self.count}"

    @property
    def parameters(self) -> dict[str, str]:
        return {
            "epsilonBudget": self.budget,
            "epsilonSpent": self.spent,
            "epsilonPerRelease": self.each,
            "plannedReleaseCount": self.count,
        }

    @property
    def query(self) -> str:
        """Numbers need no escaping."""
        return "&".join(f"{name}={text}" for name, text in self.parameters.items())

    @property
    def description(self) -> str:
        words = {"budget": self.budget, "spent": self.spent, "each": self.each, "releases": self.count}
        return _("Budget %(budget)s, spent %(spent)s, %(each)s × %(releases)s") % words


@dataclass(frozen=True, slots=True)
class Working:
    """The formulas, filled in with the user's numbers and the exact results."""

    total: str
    remaining: str
    percent: str
    additional: str
    largest: str


class PlanResult(BalanceResult):
    def __init__(self, plan: Plan, places: int) -> None:
        self.plan, self.outcome, self.inputs = plan, assess(plan), Inputs.of(plan)
        super().__init__(self.outcome.balance, places)
        self.additional = figures.whole(self.outcome.additional_releases)
        self.most = figures.whole(self.outcome.max_releases)

    @cached_property
    def largest(self) -> Figure | None:
        epsilon = self.outcome.suggested_epsilon
        return figures.left(epsilon, self.places) if epsilon else None

    @property
    def needs_wide_tiles(self) -> bool:
        headline = self.remaining, self.total, self.percent, self.most
        return any(len(figure.digits) > NARROW_TILE_DIGITS for figure in headline)

    @property
    def fewer(self) -> Inputs | None:
        """A way out of an overspend."""
        count = self.outcome.suggested_count
        return replace(self.inputs, count=str(count)) if count else None

    @property
    def smaller(self) -> Inputs | None:
        """The other way out."""
        return replace(self.inputs, each=self.largest.digits) if self.largest else None

    @property
    def chart(self) -> charts.Chart:
        return plan_chart(self.plan, self.outcome.max_releases)

    @property
    def sentences(self) -> str:
        """The verdict with the user's numbers, fit to paste into a message."""
        parts = {
            "cost": self._cost_sentence(),
            "outcome": self._outcome_sentence(),
            "room": self._room_sentence(),
        }
        template = _("%(cost)s %(outcome)s %(room)s") % parts
        return template % {
            "count": self.inputs.count,
            "each": self.inputs.each,
            "budget": self.inputs.budget,
            "spent": self.inputs.spent,
            "planned": self.planned,
            "remaining": self.remaining,
            "shortfall": self.shortfall if self.is_over else "",
            "more": self.additional,
            "most": self.most,
        }

    def _cost_sentence(self) -> str:
        if not self.plan.count:
            return _("No releases are planned.")
        return ngettext(
            "%(count)s release at ε = %(each)s comes to %(planned)s.",
            "%(count)s releases at ε = %(each)s come to %(planned)s.",
            self.plan.count,
        )

    def _outcome_sentence(self) -> str:
        if self.is_over:
            return _(
                "With %(spent)s already spent, the total exceeds the budget of %(budget)s by %(shortfall)s."
            )
        if self.balance.status is Status.EXHAUSTED:
            return _("With %(spent)s already spent, the total is exactly the budget of %(budget)s.")
        return _("With %(spent)s already spent, that leaves %(remaining)s of the budget of %(budget)s.")

    def _room_sentence(self) -> str:
        more, most = self.outcome.additional_releases, self.outcome.max_releases
        if self.plan.spent >= self.plan.budget:
            return _("The budget is already used up, so nothing more fits.")
        if not most:
            return _("Not even one release at this ε fits the budget.")
        if self.is_over or not self.plan.count:
            return ngettext(
                "At this ε, at most %(most)s release fits the budget.",
                "At this ε, at most %(most)s releases fit the budget.",
                most,
            )
        if not more:
            return _("After the plan, no further release at this ε fits.")
        return ngettext(
            "After the plan, %(more)s more release at this ε fits, making %(most)s in all.",
            "After the plan, %(more)s more releases at this ε fit, making %(most)s in all.",
            more,
        )

    @property
    def working(self) -> Working:
        def term(text: str) -> str:
            return f"({text})" if "/" in text else text

        budget, spent, each = term(self.inputs.budget), term(self.inputs.spent), term(self.inputs.each)
        count, total, remaining = self.inputs.count, self.total.exact, self.remaining.exact
        usable = f"max(0, {remaining})" if self.is_over else term(remaining)
        return Working(
            total=f"{spent} + {each} × {count} = {total}",
            remaining=f"{budget} − {term(total)} = {remaining}",
            percent=f"100 × {term(total)} ÷ {budget} = {term(self.percent.exact)}%",
            additional=f"⌊{usable} ÷ {each}⌋ = {self.additional}",
            largest=f"({budget} − {spent}) ÷ {count} = {self.largest.exact}" if self.largest else "",
        )

    @property
    def json(self) -> dict[str, str | None]:
        largest = self.outcome.max_per_release
        return {
            "status": self.status,
            "remainingEpsilon": self.remaining.exact,
            "projectedEpsilon": self.total.exact,
            "utilizationPercent": self.percent.exact,
            "additionalReleases": self.additional.exact,
            "maxReleases": self.most.exact,
            "maxEpsilonPerRelease": exact_text(largest) if largest else None,
        }
