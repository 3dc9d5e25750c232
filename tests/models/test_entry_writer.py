"""The ledger against a naive model that adds up every row."""

from collections import namedtuple
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from unittest import mock

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from calculator.domain.entries import Entry, EntryChanges, State
from calculator.domain.periods import Cycle
from calculator.domain.policy import BudgetPolicy
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Rule
from calculator.domain.totals import Overspend
from calculator.models import (
    EntryWriter,
    ImportWriter,
    Ledger,
    ReleaseWriter,
    RunningTotal,
    SettingsWriter,
    Workspace,
)
from calculator.models.writers.series import Revision

Row = namedtuple("Row", "each count state day")
FIRST_DAY = date(2026, 12, 20)
amounts = st.builds(Fraction, st.integers(1, 6), st.sampled_from([3, 7, 10, 20]))
counts, picks = st.integers(1, 4), st.integers(0, 99)
days = st.integers(0, 24).map(lambda offset: FIRST_DAY + timedelta(offset))
PERIOD_OF = {
    None: lambda day: 0,
    Cycle.DAY: lambda day: day,
    Cycle.WEEK: lambda day: day.isocalendar()[:2],
    Cycle.MONTH: lambda day: (day.year, day.month),
}


def open_ledger(budget, **terms):
    return SettingsWriter.open(
        Workspace.objects.create(), BudgetPolicy(Fraction(budget), **terms), {"name": "Test"}
    )


def total(rows, *states):
    return sum(row.each * row.count for row in rows if row.state in (states or ("released", "planned")))


def as_entry(label, row, **fields):
    each, count, state, day = row
    return Entry(label, each, count, state, date=day, **fields)


