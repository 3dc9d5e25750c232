"""Random budget changes, series and releases, by page and API, against a plain model that shares no code with them."""

import random
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction
from itertools import groupby

import pytest

from calculator.models import Ledger

from ..steps import Pipeline, make_token, new_ledger

CYCLES = "day", "week", "month", "quarter", "year"
DAYS_IN = {"day": 1, "week": 7}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
DAY = timedelta(days=1)
APRIL = 4
NEW_YEARS_EVE = date(2027, 3, 31)  # Of the fiscal year. Midnight in Tokyo is 15:00 of the day before in UTC.
MONTH_END = 31
BUDGETS = [Fraction(text) for text in ("2", "10/3", "5", "8")]
EPSILONS = [Fraction(text) for text in ("1/10", "1/3", "1", "5/3")]
MOST_TIMES = 6
SEEDS = range(1)  # Widen it for a longer search.
ROUNDS = 4
SENTENCES_IN_MESSAGE = 6
CONFIRMATIONS = {"future_date": "confirmFuture", "past_date": "confirmPast"}


def on_day(year, month, day):
    """A month past December runs on into later years, and a day past the month's end is its last."""
    years, month_index = divmod(month - 1, 12)
    year, month = year + years, month_index + 1
    return date(year, month, min(day, monthrange(year, month)[1]))


def cycles_on(first, cycle, cycles, day_of_month=1):
    if cycle in DAYS_IN:
        return first + cycles * DAYS_IN[cycle] * DAY
    return on_day(first.year, first.month + cycles * MONTHS_IN[cycle], day_of_month)


@dataclass(frozen=True)
class Entry:
    label: str  # Each series has its own.
    state: str
    day: date
    epsilon: Fraction
    cycle: str = ""
    day_of_month: int = 0


class Model:
    """A period is known by its first day."""

    def __init__(self, cycle):
        self.cycle = cycle
        self.first_month = APRIL if cycle in ("quarter", "year") else 1  # The others have no fiscal year.
        self.today = NEW_YEARS_EVE
        self.lifetime_budget = None
        self.entries = {}
        self.last_number = 0
        self.budgets = {}
        period = self.period_of(date(2015, 1, 1))
        while period.year < 2050:
            self.budgets[period] = Fraction(5)
            period = cycles_on(period, cycle, 1)

    def start_of(self, cycle, day):
        if cycle == "day":
            return day
        if cycle == "week":
            return day - day.weekday() * DAY
        return on_day(day.year, day.month - (day.month - self.first_month) % MONTHS_IN[cycle], 1)

    def period_of(self, day):
        return self.start_of(self.cycle, day)

    def period(self, offset):
        """Counted from today's."""
        return cycles_on(self.period_of(self.today), self.cycle, offset)

    def periods_to_check(self):
        """They reach one beyond those at which a budget may have changed."""
        return [self.period(offset) for offset in range(-3, 5)]

    def name_of(self, period):
        fiscal_year = period.year - (period.month < APRIL)
        week = period.isocalendar()
        return {
            "day": f"{period.day} {period:%b %Y}",
            "week": f"week {week.week} of {week.year}",
            "month": f"{period:%b %Y}",
            "quarter": f"Q{(period.month - APRIL) % 12 // 3 + 1} of FY{fiscal_year}",
            "year": f"FY{fiscal_year}",
        }[self.cycle]

    def name_of_span(self, periods):
        first, last = self.name_of(periods[0]), self.name_of(periods[-1])
        has_beginning, has_end = periods[0] != min(self.budgets), periods[-1] != max(self.budgets)
        if has_beginning and has_end:
            return first if first == last else f"{first} to {last}"
        if has_beginning:
            return f"{first} and later"
        return f"{last} and earlier" if has_end else "every period"

    def sums(self, entries, period):
        """Released ε, and that with the planned. No period means all of them."""
        released = total = 0
        for entry in entries.values():
            if period in (None, self.period_of(entry.day)):
                total += entry.epsilon
                if entry.state == "released":
                    released += entry.epsilon
        return released, total

    def fits(self, changes):
        """Neither sum may grow to more than a budget."""
        periods = {self.period_of(entry.day) for entry in changes.values()}
        budgets = {period: self.budgets[period] for period in periods}
        if self.lifetime_budget:
            budgets[None] = self.lifetime_budget
        for period, budget in budgets.items():
            before, after = self.sums(self.entries, period), self.sums(self.entries | changes, period)
            if any(new > max(old, budget) for old, new in zip(before, after, strict=True)):
                return False
        return True

    def objection_to(self, day):
        if day > self.today + DAY:
            return "future_date"
        if day < self.today - 180 * DAY and day < self.period(0):
            return "past_date"
        return None

    def numbered(self, entries):
        return dict(enumerate(entries, self.last_number + 1))

    def store(self, changes):
        self.entries |= changes
        self.last_number = max([self.last_number, *changes])

    def plans(self, label=None):
        """Their numbers, by date."""
        numbers = []
        for number, entry in self.entries.items():
            if entry.state == "planned" and label in (None, entry.label):
                numbers.append(number)
        return sorted(numbers, key=lambda number: (self.entries[number].day, number))

    def occurrences(self, number, scope):
        series = self.plans(self.entries[number].label)
        rest = series[series.index(number) :]
        if scope == "one":
            return [number]
        if scope == "period":
            period = self.period_of(self.entries[number].day)
            return [each for each in rest if self.period_of(self.entries[each].day) == period]
        return rest

    def moved(self, numbers, first):
        """The rule starts again, and keeps its day of the month if the new date is that day.

        An occurrence that stays keeps its cycle to itself, and a removed one leaves its gap.
        """
        plan = self.entries[numbers[0]]
        day_of_month = plan.day_of_month
        if first != on_day(first.year, first.month, day_of_month):
            day_of_month = first.day
        taken = set()
        for number, entry in self.entries.items():
            if entry.label == plan.label and number not in numbers:
                taken.add(self.start_of(plan.cycle, entry.day))
        later = [cycles_on(first, plan.cycle, cycles, day_of_month) for cycles in range(1, 2 * MOST_TIMES)]
        free = [first, *(day for day in later if self.start_of(plan.cycle, day) not in taken)]

        moved = {}
        for number in range(numbers[0], numbers[-1] + 1):
            if number in numbers:
                moved[number] = replace(self.entries[number], day=free.pop(0), day_of_month=day_of_month)
            elif number not in self.entries:
                free.pop(0)
        return moved


