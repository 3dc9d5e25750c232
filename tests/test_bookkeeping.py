"""The ledger model against a plain list of rows."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from calculator.domain.ledger import Entry, Overspend, Size, State
from calculator.domain.refusals import Cause, Refusal
from calculator.models import Ledger, Owner

amounts = st.builds(Fraction, st.integers(1, 6), st.sampled_from([3, 7, 10, 20]))
counts = st.integers(1, 4)
picks = st.integers(0, 99)


def open_ledger(budget):
    return Ledger.open(Owner.objects.create(), "", name="Test", budget=Fraction(budget))


class Bookkeeping(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.ledger, self.budget = open_ledger(3), Fraction(3)
        self.rows, self.last = {}, 0  # number: (ε, count, state)

    def total(self, *states, rows=None):
        return sum(each * count for each, count, state in (rows or self.rows).values() if state in states)

    def pick(self, pick, state):
        numbers = [number for number, row in self.rows.items() if row[2] == state]
        return numbers[pick % len(numbers)] if numbers else None

    def attempt(self, change, changed_rows, confirmed=False):
        rows = self.rows | changed_rows
        passes_budget = any(
            self.total(*states, rows=rows) > max(self.budget, self.total(*states))
            for states in (["released", "planned"], ["released"])
        )
        if passes_budget and not confirmed:
            with pytest.raises(Overspend):
                change()
            return
        change()
        self.rows, self.last = rows, max(self.last, *rows)
        for number, row in changed_rows.items():
            if row[2] == "released":
                assert self.ledger.entries.get(number=number).overspent == passes_budget

    @rule(
        each=amounts,
        count=counts,
        state=st.sampled_from([State.PLANNED, State.RELEASED]),
        confirm=st.booleans(),
    )
    def add(self, each, count, state, confirm):
        self.attempt(
            lambda: self.ledger.record([Entry("é" * count, each, count, state)], [State.RELEASED] * confirm),
            {self.last + 1: (each, count, state)},
            confirm and state == "released",
        )

    @rule(pick=picks, each=amounts, count=counts)
    def edit(self, pick, each, count):
        if number := self.pick(pick, "planned"):
            entry = Entry("Edited", each, count, State.PLANNED)
            self.attempt(lambda: self.ledger.revise(number, entry), {number: (each, count, "planned")})

    @rule(pick=picks)
    def remove(self, pick):
        if number := self.pick(pick, "planned"):
            self.ledger.remove(number)
            del self.rows[number]

    @rule(pick=picks, part=counts, confirm=st.booleans())
    def release(self, pick, part, confirm):
        if number := self.pick(pick, "planned"):
            each, count, _ = self.rows[number]
            part = min(part, count)
            changed = {number: (each, count, "released")}
            if part < count:
                changed = {number: (each, count - part, "planned"), self.last + 1: (each, part, "released")}
            self.attempt(
                lambda: self.ledger.release(number, part, None, [State.RELEASED] * confirm), changed, confirm
            )

    @rule(pick=picks)
    def void(self, pick):
        if number := self.pick(pick, "released"):
            self.attempt(
                lambda: self.ledger.void(number, "Twice"), {number: (*self.rows[number][:2], "voided")}
            )

    @rule(budget=amounts)
    def change_budget(self, budget):
        with suppress(Refusal):
            self.ledger.change_budget(budget * 4, "")
        self.budget = budget * 4

    @invariant()
    def totals_equal_a_plain_sum(self):
        stored = Ledger.objects.get(pk=self.ledger.pk)
        rows = list(stored.entries.all())
        assert {row.number: (row.epsilon, row.count, row.state) for row in rows} == self.rows
        assert stored.size == Size().plus([row.entry for row in rows])
        for balance in stored.balance, stored.statement()[1].balance:
            assert (balance.spent, balance.planned) == (self.total("released"), self.total("planned"))
            assert balance.remaining == self.budget - self.total("released", "planned")


def test_any_sequence_of_changes(db):
    run_state_machine_as_test(Bookkeeping, settings=settings(max_examples=25, stateful_step_count=30))


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (lambda: [Entry("", Fraction(1), 1, State.VOIDED)] * 20_001, Cause.TOO_MANY_ENTRIES),
        (lambda: [Entry("", Fraction(1), 1, State.PLANNED, note="あ" * 2000)] * 900, Cause.TOO_MUCH_TEXT),
        (
            lambda: [Entry("", Fraction(1, 10**20 + n), 1, State.PLANNED) for n in range(20)],
            Cause.DENOMINATOR_TOO_LONG,
        ),
    ],
)
def test_limits(db, entries, cause):
    ledger = open_ledger(10**9)
    with pytest.raises(Refusal) as refused:
        ledger.record(entries())
    assert refused.value.cause is cause
    assert not ledger.entries.exists()


def test_a_float_never_reaches_the_database(db):
    with pytest.raises(TypeError):
        Ledger.open(Owner.objects.create(), "", name="Test", budget=0.1)
