from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calculator.domain.periods import Cycle, Period
from calculator.domain.policy import BudgetPolicy

MONTHS = [Period(Cycle.MONTH, date(2026, month, 1)) for month in range(1, 13)]
changes = st.tuples(st.integers(1, 3), st.integers(1, 10), st.booleans())


@pytest.mark.parametrize("cycle", [None, Cycle.DAY, Cycle.WEEK, Cycle.MONTH])
def test_only_quarters_and_years_have_a_first_month(cycle):
    assert BudgetPolicy(Fraction(1), cycle, 4).year_start_month == 1


@given(st.lists(changes, max_size=8))
def test_budgets_and_changed_spans_agree_with_a_plain_list_of_months(steps):
    policy, budgets = BudgetPolicy(Fraction(1), Cycle.MONTH), [1] * 12
    for budget, start, is_for_one in steps:
        old_policy, old_budgets = policy, list(budgets)
        for index in range(start, start + 1 if is_for_one else 12):
            budgets[index] = budget
        policy = policy.with_budget(Fraction(budget), MONTHS[start], MONTHS[start] if is_for_one else None)

        assert [policy.budget_of(month) for month in MONTHS] == budgets
        assert (policy == old_policy) == (budgets == old_budgets)
        spans = old_policy.spans_changed_by(policy)
        for month, old, new in zip(MONTHS, old_budgets, budgets, strict=True):
            found = [(span.old, span.new) for span in spans if span.first_day <= month.start <= span.last_day]
            assert found == ([] if old == new else [(old, new)])