def plans_were(count):
    return "1 plan was" if count == 1 else f"{count} plans were"


def notice(page):
    return page.text(".notice[data-saved]")


class Office:
    """Does each step to a real ledger and to the model."""

    def __init__(self, visitor, clock, cycle, seed):
        self.visitor, self.clock = visitor, clock
        self.random = random.Random(f"{cycle} {seed}")
        self.model = Model(cycle)
        clock(f"{NEW_YEARS_EVE}T23:59:59+09:00")
        page = new_ledger(visitor, "5", renews=cycle, yearStartMonth=APRIL, timeZone="Asia/Tokyo")
        self.url = page.url
        self.api = Pipeline(visitor, make_token(page))

    def pick(self, *choices):
        return self.random.choice(choices)

    def counts_in(self, changes):
        periods = [self.model.period_of(entry.day) for entry in changes.values()]
        first, last = self.model.name_of(min(periods)), self.model.name_of(max(periods))
        if first == last:
            return f"This counts against the budget for {first}."
        return f"They count against the budgets for {first} to {last}."

    def expect(self, page, changes, message):
        """The change is made and reported if it fits, and else refused."""
        if self.model.fits(changes):
            assert notice(page) == message, page.errors
            self.model.store(changes)
        else:
            assert notice(page) == ""
            assert "budget" in page.errors

    def pass_midnight(self):
        """A form that was opened a second before records in the new year."""
        form = self.visitor.get(self.url)
        self.model.today += DAY
        self.clock(f"{self.model.today}T00:00:00+09:00")
        page = form.submit("add-entry", label="Counts", epsilon="0.01", state="released")
        added = self.model.numbered([Entry("Counts", "released", self.model.today, Fraction(1, 100))])
        self.expect(page, added, f"Entry added. {self.counts_in(added)}")

    def change_budget(self):
        model, budget = self.model, self.pick(*BUDGETS)
        in_view, holds_for = model.period(self.pick(0, 0, 1, -1)), self.pick("onward", "period")
        first, values = in_view, {"epsilonBudget": budget, "holdsFor": holds_for, "reason": "Agreed"}
        if not model.entries or self.pick(True, False):
            first = values["holdsFrom"] = model.period(self.random.randint(-1, 3))
        if holds_for == "onward" and self.random.random() < 0.2:
            first, values["holdsFrom"] = date.min, "start"
        page = self.visitor.get(self.url + "budget/", date=in_view).submit("change-budget", values)

        periods = [first]
        if holds_for == "onward":
            periods = [period for period in model.budgets if period >= first]
        sentences = []
        for old, span in groupby(periods, model.budgets.get):
            if old != budget:
                sentences.append(
                    f"Changed the budget for {model.name_of_span(list(span))}: {old} → {budget}."
                )
        if len(sentences) > SENTENCES_IN_MESSAGE:
            sentences[SENTENCES_IN_MESSAGE:] = ["The history names the other budgets that changed."]
        assert notice(page) == " ".join(sentences), page.errors
        model.budgets |= dict.fromkeys(periods, budget)

    def change_lifetime_budget(self):
        model = self.model
        _, total = model.sums(model.entries, None)
        old, new = model.lifetime_budget, self.pick(int(total) + 2, int(total) + 30, "")
        form = self.visitor.get(self.url + "budget/", date=model.period(self.pick(0, 1)))
        if new == (old or ""):
            return
        page = form.submit("change-budget", lifetimeBudget=new, reason="Agreed")
        if not old:
            assert notice(page) == f"Set a lifetime budget of {new}."
        elif not new:
            assert notice(page) == f"Removed the lifetime budget of {old}."
        else:
            assert notice(page) == f"Changed the lifetime budget: {old} → {new}."
        model.lifetime_budget = new or None

    def date_for_a_series(self):
        """Often the end of a short month, where a rule's day and its date part."""
        return on_day(NEW_YEARS_EVE.year, self.pick(1, 2, 2, 3, 4, 4, 6), self.pick(1, 25, 30, 31, 31, 31))

    def plan_series(self):
        model, first = self.model, self.date_for_a_series()
        cycle, times = self.pick(*CYCLES, "month", "month"), self.random.randint(3, MOST_TIMES)
        label, epsilon = f"Series {model.last_number}", self.pick(*EPSILONS[:3])
        values = {"label": label, "epsilon": str(epsilon), "state": "planned", "date": str(first)}
        values |= {"repeats": cycle, "times": times}
        day_of_month = first.day
        if cycle in MONTHS_IN and self.pick(True, False):
            values["monthEnd"], day_of_month = True, MONTH_END
        days = [cycles_on(first, cycle, cycles, day_of_month) for cycles in range(times)]
        plans = model.numbered(Entry(label, "planned", day, epsilon, cycle, day_of_month) for day in days)
        if self.pick("page", "api") == "page":
            page = self.visitor.get(self.url).submit("add-entry", values)
            self.expect(page, plans, f"{plans_were(times)} added. {self.counts_in(plans)}")
        else:
            self.expect_answer(self.api.post(values), plans)

    def send_for_occurrences(self, number, action, scope, **values):
        """Agrees to the list of changes, if one is shown."""
        form = self.visitor.get(f"{self.url}entries/{number}/{action}/")
        page = form.submit(f"{action}-entry", values, scope=scope)
        if len(self.model.occurrences(number, scope)) > 1 and not page.errors:
            assert notice(page) == ""
            self.check_entries()
            page = page.submit(f"{action}-entry")
        return page

    def choose_scope(self, number):
        """The form offers to stop at the period's end only where that makes a difference."""
        rest, in_period = self.model.occurrences(number, "later"), self.model.occurrences(number, "period")
        if 1 < len(in_period) < len(rest) and self.pick(True, False):
            return "period"
        return self.pick("one", "later", "later")

    def edit(self, number, scope, changes, **values):
        page = self.send_for_occurrences(number, "edit", scope, **values)
        differing = {}
        for each, new in changes.items():
            old = self.model.entries[each]
            if (new.day, new.epsilon) != (old.day, old.epsilon):
                differing[each] = new
        message = "Entry saved." if len(changes) == 1 else f"{plans_were(len(differing))} changed."
        self.expect(page, changes, f"{message} {self.counts_in(differing)}")

    def move_series(self):
        """Never to before the plans that precede it, so that a series' numbers stay in the order of its dates."""
        model, first = self.model, self.date_for_a_series()
        series = model.plans(model.entries[self.pick(*model.plans())].label)
        earlier = [number for number in series[:-1] if model.entries[number].day < first]
        number = series[self.random.randint(0, len(earlier))]
        plan, moving = model.entries[number], model.occurrences(number, "later")
        staying = [
            each for at, each in model.entries.items() if each.label == plan.label and at not in moving
        ]
        is_taken = model.start_of(plan.cycle, first) in {
            model.start_of(plan.cycle, each.day) for each in staying
        }
        if first != plan.day and not is_taken:
            self.edit(number, "later", model.moved(model.occurrences(number, "later"), first), date=first)

    def change_epsilon(self):
        model = self.model
        number = self.pick(*model.plans())
        scope = self.choose_scope(number)
        epsilon = self.pick(*[each for each in EPSILONS if each != model.entries[number].epsilon])
        changes = {}
        for each in model.occurrences(number, scope):
            changes[each] = replace(model.entries[each], epsilon=epsilon)
        self.edit(number, scope, changes, epsilon=epsilon)

    def remove_plans(self):
        number = self.pick(*self.model.plans())
        scope = self.choose_scope(number)
        page = self.send_for_occurrences(number, "remove", scope)
        removed = self.model.occurrences(number, scope)
        for each in removed:
            del self.model.entries[each]
        assert notice(page) == f"{plans_were(len(removed))} removed."

    def new_release(self):
        """It, and its fields. Some dates lie on either side of the limits of what needs no confirmation."""
        values = {"label": "Counts", "epsilon": str(self.pick(*EPSILONS, *BUDGETS)), "state": "released"}
        day = self.model.today + self.pick(0, 0, -1, 1, 2, -180, -181, -365, -3653) * DAY
        if day != self.model.today:
            values["date"] = str(day)
        return Entry("Counts", "released", day, Fraction(values["epsilon"])), values

    def record_by_page(self):
        release, values = self.new_release()
        page = self.visitor.get(self.url).submit("add-entry", values)
        objection = self.model.objection_to(release.day)
        if objection:
            box = CONFIRMATIONS[objection]
            assert notice(page) == ""
            assert page.html.select(f"[type=checkbox][name={box}]")
            page = page.submit("add-entry", {box: "on"})
        added = self.model.numbered([release])
        self.expect(page, added, f"Entry added. {self.counts_in(added)}")

    def record_by_api(self):
        release, values = self.new_release()
        objection = self.model.objection_to(release.day)
        if objection:
            assert self.api.post(values).json["error"] == objection
            values[CONFIRMATIONS[objection]] = True
        self.expect_answer(self.api.post(values), self.model.numbered([release]))

    def release_as_planned(self):
        """A plan's own date is no slip, however long ago it was."""
        model = self.model
        number = self.pick(*model.plans())
        plan = model.entries[number]
        values = {"label": plan.label, "epsilon": str(plan.epsilon), "date": str(plan.day)}
        answer = self.api.post(values | {"fromPlan": True, "confirmFuture": True})
        self.expect_answer(answer, {number: replace(plan, state="released")})
        if answer.status == 201:
            assert answer.json["entry"]["plannedFor"] == str(plan.day)

    def expect_answer(self, answer, changes):
        if not self.model.fits(changes):
            assert (answer.status, answer.json["error"]) == (409, "overspend")
            return
        assert (answer.status, answer.json["entry"]["id"]) == (201, min(changes))
        self.model.store(changes)
        self.check_figures(answer.json, self.model.period_of(changes[min(changes)].day))

    def check_figures(self, figures, period):
        model = self.model
        released, total = model.sums(model.entries, period)
        remaining = model.budgets[period] - total
        if model.lifetime_budget:
            remaining = min(remaining, model.lifetime_budget - model.sums(model.entries, None)[1])
        assert figures["periodStart"] == str(period)
        assert Fraction(figures["epsilonBudget"]) == model.budgets[period], period
        assert Fraction(figures["releasedEpsilon"]) == released
        assert Fraction(figures["remainingEpsilon"]) == remaining
        assert Fraction(figures["lifetimeBudget"] or 0) == (model.lifetime_budget or 0)

        plan_dates = [model.entries[number].day for number in model.plans()]
        to_come = [str(day) for day in plan_dates if day >= model.today]
        assert figures["overduePlans"] == len(plan_dates) - len(to_come)
        assert figures["nextDue"] == min(to_come, default=None)

    def check_entries(self):
        stored, expected = {}, {}
        for entry in self.api.entries():
            stored[entry["id"]] = entry["state"], entry["date"], Fraction(entry["epsilon"])
        for number, entry in self.model.entries.items():
            expected[number] = entry.state, str(entry.day), entry.epsilon
        assert stored == expected

    def check(self):
        self.check_entries()
        self.check_figures(self.api.get().json, self.model.period(0))
        policy = Ledger.objects.get().policy  # Much quicker than a request for each period.
        for period in self.model.periods_to_check():
            assert policy.budget_of(policy.period_of(period)) == self.model.budgets[period], period

    def check_each_periods_figures(self):
        for period in self.model.periods_to_check():
            self.check_figures(self.api.get(f"?date={period}").json, period)

    def steps(self):
        """Each kind, in a new order. One that needs a plan waits until there is one."""
        any_time = [self.change_budget, self.change_budget, self.change_lifetime_budget]
        any_time += [self.plan_series, self.record_by_page, self.record_by_api]
        with_plans = [self.move_series, self.move_series, self.change_epsilon]
        with_plans += [self.remove_plans, self.release_as_planned]
        steps = any_time + with_plans
        self.random.shuffle(steps)
        for step in steps:
            if step in with_plans and not self.model.plans():
                yield self.plan_series
            if step in any_time or self.model.plans():
                yield step


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("cycle", CYCLES)
def test_the_ledger_follows_the_model_into_a_new_fiscal_year(visitor, clock, cycle, seed):
    office = Office(visitor, clock, cycle, seed)
    for round_number in range(ROUNDS):
        if round_number == ROUNDS // 2:
            office.pass_midnight()
        for step in office.steps():
            print(office.model.today, step.__name__)  # Shown if the test fails.
            step()
            office.check()
        office.check_each_periods_figures()
