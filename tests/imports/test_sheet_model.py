"""After each update the ledger equals the sheet, but for what the user did elsewhere or chose to keep."""

import random
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction

import pytest

from calculator.models import Ledger
from calculator.models.verification import faults_of

from ..steps import act, new_ledger
from .steps import answer, live_entries, outcomes, preview

LABELS, EPSILONS = ("Wages", "Rents", "Prices"), ("0.1", "0.25", "0.4")


@dataclass(frozen=True)
class Line:
    day: date
    label: str
    epsilon: str
    count: int
    state: str

    def __str__(self):
        return f"{self.day},{self.label},{self.epsilon},{self.count},{self.state}"


class Office:
    """The model. Each line of the sheet has what the ledger should hold for it, or None."""

    def __init__(self, ledger, chance):
        self.ledger, self.chance, self.today = ledger, chance, date(2026, 2, 2)
        first = Line(date(2025, 12, 1), "First", "1", 1, "released")
        self.sheet = {first: first}
        self.without_rows = []
        self.corrected = None  # The one release that this month's sheet corrects.

    def any_line(self, state):
        """One whose entry is still as the sheet has it."""
        lines = [line for line in list(self.sheet)[1:] if line.state == state and self.sheet[line] == line]
        return self.chance.choice(lines) if lines else None

    def put(self, line, in_place_of=None):
        taken = [*self.sheet, *self.without_rows]
        if any((other.day, other.label) == (line.day, line.label) for other in taken if other != in_place_of):
            return False
        self.sheet.pop(in_place_of, None)
        self.sheet[line] = None if line.state == "cancelled" else line
        return True

    # Edits of the sheet

    def add_row(self):
        day = self.today + timedelta(self.chance.randrange(-20, 70))
        state = "planned" if day > self.today else "released"
        self.put(
            Line(
                day,
                self.chance.choice(LABELS),
                self.chance.choice(EPSILONS),
                self.chance.randint(1, 4),
                state,
            )
        )

    def edited(self, line, latest):
        changes = [{"label": self.chance.choice(LABELS)}, {"epsilon": self.chance.choice(EPSILONS)}]
        changes += [
            {"count": self.chance.randint(1, 4)},
            {"day": latest - timedelta(self.chance.randrange(31))},
        ]
        return replace(line, **self.chance.choice(changes))

    def change_plan(self):
        if plan := self.any_line("planned"):
            self.put(self.edited(plan, self.today + timedelta(60)), plan)

    def release_plan(self):
        plan = self.any_line("planned")
        if not plan:
            return
        count = self.chance.randint(1, plan.count)
        release = replace(
            plan, day=self.today - timedelta(self.chance.randrange(5)), count=count, state="released"
        )
        if self.put(release, plan) and count < plan.count:
            self.put(replace(plan, day=self.today + timedelta(40), count=plan.count - count))

    def cancel_plan(self):
        if plan := self.any_line("planned"):
            self.put(replace(plan, state="cancelled"), plan)

    def delete_plan(self):
        self.sheet.pop(self.any_line("planned"), None)

    # Changes by page and API, after an import

    def number_of(self, line):
        for entry in self.ledger.pipeline.entries():
            if (entry["date"], entry["label"], entry["state"]) == (str(line.day), line.label, line.state):
                return entry["id"]
        raise LookupError(line)

    def record_by_api(self):
        line = Line(self.today, "Nightly", "0.01", 1, "released")
        assert self.ledger.pipeline.post({"label": line.label, "epsilon": line.epsilon}).status == 201
        self.without_rows.append(line)

    def release_by_api(self):
        if plan := self.any_line("planned"):
            body = {"count": plan.count, "date": str(self.today)}
            assert self.ledger.pipeline.post(body, path=f"/{self.number_of(plan)}/release").status == 201
            self.sheet[plan] = replace(plan, day=self.today, state="released")

    def remove_on_the_page(self):
        if plan := self.any_line("planned"):
            act(self.ledger, f"entries/{self.number_of(plan)}/remove/", "remove-entry")
            self.sheet[plan] = None

    # The one edit of a release comes first in a month, while every row is as it was imported

    def correct_release(self):
        release = self.any_line("released")
        if not release:
            return
        corrected = self.edited(release, self.today)
        if corrected != release and self.put(corrected, release):
            self.corrected = corrected

    def delete_release(self):
        if release := self.any_line("released"):
            del self.sheet[release]
            self.without_rows.append(release)

    # Importing

    def import_sheet(self):
        """Answers as someone who knows what was edited."""
        lines = list(self.sheet)
        self.chance.shuffle(lines)
        page = preview(self.ledger, *map(str, lines))
        for _ in range(3):
            undecided = [number for number, outcome in outcomes(page).items() if outcome == "undecided"]
            answers = {f"row-{n}": "update" if lines[n - 2] == self.corrected else "add" for n in undecided}
            if page.html.select("#questions #missing"):
                answers["missing"] = "remove"
            if answers:
                page = answer(page, answers)
        self.corrected = None
        return page

    @property
    def expected(self):
        return sorted(map(str, [*filter(None, self.sheet.values()), *self.without_rows]))


def released_and_planned(lines):
    return [
        sum(Fraction(line.epsilon) * line.count for line in lines if line.state == state)
        for state in ("released", "planned")
    ]


@pytest.mark.parametrize("renews", ["never", "quarter"])
@pytest.mark.parametrize("seed", range(5))
def test_month_after_month_the_ledger_equals_the_sheet(visitor, clock, renews, seed):
    clock("2026-02-02T09:00Z")
    office = Office(new_ledger(visitor, "99", renews=renews), random.Random(seed))
    chance, ledger = office.chance, office.ledger
    edits = [office.add_row] * 3 + [
        office.change_plan,
        office.release_plan,
        office.cancel_plan,
        office.delete_plan,
    ]
    for _ in range(6):
        clock(f"{office.today}T09:00Z")
        month_starts_with = chance.choice([office.correct_release, office.delete_release, office.add_row])
        month_starts_with()
        if not office.corrected:
            for edit in chance.choices(edits, k=5):
                edit()
        page = office.import_sheet()
        in_sheet = [
            Fraction(data["value"]) for data in page.html.select("#balance tbody tr:first-child data")
        ]
        assert in_sheet == released_and_planned(office.sheet)
        page.submit("confirm-import")
        assert live_entries(ledger) == office.expected

        chance.choice([office.record_by_api, office.release_by_api, office.remove_on_the_page])()
        again = preview(ledger, *map(str, office.sheet)).submit("confirm-import")
        assert live_entries(ledger) == office.expected
        if "already matches" in again.text("[role=status]") and renews == "never":
            assert office.expected == sorted(str(line) for line in office.sheet if line.state != "cancelled")
        office.today += timedelta(30)
    assert list(faults_of(Ledger.objects.get())) == []
