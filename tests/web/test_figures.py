from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calculator.domain.amounts import parse_count, parse_epsilon
from calculator.planning.results import PlanResult
from calculator.web import figures

from ..examples import plans

places = st.integers(0, 12)


def sign(value):
    return (value > 0) - (value < 0)


@settings(max_examples=400)
@given(plans(), places)
def test_a_suggestion_typed_back_as_shown_fits(plan, places):
    result = PlanResult(plan, places)
    if result.largest:
        assert plan.spent + parse_epsilon(str(result.largest)) * plan.count <= plan.budget
    if result.fewer:
        assert plan.spent + plan.per_release * parse_count(result.fewer.count) <= plan.budget


@settings(max_examples=400)
@given(plans(), places)
def test_each_figure_is_rounded_against_the_user_keeps_its_size_and_agrees_with_the_verdict(plan, places):
    result, planned = PlanResult(plan, places), plan.per_release * plan.count
    total = plan.spent + planned
    for figure, value, direction in [
        (result.spent, plan.spent, 1),
        (result.planned, planned, 1),
        (result.total, total, 1),
        (result.shortfall, total - plan.budget, 1),
        (result.percent, 100 * total / plan.budget, 1),
        (result.remaining, plan.budget - total, -1),
    ]:
        shown = Fraction(figure.digits)
        assert Fraction(figure.exact) == value
        assert sign(shown - value) == (direction if figure.rounded else 0)
        assert abs(shown - value) <= abs(value) / 10
    verdict = sign(plan.budget - total)
    assert (
        sign(100 - Fraction(result.percent.digits))
        == sign(plan.budget - Fraction(result.total.digits))
        == verdict
    )


@pytest.mark.parametrize(
    ("make", "value", "places", "text"),
    [
        (figures.spent, "1.200", 6, "1.2"),
        (figures.left, "1/3", 6, "≈ 0.333333"),
        (figures.spent, "1/3", 6, "≈ 0.333334"),
        (figures.left, "-1/3", 6, "≈ -0.333334"),
        (figures.left, "1/30000000", 6, "≈ 3.3e-8"),
        (figures.spent, "1.1e-16", 6, "1.1e-16"),
        (figures.spent, "0.5", 0, "0.5"),
        (figures.spent, "3.8", 0, "≈ 4"),
        (figures.percent, "250/3", 6, "≈ 83.4"),
        (figures.percent, "99.99999991", 6, "99.99999991"),
        (figures.percent, "100.00000001", 6, "≈ 100.1"),
    ],
)
def test_rounding(make, value, places, text):
    assert str(make(Fraction(value), places)) == text
