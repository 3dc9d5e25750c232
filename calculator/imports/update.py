"""What a sheet does to a ledger: each row is compared with the sheet's last version, and then with the entries."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum, auto

from calculator.domain.entries import Entry, EntryChanges, State
from calculator.domain.plan_finder import EARLY
from calculator.domain.text import plain
from calculator.imports import held as stored
from calculator.imports.held import NEARBY, Held, Origin
from calculator.imports.matching import Matching, Rows, Versions, categories_agree, substance
from calculator.imports.reading.choices import Answers
from calculator.models import Ledger, RememberedSheet
from calculator.models.entry import sort_date
from calculator.models.sheet import NO_ENTRY


class Finding(StrEnum):
    """How a row stands to its entry."""

    UNCHANGED = auto()
    PLAN_RELEASED = auto()
    PLAN_CHANGED = auto()
    PLAN_CALLED_OFF = auto()
    # The rest are asked about.
    MAY_BE_THE_PLAN = auto()
    RELEASE_DIFFERS = auto()
    ENTRY_VOIDED = auto()


class Action(StrEnum):
    UPDATE = auto()  # Makes the entry as the row is. A release is voided, and the row takes its place.
    KEEP = auto()  # The entry stays as it is, and stands for the row.
    ADD = auto()  # The row is another entry.


UNASKED = {
    Finding.UNCHANGED: Action.KEEP,
    Finding.PLAN_RELEASED: Action.UPDATE,
    Finding.PLAN_CHANGED: Action.UPDATE,
    Finding.PLAN_CALLED_OFF: Action.UPDATE,
}
KEEP_OR_ADD = Action.KEEP, Action.ADD


@dataclass(slots=True)
class Match:
    row: Entry
    held: Held | None  # None if the entry of an unchanged row has been removed.
    finding: Finding
    options: tuple[Action, ...] = KEEP_OR_ADD
    action: Action | None = None  # None while it awaits the user.


class Update:
    """`changes` is what confirming does, once every match has its action. Make it within a `consistent_read`."""

    def __init__(self, ledger: Ledger, rows: Rows, answers: Answers, voidable: Container[int | None]) -> None:
        self.ledger, self.rows, self.answers, self.voidable = ledger, rows, answers, voidable
        self.matches: dict[str, Match] = {}
        self.numbers: dict[str, int] = {}  # Each row's entry, afterwards.
        self.missing: list[Held] = []  # Entries whose rows have gone.
        self.continues_gone_rows = False
        self.changes = EntryChanges()
        self._released_parts: Counter[object] = Counter()

    def compare(self, digests: dict[str, str], previous: RememberedSheet | None) -> None:
        """`digests` are those of the rows, by place. They are slow to make, and matter only with a `previous`."""
        known: dict[int, Held] = {}
        gone: list[Held] = []
        if previous:
            known = stored.numbered(self.ledger, previous.numbers)
            gone = self._match_unchanged_rows(digests, previous, known)
        changed = {place: row for place, row in self.rows.items() if place not in self.matches}
        if not changed:
            self.missing = gone
            return

        candidates = self._candidates(changed, gone, known)
        matching = Matching(changed, candidates, self._versions(previous), self.ledger.policy)
        for held in matching.free.values():
            if held.planned_for and held.origin is Origin.NO_ROW and held.entry.state is State.RELEASED:
                self._released_parts[_part_key(held.entry, held.planned_for)] += held.entry.count
        for place, held in matching.pairs.items():
            self.matches[place] = self._judge(place, held)
            self.continues_gone_rows |= held.origin is Origin.GONE_ROW

        continued = {match.held for match in self.matches.values() if match.action is not Action.ADD}
        self.missing = [held for held in gone if held not in continued]

    def carry_out(self, *, removes_missing: bool, keeps_voided_rows: bool) -> None:
        for place, row in self.rows.items():
            match = self.matches.get(place)
            if match and match.action is not Action.ADD:
                self._apply(place, match)
            elif row.state is not State.VOIDED or (row.epsilon and (keeps_voided_rows or row.void_reason)):
                self._add(place, row)
            else:
                self.numbers[place] = NO_ENTRY
        if removes_missing:
            self.changes.removed |= {held.number: held.entry for held in self.missing_plans}

    @property
    def missing_plans(self) -> list[Held]:
        return [held for held in self.missing if held.entry.state is State.PLANNED]

    @property
    def newly_met(self) -> list[int]:
        """The entries that get their first row."""
        entries = [match.held for match in self.matches.values() if match.action is not Action.ADD]
        return [held.number for held in entries if held and held.origin is Origin.NO_ROW]

    @property
    def is_settled(self) -> bool:
        return all(match.action for match in self.matches.values())

    def _candidates(self, changed: Rows, gone: list[Held], known: dict[int, Held]) -> list[Held]:
        """The entries that the changed rows may stand for."""
        # A plan's own date leads to the parts of it that have been released.
        gone_plans = [held.entry for held in gone if held.entry.state is State.PLANNED]
        similar = stored.like(self.ledger, [*changed.values(), *gone_plans], known)
        candidates = [*gone, *similar.values()]
        for match in self.matches.values():  # A plan's row may stay beside a new row for its release.
            if match.held and match.row.state is State.PLANNED and match.held.entry.state is State.RELEASED:
                candidates.append(match.held)
        return candidates

    def _match_unchanged_rows(
        self, digests: dict[str, str], previous: RememberedSheet, known: dict[int, Held]
    ) -> list[Held]:
        """Gives the entries of the last version's other rows."""
        waiting = {digest: numbers[::-1] for digest, numbers in previous.rows.items()}
        for place, digest in digests.items():
            if waiting.get(digest):
                match = Match(self.rows[place], known.get(waiting[digest].pop()), Finding.UNCHANGED)
                self.matches[place] = self._with_action(place, match)

        still_there = {match.held for match in self.matches.values()}
        gone = [held for held in known.values() if held not in still_there]
        for held in gone:
            held.origin = Origin.GONE_ROW
        return gone

    def _versions(self, previous: RememberedSheet | None) -> Versions:
        if not previous:
            return Versions(False, date.min, date.max, set())
        days_of = defaultdict(set)
        for row in self.rows.values():
            days_of[row.label].add(row.date)
        recurring = {plain(label) for label, days in days_of.items() if len(days) > 1}
        first_day = min((row.date for row in self.rows.values() if row.date), default=date.min)
        return Versions(bool(self.matches), first_day, previous.latest, recurring)

    def _judge(self, place: str, held: Held) -> Match:
        row, entry = self.rows[place], held.entry
        match = Match(row, held, Finding.UNCHANGED)
        if entry.state is State.PLANNED:
            match.finding = self._finding_for_plan(row, held)
            if match.finding is not Finding.UNCHANGED:
                match.options = tuple(Action)
        elif entry.state is State.VOIDED:
            if row.state is not State.VOIDED:
                match.finding = Finding.ENTRY_VOIDED
        elif substance(row) != substance(entry) or not categories_agree(row, entry):
            match.finding = Finding.RELEASE_DIFFERS
            if held.recorder in self.voidable:
                match.options = Action.KEEP, Action.UPDATE, Action.ADD
        return self._with_action(place, match)

    def _finding_for_plan(self, row: Entry, held: Held) -> Finding:
        if held.origin is not Origin.GONE_ROW and not _is_plainly_the_plan(row, held.entry):
            return Finding.MAY_BE_THE_PLAN
        if row.state is State.RELEASED:
            return Finding.PLAN_RELEASED
        if row.state is State.VOIDED:
            return Finding.PLAN_CALLED_OFF
        return Finding.UNCHANGED if self._as_in(row, held.entry) == held.entry else Finding.PLAN_CHANGED

    def _with_action(self, place: str, match: Match) -> Match:
        """A choice about one row outlasts a choice about all of its finding. That one never voids a release."""
        own, for_all = self.answers.get(f"match-{place}"), self.answers.get(f"matches-{match.finding}")
        match.action = UNASKED.get(match.finding)
        if own in match.options:
            match.action = Action(own)
        elif for_all in KEEP_OR_ADD:
            match.action = Action(for_all)
        return match

    def _apply(self, place: str, match: Match) -> None:
        held, row = match.held, match.row
        self.numbers[place] = held.number if held else NO_ENTRY
        if not held or match.action is not Action.UPDATE:
            return
        if held.entry.state is State.PLANNED:
            self._follow(place, row, held)
            return
        voided = replace(held.entry, state=State.VOIDED, void_reason=row.void_reason)
        self.changes.replaced[held.number] = held.entry, voided
        if row.state is not State.VOIDED:
            self._add(place, row)

    def _follow(self, place: str, row: Entry, held: Held) -> None:
        """A plan becomes as its own row is. One from elsewhere keeps whatever the row does not release."""
        _stored, plan = self.changes.replaced.pop(held.number, (held.entry, held.entry))
        if row.state is State.VOIDED:
            self.changes.removed[held.number] = held.entry
            self.numbers[place] = NO_ENTRY
            return
        wanted = self._as_in(row, plan)
        releases_a_part = wanted.state is State.RELEASED and wanted.count < plan.count
        if releases_a_part and held.origin is not Origin.GONE_ROW:
            self.changes.planned_for[self._add(place, wanted)] = sort_date(plan)
            wanted = replace(plan, count=plan.count - wanted.count)
        self.changes.replaced[held.number] = held.entry, wanted

    def _as_in(self, row: Entry, plan: Entry) -> Entry:
        """An empty cell erases nothing. A row may still count the part that was released on the page."""
        released = self._released_parts[_part_key(plan, sort_date(plan))]
        day = row.date or plan.date
        if row.state is State.RELEASED and not row.date:
            day = self.ledger.policy.date_of_release(plan, self.ledger.today)
        return replace(
            plan,
            label=plan.label if plain(row.label) in ("", plain(plan.label)) else row.label,
            epsilon=row.epsilon,
            count=row.count - released if row.count > max(plan.count, released) else row.count,
            state=row.state,
            date=day,
            category=row.category or plan.category,
            note=row.note or plan.note,
        )

    def _add(self, place: str, entry: Entry) -> int:
        """Gives the number that it will have."""
        self.changes.added.append(entry)
        self.numbers[place] = self.ledger.last_number + len(self.changes.added)
        return self.numbers[place]


def _is_plainly_the_plan(row: Entry, plan: Entry) -> bool:
    """Of a plan from elsewhere. A release may be as late as it likes."""
    if row.epsilon and row.epsilon != plan.epsilon:
        return False
    if not row.date or not plan.date:
        return True
    if row.state is State.RELEASED:
        return plan.date - row.date <= EARLY
    return abs(plan.date - row.date) <= NEARBY


def _part_key(entry: Entry, planned_for: date) -> object:
    return plain(entry.label), entry.epsilon, planned_for