class Bookkeeping(RuleBasedStateMachine):
    @initialize(cycle=st.sampled_from(list(PERIOD_OF)), cap=st.sampled_from([None, Fraction(4)]))
    def open(self, cycle, cap):
        self.today = FIRST_DAY
        self.clock = mock.patch(
            "django.utils.timezone.now", lambda: datetime(*self.today.timetuple()[:3], tzinfo=UTC)
        )
        self.clock.start()
        self.cycle, self.overall_budget, self.period_of = cycle, cycle and cap, PERIOD_OF[cycle]
        self.grant = open_ledger(2, cycle=cycle, lifetime_budget=self.overall_budget)
        self.budgets = [(self.period_of(date.min), Fraction(2))]  # Each from a period on.
        self.rows, self.last, self.lines = {}, 0, 1
        self.planned_days = {}  # Of the releases that came from plans.
        self.series = []  # The numbers that each was given.

    def teardown(self):
        if hasattr(self, "clock"):
            self.clock.stop()

    def budget_of(self, day):
        return [budget for start, budget in self.budgets if start <= self.period_of(day)][-1]

    def limits(self, rows, day):
        """Each limit on an entry of this day, with the rows that count against it."""
        yield self.budget_of(day), [row for row in rows if self.period_of(row.day) == self.period_of(day)]
        if self.overall_budget:
            yield self.overall_budget, list(rows)

    def pick(self, pick, state):
        numbers = [number for number, row in self.rows.items() if row.state == state]
        return self.grant.ledger.entries.get(number=numbers[pick % len(numbers)]) if numbers else None

    def chosen(self, first, and_later):
        """The rows to hand to the ledger, once they are known to be those that the model expects."""
        if not and_later:
            return [first]
        series = next((numbers for numbers in self.series if first.number in numbers), [])
        plans = [number for number in series if number in self.rows and self.rows[number].state == "planned"]
        by_date = sorted(plans, key=lambda number: (self.rows[number].day, number)) or [first.number]
        expected = by_date[by_date.index(first.number) :]
        stored = [first, *first.later_occurrences()]
        assert [row.number for row in stored] == expected
        return stored

    def weeks_after(self, stored, day):
        """The dates of the later ones, once the first is on this day."""
        first, *later = [row.number for row in stored]
        if not later or day == self.rows[first].day:
            return [self.rows[number].day for number in later]
        series = next(numbers for numbers in self.series if first in numbers)
        staying = (set(series) & set(self.rows)) - {first, *later}
        full = {self.planned_days.get(number, self.rows[number].day).isocalendar()[:2] for number in staying}
        weeks = [day + timedelta(weeks=ahead) for ahead in range(1, 2 * len(series))]
        free = [week for week in weeks if week.isocalendar()[:2] not in full]
        dates = []
        for number in later:
            earlier = [other for other in series if other < number and other in self.rows]
            del free[: number - max(earlier, default=number - 1) - 1]
            dates.append(free.pop(0))
        return dates

    def writer(self):
        writer = ReleaseWriter(self.grant)
        writer.confirmed_dates = Cause.FUTURE_DATE, Cause.PAST_DATE
        return writer

    def attempt(self, change, changed_rows, confirmed=False):
        rows = {number: row for number, row in (self.rows | changed_rows).items() if row}
        overspends = any(
            total(after, *states) > max(budget, total(before, *states))
            for day in {row.day for row in rows.values()}
            for (budget, before), (_, after) in zip(
                self.limits(self.rows.values(), day), self.limits(rows.values(), day), strict=True
            )
            for states in ([], ["released"])
        )
        self.grant.lock()
        if overspends and not confirmed:
            with pytest.raises(Overspend):
                change(self.writer())
            return
        change(self.writer())
        self.rows, self.last, self.lines = rows, max(self.last, *changed_rows), self.lines + 1
        for number, row in changed_rows.items():
            if row and row.state == "released":
                assert self.grant.ledger.entries.get(number=number).overspent == overspends

    @rule(later=st.integers(1, 5))
    def wait(self, later):
        self.today += timedelta(later)

    @rule(
        each=amounts,
        count=counts,
        day=days,
        is_dated=st.booleans(),
        is_plan=st.booleans(),
        confirm=st.booleans(),
    )
    def add(self, each, count, day, is_dated, is_plan, confirm):
        row = Row(
            each, count, State.PLANNED if is_plan else State.RELEASED, day if is_dated or self.cycle else None
        )
        entry, confirmed = as_entry("é" * count, row, category="AB"[count % 2]), confirm and not is_plan
        if not is_plan and not row.day:
            row = row._replace(day=self.today)
        self.attempt(
            lambda writer: writer.record([entry], confirmed=confirmed), {self.last + 1: row}, confirmed
        )

    @rule(each=amounts, first=days, times=counts)
    def add_series(self, each, first, times):
        rows = [Row(each / 4, 1, State.PLANNED, first + timedelta(7 * index)) for index in range(times)]
        numbered = dict(enumerate(rows, self.last + 1))
        self.attempt(
            lambda writer: writer.record([as_entry("Weekly", row) for row in rows], rule=Rule(Cycle.WEEK)),
            numbered,
        )
        if self.last in numbered:  # It was not refused.
            self.series.append(list(numbered))

    @rule(pick=picks, each=amounts, count=counts, day=days, and_later=st.booleans())
    def edit(self, pick, each, count, day, and_later):
        first = self.pick(pick, "planned")
        if not first:
            return
        stored, changed = self.chosen(first, and_later), {first.number: Row(each, count, "planned", day)}
        for row, moved in zip(stored[1:], self.weeks_after(stored, day), strict=True):
            changed[row.number] = Row(
                row.epsilon if each == first.epsilon else each,
                row.count if count == first.count else count,
                "planned",
                moved,
            )
        entry = Entry(f"Edit {self.lines}", each, count, State.PLANNED, date=day)
        self.attempt(lambda writer: Revision(writer, stored, entry).write(), changed)

    @rule(pick=picks, and_later=st.booleans())
    def remove(self, pick, and_later):
        if first := self.pick(pick, "planned"):
            stored = self.chosen(first, and_later)
            self.attempt(lambda writer: writer.remove(stored), {row.number: None for row in stored})

    @rule(pick=picks, part=counts, day=days, confirm=st.booleans())
    def release(self, pick, part, day, confirm):
        if stored := self.pick(pick, "planned"):
            plan = self.rows[stored.number]
            release = Row(plan.each, min(part, plan.count), "released", day)
            changed = {stored.number: release}
            if part < plan.count:
                changed = {stored.number: plan._replace(count=plan.count - part), self.last + 1: release}
            self.attempt(
                lambda writer: writer.release(
                    [writer.release_of(stored, release.count, day)], confirmed=confirm
                ),
                changed,
                confirm,
            )
            if self.rows.get(max(changed)) == release:  # It was not refused.
                self.planned_days[max(changed)] = plan.day

    @rule(pick=picks, plan_again=st.booleans())
    def void(self, pick, plan_again):
        stored = self.pick(pick, "released")
        if not stored:
            return
        release = self.rows[stored.number]
        changed = {stored.number: release._replace(state="voided")}
        plan_again = plan_again and stored.number in self.planned_days
        if plan_again:
            changed[self.last + 1] = release._replace(state="planned", day=self.planned_days[stored.number])
        self.attempt(lambda writer: writer.void(stored, "Twice", plan_again=plan_again), changed)
        self.lines += plan_again and self.rows[stored.number].state == "voided"

    @rule(budget=amounts, holds_from=st.none() | days)
    def change_budget(self, budget, holds_from):
        self.grant.lock()
        policy = self.grant.ledger.policy
        first = holds_from and policy.period_of(holds_from)
        with suppress(Refusal):
            SettingsWriter(self.grant).change_policy(policy.with_budget(budget * 3, first), "Review")
            self.lines += 1
        self.budgets.append((self.period_of(holds_from or date.min), budget * 3))

    @invariant()
    def every_figure_equals_a_plain_sum(self):
        ledger, rows = Ledger.objects.get(pk=self.grant.ledger_id), list(self.rows.values())
        stored = list(ledger.entries.all())
        assert {row.number: (row.epsilon, row.count, row.state, row.date) for row in stored} == self.rows
        assert (ledger.entry_count, ledger.history.count()) == (len(rows), self.lines)
        assert ledger.text_bytes == sum(
            len((row.label + row.category + row.void_reason).encode()) for row in stored
        )
        over = set()
        for day in {self.today, *(row.day for row in rows if row.day)}:
            standing, limits = ledger.balance_on(day), list(self.limits(rows, day))
            budget, own = limits[0]
            assert (standing.balance.spent, standing.balance.planned) == (
                total(own, "released"),
                total(own, "planned"),
            )
            assert standing.binding.remaining == min(limit - total(counted) for limit, counted in limits)
            assert standing.lifetime.total == total(rows)
            if self.cycle and total(own) > budget:
                over.add(str(standing.period.start))
        assert {total.key for total in ledger.periods_over()} == over
        for kind in (
            RunningTotal.Grouping.DAY,
            RunningTotal.Grouping.CATEGORY,
            RunningTotal.Grouping.PERIOD if self.cycle else RunningTotal.Grouping.MONTH,
        ):
            assert sum(sums.planned for sums in ledger.sums(kind).values()) == total(rows, "planned")

    @invariant()
    def the_plan_runs_out_at_the_first_entry_that_does_not_fit(self):
        taken, expected = [row for row in self.rows.values() if row.state == "released"], None
        for plan in sorted(
            (row for row in self.rows.values() if row.state == "planned"), key=lambda row: row.day or date.max
        ):
            taken.append(plan)
            if any(total(counted) > limit for limit, counted in self.limits(taken, plan.day)):
                expected = plan.day
                break
        assert Ledger.objects.get(pk=self.grant.ledger_id).runs_out_on() == expected


