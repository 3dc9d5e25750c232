"""The calculator's chart. Floats here are positions."""

from django.utils.translation import gettext as _

from calculator.domain.plan import Plan
from calculator.web.charts import Chart, Scale, Tick, stairs, tick_label, y_text

MOST_STEPS = 30  # More would be too fine to see.


DIGIT_WIDTH = 4  # On the narrowest screen.


def plan_chart(plan: Plan, most: int) -> Chart:
    """Equal steps up from what is already spent, through the plan and on to the `most` that fit."""
    last = max(plan.count, most)
    scale = Scale(max(plan.budget, plan.spent + plan.per_release * last))
    start, rise, budget = scale.height(plan.spent), scale.height(plan.per_release), scale.height(plan.budget)

    def releases(first: int, final: int) -> str:
        numbers = [*range(first, final, (final - first) // MOST_STEPS + 1), final]
        return stairs([(100 * number / (last or 1), start + rise * number) for number in numbers])

    return Chart(
        x_title=_("Releases (dotted: would fit)") if most > plan.count else _("Releases"),
        y_title=_("Cumulative ε"),
        x_ticks=_count_ticks(min(plan.count, most), last),
        y_ticks=scale.ticks,
        paths=[
            ("budget", stairs([(0, budget), (100, budget)])),
            ("spent", stairs([(0, start), (100, start)])),
            ("room", releases(plan.count, last)),
            ("planned", releases(0, plan.count)),
        ],
        budget_y=y_text(budget),
    )


def _count_ticks(middle: int, last: int) -> list[Tick]:
    """The ends, and where the plan or the room for it ends, if its label has space."""
    ticks = [Tick("0", "0")]
    if last:
        at, half, end = 100 * middle / last, DIGIT_WIDTH * len(str(middle)) / 2, tick_label(last)
        if DIGIT_WIDTH + half < at < 100 - DIGIT_WIDTH * len(end) - half:
            ticks.append(Tick(f"{at:.1f}", str(middle)))
        ticks.append(Tick("100", end, "end"))
    return ticks
