from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calculator.domain.amounts import parse_count, parse_epsilon
from calculator.domain.plan import Plan, assess
from calculator.domain.rounding import Rounding, figure
from calculator.figures import plan_figures

from ..examples import counts, epsilons


@st.composite
def plans(draw):
    spent, each, count = draw(epsilons | st.just(Fraction(0))), draw(epsilons), draw(counts)
    # Rounding goes wrong near the boundary, so most budgets lie on it or a hair away.
    hair = draw(st.sampled_from([0, 1, -1])) * Fraction(1, 10 ** draw(st.integers(1, 30)))
    near = spent + each * count + hair
    return Plan(near if near > 0 and draw(st.integers(0, 3)) else draw(epsilons), spent, each, count)


def test_none_of_the_5000_exact_fit_plans_is_wrong():
    for hundredths in range(1, 101):
        each = Decimal(hundredths) / 100
        for count in range(1, 51):
            outcome = assess(
                Plan(parse_epsilon(str(each * count)), Fraction(0), parse_epsilon(str(each)), count)
            )
            assert (outcome.balance.status, outcome.max_releases) == ("exhausted", count)


def test_a_float_is_refused():
    with pytest.raises(TypeError):
        assess(Plan(Fraction(1), Fraction(0), 0.1, 3))


@given(plans())
def test_the_additional_releases_fit_and_one_more_does_not(plan):
    more = assess(plan).additional_releases
    assert more == 0 or plan.spent + plan.per_release * (plan.count + more) <= plan.budget
    assert plan.spent + plan.per_release * (plan.count + more + 1) > plan.budget


@settings(max_examples=400)
@given(plans(), st.integers(0, 12))
def test_a_suggestion_typed_back_as_shown_fits(plan, places):
    outcome = assess(plan)
    figures = plan_figures(outcome, places)
    if shown := figures.get("maxEpsilonPerRelease"):
        assert plan.spent + parse_epsilon(str(shown)) * plan.count <= plan.budget
    if outcome.suggested_count:
        assert plan.spent + plan.per_release * parse_count(str(figures["maxReleases"])) <= plan.budget


@settings(max_examples=400)
@given(plans(), st.integers(0, 12))
def test_no_shown_figure_contradicts_the_verdict(plan, places):
    def sign(value):
        return (value > 0) - (value < 0)

    total = plan.spent + plan.per_release * plan.count
    figures = plan_figures(assess(plan), places)
    shown = {name: Fraction(figure.digits) for name, figure in figures.items()}
    verdict = sign(plan.budget - total)
    assert sign(shown["remainingEpsilon"]) == sign(100 - shown["utilizationPercent"]) == verdict
    assert verdict == 0 or sign(plan.budget - shown["projectedEpsilon"]) == verdict
    assert shown["remainingEpsilon"] <= plan.budget - total
    assert shown["projectedEpsilon"] >= total
    assert all(figure.rounded or figure.digits == figure.exact for figure in figures.values())


@pytest.mark.parametrize(
    ("value", "rounding", "limit", "text"),
    [
        ("1.200", Rounding.UP, 0, "1.2"),
        ("1/3", Rounding.DOWN, 0, "≈ 0.333333"),
        ("1/3", Rounding.UP, 0, "≈ 0.333334"),
        ("-1/3", Rounding.DOWN, 0, "≈ -0.333334"),
        ("1/30000000", Rounding.DOWN, 0, "≈ 0.000000033"),
        ("99.99999991", Rounding.UP, 100, "≈ 99.99999991"),
        ("100.00000001", Rounding.UP, 100, "≈ 100.000001"),
    ],
)
def test_rounding(value, rounding, limit, text):
    assert str(figure(Fraction(value), 6, rounding, limit=limit)) == text