def test_any_sequence_of_changes(db):
    run_state_machine_as_test(Bookkeeping, settings=settings(max_examples=40, stateful_step_count=30))


def plan(epsilon=1, **fields):
    return Entry("", Fraction(epsilon), 1, State.PLANNED, **fields)


def refusal_of(change):
    with pytest.raises(Refusal) as refused, transaction.atomic():
        change()
    return refused.value.cause


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [
        ("ENTRIES", 2, Cause.TOO_MANY_ENTRIES),
        ("LEDGER_TEXT_BYTES", 6, Cause.TOO_MUCH_TEXT),
        ("HISTORY_LINES", 3, Cause.TOO_MANY_CHANGES),
    ],
)
def test_a_full_ledger_takes_no_more_but_can_void_and_remove(db, monkeypatch, limit, most, cause):
    monkeypatch.setattr(f"calculator.domain.limits.{limit}", most)
    grant = open_ledger(9)
    EntryWriter(grant).record([Entry("あ", Fraction(1), 1, State.RELEASED)])
    EntryWriter(grant).record([plan(note="あ")])
    assert refusal_of(lambda: EntryWriter(grant).record([plan(note="x")])) is cause
    grant.lock()
    release, planned = grant.ledger.entries.all()
    EntryWriter(grant).void(release, "A reason that takes room")
    EntryWriter(grant).remove([planned])
    assert grant.ledger.balance_on().balance.remaining == 9


def test_the_common_denominator_is_limited_but_plans_that_have_gone_do_not_count(db):
    grant, odd = open_ledger(1), [plan(Fraction(1, 10**30 - n)) for n in range(1, 20)]
    assert refusal_of(lambda: EntryWriter(grant).record(odd)) is Cause.DENOMINATOR_TOO_LONG
    for entry in odd:
        EntryWriter(grant).remove([grant.ledger.entries.get(number=EntryWriter(grant).record([entry]))])
    assert grant.ledger.last_number == 19


def test_the_number_of_budget_changes_is_limited(db, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.BUDGET_CHANGES", 1)
    setup = SettingsWriter(open_ledger(3))
    setup.change_policy(BudgetPolicy(Fraction(2)), "")
    assert (
        refusal_of(lambda: setup.change_policy(BudgetPolicy(Fraction(1)), ""))
        is Cause.TOO_MANY_BUDGET_CHANGES
    )


def test_an_import_marks_only_the_releases_that_overspend_and_is_one_line_of_history(db):
    grant = open_ledger(1, cycle=Cycle.DAY)
    rows = [Entry("", Fraction("0.6"), 1, State.RELEASED, date=date(2026, 4, day)) for day in (1, 2, 1, 3)]
    assert refusal_of(lambda: ImportWriter(grant).apply(EntryChanges([plan()]), "a.csv")) is Cause.NEEDS_DATE
    ImportWriter(grant).apply(EntryChanges(rows), "a.csv")
    assert [row.overspent for row in grant.ledger.entries.all()] == [False, False, True, False]
    assert [event.change for event in grant.ledger.history.all()] == ["opened", "imported"]


def test_a_float_never_reaches_the_database(db):
    with pytest.raises(TypeError):
        SettingsWriter.open(
            Workspace.objects.create(),
            BudgetPolicy(Fraction(1)),
            {"name": "Test"},
            spent_in_other_periods=0.1,
        )
